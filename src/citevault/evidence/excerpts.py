"""Make passages from a source that is not indexed, so that the checker can read it."""

from collections.abc import Iterator, Sequence

from citevault.evidence.code import pieces
from citevault.evidence.code.structure import Code, read_code
from citevault.evidence.code.trees import Lines
from citevault.evidence.passage import Evidence, Part, Passage
from citevault.evidence.source import Source
from citevault.evidence.splitting import PASSAGE_BYTES

BLOCK_LINES = 12
# This many lines of one definition are one statement, if they are what was asked for.
WHOLE_LINES = 40


def evidence_of(source: Source, lines: Sequence[int] | None) -> list[Evidence]:
    """Split a source into passages.

    Given a range of `lines`, each short block in it is a statement, and in parsed code each
    definition is a passage. Otherwise each line is a statement.
    """
    if lines and (code := read_code(source.name, source.text)):
        return [
            _passage(source, group, code)
            for blocks in _definitions(code, *lines)
            for group in _groups(source, blocks)
        ]
    first, last = lines or (1, len(source.lines))
    blocks = _blocks(source, first, last, BLOCK_LINES if lines else 1)
    return [_passage(source, group, None) for group in _groups(source, blocks)]


def excerpt_of(source: Source, first: int, last: int) -> Evidence:
    """Make one passage, which is one statement, of some lines of a file."""
    return _passage(source, [(first, last)], read_code(source.name, source.text))


def _definitions(code: Code, first: int, last: int) -> Iterator[Iterator[Lines]]:
    """Yield the blocks of each definition, as far as it lies within these lines."""
    is_whole_file = first == 1 and not any(code.lines[last:])
    for (start, end), is_function in pieces.sections(code):
        is_inside = start <= first and last <= end and (is_function or not is_whole_file)
        if is_inside and last - first < WHOLE_LINES:
            yield iter([(first, last)])
        elif start <= last and first <= end:
            asked_for = max(start, first), min(end, last)
            yield pieces.blocks(code, asked_for, is_function=is_function)


def _groups(source: Source, blocks: Iterator[Lines]) -> list[list[Lines]]:
    groups: list[list[Lines]] = []
    for start, end in blocks:
        if not groups or len(source.between(groups[-1][0][0], end)) > PASSAGE_BYTES:
            groups.append([])
        groups[-1].append((start, end))
    return groups


def _blocks(source: Source, first: int, last: int, most: int) -> Iterator[Lines]:
    """Yield each run of lines that are not blank, cut after `most` lines."""
    start = None
    for number, line in enumerate([*source.lines[first - 1 : last], ""], first):
        if start and (not line.strip() or number - start == most):
            yield start, number - 1
            start = None
        if not start and line.strip():
            start = number


def _passage(source: Source, blocks: list[Lines], code: Code | None) -> Evidence:
    first = blocks[0][0]
    parts = []
    for start, end in blocks:
        text = source.between(first, end)
        begins = len(text) - len(source.between(start, end))
        parts.append(Part("code", begins, len(text.removesuffix("\n")), None))
    passage = Passage(
        text=text.removesuffix("\n"),
        start_line=first,
        syntax="code",
        headings=(source.name,),
        parts=tuple(parts),
        leads=(),
        locators=(),
        scopes=code.scopes(first, blocks[-1][1]) if code else (),
    )
    return Evidence(passage, source.name, source.digest, path=source.path, kind=source.kind)

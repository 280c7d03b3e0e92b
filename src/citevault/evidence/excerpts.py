"""Make passages from a source that is not indexed, so that the checker can read it."""

from collections.abc import Iterator, Sequence

from citevault.evidence.passage import Evidence, Part, Passage
from citevault.evidence.source import Source
from citevault.evidence.splitting import PASSAGE_BYTES

BLOCK_LINES = 12


def evidence_of(source: Source, lines: Sequence[int] | None) -> list[Evidence]:
    """Split a source into passages.

    Given a range of `lines`, each short block in it is a statement. Otherwise each line is one.
    """
    first, last = lines or (1, len(source.lines))
    groups: list[list[tuple[int, int]]] = []
    for start, end in _blocks(source, first, last, BLOCK_LINES if lines else 1):
        if not groups or len(source.between(groups[-1][0][0], end)) > PASSAGE_BYTES:
            groups.append([])
        groups[-1].append((start, end))
    return [_passage(source, group) for group in groups]


def _blocks(source: Source, first: int, last: int, most: int) -> Iterator[tuple[int, int]]:
    """Yield each run of lines that are not blank, cut after `most` lines."""
    start = None
    for number, line in enumerate([*source.lines[first - 1 : last], ""], first):
        if start and (not line.strip() or number - start == most):
            yield start, number - 1
            start = None
        if not start and line.strip():
            start = number


def _passage(source: Source, blocks: list[tuple[int, int]]) -> Evidence:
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
    )
    return Evidence(passage, source.name, source.digest, path=source.path, kind=source.kind)

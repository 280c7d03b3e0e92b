"""Split a text into passages that follow its headings and pages."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from citevault.evidence.blocks import Block, Syntax
from citevault.evidence.markup import plain
from citevault.evidence.passage import Lead, Part, Passage
from citevault.evidence.sentences import sentence_spans
from citevault.evidence.source import Locators, locator_at
from citevault.evidence.syntax import scan
from citevault.evidence.syntax.turns import turn_in

# In UTF-8 bytes, which track a model's tokens across scripts better than characters do.
PASSAGE_BYTES = 1400
# Captions are short so that a hit's time is near what was said.
CAPTION_BYTES = 500
# Context is repeated in every passage below it, so its size is bounded.
HEADING_CHARS = 200
LEAD_CHARS = 2000
# A picture that is written into the text. It is longer than a passage, so none spans it.
_EMBEDDED = re.compile(r";base64,([A-Za-z\d+/=]{2000,})")
_WORD = re.compile(r"[^\W_]+")


def split_passages(text: str, syntax: Syntax, title: str, locators: Locators) -> Iterator[Passage]:
    size = CAPTION_BYTES if syntax == "captions" else PASSAGE_BYTES
    limit = size * len(text) // max(len(text.encode()), 1)
    blocks = (
        piece
        for block in scan(text, syntax)
        for piece in (_pieces(block, text, limit) if block.end - block.start > limit else [block])
    )
    lines = _LineCounter(text)
    pages = () if syntax == "captions" else locators
    speakers = _speakers(text) if syntax == "turns" else {}
    if speakers:  # each line is a page of its own
        pages = tuple((line, str(line)) for line in speakers)
    headings: dict[int, str] = {0: title}
    path = _path(headings)
    lead_lines: dict[int, int] = {}
    for group in _groups(blocks, text, limit, pages):
        start, end = group[0].start, group[-1].end
        start_line = lines.at(start)
        path = (title, *speakers[start_line]) if speakers else path
        leads: dict[tuple[int, int], int] = {}
        parts = []
        for kind, a, b, lead, level in group:
            if kind == "heading":
                headings = {rank: name for rank, name in headings.items() if rank < level}
                headings[level] = plain(text[a:b][:LEAD_CHARS], syntax).strip("# ")[:HEADING_CHARS]
                path = _path(headings)
            known = lead and lead[1] - lead[0] <= LEAD_CHARS
            index = leads.setdefault(lead, len(leads)) if lead and known else None
            parts.append(Part(kind, a - start, b - start, index))
        for a, _ in leads:
            if a not in lead_lines:
                lead_lines[a] = start_line + text.count("\n", start, a) - text.count("\n", a, start)
        own_leads = tuple(Lead(lead_lines[a], text[a:b]) for a, b in leads)
        marks = _marks(locators, own_leads, start_line, lines.at(end))
        yield Passage(text[start:end], start_line, syntax, path, tuple(parts), own_leads, marks)


def _speakers(text: str) -> dict[int, tuple[str, ...]]:
    """The headings that each line of a transcript stands under."""
    turns = enumerate(map(turn_in, text.split("\n")), 1)
    return {line: turn.headings if turn else () for line, turn in turns}


class _LineCounter:
    """The line of each position, for positions that only grow."""

    def __init__(self, text: str) -> None:
        self._text, self._position, self._line = text, 0, 1

    def at(self, position: int) -> int:
        self._line += self._text.count("\n", self._position, position)
        self._position = position
        return self._line


def _groups(
    blocks: Iterable[Block], text: str, limit: int, pages: Locators
) -> Iterator[list[Block]]:
    lines = _LineCounter(text)
    group: list[Block] = []
    page = None
    for block in blocks:
        here = locator_at(pages, lines.at(block.start)) if pages else None
        if group:
            # Headings stay with what follows them; front matter stands alone.
            turns = block.kind == "heading" or (group[-1].kind == "data") != (block.kind == "data")
            bare = group[-1].kind == "heading"
            full = block.end - group[0].start > limit * (1.3 if bare else 1)
            sibling = bare and 0 < block.level <= group[-1].level
            if here != page or full or sibling or (turns and not bare):
                yield group
                group = []
        group.append(block)
        page = here
    if group:
        yield group


def _pieces(block: Block, text: str, limit: int) -> Iterator[Block]:
    for embedded in _EMBEDDED.finditer(text, block.start, block.end):
        yield from _bounded(block._replace(end=embedded.start(1)), text, limit)
        block = block._replace(start=embedded.end())
    yield from _bounded(block, text, limit) if block.start < block.end else ()


def _bounded(block: Block, text: str, limit: int) -> Iterator[Block]:
    """Even pieces of a long block, which end at sentences, else lines, else words."""
    start, end = block.start, block.end
    if block.kind in ("row", "heading"):
        if block.kind == "row" and end - start <= 3 * limit:  # cut, it would lose its columns
            yield block
            return
        block = Block("paragraph", start, end)
    while end - start > limit:
        even = (end - start) // -(-(end - start) // limit)
        window = text[start : start + min(limit, even * 6 // 5)]
        prose = block.kind in ("paragraph", "item")
        stops = [stop for _, stop in sentence_spans(window)[:-1]] if prose else []
        cuts = [*stops[-1:], *(window.rfind(mark) for mark in ("\n", " {", " ", ",")), len(window)]
        cut = start + next(cut for cut in cuts if cut > len(window) // 4)
        yield block._replace(start=start, end=cut)
        start = cut + text[cut].isspace()
    if start < end:
        yield block._replace(start=start)


def _path(headings: dict[int, str]) -> tuple[str, ...]:
    """A file's name is left out where it is a mere number, or the first heading says as much."""
    title, *rest = dict.fromkeys(headings.values())
    return tuple(filter(None, rest if rest and _adds_nothing(title, rest[0]) else [title, *rest]))


@lru_cache(8)
def _adds_nothing(title: str, heading: str) -> bool:
    words, said = (set(_WORD.findall(text.casefold())) for text in (title, heading))
    return title.isdigit() or words <= said


def _marks(locators: Locators, leads: tuple[Lead, ...], first: int, last: int) -> Locators:
    """The locators that the passage's own citations can need."""
    marks: list[tuple[int, str]] = []
    if locators:
        for line in sorted({*(lead.line for lead in leads), *range(first, last + 1)}):
            label = locator_at(locators, line)
            if label and (not marks or marks[-1][1] != label):
                marks.append((line, label))
    return tuple(marks)

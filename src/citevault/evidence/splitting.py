"""Split a text into passages that follow its headings and pages."""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache

from citevault.evidence import struck
from citevault.evidence.blocks import Block, Span, Syntax, lines_of
from citevault.evidence.code import pieces
from citevault.evidence.code.structure import Code, read_code
from citevault.evidence.governing import govern
from citevault.evidence.labels import RUN_IN
from citevault.evidence.markup import plain
from citevault.evidence.passage import HEADING_CHARS, Lead, Part, Passage
from citevault.evidence.sentences import sentence_spans
from citevault.evidence.source import Locators, locator_at
from citevault.evidence.syntax.parse import scan
from citevault.evidence.syntax.turns import turn_in
from citevault.regexes import lazy_regex

# In UTF-8 bytes, which track a model's tokens across scripts better than characters do.
PASSAGE_BYTES = 1400
# Captions are short so that a hit's time is near what was said.
CAPTION_BYTES = 500
# A lead is repeated in every passage below it, so its size is bounded.
LEAD_CHARS = 2000
# A picture that is written into the text. It is longer than a passage, so none spans it.
_EMBEDDED = lazy_regex(r";base64,([A-Za-z\d+/=]{2000,})")
_WORD = lazy_regex(r"[^\W_]+")


def split_passages(
    text: str, syntax: Syntax, title: str, locators: Locators, *, name: str = ""
) -> Iterator[Passage]:
    """Group a text's blocks into passages, each with the headings and leads that govern it.

    `name` is the file's. If it shows a language that has a parser, each passage is a definition.
    """
    if syntax == "code" and (code := read_code(name, text)):
        return _definitions(code, text, title)
    return _under_headings(text, syntax, title, locators)


def _definitions(code: Code, text: str, title: str) -> Iterator[Passage]:
    """Make a passage of each definition, or several of a long one."""
    limit = PASSAGE_BYTES * len(text) // max(len(text.encode()), 1)  # in characters
    spans = [(start, end) for start, end, _ in lines_of(text)]
    lines = _LineCounter(text)
    for section, is_function in pieces.sections(code):
        blocks: list[Block] = []
        for first, last in pieces.blocks(code, section, is_function=is_function):
            block = Block("code", spans[first - 1][0], spans[last - 1][1])
            blocks += _pieces(block, text, limit)
        for group in _groups(blocks, text, limit, pages=()):
            start, end = group[0].start, group[-1].end
            start_line = lines.at(start)
            yield Passage(
                text=text[start:end],
                start_line=start_line,
                syntax="code",
                headings=_heading_path({0: title}),
                parts=tuple(_parts(group)[0]),
                leads=(),
                locators=(),
                scopes=code.scopes(start_line, lines.at(end)),
            )


def _under_headings(text: str, syntax: Syntax, title: str, locators: Locators) -> Iterator[Passage]:
    size = CAPTION_BYTES if syntax == "captions" else PASSAGE_BYTES
    limit = size * len(text) // max(len(text.encode()), 1)  # in characters
    lines = _LineCounter(text)
    pages = () if syntax == "captions" else locators
    speakers = _speakers(text) if syntax == "turns" else {}
    if speakers:  # each line is a page of its own
        pages = tuple((line, str(line)) for line in speakers)
    headings: dict[int, str] = {0: title}
    path = _heading_path(headings)
    lead_lines: dict[int, int] = {}  # by the lead's position, since many passages share one
    for group in _groups(_short_blocks(text, syntax, limit), text, limit, pages):
        start, end = group[0].start, group[-1].end
        start_line = lines.at(start)
        if speakers:
            path = (title, *speakers[start_line])
        for block in group:
            if block.kind == "heading":
                headings = {rank: name for rank, name in headings.items() if rank < block.level}
                heading = plain(text[block.start : block.end][:LEAD_CHARS], syntax)
                headings[block.level] = heading.strip("# ")[:HEADING_CHARS]
                path = _heading_path(headings)
        parts, lead_spans = _parts(group)
        leads = []
        for (lead_start, lead_end), under in lead_spans:
            if lead_start not in lead_lines:
                lead_lines[lead_start] = start_line + _lines_between(text, start, lead_start)
            leads.append(Lead(lead_lines[lead_start], text[lead_start:lead_end], under))
        yield Passage(
            text=text[start:end],
            start_line=start_line,
            syntax=syntax,
            headings=path,
            parts=tuple(parts),
            leads=tuple(leads),
            locators=_own_locators(locators, leads, start_line, lines.at(end)),
        )


def _short_blocks(text: str, syntax: Syntax, limit: int) -> Iterator[Block]:
    uncut = ""  # the text with nowhere to cut in struck words, which need both their marks
    for block in govern(scan(text, syntax), text, syntax):
        if block.end - block.start > limit:
            # The speaker or label that opens a long paragraph governs its later pieces too.
            run_in = RUN_IN.match(text, block.start) if block.kind == "paragraph" else None
            uncut = uncut or struck.blanked(text, syntax, filler="_")
            for piece in _pieces(block, uncut, limit):
                if run_in and piece.start >= run_in.end():
                    piece = piece._replace(under=(*piece.under, run_in.span()))
                yield piece
        else:
            yield block


def _parts(group: list[Block]) -> tuple[list[Part], list[tuple[Span, int | None]]]:
    """A passage's blocks as its parts, and their leads: each a span and the index of its own."""
    offset = group[0].start
    # The direct leads come first and in order, because they are part of the text that is embedded.
    indexes: dict[Span, int] = {}
    for block in group:
        if block.lead and block.lead[1] - block.lead[0] <= LEAD_CHARS:
            indexes.setdefault(block.lead, len(indexes))
    outer: dict[Span, int | None] = {}
    parts = []
    governors: tuple[Span, ...] = ()
    under = None
    for block in group:
        if block.under != governors:  # the items of a list have the same ones
            governors, under = block.under, None
            for start, end in governors:
                span = (start if end - start <= LEAD_CHARS else end - LEAD_CHARS), end
                outer[span] = under
                under = indexes.setdefault(span, len(indexes))
        lead = indexes.get(block.lead) if block.lead else None
        parts.append(Part(block.kind, block.start - offset, block.end - offset, lead, under))
    return parts, [(span, outer.get(span)) for span in indexes]


def _lines_between(text: str, origin: int, position: int) -> int:
    """How many lines further down a position is. Negative if it is above the origin."""
    return text.count("\n", origin, position) - text.count("\n", position, origin)


def _speakers(text: str) -> dict[int, tuple[str, ...]]:
    """The headings that each line of a transcript stands under."""
    turns = enumerate(map(turn_in, text.split("\n")), 1)
    return {line: turn.headings if turn else () for line, turn in turns}


class _LineCounter:
    """The line of each position, for positions that only grow."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._position = 0
        self._line = 1

    def at(self, position: int) -> int:
        self._line += self._text.count("\n", self._position, position)
        self._position = position
        return self._line


def _groups(
    blocks: Iterable[Block], text: str, limit: int, pages: Locators
) -> Iterator[list[Block]]:
    """Yield the blocks of each passage. No passage crosses the end of a page."""
    lines = _LineCounter(text)
    group: list[Block] = []
    group_page = None
    for block in blocks:
        page = locator_at(pages, lines.at(block.start)) if pages else None
        if group and (page != group_page or _begins_passage(block, group, limit)):
            yield group
            group = []
        group.append(block)
        group_page = page
    if group:
        yield group


def _begins_passage(block: Block, group: list[Block], limit: int) -> bool:
    previous = group[-1]
    length = block.end - group[0].start
    if previous.kind == "heading":  # it stays with what it heads, even a little over the limit
        ends_section = 0 < block.level <= previous.level
        return ends_section or length > limit * 1.3
    # Front matter is a passage of its own.
    is_edge_of_data = (previous.kind == "data") != (block.kind == "data")
    return block.kind == "heading" or is_edge_of_data or length > limit


def _pieces(block: Block, text: str, limit: int) -> Iterator[Block]:
    """Cut a long block into short ones, and leave out the pictures that are embedded in it."""
    for embedded in _EMBEDDED.finditer(text, block.start, block.end):
        yield from _even_pieces(block._replace(end=embedded.start(1)), text, limit)
        block = block._replace(start=embedded.end())
    if block.start < block.end:
        yield from _even_pieces(block, text, limit)


def _even_pieces(block: Block, text: str, limit: int) -> Iterator[Block]:
    """Cut a block into pieces of about equal length, at sentences, else lines, else words."""
    start, end = block.start, block.end
    if block.kind in ("row", "heading"):
        if block.kind == "row" and end - start <= 3 * limit:  # cut, it would lose its columns
            yield block
            return
        block = Block("paragraph", start, end, under=block.under)
    while end - start > limit:
        piece_count = math.ceil((end - start) / limit)
        even_length = (end - start) // piece_count
        window = text[start : start + min(limit, even_length * 6 // 5)]
        cut = start + _best_cut(window, is_prose=block.kind in ("paragraph", "item"))
        yield block._replace(start=start, end=cut)
        start = cut + 1 if text[cut].isspace() else cut
    if start < end:
        yield block._replace(start=start)


def _best_cut(window: str, *, is_prose: bool) -> int:
    """Where to end a piece: at the best kind of break that is past the window's first quarter."""
    sentence_ends = [end for _, end in sentence_spans(window)[:-1]] if is_prose else []
    other_breaks = [window.rfind(mark) for mark in ("\n", " {", " ", ",")]
    cuts = [*sentence_ends[-1:], *other_breaks, len(window)]
    return next(cut for cut in cuts if cut > len(window) // 4)


def _heading_path(headings: dict[int, str]) -> tuple[str, ...]:
    """The title and the open headings. A title that adds nothing to the first one is left out."""
    title, *rest = dict.fromkeys(headings.values())
    path = rest if rest and _adds_nothing(title, rest[0]) else [title, *rest]
    return tuple(filter(None, path))


@lru_cache(8)
def _adds_nothing(title: str, heading: str) -> bool:
    title_words = set(_WORD.findall(title.casefold()))
    return title.isdigit() or title_words <= set(_WORD.findall(heading.casefold()))


def _own_locators(locators: Locators, leads: list[Lead], first: int, last: int) -> Locators:
    """The locators that the passage's own citations can need."""
    kept: list[tuple[int, str]] = []
    if locators:
        for line in sorted({*(lead.line for lead in leads), *range(first, last + 1)}):
            label = locator_at(locators, line)
            if label and (not kept or kept[-1][1] != label):
                kept.append((line, label))
    return tuple(kept)

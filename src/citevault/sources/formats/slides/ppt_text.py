"""Read the text of a shape in a PowerPoint 97 to 2003 file, with its formatting.

This format cannot mark text as struck out.
"""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from citevault.sources.formats import colours, drawingml, rich_text, symbols
from citevault.sources.formats.colours import UNKNOWN, Colour
from citevault.sources.formats.rich_text import Numbering, Paragraph, Run, Style
from citevault.sources.formats.slides.ppt_records import Record

HEADER, NUMBERINGS = 0x0F9F, 0x0FAC
_WIDE_TEXT, _NARROW_TEXT, _STYLES, _MASTER_STYLES = 0x0FA0, 0x0FA8, 0x0FA1, 0x0FA3
# Each of these says that one character stands for the slide's number, the date or a footer.
_FIELDS = (0x0FD8, 0x0FF7, 0x0FF8, 0x0FF9, 0x0FFA, 0x1015)

_Properties = dict[str, int]
_Layout = Sequence[tuple[int, str, str]]
"""The optional fields of a structure: the bits that say that one is there, its type and name."""

_PARAGRAPH: _Layout = [
    (0xF, "H", "bullet_flags"),
    (0x80, "H", "bullet"),
    (0x10, "H", "bullet_font"),
    (0x40, "H", ""),
    (0x20, "I", ""),
    *((bit, "H", "") for bit in (0x800, 0x1000, 0x2000, 0x4000, 0x100, 0x400, 0x8000)),
    (0x100000, "H", "tabs"),
    *((bits, "H", "") for bits in (0x10000, 0xE0000, 0x200000)),
]
_CHARACTER: _Layout = [
    (0xFFFF, "H", "flags"),
    (0x10000, "H", "font"),
    (0x200000, "H", ""),
    (0x400000, "H", ""),
    (0x800000, "H", "symbol_font"),
    (0x20000, "H", "points"),
    (0x40000, "I", "colour"),
    (0x80000, "h", "baseline"),
]
_NUMBERING: _Layout = [
    (0x800000, "H", ""),
    (0x2000000, "H", "is_numbered"),
    (0x1000000, "H", "scheme"),
    (0x1000000, "h", "start"),
]
_AFTER_NUMBERING: list[_Layout] = [
    [(0x100000, "I", "")],
    [(0x1, "H", ""), (0x2, "H", ""), (0x4, "H", ""), (0x40, "H", ""), (0x20, "I", "")],
]
_SCHEMES = (
    *("alphaLcPeriod", "alphaUcPeriod", "arabicParenR", "arabicPeriod"),
    *("romanLcParenBoth", "romanLcParenR", "romanLcPeriod", "romanUcPeriod"),
    *("alphaLcParenBoth", "alphaLcParenR", "alphaUcParenBoth", "alphaUcParenR"),
    *("arabicParenBoth", "arabicPlain", "romanUcParenBoth", "romanUcParenR"),
)
_LINK = 0x0FF2
_SHADOW_OR_RELIEF, _OWN_COLOUR = 0x0210, 0xFE
_BODY = 1
_KINDS_OF_BODY = (7, 8)


class _Cursor:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.at = 0

    @property
    def has_more(self) -> bool:
        return self.at + 8 <= len(self.record.data)

    def number(self, layout: str) -> int:
        value = self.record.number(layout, self.at)
        self.at += struct.calcsize(layout)
        return value

    def properties(self, layout: _Layout) -> _Properties:
        mask = self.number("I")
        found = {}
        for bits, number_type, name in layout:
            if mask & bits:
                found[name] = self.number(number_type)
                if name == "tabs":
                    self.at += 4 * found[name]
        if layout is _PARAGRAPH and mask & 1:
            found["has_bullet"] = found["bullet_flags"] & 1
        return found


def kind(records: Sequence[Record]) -> int | None:
    """Return what the text is for, such as 0 for a title."""
    return next((record.number("I") for record in records if record.kind == HEADER), None)


def paragraphs(
    records: Sequence[Record],
    master: Record | None,
    fonts: Mapping[int, str],
    scheme: Sequence[Colour] = (),
) -> list[Paragraph]:
    """Read the records of one text. `master` gives the bullets that it does not set itself."""
    by_kind = {record.kind: record for record in records}
    text = _characters(by_kind)
    fields = {record.number("I") for record in records if record.kind in _FIELDS}
    text = "".join(" " if at in fields else character for at, character in enumerate(text))
    by_paragraph, by_character = _styles(by_kind.get(_STYLES), len(text))
    if _LINK in by_kind:  # links take the scheme's colour, whatever their own is
        for each in by_character.values():
            each.pop("colour", None)
    numberings = list(_numberings(by_kind[NUMBERINGS])) if NUMBERINGS in by_kind else []
    levels = _master_levels(master, kind(records))
    paragraph_starts, run_starts = list(by_paragraph), list(by_character)
    found = []
    for line in re.finditer("[^\r]+", text):
        own = by_paragraph[paragraph_starts[bisect_right(paragraph_starts, line.start()) - 1]]
        level = own.get("level", 0)
        properties = levels.get(level, {}) | own
        first = bisect_right(run_starts, line.start()) - 1
        starts = run_starts[first : bisect_right(run_starts, line.end() - 1)]
        paragraph = Paragraph(level=level)
        for start, end in pairwise([*starts, line.end()]):
            piece = text[max(start, line.start()) : end]
            paragraph.runs += _runs(piece, by_character[start], fonts, scheme)
        if properties.get("has_bullet"):
            font = fonts.get(properties.get("bullet_font", -1), "")
            paragraph.bullet = symbols.decode(chr(properties.get("bullet") or ord("•")), font)
            # Four bits of the first character's style choose among the text's numberings.
            index = by_character[starts[0]].get("flags", 0) >> 10 & 0xF
            paragraph.numbering = numberings[index] if index < len(numberings) else None
        found.append(paragraph)
    return found


def _characters(by_kind: Mapping[int, Record]) -> str:
    """Return the text with one character for each unit of UTF-16, which is what styles count."""
    if record := by_kind.get(_WIDE_TEXT):
        return "".join(map(chr, struct.unpack_from(f"<{len(record.data) // 2}H", record.data)))
    record = by_kind.get(_NARROW_TEXT)
    return bytes(record.data).decode("latin-1") if record else ""


def _styles(
    record: Record | None, length: int
) -> tuple[dict[int, _Properties], dict[int, _Properties]]:
    """Return the properties of paragraphs and of characters, by where in the text they start."""
    by_paragraph: dict[int, _Properties] = {0: {}}
    by_character: dict[int, _Properties] = {0: {}}
    if record is None:
        return by_paragraph, by_character
    cursor = _Cursor(record)
    at = 0
    while at <= length and cursor.has_more:
        count = cursor.number("I")
        by_paragraph[at] = {"level": cursor.number("H")} | cursor.properties(_PARAGRAPH)
        at += count
    at = 0
    while at <= length and cursor.has_more:
        count = cursor.number("I")
        by_character[at] = cursor.properties(_CHARACTER)
        at += count
    return by_paragraph, by_character


def _runs(
    units: str, properties: _Properties, fonts: Mapping[int, str], scheme: Sequence[Colour]
) -> Iterator[Run]:
    style = Style(
        font=fonts.get(properties.get("font", -1), ""),
        position=rich_text.position(properties.get("baseline", 0)),
        points=properties.get("points"),
        colour=_colour(properties, scheme),
    )
    text = units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return rich_text.runs(text, style, symbol_font=fonts.get(properties.get("symbol_font", -1), ""))


def _colour(properties: _Properties, scheme: Sequence[Colour]) -> Colour:
    if "colour" not in properties or properties.get("flags", 0) & _SHADOW_OR_RELIEF:
        return UNKNOWN
    red, green, blue, index = properties["colour"].to_bytes(4, "little")
    if index == _OWN_COLOUR:
        return colours.from_rgb(red, green, blue)
    return scheme[index] if index < len(scheme) else UNKNOWN


def _numberings(record: Record) -> Iterator[Numbering | None]:
    cursor = _Cursor(record)
    while cursor.has_more:
        found = cursor.properties(_NUMBERING)
        for layout in _AFTER_NUMBERING:
            cursor.properties(layout)
        scheme = dict(enumerate(_SCHEMES)).get(found.get("scheme", -1), "arabicPeriod")
        numbering = drawingml.numbering(scheme, found.get("start", 1))
        yield numbering if found.get("is_numbered") else None


def _master_levels(master: Record | None, text_kind: int | None) -> dict[int, _Properties]:
    """Return the paragraph properties of each level of body text. Other text has no bullets."""
    levels: dict[int, _Properties] = {}
    if master is None or text_kind not in (_BODY, *_KINDS_OF_BODY):
        return levels
    for record in master.all(_MASTER_STYLES):
        if record.instance == _BODY:
            cursor = _Cursor(record)
            for level in range(cursor.number("H")):
                levels[level] = levels.get(level - 1, {}) | cursor.properties(_PARAGRAPH)
                cursor.properties(_CHARACTER)
    return levels

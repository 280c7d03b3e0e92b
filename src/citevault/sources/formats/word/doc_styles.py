"""Resolve the formatting of DOC text, which styles and lists define for it."""

import struct
from dataclasses import dataclass, field

from citevault.sources.formats import rich_text
from citevault.sources.formats.colours import UNKNOWN, Colour
from citevault.sources.formats.rich_text import Style
from citevault.sources.formats.word import content, doc_colours, numbering
from citevault.sources.formats.word.doc_file import (
    Cursor,
    File,
    Part,
    Properties,
    number,
    properties,
)
from citevault.sources.formats.word.numbering import Counter, Level, WordList, indent

DELETED = 0x0800
_BOLD, _STRUCK, _HIDDEN, _STRUCK_TWICE = 0x0835, 0x0837, 0x083C, 0x2A53
_SCRIPT, _SHIFT, _FONT, _CHARACTER_STYLE = 0x2A48, 0x4845, 0x4A4F, 0x4A30
_SIZE = 0x4A43
_EFFECTS = (0x0838, 0x0839, 0x0854, 0x0858)  # outline, shadow, engraving and embossing
_LIST, _LIST_LEVEL, _OUTLINE_LEVEL = 0x460B, 0x260A, 0x2640
_INDENT, _INDENT_OF_WORD_97 = 0x845E, 0x840F
_AS_IN_STYLE, _UNLIKE_STYLE = b"\x80", b"\x81"
_PARAGRAPH_STYLE, _CHARACTERS_ONLY = 1, 2
# Built-in styles have a fixed number, whereas a DOC file has their names in its own language.
_BUILT_IN_NAMES = {
    **{level: f"heading {level}" for level in range(1, 10)},
    **{18 + level: f"toc {level}" for level in range(1, 10)},
    62: "title",
}
_LONGEST_INHERITANCE = 50


@dataclass
class _Definition:
    name: str = ""
    based_on: int = -1
    paragraph: Properties = field(default_factory=dict)
    characters: Properties = field(default_factory=dict)


class Styles:
    def __init__(self, file: File) -> None:
        self._fonts = dict(enumerate(_font_names(file.part(Part.FONTS))))
        self._definitions = _definitions(file.part(Part.STYLES))
        self._lists = self._read_lists(file)
        self._known: dict[tuple[int, bytes], Style] = {}

    def font(self, index: bytes) -> str:
        return self._fonts.get(number(index), "") if index else ""

    def role(self, style: int, own: Properties) -> content.Role:
        """Return the role of a paragraph, and count it in its list."""
        found: Properties = {}
        for definition in self._ancestry(style):
            found |= definition.paragraph
        found |= own
        depth = number(found.get(_LIST_LEVEL, b""))
        in_list = self._lists.get(abs(number(found.get(_LIST, b""), signed=True)))
        return content.role(
            self._definitions.get(style, _Definition()).name,
            number(found.get(_OUTLINE_LEVEL, b"\x09")),
            label=in_list.next_label(depth) if in_list else None,
            depth=depth,
            indent=indent(_indent(own), in_list.indent(depth), _indent(found)) if in_list else 0,
        )

    def shading(self, style: int, own: Properties) -> Colour:
        """Return the colour behind a paragraph."""
        layers = [*(definition.paragraph for definition in self._ancestry(style)), own]
        return doc_colours.shading(layers, doc_colours.PARAGRAPH_SHADING)

    def run_style(self, instructions: bytes, paragraph_style: int) -> Style:
        key = (paragraph_style, instructions)
        if key not in self._known:
            self._known[key] = self._resolve(properties(instructions), paragraph_style)
        return self._known[key]

    def _resolve(self, own: Properties, paragraph_style: int) -> Style:
        definitions = self._ancestry(paragraph_style)
        if _CHARACTER_STYLE in own:
            definitions += self._ancestry(number(own[_CHARACTER_STYLE]))
        layers = [*(definition.characters for definition in definitions), own]
        found = {code: operand for layer in layers for code, operand in layer.items()}

        def is_on(code: int) -> bool:
            value = False
            for layer in layers:
                operand = layer.get(code, _AS_IN_STYLE)
                if operand != _AS_IN_STYLE:
                    value = not value if operand == _UNLIKE_STYLE else any(operand)
            return value

        script = {b"\1": 1, b"\2": -1}.get(found.get(_SCRIPT, b""), 0)
        shift = content.shifted(number(found.get(_SHIFT, b""), signed=True))
        shading = doc_colours.shading(layers, doc_colours.TEXT_SHADING)
        return Style(
            font=self.font(found.get(_FONT, b"")),
            bold=is_on(_BOLD),
            struck=is_on(_STRUCK) or is_on(_STRUCK_TWICE),
            hidden=is_on(_HIDDEN) or is_on(DELETED),
            position=rich_text.position(script) if script else shift,
            points=number(found.get(_SIZE, b"")) / 2,
            colour=UNKNOWN if any(map(is_on, _EFFECTS)) else doc_colours.text(layers),
            background=doc_colours.highlight(found) or shading,
        )

    def _ancestry(self, style: int) -> list[_Definition]:
        """Return the styles that a style is based on, and last the style itself."""
        found: list[_Definition] = []
        while style in self._definitions and len(found) < _LONGEST_INHERITANCE:
            found.append(self._definitions[style])
            style = found[-1].based_on
        return found[::-1]

    def _read_lists(self, file: File) -> dict[int, WordList]:
        at, size = file.place(Part.LISTS)
        overrides = Cursor(file.part(Part.LIST_OVERRIDES))
        if not size or not overrides.has_more:
            return {}
        cursor = Cursor(file.tables, at)  # the levels follow the table, beyond its stated size
        defined = {}
        for head in [cursor.take(28) for _ in range(cursor.number())]:
            has_one_level = head[26] & 1
            levels = {depth: self._level(cursor) for depth in range(1 if has_one_level else 9)}
            defined[head[:4]] = WordList(levels, Counter())
        lists = {}
        heads = [overrides.take(16) for _ in range(overrides.number(4))]
        for list_id, head in enumerate(heads, start=1):
            base = defined.get(head[:4]) or WordList({}, Counter())
            lists[list_id] = made = WordList(dict(base.levels), base.counter)
            overrides.at += 4
            for _ in range(head[12]):
                start, flags = struct.unpack("<iI", overrides.take(8))
                depth, restarts, has_level = flags & 0xF, flags & 0x10, flags & 0x20
                if has_level:
                    made.levels[depth] = self._level(overrides)
                    start = made.levels[depth].start
                if restarts:
                    made.restarts[depth] = start
        return lists

    def _level(self, cursor: Cursor) -> Level:
        start, code, flags, characters_size, paragraph_size, restarts_after = struct.unpack(
            "<iBB18xBBBx", cursor.take(28)
        )
        paragraph = properties(cursor.take(paragraph_size))
        font = self.font(properties(cursor.take(characters_size)).get(_FONT, b""))
        kind = numbering.kind_of_code(code)
        return Level(
            kind=kind,
            pattern=numbering.pattern_of_codes(cursor.string(), kind, font),
            start=start,
            all_digits=bool(flags & 4),
            restarts_after=restarts_after if flags & 8 else numbering.LEVELS,
            indent=_indent(paragraph),
        )


def _indent(found: Properties) -> float | None:
    twips = found.get(_INDENT) or found.get(_INDENT_OF_WORD_97)
    return number(twips, signed=True) / content.TWIPS_IN_POINT if twips else None


def _font_names(table: bytes) -> list[str]:
    cursor = Cursor(table, 4)
    fonts = [cursor.take(cursor.number(1)) for _ in range(number(table[:2]))]
    return [font[39:].decode("utf-16-le", "replace").partition("\0")[0] for font in fonts]


def _definitions(table: bytes) -> dict[int, _Definition]:
    if not table:
        return {}
    cursor = Cursor(table)
    count, head_size = struct.unpack_from("<HH", cursor.take(cursor.number()))
    found = {}
    for index in range(count):
        if data := cursor.take(cursor.number()):
            found[index] = _definition(data, head_size)
    return found


def _definition(data: bytes, head_size: int) -> _Definition:
    built_in, kind_and_base = struct.unpack_from("<HH", data)
    cursor = Cursor(data, head_size)
    name = cursor.string()
    cursor.at += 2

    def instructions() -> bytes:
        cursor.at += cursor.at % 2
        return cursor.take(cursor.number()) if cursor.has_more else b""

    made = _Definition(_BUILT_IN_NAMES.get(built_in & 0xFFF, name), based_on=kind_and_base >> 4)
    kind = kind_and_base & 0xF
    if kind == _PARAGRAPH_STYLE:
        made.paragraph = properties(instructions()[2:])
    if kind in (_PARAGRAPH_STYLE, _CHARACTERS_ONLY):
        made.characters = properties(instructions())
    return made

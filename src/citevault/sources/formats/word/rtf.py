"""Read an RTF file."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from lxml import etree

from citevault.errors import UnreadableFile
from citevault.evidence import equations
from citevault.sources.formats import colours, rich_text, writer
from citevault.sources.formats.colours import NONE, UNKNOWN, WHITE, Colour
from citevault.sources.formats.rich_text import Style
from citevault.sources.formats.shapes.order import Box
from citevault.sources.formats.word import backgrounds, content, embedded, rtf_syntax
from citevault.sources.formats.word.content import Aside, Block, Cell, Content, Role, Row
from citevault.sources.formats.word.rtf_definitions import Definitions
from citevault.sources.formats.word.rtf_syntax import Group, Word
from citevault.sources.formats.word.story import Story
from citevault.sources.formats.word.tables import Nesting

_CHARACTERS = {
    **dict.fromkeys(["tab", "page", "column", "nbsp", "emspace", "enspace", "qmspace"], " "),
    **dict.fromkeys(["pmartabql", "pmartabqc", "pmartabqr"], " "),
    "line": content.LINE_BREAK,
    "nbhyphen": "-",
    "emdash": "—",
    "endash": "–",
    "bullet": "•",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
    "zwnj": "\u200c",
    "zwj": "\u200d",
}
# Definitions, index entries, and second copies of content for older programs.
_UNSEEN = {
    *("fonttbl", "colortbl", "stylesheet", "info", "listtable", "listoverridetable", "revtbl"),
    *("xe", "tc", "tcn", "pn", "sp", "nonshppict", "shprslt", "nonesttables", "mmathPict"),
}
# Groups that are marked as optional, and that hold content.
_WRAPPERS = {"fldinst", "shppict", "ud", "shpinst", "mmath", "cs"}
# With one of these, letters can be made out whatever their colour.
_EFFECTS = ("outl", "shad", "embo", "impr")
_CHARACTER_WORDS = {
    *("f", "fs", "b", "strike", "striked", "v", "deleted", "mvfrom", "up", "dn"),
    *("cf", "cb", "highlight", "chcbpat", "chcfpat", "chshdng", *_EFFECTS),
}
_PARAGRAPH_WORDS = {
    *("s", "ls", "ilvl", "li", "outlinelevel"),
    *("intbl", "itap", "cbpat", "cfpat", "shading"),
}
_NO_WRAPPING = 3
_MARGIN = re.compile("(header|footer)([lrf]?)")
_CHECK_BOX, _DROP_DOWN = 1, 2
_NOT_CHOSEN = 25
# The parts of an equation whose text is a setting, such as the sign of a sum.
_MATH_SETTINGS = {"chr", "begChr", "endChr", "sepChr", "type", "pos", "show"}


def read(data: bytes) -> Content:
    try:
        root = rtf_syntax.parse(data)
        definitions = Definitions(root)
        found = Content(body=[], title=definitions.title)
        found.page_colour = UNKNOWN if definitions.follows_dark_mode else WHITE
        found.body = _Reader(definitions, found).story(root, _Format())
    except ValueError as error:
        raise UnreadableFile(
            f"It is damaged: {error}.",
            "Check that it opens in the program that made it, and save it again.",
        ) from error
    return found


@dataclass
class _Format:
    """The control words in force. A group starts with a copy, so that they end with it."""

    characters: dict[str, int] = field(default_factory=dict)
    paragraph: dict[str, int] = field(default_factory=dict)
    shape_fill: Colour = UNKNOWN

    @property
    def is_removed(self) -> bool:
        return bool(self.characters.get("deleted") or self.characters.get("mvfrom"))

    @property
    def table_depth(self) -> int:
        return max(self.paragraph.get("itap", 0), min(self.paragraph.get("intbl", 0), 1))


class _Reader:
    """Reads one story: the body, a header, a note or a text box."""

    def __init__(
        self, definitions: Definitions, found: Content, *, in_margin: bool = False
    ) -> None:
        self._definitions = definitions
        self._found = found
        self._story = Story(in_margin=in_margin)
        self._nesting = Nesting()
        self._row = Row([])
        self._next_cell = Cell([], left=0, right=0)
        self._cell_shading: dict[str, int] = {}
        self._row_shading: dict[str, int] = {}
        self._label: str | None = None
        self._author = ""
        self._has_first_page = False

    def story(self, group: Group, outer: _Format) -> list[Block]:
        last = self._items(group, outer)
        if self._story.has_text:
            self._end_paragraph(last, last.table_depth)
        return self._nesting.finish() + self._story.finish()

    def _inner_story(self, group: Group, *, in_margin: bool = False) -> list[Block]:
        reader = _Reader(self._definitions, self._found, in_margin=in_margin)
        return reader.story(group, _Format())

    def _items(self, group: Group, outer: _Format) -> _Format:
        state = _Format(dict(outer.characters), dict(outer.paragraph), outer.shape_fill)
        for item in group.items:
            if isinstance(item, Word):
                self._word(item, state)
            elif isinstance(item, Group):
                self._group(item, state)
            elif isinstance(item, str):
                self._story.add(item.replace("\u2028", " "), self._style(state))
            else:
                text = item.decode(self._encoding(state), "replace")
                text = text.replace("\ufffd", writer.not_read("character"))
                self._story.add(text, self._style(state))
        return state

    def _font(self, state: _Format) -> int:
        return state.characters.get("f", self._definitions.default_font)

    def _encoding(self, state: _Format) -> str:
        return self._definitions.encoding_of(self._font(state))

    def _style(self, state: _Format) -> Style:
        on = state.characters.get
        shift = content.shifted(on("up", 0) - on("dn", 0))
        definitions = self._definitions
        return Style(
            font=definitions.font_name(self._font(state)),
            bold=bool(on("b")),
            struck=bool(on("strike") or on("striked")),
            hidden=bool(on("v")) or state.is_removed,
            position=rich_text.position(on("script", 0)) if on("script") else shift,
            points=on("fs", 0) / 2,
            colour=UNKNOWN if any(map(on, _EFFECTS)) else definitions.colour(on("cf")),
            background=self._background(state),
        )

    def _background(self, state: _Format) -> Colour:
        definitions = self._definitions
        behind = definitions.colour(state.characters.get("cb"))
        return (
            definitions.colour(state.characters.get("highlight") or None)
            or (NONE if behind == WHITE else behind)  # macOS writes white for none
            or definitions.shading(state.characters, "ch")
            or definitions.shading(state.paragraph)
        )

    def _word(self, word: Word, state: _Format) -> None:
        match word.name:
            case name if name in _CHARACTER_WORDS:
                state.characters[name] = word.value
            case name if name in _PARAGRAPH_WORDS:
                state.paragraph[name] = word.value
            case name if name in _CHARACTERS:
                self._story.add(_CHARACTERS[name], replace(self._style(state), font=""))
            case "super" | "sub" | "nosupersub" as name:
                state.characters["script"] = {"super": 1, "sub": -1}.get(name, 0) * bool(word.value)
            case "plain":
                state.characters = {}
            case "pard":
                state.paragraph = {}
            case "par" | "sect" if state.is_removed:
                self._label = None  # what is left of the paragraph joins the next one
            case "par":
                self._end_paragraph(state, state.table_depth)
            case "sect" if self._story.has_text:
                self._end_paragraph(state, state.table_depth)
            case "sectd" | "titlepg" as name:
                self._has_first_page = name == "titlepg"
            case "chpgn":
                self._story.add_page_number(self._style(state))
            case "chdate" | "chdpl" | "chdpa" | "chtime":
                self._story.add_unread("field", self._style(state))
            case _:
                self._table_word(word, state)

    def _table_word(self, word: Word, state: _Format) -> None:
        depth = max(state.table_depth, 2) if word.name.startswith("nest") else 1
        match word.name:
            case "cell" | "nestcell":
                self._end_paragraph(state, depth)
                self._nesting.end_cell(depth)
            case "row" | "nestrow":
                self._nesting.end_row(depth, self._row)
            case "trcbpat" | "trcfpat" | "trshdng":
                self._row_shading[word.name] = word.value
            case "trowd":
                self._row_shading = {}
                self._row = Row([])
                self._next_cell = Cell([], left=0, right=0)
            case "trleft":
                self._next_cell.left = word.value
            case "trhdr":
                self._row.is_header = bool(word.value)
            case "clvmrg":
                self._next_cell.joins_above = True
            case "clmrg":
                self._next_cell.joins_left = True
            case "clcbpat" | "clcfpat" | "clshdng":
                self._cell_shading[word.name] = word.value
            case "cellx":
                fill = self._definitions.shading(self._cell_shading, "cl")
                fill = fill or self._definitions.shading(self._row_shading, "tr")
                self._row.cells.append(replace(self._next_cell, right=word.value, fill=fill))
                self._cell_shading = {}
                self._next_cell = Cell([], left=word.value, right=0)

    def _end_paragraph(self, state: _Format, table_depth: int) -> None:
        self._nesting.add([self._story.end_paragraph(self._role(state.paragraph))], table_depth)
        self._label = None

    def _role(self, words: dict[str, int]) -> Role:
        depth = words.get("ilvl", 0)
        in_list = self._definitions.lists.get(words.get("ls", 0))
        counted = in_list.next_label(depth) if in_list else None
        # The saved label comes first, unless it is a bullet that has lost its font.
        is_saved = self._label is not None and self._label != writer.not_read("symbol")
        return content.role(
            self._definitions.style_names.get(words.get("s", 0), ""),
            words.get("outlinelevel"),
            label=self._label if is_saved or counted is None else counted,
            depth=depth,
            indent=words.get("li", 0) / content.TWIPS_IN_POINT,
        )

    def _group(self, group: Group, state: _Format) -> None:
        story = self._story
        style = self._style(state)
        match name := group.name:
            case "field":
                story.begin_field()
                story.end_field(self._style(self._items(group, state)))
            case "fldrslt":
                story.begin_result()
                self._items(group, state)
            case "formfield":
                self._form_field(group, state)
            case "listtext" | "pntext":
                self._label = self._list_label(group)
            case "footnote":
                label = "Endnote" if "ftnalt" in group.words() else "Footnote"
                story.attach([Aside(label, self._inner_story(group))], style)
            case "atnauthor":
                self._author = group.text(self._definitions.encoding)
            case "annotation":
                story.attach([content.comment(self._author, self._inner_story(group))], Style())
                self._author = ""
            case "shptxt" | "dptxbxtext":
                inside = self._inner_story(group, in_margin=story.in_margin)
                backgrounds.apply(inside, state.shape_fill)
                story.attach(inside, style)
            case "background":
                self._found.page_colour = _fill(self._properties(group.find("shp")))
            case "do" | "shpgrp":
                self._found.page_colour = UNKNOWN
                self._items(group, state)
            case "shp":
                self._shape(group, state)
            case "pict" | "NeXTGraphic":
                description = self._properties(group).get("wzDescription", "")
                story.add_picture(description, style, in_line=True)
            case "object":
                self._object(group, state)
            case "moMath" | "moMathPara":
                story.add_object(equations.from_omml(self._math(group, state)), style)
            case "upr":  # the same content twice, first without Unicode
                self._items(group.find("ud"), state)
            case "nesttableprops":
                outer_row = self._row
                self._items(group, state)
                self._row = outer_row
            case _ if margin := _MARGIN.fullmatch(name):
                self._margin(group, kind=margin[1], pages=margin[2])
            case _ if name in _WRAPPERS or not (group.is_optional or name in _UNSEEN):
                self._items(group, state)

    def _list_label(self, group: Group) -> str:
        """Return the number that the program which saved the file showed."""
        blocks = self._inner_story(group)
        paragraphs = [block for block in blocks if isinstance(block, content.Paragraph)]
        return rich_text.line(run for paragraph in paragraphs for run in paragraph.runs)

    def _margin(self, group: Group, *, kind: str, pages: str) -> None:
        in_use = {"f": self._has_first_page, "l": self._definitions.has_even_pages}
        if in_use.get(pages, True):
            margins = self._found.headers if kind == "header" else self._found.footers
            margins.append(self._inner_story(group, in_margin=True))

    def _form_field(self, group: Group, state: _Format) -> None:
        words = group.words()
        for inner in group.groups():
            words |= inner.words()
        chosen = words.get("ffres", _NOT_CHOSEN)
        if chosen == _NOT_CHOSEN:
            chosen = words.get("ffdefres", 0)
        if words.get("fftype") == _CHECK_BOX:
            self._story.show_in_field(rich_text.tick(bool(chosen)))
        elif words.get("fftype") == _DROP_DOWN:
            entries = [entry.text(self._encoding(state)) for entry in group.find_all("ffl")]
            self._story.show_in_field(content.choice(entries, chosen))

    def _properties(self, shape: Group) -> dict[str, str]:
        encoding = self._definitions.encoding
        return {
            each.find("sn").text(encoding).strip(): each.find("sv").text(encoding)
            for holder in shape.groups()
            for each in holder.groups()
            if each.name == "sp"
        }

    def _shape(self, group: Group, state: _Format) -> None:
        properties = self._properties(group)
        style = self._style(state)
        if properties.get("fHidden") == "1":
            self._story.warn(writer.NOT_CURRENT)
            return
        settings = group.find("shpinst").words()
        wrapping = settings.get("shpwr", _NO_WRAPPING)
        if (wrapping == _NO_WRAPPING or self._story.in_margin) and "gtextUNICODE" not in properties:
            self._found.page_colour = UNKNOWN
        left, top, right, bottom = (
            settings.get(f"shp{edge}") or 0 for edge in ("left", "top", "right", "bottom")
        )
        with self._story.floating_at(Box(left, top, right - left, bottom - top)):
            self._story.add_word_art(properties.get("gtextUNICODE", ""), style)
            if "pib" in properties:
                self._story.add_picture(properties.get("wzDescription", ""), style, in_line=False)
            self._items(group, replace(state, shape_fill=_fill(properties)))

    def _object(self, group: Group, state: _Format) -> None:
        result = group.find("result")
        if result.items and not result.find("pict").items:  # it is shown as text
            self._items(result, state)
            return
        digits = re.sub("[^0-9a-fA-F]", "", group.find("objdata").text("latin-1"))
        data = bytes.fromhex(digits[: len(digits) // 2 * 2])
        self._story.add_object(embedded.object_text(data), self._style(state))

    def _math(self, group: Group, state: _Format) -> Any:
        """Rebuild an equation's XML, of which RTF has each element as a group."""
        element = etree.Element(group.name.removeprefix("m") or "group")
        if element.tag in _MATH_SETTINGS:
            element.set("val", writer.clean(group.text(self._encoding(state))))
            return element
        if any(group.words().get(name) for name in ("deleted", "v", "strike")):
            return element
        for item in group.items:
            if isinstance(item, Group):
                inner = self._math(item, state)
                is_part = item.name.startswith("m")
                element.extend([inner] if is_part else list(inner))
            elif not isinstance(item, Word):
                text = (
                    item if isinstance(item, str) else item.decode(self._encoding(state), "replace")
                )
                etree.SubElement(element, "t").text = writer.clean(f"|{text}|")[1:-1]
        return element


def _fill(properties: dict[str, str]) -> Colour:
    if properties.get("fFilled") == "0" or "fillOpacity" in properties:
        return UNKNOWN
    value = properties.get("fillColor", str(0xFFFFFF)).strip()
    if properties.get("fillType", "0") != "0" or not value.isdecimal() or int(value) > 0xFFFFFF:
        return UNKNOWN
    return colours.from_rgb(*int(value).to_bytes(3, "little"))

"""Resolve the formatting of DOCX text, which styles and lists define for it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from citevault.sources.formats import colours, symbols
from citevault.sources.formats.colours import NONE, UNKNOWN, Colour
from citevault.sources.formats.drawingml import children, name
from citevault.sources.formats.rich_text import Style
from citevault.sources.formats.themes import Palette
from citevault.sources.formats.word import backgrounds, content
from citevault.sources.formats.word.numbering import LEVELS, Counter, Level, WordList, indent

Settings = dict[str, Any]
"""The children of a `pPr` or `rPr` element, by their names."""

_LONGEST_INHERITANCE = 50
# With one of these, letters can be made out whatever their colour.
_EFFECTS = ("outline", "shadow", "emboss", "imprint", "textFill", "textOutline", "glow")
_THEME_NAMES = {
    "background1": "bg1",
    "background2": "bg2",
    "text1": "tx1",
    "text2": "tx2",
    "light1": "lt1",
    "light2": "lt2",
    "dark1": "dk1",
    "dark2": "dk2",
}
# A table's options as bits, and as the attributes that newer files have too.
_TABLE_OPTIONS = {
    "firstRow": 0x20,
    "lastRow": 0x40,
    "firstColumn": 0x80,
    "lastColumn": 0x100,
    "noHBand": 0x200,
    "noVBand": 0x400,
}


def attribute(element: Any, key: str = "val", default: str = "") -> str:
    """Return an attribute by its local name, since Strict Open XML has other namespaces."""
    if element is not None:
        for qualified, value in element.items():
            if qualified.rpartition("}")[2] == key:
                return str(value)
    return default


def number(element: Any, default: int = 0) -> int:
    try:
        return int(attribute(element))
    except ValueError:
        return default


def is_on(element: Any) -> bool:
    return element is not None and attribute(element) not in ("0", "false", "off")


def settings(element: Any) -> Settings:
    return {} if element is None else {name(child): child for child in children(element)}


def table_options(look: Any) -> set[str]:
    """Return the options in a `tblLook` element, as `table_styles.parts` takes them."""
    bits = int(attribute(look) or "04A0", 16)
    on = {
        key
        for key, bit in _TABLE_OPTIONS.items()
        if attribute(look, key, "1" if bits & bit else "0") in ("1", "true", "on")
    }
    options = {key.replace("Column", "Col") for key in on}
    if "noHBand" not in on:
        options.add("rowBands")
    if "noVBand" not in on:
        options.add("columnBands")
    return options


@dataclass(frozen=True)
class Context:
    """What a run's formatting inherits from."""

    paragraph_style: str = ""
    paragraph_shading: Colour = NONE
    of_table: Settings = field(default_factory=dict)
    """The `rPr` settings that the table's style has for the cell."""


class Styles:
    def __init__(self, styles: Any, numbering: Any, palette: Palette) -> None:
        self._palette = palette
        self._styles = {attribute(each, "styleId"): each for each in styles.iterfind("{*}style")}
        self._defaults = settings(styles.find("{*}docDefaults/{*}rPrDefault/{*}rPr"))
        self._default_id = ""
        for style_id, style in self._styles.items():
            is_default = attribute(style, "default") in ("1", "true")
            if is_default and attribute(style, "type") == "paragraph":
                self._default_id = style_id
        self._inherited: dict[tuple[str, str, str], Settings] = {}
        self._levels_by_style: dict[str, int] = {}
        self._lists = self._read_lists(numbering)

    def shading(self, element: Any) -> Colour:
        kind = attribute(element, default="clear")
        return backgrounds.shading(
            fill=self._colour(element, "fill", theme_key="themeFill"),
            pattern=self._colour(element, "color"),
            is_clear=kind in ("clear", "nil"),
            is_solid=kind == "solid",
        )

    def _colour(self, element: Any, key: str = "val", *, theme_key: str = "themeColor") -> Colour:
        in_theme = attribute(element, theme_key)
        # A lighter or darker variant of a theme's colour is saved worked out.
        if not in_theme or any(each.endswith(("Tint", "Shade")) for each in element.attrib):
            return colours.from_hex(attribute(element, key))
        return self._palette.get(_THEME_NAMES.get(in_theme, in_theme), UNKNOWN)

    def paragraph_style(self, own: Settings) -> str:
        return attribute(own.get("pStyle"), default=self._default_id)

    def context(self, own: Settings, of_table: Settings) -> Context:
        """Return the context of the runs in a paragraph with these settings."""
        style_id = self.paragraph_style(own)
        found = self._resolved(style_id, "pPr") | own
        return Context(style_id, self.shading(found.get("shd")), of_table)

    def of_table(
        self, style_id: str, kind: str, parts: Sequence[str] = ("wholeTable",)
    ) -> Settings:
        """Return the settings of one kind, such as `tcPr`, in these parts of a table's style."""
        found = dict(self._resolved(style_id, kind))
        for part in parts:
            found |= self._resolved(style_id, kind, part)
        return found

    def role(self, own: Settings) -> content.Role:
        """Return the role of a paragraph with these settings, and count it in its list."""
        style_id = self.paragraph_style(own)
        found = self._resolved(style_id, "pPr") | own | settings(own.get("numPr"))
        depth = number(found.get("ilvl"), self._levels_by_style.get(style_id, 0))
        in_list = self._lists.get(number(found.get("numId")))
        style = self._styles.get(style_id)
        # A file may use a built-in style such as Heading1 without defining it.
        style_name = style_id.replace("Heading", "Heading ")
        if style is not None:
            style_name = attribute(style.find("{*}name"))
        return content.role(
            style_name,
            number(found.get("outlineLvl"), 9),
            label=in_list.next_label(depth) if in_list else None,
            depth=depth,
            indent=indent(_indent(own), in_list.indent(depth), _indent(found)) if in_list else 0,
        )

    def run_style(self, properties: Any, context: Context) -> Style:
        own = settings(properties)
        of_paragraph = self._resolved(context.paragraph_style, "rPr")
        of_characters = self._resolved(attribute(own.get("rStyle")), "rPr")
        layers = (own, of_characters, of_paragraph, context.of_table, self._defaults)
        found = self._defaults | context.of_table | of_paragraph | of_characters | own

        def toggled(key: str) -> bool:
            if key not in own and is_on(of_characters.get(key)) and is_on(of_paragraph.get(key)):
                return False  # Word has two styles cancel each other
            return is_on(found.get(key))

        is_complex_script = is_on(found.get("rtl")) or is_on(found.get("cs"))
        has_effect = any(is_on(found.get(key)) for key in _EFFECTS)
        highlight = backgrounds.HIGHLIGHTS.get(attribute(found.get("highlight")))
        style = Style(
            font=next(filter(None, map(_font, layers)), ""),
            bold=toggled("b"),
            struck=toggled("strike") or is_on(found.get("dstrike")),
            hidden=toggled("vanish") or "del" in own or "moveFrom" in own,
            position=content.shifted(number(found.get("position"))),
            points=number(found.get("szCs" if is_complex_script else "sz")) / 2,
            colour=UNKNOWN if has_effect else self._colour(found.get("color")),
            background=highlight or self.shading(found.get("shd")) or context.paragraph_shading,
        )
        match attribute(found.get("vertAlign")):
            case "superscript":
                return replace(style, position="raised")
            case "subscript":
                return replace(style, position="lowered")
        return style

    def _resolved(self, style_id: str, kind: str, table_part: str = "") -> Settings:
        """Return a style's settings of one kind, with those of the styles it is based on."""
        key = (style_id, kind, table_part)
        if key not in self._inherited:
            found: Settings = {}
            style = self._styles.get(style_id)
            for _ in range(_LONGEST_INHERITANCE):
                if style is None:
                    break
                parts = {attribute(each, "type"): each for each in style.iterfind("{*}tblStylePr")}
                holder = parts.get(table_part) if table_part else style
                own = {} if holder is None else settings(holder.find(f"{{*}}{kind}"))
                found = own | settings(own.get("numPr")) | found
                style = self._styles.get(attribute(style.find("{*}basedOn")))
            self._inherited[key] = found
        return self._inherited[key]

    def _read_lists(self, numbering: Any) -> dict[int, WordList]:
        definitions = {}
        by_list_style = {}
        for element in numbering.iterfind("{*}abstractNum"):
            definitions[attribute(element, "abstractNumId")] = element
            if list_style := attribute(element.find("{*}styleLink")):
                by_list_style[list_style] = element
        counters: dict[Any, Counter] = defaultdict(Counter)
        lists = {}
        for element in numbering.iterfind("{*}num"):
            definition = definitions.get(attribute(element.find("{*}abstractNumId")))
            list_id = attribute(element, "numId")
            if definition is None or not list_id.isdecimal() or list_id == "0":
                continue
            linked_style = attribute(definition.find("{*}numStyleLink"))
            definition = by_list_style.get(linked_style, definition)
            made = WordList(self._levels(definition), counters[definition])
            for override in element.iterfind("{*}lvlOverride"):
                made.levels |= self._levels(override)
                if (start := override.find("{*}startOverride")) is not None:
                    made.restarts[int(attribute(override, "ilvl", "0"))] = number(start)
            lists[int(list_id)] = made
        return lists

    def _levels(self, parent: Any) -> dict[int, Level]:
        levels = {}
        for element in parent.findall("{*}lvl")[:LEVELS]:
            depth = int(attribute(element, "ilvl", "0"))
            found = settings(element)
            if "pStyle" in found:
                self._levels_by_style[attribute(found["pStyle"])] = depth
            kind = attribute(found.get("numFmt"), default="decimal")
            pattern = attribute(found.get("lvlText"))
            if kind == "bullet":
                pattern = symbols.decode(pattern, _font(settings(found.get("rPr"))))
            levels[depth] = Level(
                kind=kind,
                pattern=pattern,
                start=number(found.get("start"), 1),
                all_digits=is_on(found.get("isLgl")),
                restarts_after=number(found.get("lvlRestart"), LEVELS),
                indent=_indent(settings(found.get("pPr"))),
            )
        return levels


def _indent(found: Settings) -> float | None:
    twips = attribute(found.get("ind"), "left") or attribute(found.get("ind"), "start")
    return int(twips) / content.TWIPS_IN_POINT if twips.removeprefix("-").isdecimal() else None


def _font(found: Settings) -> str:
    fonts = found.get("rFonts")
    return attribute(fonts, "asciiTheme") or attribute(fonts, "ascii") or attribute(fonts, "hAnsi")

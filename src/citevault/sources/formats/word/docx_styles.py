"""Resolve the formatting of DOCX text, which styles and lists define for it."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from citevault.sources.formats import symbols
from citevault.sources.formats.drawingml import children, name
from citevault.sources.formats.rich_text import Style
from citevault.sources.formats.word import content
from citevault.sources.formats.word.numbering import LEVELS, Counter, Level, WordList

Settings = dict[str, Any]
"""The children of a `pPr` or `rPr` element, by their names."""

_LONGEST_INHERITANCE = 50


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


class Styles:
    def __init__(self, styles: Any, numbering: Any) -> None:
        self._styles = {attribute(each, "styleId"): each for each in styles.iterfind("{*}style")}
        self._defaults = settings(styles.find("{*}docDefaults/{*}rPrDefault/{*}rPr"))
        self._default_id = ""
        for style_id, style in self._styles.items():
            is_default = attribute(style, "default") in ("1", "true")
            if is_default and attribute(style, "type") == "paragraph":
                self._default_id = style_id
        self._inherited: dict[tuple[str, str], Settings] = {}
        self._levels_by_style: dict[str, int] = {}
        self._lists = self._read_lists(numbering)

    def paragraph_style(self, own: Settings) -> str:
        return attribute(own.get("pStyle"), default=self._default_id)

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
        )

    def run_style(self, properties: Any, paragraph_style: str) -> Style:
        own = settings(properties)
        of_paragraph = self._resolved(paragraph_style, "rPr")
        of_characters = self._resolved(attribute(own.get("rStyle")), "rPr")
        layers = (own, of_characters, of_paragraph, self._defaults)
        found = self._defaults | of_paragraph | of_characters | own

        def toggled(key: str) -> bool:
            if key not in own and is_on(of_characters.get(key)) and is_on(of_paragraph.get(key)):
                return False  # Word has two styles cancel each other
            return is_on(found.get(key))

        style = Style(
            font=next(filter(None, map(_font, layers)), ""),
            bold=toggled("b"),
            struck=toggled("strike") or is_on(found.get("dstrike")),
            hidden=toggled("vanish") or "del" in own or "moveFrom" in own,
            position=content.shifted(number(found.get("position"))),
        )
        match attribute(found.get("vertAlign")):
            case "superscript":
                return replace(style, position="raised")
            case "subscript":
                return replace(style, position="lowered")
        return style

    def _resolved(self, style_id: str, kind: str) -> Settings:
        """Return a style's `pPr` or `rPr` settings, with those of the styles it is based on."""
        if (style_id, kind) not in self._inherited:
            found: Settings = {}
            style = self._styles.get(style_id)
            for _ in range(_LONGEST_INHERITANCE):
                if style is None:
                    break
                own = settings(style.find(f"{{*}}{kind}"))
                found = own | settings(own.get("numPr")) | found
                style = self._styles.get(attribute(style.find("{*}basedOn")))
            self._inherited[style_id, kind] = found
        return self._inherited[style_id, kind]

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
            )
        return levels


def _font(found: Settings) -> str:
    fonts = found.get("rFonts")
    return attribute(fonts, "asciiTheme") or attribute(fonts, "ascii") or attribute(fonts, "hAnsi")

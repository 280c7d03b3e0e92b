"""Count the list items and headings of an ODT file."""

from dataclasses import dataclass
from typing import Any

from citevault.sources.formats import symbols
from citevault.sources.formats.drawingml import name
from citevault.sources.formats.numerals import number_text
from citevault.sources.formats.opendocument.package import Package, Styles, attributes, lengths
from citevault.sources.formats.word.numbering import LEVELS, Counter, Level, indent

_KINDS = {
    "": "none",
    "a": "lowerLetter",
    "A": "upperLetter",
    "i": "lowerRoman",
    "I": "upperRoman",
    "01": "decimalZero",
    "1st": "ordinal",
    "One": "cardinalText",
    "First": "ordinalText",
}
# Other styles are named by their first numbers, such as "а, б, в".
_KINDS |= {
    number_text(1, kind): kind
    for kind in (
        *("russianLower", "russianUpper", "lowerGreek", "upperGreek", "hebrew1", "arabicAlpha"),
        *("ganada", "chosung", "aiueoFullWidth", "irohaFullWidth", "chineseCounting"),
        *("decimalFullWidth", "decimalEnclosedCircle", "ideographTraditional"),
    )
}


@dataclass
class Place:
    """Where a paragraph stands in a list."""

    counter: Counter
    style_name: str
    depth: int
    start: int | None = None
    """The item's number, if it does not follow the one before."""


class Lists:
    def __init__(self, package: Package, styles: Styles) -> None:
        self._styles = styles
        self._levels: dict[str, dict[int, Level]] = {}
        self._by_id: dict[str, Counter] = {}
        self._last_by_style: dict[str, Counter] = {}
        self._outline = Counter()
        self._outline_name = "Outline"
        for root in package.style_roots:
            for outline in root.iter("{*}outline-style"):
                self._outline_name = attributes(outline).get("name", "Outline")
                self._levels[self._outline_name] = self._read_levels(outline)

    def begin(self, element: Any, outer: Place | None) -> Place:
        """Return the place of a list's items. `outer` is that of the item which holds it."""
        settings = attributes(element)
        style_name = settings.get("style-name", "")
        if outer:
            depth = min(outer.depth + 1, LEVELS - 1)
            return Place(outer.counter, style_name or outer.style_name, depth)
        counter = self._by_id.get(settings.get("continue-list") or settings.get("list-id", ""))
        if style_name == self._outline_name:
            counter = self._outline
        elif counter is None and settings.get("continue-numbering") == "true":
            counter = self._last_by_style.get(style_name)
        counter = counter or Counter()
        self._last_by_style[style_name] = counter
        if list_id := settings.get("id") or settings.get("list-id"):
            self._by_id[list_id] = counter
        return Place(counter, style_name, depth=0)

    def in_outline(self, level: int) -> Place:
        """Return the place of a heading that is in no list."""
        return Place(self._outline, self._outline_name, depth=max(0, min(level, LEVELS) - 1))

    def next_label(self, place: Place, paragraph_list_style: str) -> str:
        levels = self._levels_of(place.style_name or paragraph_list_style)
        return place.counter.next_label(levels, place.depth, place.start)

    def indent(self, place: Place, paragraph: dict[str, str]) -> float:
        """Return where the text of an item starts, given the settings of its paragraph."""
        levels = self._levels_of(place.style_name or paragraph.get("list-style-name", ""))
        of_level = levels.get(place.depth, Level()).indent
        of_parent = self._styles.properties("paragraph", paragraph.get("parent-style-name", ""))
        own = None if _margin(paragraph) == _margin(of_parent) else _margin(paragraph)
        return indent(own, of_level, _margin(paragraph))

    def _levels_of(self, style_name: str) -> dict[int, Level]:
        if style_name not in self._levels:
            style = self._styles.list_style(style_name)
            self._levels[style_name] = {} if style is None else self._read_levels(style)
        return self._levels[style_name]

    def _read_levels(self, style: Any) -> dict[int, Level]:
        levels = {}
        for element in style.iterchildren("{*}*"):
            settings = attributes(element)
            level = int(settings.get("level", 1))
            alignment = element.find("{*}*/{*}list-level-label-alignment")
            margin = None if alignment is None else _margin(attributes(alignment))
            if name(element) == "list-level-style-bullet":
                levels[level - 1] = Level(pattern=self._bullet(element), indent=margin)
            elif name(element) != "list-level-style-image" and level <= LEVELS:
                levels[level - 1] = Level(
                    kind=_KINDS.get(settings.get("num-format", "").partition(",")[0], "decimal"),
                    pattern=_pattern(settings, level),
                    start=int(settings.get("start-value", 1)),
                    all_digits=settings.get("is-legal") == "true",
                    indent=margin,
                )
        return levels

    def _bullet(self, element: Any) -> str:
        settings = attributes(element)
        found = dict(self._styles.properties("text", settings.get("style-name", "")))
        for own in map(attributes, element.iterfind("{*}text-properties")):
            found["font-family"] = own.get("font-family") or own.get("font-name", "")
        font = found.get("font-family", "").strip("'\"").rstrip("1")
        return symbols.decode(settings.get("bullet-char", ""), font)


def _margin(settings: dict[str, str]) -> float | None:
    return next(iter(lengths(settings.get("margin-left", ""))), None)


def _pattern(settings: dict[str, str], level: int) -> str:
    if whole := settings.get("num-list-format"):  # LibreOffice's, such as "%1%.%2%"
        for number in range(1, LEVELS + 1):
            whole = whole.replace(f"%{number}%", f"%{number}")
        return whole
    first = max(1, level - int(settings.get("display-levels", 1)) + 1)
    numbers = ".".join(f"%{number}" for number in range(first, level + 1))
    return settings.get("num-prefix", "") + numbers + settings.get("num-suffix", "")

"""Open an OpenDocument package, and look up its styles."""

import re
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Any
from zipfile import ZipFile

from citevault.sources.formats import archive, colours, ole
from citevault.sources.formats.colours import UNKNOWN, Colour
from citevault.sources.formats.rich_text import Position, Style

CONTENT = "content.xml"
_MANIFEST = "META-INF/manifest.xml"
_ENCRYPTED = re.compile(rb"<(\w+:)?encryption-data\b")
_LENGTH = re.compile(r"(-?\d*\.?\d+)(cm|mm|in|pt|pc|px)")
_POINTS_IN = {"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72, "pt": 1, "pc": 12, "px": 0.75}
# With one of these, letters can be made out whatever their colour.
_EFFECTS = ("text-outline", "text-shadow", "font-relief")
_MOST_PARENTS = 30  # styles could name each other as parents without end


def attributes(element: Any) -> dict[str, str]:
    """Return attributes by their names without namespaces, which differ between versions."""
    return {key.rpartition("}")[2]: value for key, value in element.items()}


def lengths(text: str) -> list[float]:
    """Return the lengths in an attribute's value, in points."""
    return [float(number) * _POINTS_IN[unit] for number, unit in _LENGTH.findall(text)]


def fill(settings: Mapping[str, str]) -> Colour:
    """Return the colour that a style's properties put behind text."""
    kind = settings.get("fill", "none")
    if "background-image" in settings or kind not in ("none", "solid"):
        return UNKNOWN
    if kind == "none":
        return colours.from_hex(settings.get("background-color", ""))
    if settings.get("opacity", "100%") != "100%" or settings.get("opacity-name"):
        return UNKNOWN
    return colours.from_hex(settings.get("fill-color", "")) or UNKNOWN


def group_settings(group: Any) -> dict[str, str]:
    """Return what an element such as `text-properties` sets, under names that no other uses."""
    settings = attributes(group)
    if any(len(image) or image.attrib for image in group.iterfind("{*}background-image")):
        settings["background-image"] = "true"
    if group.tag.endswith("text-properties"):
        settings.pop("opacity", None)
        if "background-color" in settings:
            settings["highlight"] = settings.pop("background-color")
        if settings.get("use-window-font-color") == "true":
            settings["color"] = "auto"
    return settings


class Package:
    def __init__(self, members: ZipFile) -> None:
        self.members = members
        # Older programs wrote a manifest that cannot be parsed without its DTD.
        if _MANIFEST in members.namelist() and _ENCRYPTED.search(members.read(_MANIFEST)):
            raise ole.encrypted()
        shared = self._optional("styles.xml")
        self.style_roots = [*shared, *self._own_styles()]
        self.master_pages = {
            attributes(page).get("name"): page
            for root in shared
            for page in root.iterfind("{*}master-styles/{*}master-page")
        }
        # The content and the master pages each have automatic styles, whose names may clash.
        self.styles = Styles(self.style_roots)
        self.master_styles = Styles(shared)

    @property
    def title(self) -> str | None:
        titles = (root.findtext("{*}meta/{*}title") for root in self._optional("meta.xml"))
        return next(titles, None)

    def embedded(self, link: str) -> Any:
        """Return the content of an embedded chart, formula or document, or None."""
        return next(iter(self._optional(f"{link.removeprefix('./').rstrip('/')}/{CONTENT}")), None)

    def _optional(self, name: str) -> list[Any]:
        try:
            self.members.getinfo(name)
        except KeyError:
            return []
        return [archive.xml(self.members, name)]

    def _own_styles(self) -> list[Any]:
        """Read only the start of the content, since a spreadsheet's body may be very large."""
        roots = []
        for element in archive.elements(
            self.members, CONTENT, "font-face-decls", "automatic-styles"
        ):
            roots.append(deepcopy(element))
            if element.tag.endswith("automatic-styles"):
                break
        return roots


class Styles:
    def __init__(self, roots: list[Any]) -> None:
        self._styles: dict[tuple[str, str], Any] = {}
        self._names: dict[str, str] = {}
        self._fonts: dict[str, str] = {}
        self._properties: dict[tuple[str, str], dict[str, str]] = {}
        self._table_templates: dict[str, Any] = {}
        for root in roots:
            for template in root.iter("{*}table-template"):
                self._table_templates[attributes(template).get("name", "")] = template
            for element in root.iter("{*}style", "{*}list-style", "{*}font-face"):
                settings = attributes(element)
                name = settings.get("name", "")
                if element.tag.endswith("font-face"):
                    self._fonts[name] = settings.get("font-family", name)
                else:
                    self._styles[settings.get("family", "list"), name] = element
                    self._names[settings.get("display-name", name)] = name

    def name_of(self, display_name: str) -> str:
        return self._names.get(display_name, display_name)

    def properties(self, family: str, name: str) -> dict[str, str]:
        """Return all that a style sets, itself or through its parents."""
        if (family, name) not in self._properties:
            found: dict[str, str] = {}
            for style in reversed(self._lineage(family, name)):
                found |= attributes(style)
                for group in style.iterchildren("{*}*"):
                    found |= self._with_font(group_settings(group))
            self._properties[family, name] = found
        return self._properties[family, name]

    def text_style(self, family: str, name: str, around: Style) -> Style:
        """Apply a style to that of the text around it."""
        settings = self.properties(family, name)
        style = around
        if "font-family" in settings:
            style = replace(style, font=settings["font-family"].strip("'\""))
        if weight := settings.get("font-weight"):
            style = replace(style, bold=weight in ("bold", "600", "700", "800", "900"))
        line = [settings.get(f"text-line-through-{part}") for part in ("style", "type")]
        if any(line):
            style = replace(style, struck="none" not in line)
        if settings.get("display") == "none":
            style = replace(style, hidden=True)
        if height := settings.get("text-position", "").split():
            style = replace(style, position=_position(height[0]))
        if size := settings.get("font-size"):
            style = replace(style, points=next(iter(lengths(size)), None))
        if any(settings.get(effect, "none") not in ("none", "false") for effect in _EFFECTS):
            style = replace(style, colour=UNKNOWN)
        elif "color" in settings:
            style = replace(style, colour=colours.from_hex(settings["color"]))
        if background := colours.from_hex(settings.get("highlight", "")) or fill(settings):
            style = replace(style, background=background)
        return style

    def fill_of(self, family: str, element: Any) -> Colour:
        return fill(self.properties(family, attributes(element).get("style-name", "")))

    def table_template(self, name: str) -> dict[str, str]:
        """Return the names of the cell styles for parts of a table, such as `first-row`."""
        template = self._table_templates.get(name)
        parts = () if template is None else template.iterchildren("{*}*")
        return {
            part.tag.rpartition("}")[2]: attributes(part).get("style-name", "") for part in parts
        }

    def list_style(self, name: str) -> Any:
        return self._styles.get(("list", name))

    def default_list_style(self, family: str, name: str) -> Any:
        """Return the list style that a shape's style gives to lists that name none."""
        found = (style.find("{*}*/{*}list-style") for style in self._lineage(family, name))
        return next((each for each in found if each is not None), None)

    def _lineage(self, family: str, name: str) -> list[Any]:
        styles: list[Any] = []
        while (family, name) in self._styles and len(styles) < _MOST_PARENTS:
            styles.append(self._styles[family, name])
            name = attributes(styles[-1]).get("parent-style-name", "")
        return styles

    def _with_font(self, settings: dict[str, str]) -> dict[str, str]:
        if name := settings.get("font-name"):
            return settings | {"font-family": self._fonts.get(name, name)}
        return settings


def _position(height: str) -> Position:
    if height == "sub" or height.startswith("-"):
        return "lowered"
    return "raised" if height.strip("0.%") else "normal"

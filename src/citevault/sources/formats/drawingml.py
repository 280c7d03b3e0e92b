"""Read DrawingML, in which Office files keep the text of shapes, and SmartArt."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from lxml import etree

from citevault.evidence import equations
from citevault.sources.formats import rich_text, symbols, themes, writer
from citevault.sources.formats.colours import NONE, UNKNOWN
from citevault.sources.formats.rich_text import Numbering, Paragraph, Run, Style
from citevault.sources.formats.themes import Palette

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_NUMBER_KINDS = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
}
_NUMBER_PATTERNS = {"ParenBoth": "(%s)", "ParenR": "%s)", "Plain": "%s"}
_DEEPEST_LEVEL = 8
_RECOLOURING = (
    *("{*}ln/{*}solidFill", "{*}ln/{*}gradFill", "{*}ln/{*}pattFill"),
    *("{*}effectLst/{*}*", "{*}hlinkClick"),
)


def name(element: Any) -> str:
    """Return an element's name without its namespace."""
    return str(etree.QName(element).localname)


def unescape(text: str) -> str:
    """Restore the characters that Office writes as `_x000D_`, since XML cannot hold them."""
    if "_x" not in text:
        return text
    units = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def children(element: Any) -> Iterator[Any]:
    """Yield child elements. Of content that is given in two ways, the newer is taken."""
    for child in element.iterchildren("{*}*"):
        if name(child) != "AlternateContent":
            yield child
        elif (choice := child.find("{*}*")) is not None:
            yield from children(choice)


def paragraphs(
    body: Any, inherited: Sequence[Any] = (), palette: Palette | None = None
) -> list[Paragraph]:
    """Read a text body. `inherited` are the list styles of its layout and master, nearest first."""
    if body is None:
        return []
    styles = [style for style in (body.find("{*}lstStyle"), *inherited) if style is not None]
    return [_paragraph(element, styles, palette or {}) for element in body.iterfind("{*}p")]


def numbering(scheme: str, start: int) -> Numbering:
    """Translate the name of a numbering scheme, such as `romanLcParenBoth`."""
    patterns = (pattern for end, pattern in _NUMBER_PATTERNS.items() if scheme.endswith(end))
    return Numbering(
        kind=_NUMBER_KINDS.get(scheme[:7], "decimal"), pattern=next(patterns, "%s."), start=start
    )


def _paragraph(element: Any, styles: Sequence[Any], palette: Palette) -> Paragraph:
    own = element.find("{*}pPr")
    level = 0 if own is None else max(0, min(int(own.get("lvl", 0)), _DEEPEST_LEVEL))
    candidates = (own, *(style.find(f"{{*}}lvl{level + 1}pPr") for style in styles))
    properties = [each for each in candidates if each is not None]
    defaults = [default for each in properties for default in each.iterfind("{*}defRPr")]
    paragraph = Paragraph(runs=list(_runs(element, defaults, palette)), level=level)
    mark = _first(properties, "buNone", "buChar", "buBlip", "buAutoNum")
    if mark is None or name(mark) == "buNone":
        return paragraph
    if name(mark) == "buAutoNum":
        paragraph.numbering = numbering(mark.get("type", ""), int(mark.get("startAt", 1)))
    else:
        font = _face(_first(properties, "buFont"))
        paragraph.bullet = symbols.decode(mark.get("char", ""), font) or "•"
    return paragraph


def _first(parents: Sequence[Any], *names: str) -> Any:
    tags = [f"{{*}}{each}" for each in names]
    return next((child for parent in parents for child in parent.iterchildren(*tags)), None)


def _face(font: Any) -> str:
    return "" if font is None else str(font.get("typeface", ""))


def _runs(paragraph: Any, defaults: Sequence[Any], palette: Palette) -> Iterator[Run]:
    for child in children(paragraph):
        match name(child):
            case "r" | "fld":
                yield from _run(child, defaults, palette)
            case "br":
                yield Run(" ")
            case "m":
                yield Run(" ".join(map(equations.from_omml, child.iter("{*}oMath"))))
            case "pPr" | "endParaRPr" | "extLst":
                pass
            case _:
                yield Run(writer.not_read("unknown content"))


def _run(element: Any, defaults: Sequence[Any], palette: Palette) -> Iterator[Run]:
    own = element.findall("{*}rPr")
    layers = [*own, *defaults]

    def setting(key: str, default: str) -> str:
        return next((layer.get(key) for layer in layers if key in layer.attrib), default)

    fills = (themes.fill(layer, palette) for layer in layers)
    colour = next((fill for fill in fills if fill is not None), UNKNOWN)
    # An outline or a shadow shows letters of any colour, and a link takes the theme's colour.
    if any(layer.find(path) is not None for layer in layers for path in _RECOLOURING):
        colour = UNKNOWN
    highlight = _first(layers, "highlight")
    style = Style(
        font=_face(_first(own, "latin")),
        struck=setting("strike", "noStrike") != "noStrike",
        hidden=colour == NONE,
        position=rich_text.position(float(setting("baseline", "0").rstrip("%"))),
        points=float(setting("sz", "0")) / 100,
        colour=colour,
        background=NONE if highlight is None else themes.colour(highlight, palette),
    )
    text = unescape(element.findtext("{*}t", ""))
    yield from rich_text.runs(text, style, symbol_font=_face(_first(own, "sym")))


def diagram_paragraphs(root: Any) -> list[Paragraph]:
    """Read the data part of a SmartArt diagram, as the outline that its author typed."""
    points = {point.get("modelId"): point for point in root.iter("{*}pt")}
    links = [link for link in root.iter("{*}cxn") if link.get("type", "parOf") == "parOf"]
    below = defaultdict(list)
    for link in sorted(links, key=lambda link: int(link.get("srcOrd", 0))):
        below[link.get("srcId")].append(link.get("destId"))
    linked = {link.get("destId") for link in links}
    # Points that no link reaches are at the top. The rest follow, in case links form a loop.
    pending = [(key, 0) for key in sorted(points, key=lambda key: key in linked)][::-1]
    found = []
    while pending:
        key, level = pending.pop()
        if (point := points.pop(key, None)) is None:
            continue
        runs = rich_text.joined(paragraphs(point.find("{*}t")))
        found.append(Paragraph(runs=runs, level=min(level, _DEEPEST_LEVEL), bullet="•"))
        pending += [(child, level + 1) for child in reversed(below[key])]
    return found


def diagram_blocks(root: Any) -> list[str]:
    return rich_text.blocks(diagram_paragraphs(root))

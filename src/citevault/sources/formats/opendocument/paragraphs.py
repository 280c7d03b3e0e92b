"""Read the paragraphs and lists of an OpenDocument cell, shape or comment."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from citevault.sources.formats import drawingml, rich_text, symbols, writer
from citevault.sources.formats.opendocument.package import Styles, attributes
from citevault.sources.formats.rich_text import Numbering, Paragraph, Run, Style

_NUMBER_KINDS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_SPACES = ("s", "tab", "line-break")


@dataclass(frozen=True)
class Reader:
    styles: Styles
    style: Style = field(default_factory=Style)
    """That of the cell or shape."""
    list_style: Any = None
    fields: Mapping[str, str] = field(default_factory=dict)
    """Texts for fields such as `page-number`, in place of what they last showed."""

    def read(self, parent: Any, level: int = 0) -> list[Paragraph]:
        found: list[Paragraph] = []
        for child in parent.iterchildren("{*}p", "{*}h", "{*}list"):
            if child.tag.endswith("list"):
                found += self._list(child, level)
            else:
                runs = self._runs(child, self._styled(child, "paragraph", self.style))
                found.append(Paragraph(runs=list(runs)))
        return found

    def _list(self, element: Any, level: int) -> Iterator[Paragraph]:
        named = self.styles.list_style(attributes(element).get("style-name", ""))
        reader = self if named is None else replace(self, list_style=named)
        bullet, numbering = _mark(reader.list_style, level)
        for item in element.iterchildren("{*}list-item", "{*}list-header"):
            if numbering and (start := attributes(item).get("start-value")):
                numbering = replace(numbering, start=int(start))
            paragraphs = reader.read(item, level + 1)
            first = item.find("{*}*")
            if paragraphs and item.tag.endswith("item") and not first.tag.endswith("list"):
                paragraphs[0] = replace(
                    paragraphs[0], level=level, bullet=bullet, numbering=numbering
                )
            yield from paragraphs

    def _styled(self, element: Any, family: str, around: Style) -> Style:
        name = attributes(element).get("style-name")
        return self.styles.text_style(family, name, around) if name else around

    def _runs(self, element: Any, style: Style) -> Iterator[Run]:
        yield Run(element.text or "", style)
        for child in element:
            name = drawingml.name(child) if isinstance(child.tag, str) else ""
            if name in self.fields:
                yield Run(self.fields[name])
            elif name in _SPACES:
                yield Run(" ")
            elif name in ("hidden-text", "deletion"):
                yield from self._runs(child, replace(style, hidden=True))
            elif ":drawing:" in str(child.tag):
                yield Run(writer.not_read("drawing"))
            elif name not in ("", "annotation", "ruby-text"):  # spans, links and other fields
                yield from self._runs(child, self._styled(child, "text", style))
            yield Run(child.tail or "", style)


def comment(annotation: Any, styles: Styles) -> tuple[str, str]:
    """Return the author and the text of a comment."""
    text = rich_text.line(rich_text.joined(Reader(styles).read(annotation)))
    return annotation.findtext("{*}creator", ""), text


def _mark(list_style: Any, level: int) -> tuple[str, Numbering | None]:
    """Return the bullet or the numbering of one level of a list."""
    for element in () if list_style is None else list_style.iterchildren("{*}*"):
        settings = attributes(element)
        if settings.get("level") != str(level + 1):
            continue
        if "num-format" not in settings:
            fonts = [attributes(each) for each in element.iterfind("{*}text-properties")]
            font = fonts[0].get("font-family", "").strip("'") if fonts else ""
            return symbols.decode(settings.get("bullet-char", "•"), font), None
        if not settings["num-format"]:
            return "", None
        return "", Numbering(
            kind=_NUMBER_KINDS.get(settings["num-format"], "decimal"),
            pattern=f"{settings.get('num-prefix', '')}%s{settings.get('num-suffix', '')}",
            start=int(settings.get("start-value", 1)),
        )
    return "•", None

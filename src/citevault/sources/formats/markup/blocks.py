"""Turn an element tree into Markdown blocks. Inline markup and link targets are left out."""

from dataclasses import dataclass, field

from citevault.evidence import labels
from citevault.sources.formats import writer
from citevault.sources.formats.markup import tables
from citevault.sources.formats.markup.tree import (
    BLOCKS,
    HEADINGS,
    NUMBER,
    Element,
    flat_text,
    walk,
    without_gaps,
)

_DEEPEST_INDENT = 24
_BREAK = "\u2028"
"""Stands for a `<br>`. Like any white space, it becomes a space in a paragraph."""
# Those of WordPress and MediaWiki, and of the many sites that have no `<figcaption>`.
_CAPTION_CLASSES = {"wp-caption-text", "thumbcaption", "gallerytext", "caption", "image-caption"}


@dataclass(frozen=True)
class Converted:
    blocks: list[str]
    anchors: dict[str, int]
    """The index of the block at which each element id stands."""


def convert(root: Element) -> Converted:
    output = _Output()
    events = walk(root)
    for event, element in events:
        if event == "end":
            output.leave(element)
        elif not output.enter(element):
            events.skip_subtree()
    output.flush()
    return Converted(["\n".join(lines) for lines in output.blocks], output.anchors)


@dataclass
class _List:
    indent: int
    content_indent: int = 0


@dataclass
class _Output:
    blocks: list[list[str]] = field(default_factory=list)
    anchors: dict[str, int] = field(default_factory=dict)
    text: list[str] = field(default_factory=list)
    pictures: list[str] = field(default_factory=list)
    lists: list[_List] = field(default_factory=list)
    marker: str = ""
    """The bullet or number of a list item that has no text yet."""
    after_item: bool = False
    line_ended: bool = False

    def enter(self, element: Element) -> bool:
        """Handle an element's start. Returns whether its children remain to be read."""
        tag = element.tag
        if tag in BLOCKS:
            self.flush()
        self._anchor(element)
        whole = _whole(element)
        if whole is not None:
            for inner in element.iterdescendants():
                self._anchor(inner)
            self._add(whole)
            return False
        if tag in ("ul", "ol"):
            outer = self.lists[-1].content_indent if self.lists else 0
            self.lists.append(_List(min(outer, _DEEPEST_INDENT)))
        elif tag == "li":
            self._start_item(element)
        elif tag == "img":
            self.pictures.append(writer.picture(element.get("alt", "")))
        elif tag == "br":
            self._break_line()
        self._write(element.text or "")
        return True

    def leave(self, element: Element) -> None:
        if element.tag in BLOCKS:
            self.flush()
        if element.tag == "li":
            self.marker = ""
        elif element.tag in ("ul", "ol"):
            self.lists.pop()
            self.after_item = self.after_item and bool(self.lists)
        self._write(element.tail or "")

    def flush(self) -> None:
        """End the current paragraph or list item."""
        whole = without_gaps("".join(self.text))
        text = writer.paragraph(whole)
        if text and self.marker:
            if not self.after_item:
                self.blocks.append([])
            self.blocks[-1].append(self.marker + text)
            self.marker = ""
            self.after_item = True
        else:
            self._add(writer.paragraphs(whole.split(_BREAK)) if _BREAK in whole else [text])
        self._add(self.pictures)
        self.text = []
        self.pictures = []
        self.line_ended = False

    def _write(self, text: str) -> None:
        self.text.append(text)
        self.line_ended = self.line_ended and not text.strip()

    def _break_line(self) -> None:
        """Handle a `<br>`. One may fall inside a sentence, but two end a paragraph."""
        if self.line_ended:
            self.flush()
        self.text.append(_BREAK)
        self.line_ended = True

    def _add(self, blocks: list[str]) -> None:
        for block in filter(None, blocks):
            self.blocks.append([block])
            self.after_item = False

    def _start_item(self, element: Element) -> None:
        current = self.lists[-1] if self.lists else _List(0)
        number = element.get(NUMBER, "")
        # Markdown has no other numbers than these, so the rest become part of the text.
        is_markdown = number[:-1].isdecimal() and number[-1] in ".)"
        bullet = f"{number} " if is_markdown else "- "
        # Indented, an item with no item above it would be read as code.
        indent = current.indent if self.after_item else 0
        self.marker = " " * indent + bullet
        current.content_indent = len(self.marker)
        if number and not is_markdown:
            self.marker += f"{number} "

    def _anchor(self, element: Element) -> None:
        if name := element.get("id"):
            self.anchors.setdefault(name, len(self.blocks))


def _whole(element: Element) -> list[str] | None:
    """Convert a heading, code block or data table in one piece. Returns None for anything else."""
    # A heading that was never closed holds the paragraphs after it.
    if element.tag in HEADINGS and element.find("p") is None:
        return [writer.heading(int(element.tag[1]), flat_text(element))]
    if element.tag == "pre":
        return [writer.code(flat_text(element, line_break="\n"))]
    if _is_caption(element) and _is_of_picture(element):
        # A short caption would pass for the label of the text after its picture.
        text = writer.paragraph(flat_text(element))
        return [f"Caption: {text}"] if labels.is_label(text) else None
    return tables.data_blocks(element) if element.tag == "table" else None


def _is_caption(element: Element) -> bool:
    classes = element.get("class", "").split()
    is_named = element.tag in ("p", "div") and not _CAPTION_CLASSES.isdisjoint(classes)
    return is_named or element.tag == "figcaption"


def _is_of_picture(caption: Element) -> bool:
    """A recording, a drawing or a frame counts too. The caption of text is that text's label."""
    figure = caption.getparent()
    return next(figure.iter("table", "pre", "li", "blockquote"), None) is None

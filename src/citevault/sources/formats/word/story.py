"""Collect a flow of text, such as the body or one footnote, in the order in which it is read."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from citevault.sources.formats import writer
from citevault.sources.formats.colours import NONE
from citevault.sources.formats.rich_text import Run, Style
from citevault.sources.formats.shapes.order import Box, order_of
from citevault.sources.formats.word import fields
from citevault.sources.formats.word.content import (
    PICTURE,
    Aside,
    Block,
    Paragraph,
    Picture,
    Role,
    Written,
    plain,
)


@dataclass
class _Field:
    instruction: list[str] = field(default_factory=list)
    in_result: bool = False
    has_result: bool = False
    shown: str | None = None
    """What it shows in place of its saved result."""
    is_silenced: bool = False
    """Whether it stands in a part of another field that is not shown."""


class Story:
    """Gathers runs into paragraphs. A field, which may span paragraphs, gives what it shows."""

    def __init__(self, *, in_margin: bool = False) -> None:
        self.in_margin = in_margin
        self._runs: list[Run] = []
        self._attached: list[Block] = []
        self._floating: list[tuple[Box, list[Block]]] = []
        self._fields: list[_Field] = []

    @property
    def has_text(self) -> bool:
        """Whether a paragraph has been begun."""
        return bool(self._runs)

    def add(self, text: str, style: Style) -> None:
        """Add text as it is stored, in the font of its style."""
        if self._fields and not self._fields[-1].in_result:
            self._fields[-1].instruction.append(text)
        elif text and self._is_shown():
            self._runs.append(Run(text, style))
            self._note_result()

    def add_unicode(self, text: str, style: Style) -> None:
        """Add text that we worked out, which a symbol font must not change."""
        self.add(text, replace(style, font="", position="normal"))

    def add_object(self, text: str, style: Style) -> None:
        """Add the text of an equation or of another object that stands in the line."""
        if self._runs and self._runs[-1].text[-1].isalnum():
            text = f" {text}"  # or 2 and ½ would give 21/2
        self.add_unicode(text, _of_object(style))

    def add_unread(self, kind: str, style: Style) -> None:
        self.add_unicode(writer.not_read(kind), _of_object(style))

    def add_page_number(self, style: Style) -> None:
        self.add_unicode(fields.ANY_PAGE if self.in_margin else writer.not_read("field"), style)

    def add_picture(self, description: str, style: Style, *, in_line: bool) -> None:
        if self.in_margin:  # a logo or a rule
            return
        if in_line and self._is_shown():
            self.add_unicode(PICTURE, _of_object(style))
        self.attach([Picture(description)], style)

    def add_word_art(self, text: str, style: Style) -> None:
        """Add text that is drawn as a shape. In a header, that is how a watermark is stored."""
        if text.strip():
            self.attach([Aside("Watermark", plain(text))] if self.in_margin else plain(text), style)

    def attach(self, blocks: list[Block], style: Style) -> None:
        """Anchor blocks here. They are left out if their anchor is."""
        if style.hidden or style.struck:
            self.warn(writer.NOT_CURRENT)
        elif self._is_shown():
            self._attached += blocks
            self._note_result()

    @contextmanager
    def floating_at(self, box: Box | None) -> Iterator[None]:
        """Give a place to what is attached meanwhile. Files list shapes from back to front."""
        start = len(self._attached)
        yield
        if box and self._attached[start:]:
            self._floating.append((box, self._attached[start:]))
            del self._attached[start:]

    def warn(self, warning: str) -> None:
        self._attached.append(Written([], warnings=(warning,)))

    def skip_ruby(self) -> None:
        self.warn(writer.RUBY_LEFT_OUT)

    def begin_field(self) -> None:
        self._fields.append(_Field(is_silenced=not self._is_shown()))

    def add_instruction(self, text: str) -> None:
        """Add part of a field's instruction, which is never shown even if the field is broken."""
        if self._fields:
            self._fields[-1].instruction.append(text)

    def show_in_field(self, text: str) -> None:
        """Give the state of a form's check box or drop-down list, which has no saved result."""
        if self._fields:
            self._fields[-1].shown = text

    def begin_result(self) -> None:
        if not self._fields:
            return
        current = self._fields[-1]
        current.in_result = True
        if self.in_margin and fields.is_page_number("".join(current.instruction)):
            current.shown = fields.ANY_PAGE

    def end_field(self, style: Style) -> None:
        if not self._fields:
            return
        if not self._fields[-1].in_result:
            self.begin_result()
        ended = self._fields.pop()
        instruction = "".join(ended.instruction)
        if ended.shown is not None:
            self.add_unicode(ended.shown, style)
        elif ended.is_silenced:
            return
        elif ended.has_result:
            self._note_result()
        elif (base := fields.ruby_base(instruction)) is not None:
            self.add(base, style)
            self.skip_ruby()
        else:
            self.add(fields.without_result(instruction), replace(style, font=""))

    def end_paragraph(self, role: Role) -> Paragraph:
        if self._floating:
            for index in order_of([box for box, _ in self._floating]):
                self._attached += self._floating[index][1]
            self._floating = []
        paragraph = Paragraph(runs=self._runs, role=role, attached=self._attached)
        self._runs = []
        self._attached = []
        return paragraph

    def rest(self) -> list[Block]:
        """Return what no paragraph mark has ended, at the end of a cell or of the story."""
        has_rest = self._runs or self._attached or self._floating
        return [self.end_paragraph(Role())] if has_rest else []

    def finish(self) -> list[Block]:
        """As `rest`, and mark the text that a field which never ended has taken."""
        if not self._is_shown():
            self._runs.append(Run(writer.not_read("field")))
        return self.rest()

    def _note_result(self) -> None:
        if self._fields:
            self._fields[-1].has_result = True

    def _is_shown(self) -> bool:
        if not self._fields:
            return True
        current = self._fields[-1]
        return current.in_result and current.shown is None and not current.is_silenced


def _of_object(style: Style) -> Style:
    """An object does not take the size or colour of the text that it stands in."""
    return replace(style, points=None, colour=NONE)

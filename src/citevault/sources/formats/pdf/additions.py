"""Write annotations, ticks and markers for pictures: into a line, or as paragraphs of their own."""

from collections.abc import Iterable
from functools import cached_property

from citevault.sources.formats import rich_text, writer
from citevault.sources.formats.layout.runs import Aside
from citevault.sources.formats.pdf import words
from citevault.sources.formats.pdf.annotations import Annotation
from citevault.sources.formats.pdf.boxes import Box
from citevault.sources.formats.pdf.drawings import Drawings, Shape
from citevault.sources.formats.pdf.lines import Lines
from citevault.sources.formats.pdf.words import Filling, Rows, Word

_LONGEST_PLAYING_TIME = len("10:00 / 10:00")
_LONGEST_QUOTE = 80
# In points.
_TALLEST_INLINE = 30
_TALLEST_LOGO = 72
_SMALLEST_PICTURE = 6


class Additions:
    def __init__(self, body: list[Word], lines: Lines, *, turns: int, watermark: str) -> None:
        self.fillings: list[Filling] = []
        self.asides: list[Aside] = []
        self.watermark = watermark
        self._body = body
        self._lines = lines
        self._turns = turns

    def add_ticks(self, ticks: Iterable[tuple[Box, str]]) -> None:
        self.fillings += [
            Filling(text, box.turned(self._turns), is_tick=True) for box, text in ticks
        ]

    def add_annotations(self, notes: list[Annotation], overlaid: Lines) -> None:
        """`overlaid` is the text that the annotations draw."""
        for note in notes:
            shown = words.text_of(words.split(overlaid.inside(note.box)))
            match note.kind:
                case "tick":
                    self._add_tick(note)
                case "field":
                    self._add_field(note, (shown or note.text) if note.is_formatted else note.text)
                case "note" if note.text or shown:
                    self._add_typed(f"Note typed on the page: {note.text or shown}", note.box)
                case "stamp":
                    self._add_aside(f"Stamp: {shown or writer.not_read('stamp')}", note.box)
                    if note.text != shown:
                        self._add_comment(note)
                case "watermark":
                    self.watermark = shown or note.text or writer.not_read("picture")
                case "ink":
                    self._add_aside(writer.not_read("pen marks"), note.box)
                    self._add_comment(note)
                case "comment" | "strike":
                    self._add_comment(note)
                case "other":
                    self._add_aside(note.text, note.box)

    def add_pictures(self, drawn: Drawings) -> None:
        marker = writer.not_read("picture")
        for picture in (*drawn.pictures, *self._figures(drawn)):
            box = picture.box.turned(self._turns)
            if (
                min(box.width, box.height) < _SMALLEST_PICTURE  # a rule, a bullet or a spacer
                or picture.order >= drawn.annotations_from
                or not picture.box.overlaps(drawn.page)
                or (not picture.segments and self._is_background(picture.box))
            ):
                continue
            if box.height < _TALLEST_INLINE and self._adjoins_text(box):
                self.fillings.append(Filling(marker, box))
            else:
                is_small = box.height < _TALLEST_LOGO
                self.asides.append(
                    Aside(
                        text=marker,
                        left=box.left,
                        right=box.right,
                        level=box.top,
                        may_be_logo=is_small,
                        bottom=box.bottom,
                    )
                )

    def _figures(self, drawn: Drawings) -> list[Shape]:
        """Return a large shape of each chart or drawing. One with text on it is only a frame."""
        figures: list[Shape] = []
        for path in filter(_may_be_figure, drawn.paths):
            if any(each.box.overlaps(path.box) for each in figures):
                continue
            is_curve = path.fill is None and path.box.width < 0.9 * drawn.page.width
            if is_curve or not self._lines.inside(path.box):
                figures.append(self._with_ground(path, drawn))
        return figures

    def _with_ground(self, figure: Shape, drawn: Drawings) -> Shape:
        """Return the shaded panel that a figure lies on, such as a video's player, if any."""
        for path in drawn.paths:
            box = path.box
            is_shaded = path.fill is not None and min(path.fill[:3]) < 240
            is_panel = figure.box.height < box.height < drawn.page.height / 2
            is_ground = is_shaded and is_panel and box.holds(*figure.box.middle)
            if is_ground and len(self._lines.inside(box)) <= _LONGEST_PLAYING_TIME:
                return path
        return figure

    def _add_tick(self, note: Annotation) -> None:
        # The page may have an empty box printed beneath the field.
        box = note.box.turned(self._turns)
        self.fillings = [
            each for each in self.fillings if not (each.is_tick and box.holds(*each.box.middle))
        ]
        for word in self._rows.beside(box):
            if box.left <= (word.left + word.right) / 2 <= box.right:
                word.text = word.text.replace("☐", "").replace("□", "")
        self.add_ticks([(note.box, note.text)])

    def _add_field(self, note: Annotation, value: str) -> None:
        if value:
            self.fillings.append(Filling(value, note.box.turned(self._turns)))

    def _add_typed(self, text: str, box: Box) -> None:
        """A note that answers a question or fills a gap stays in its line."""
        seen = box.turned(self._turns)
        left = [word for word in self._rows.beside(seen) if word.left <= seen.left]
        follows_question = bool(left) and left[-1].text.endswith((":", "?", "_", "..", "…"))
        is_in_gap = not self._is_background(box) and self._adjoins_text(seen, on_right=True)
        if seen.height < _TALLEST_INLINE and (follows_question or (left and is_in_gap)):
            self.fillings.append(Filling(f"[{text}]", seen))
        else:
            self._add_aside(text, box)

    def _add_comment(self, note: Annotation) -> None:
        glyphs = [glyph for box in note.marked for glyph in self._lines.inside(box)]
        quote = words.text_of(word for word in words.split(glyphs) if not word.state)
        place = f'on "{quote}"' if 0 < len(quote) <= _LONGEST_QUOTE else ""
        self._add_aside(rich_text.comment(note.author, note.text, place), note.box)

    def _add_aside(self, text: str, box: Box) -> None:
        if text:
            seen = box.turned(self._turns)
            level = seen.top + min(seen.height, _TALLEST_INLINE)
            self.asides.append(Aside(text, seen.left, seen.right, level))

    def _is_background(self, box: Box) -> bool:
        """Whether text fills much of the box. A photograph with a caption on it is still marked."""
        glyphs = [glyph for glyph in self._lines.inside(box) if glyph.state != "hidden"]
        if any(glyph.style.invisible for glyph in glyphs):  # it was read by OCR software
            return True
        area = sum((glyph.right - glyph.left) * glyph.style.size for glyph in glyphs)
        return area > 0.05 * box.width * box.height

    def _adjoins_text(self, box: Box, *, on_right: bool = False) -> bool:
        for word in self._rows.beside(box):
            gaps = (
                [word.left - box.right]
                if on_right
                else [word.left - box.right, box.left - word.right]
            )
            if any(-word.style.size < gap < 2 * word.style.size for gap in gaps):
                return True
        return False

    @cached_property
    def _rows(self) -> Rows:
        return Rows(self._body)


def _may_be_figure(path: Shape) -> bool:
    """Whether it is large, and neither a table's frame nor the pale shading of a cell."""
    box = path.box
    if box.height < _TALLEST_INLINE or box.width < _TALLEST_INLINE / 2:
        return False
    if path.fill and path.fill[3] and min(path.fill[:3]) < 190:
        return True
    return (
        path.stroke is not None
        and path.segments > 5
        and max(path.stroke[:3]) > min(path.stroke[:3]) + 60
    )

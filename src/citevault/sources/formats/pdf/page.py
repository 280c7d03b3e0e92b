"""Read one page as a person sees it. `read` lists the stages."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median
from typing import Any

import pypdfium2.raw as pdfium

from citevault.sources.formats import writer
from citevault.sources.formats.layout import slides
from citevault.sources.formats.layout.runs import FOOT, Page, Run
from citevault.sources.formats.pdf import (
    annotations,
    characters,
    clusters,
    drawings,
    formulas,
    glyphs,
    indices,
    right_to_left,
    strikes,
    text_layer,
    ticks,
    vertical,
    visibility,
    words,
)
from citevault.sources.formats.pdf.additions import Additions
from citevault.sources.formats.pdf.annotations import Annotation
from citevault.sources.formats.pdf.boxes import Box
from citevault.sources.formats.pdf.drawings import Drawings
from citevault.sources.formats.pdf.glyphs import Font, Glyph, Style
from citevault.sources.formats.pdf.lines import Line, Lines
from citevault.sources.formats.pdf.words import Word

# A page with at most this many characters of text may be a scan with a stamp on it.
_LONGEST_STAMP = 80
# A page with no text and this many shapes probably has its letters drawn as outlines.
_FEWEST_OUTLINES = 200
_LOWEST_TEXT_AREA = 20  # in points
_NARROWEST_TEXT_AREA = 8  # in font sizes
_MOST_TEXT_AREAS = 50
_PLAIN = Style(size=10, font=Font(name="", bold=False, symbols=""), turns=0, baseline=0)


@dataclass(frozen=True)
class Reading:
    page: Page
    needs_ocr: bool
    warnings: list[str]


def read(pdf: Any, index: int, *, is_sheet: bool = False) -> Reading:
    with closing(pdf[index]) as page:
        notes = annotations.read(page)
        own_objects = pdfium.FPDFPage_CountObjects(page)
        if not notes:
            return _read(page, notes, own_objects, is_sheet=is_sheet)
        # What annotations draw can only be read once it is merged in. Only memory changes.
        pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)
    with closing(pdf[index]) as page:
        return _read(page, notes, own_objects, is_sheet=is_sheet)


def _read(page: Any, notes: list[Annotation], own_objects: int, *, is_sheet: bool) -> Reading:
    drawn = drawings.read(page, own_objects=own_objects)
    with closing(page.get_textpage()) as text_page:
        in_order = _read_glyphs(page, text_page, drawn)
        own, overlaid = _split_off_annotations(in_order, drawn)
        vertical.turn(own)
        lines = Lines(own)
        visibility.mark_hidden(page, text_page, lines, drawn)
    strikes.mark_struck(lines, drawn.rules, notes)
    drawn_ticks = list(ticks.take_drawn(lines, drawn))
    drawn_ticks += ticks.bullets(lines, drawn, frames=[box for box, _ in drawn_ticks])

    found, watermark = _take_watermark(words.split(own), lines)
    words.mend_bullets(found)
    plain = _plain_style(found)
    body = words.without_ruby(found)
    warnings = []
    if len(body) < len(found):
        warnings.append(writer.RUBY_LEFT_OUT)
    if any(word.state for word in body):
        warnings.append(writer.NOT_CURRENT)

    needs_ocr = _needs_ocr(body, drawn)
    body = formulas.flatten(indices.put_in_place(body), drawn.rules)
    body, fillings = words.take_fillings(body, drawn.patches)
    added = Additions(body, lines, turns=plain.turns, watermark=watermark)
    added.add_ticks(drawn_ticks)
    added.add_annotations(notes, Lines(overlaid))
    if not needs_ocr:
        added.add_pictures(drawn)
    body = words.fill_in(body, [*fillings, *added.fillings], plain)
    runs = _with_boxes(text_layer.runs(body, drawn.rules, is_sheet=is_sheet), drawn)
    runs = _with_borderless_boxes(runs, drawn)
    paper = drawn.page.turned(plain.turns)
    is_slide = slides.is_slide(width=paper.width, height=paper.height, size=plain.size)
    return Reading(
        page=Page(
            runs=runs,
            asides=added.asides,
            watermark=added.watermark,
            is_slide=not is_sheet and is_slide,
            is_sheet=is_sheet,
            foot=paper.top + FOOT * paper.height,
        ),
        needs_ocr=needs_ocr,
        warnings=warnings,
    )


def _read_glyphs(page: Any, text_page: Any, drawn: Drawings) -> list[Glyph]:
    found = glyphs.read(text_page, drawn)
    letters = "".join({glyph.text for glyph in found})
    if right_to_left.has_letters(letters):
        found = right_to_left.put_in_order(found)
    if clusters.has_signs(letters):
        found = clusters.mend(found, page, text_page, drawn.rules)
    return found


def _with_boxes(runs: list[Run], drawn: Drawings) -> list[Run]:
    """Mark the runs that start in the top left corner of a box, as the text of a field does."""
    boxes = [
        path.box
        for path in drawn.paths
        if path.stroke and path.segments >= 5 and path.box.height > _LOWEST_TEXT_AREA
    ]
    if not 0 < len(boxes) <= _MOST_TEXT_AREAS:
        return runs
    return [
        replace(run, starts_box=True) if any(_is_in_corner(run, box) for box in boxes) else run
        for run in runs
    ]


def _with_borderless_boxes(runs: list[Run], drawn: Drawings) -> list[Run]:
    """A field with no border still has a background, white as a rule, level with its label."""
    backgrounds = None
    marked = list(runs)
    for at, (label, run) in enumerate(pairwise(runs), 1):
        if run.baseline > label.baseline - label.size / 4 or run.left < label.right:
            continue
        if backgrounds is None:
            backgrounds = [
                path.box
                for path in drawn.paths
                if path.fill and path.box.height > _LOWEST_TEXT_AREA
            ]
        if len(backgrounds) > _MOST_TEXT_AREAS:
            break
        if any(
            _is_in_corner(run, box) and _is_field(box, label, backgrounds) for box in backgrounds
        ):
            marked[at] = replace(run, starts_box=True)
    return marked


def _is_field(box: Box, label: Run, backgrounds: list[Box]) -> bool:
    """Whether the box is beside the label, and is not one of a row of shaded cells."""
    is_beside = box.left > label.right - 1 and box.bottom > label.baseline - label.size / 2
    is_in_row = any(
        other.left != box.left and abs(other.bottom - box.bottom) < 1 for other in backgrounds
    )
    return is_beside and not is_in_row and box.width > _NARROWEST_TEXT_AREA * label.size


def _is_in_corner(run: Run, box: Box) -> bool:
    return 0 < run.left - box.left < 2 * run.size and 0 < run.baseline - box.top < 2.5 * run.size


def _split_off_annotations(found: list[Glyph], drawn: Drawings) -> tuple[list[Glyph], list[Glyph]]:
    if drawn.annotations_from > drawn.count:
        return found, []
    overlaid = {handle for handle, order in drawn.order.items() if order >= drawn.annotations_from}
    return (
        [glyph for glyph in found if glyph.handle not in overlaid],
        [glyph for glyph in found if glyph.handle in overlaid],
    )


def _plain_style(found: list[Word]) -> Style:
    """Return a style with the size and direction of most of the page."""
    if not found:
        return _PLAIN
    turns = Counter([word.style.turns for word in found]).most_common(1)[0][0]
    return _PLAIN._replace(size=median([word.style.size for word in found]), turns=turns)


def _take_watermark(found: list[Word], lines: Lines) -> tuple[list[Word], str]:
    level = [word for word in found if not word.style.slanted]
    styles = set(_watermark_styles(lines, _plain_style(level)))
    if not styles:
        return found, ""
    marked = [word for word in found if word.style in styles and not word.state]
    # A watermark may be tiled across the page.
    text = " ".join(dict.fromkeys(words.text_of(marked).split()))
    return [word for word in found if word.style not in styles], text


def _watermark_styles(lines: Lines, plain: Style) -> Iterator[Style]:
    for line in lines.all:
        style = line.style
        is_faint = _is_faint(style)
        is_large = style.size > 2 * plain.size
        if style.role == "Watermark":
            yield style
        elif style.slanted:  # small, dark, slanted text labels a chart or a column
            if is_large or is_faint:
                yield style
        elif style.turns != plain.turns:
            if style.size > 4 * plain.size:
                yield style
        elif is_large and is_faint and _lies_across_text(line, lines):
            yield style


def _is_faint(style: Style) -> bool:
    return style.colour[3] < 200 or min(style.colour[:3]) > 140


def _lies_across_text(line: Line, lines: Lines) -> bool:
    style = line.style
    top = style.baseline - 0.7 * style.size
    box = Box(line.glyphs[0].left, top, line.glyphs[-1].right, style.baseline)
    return any(
        glyph.style.size < style.size / 2 for glyph in lines.inside(box.turned(-style.turns))
    )


def _needs_ocr(body: list[Word], drawn: Drawings) -> bool:
    text = "".join([word.text for word in body])
    if text.count(characters.UNKNOWN) > 0.3 * len(text):
        return True
    if not text:  # letters may also have been turned into outlines
        return bool(drawn.pictures) or drawn.count >= _FEWEST_OUTLINES
    # A scanner or a court may have stamped a line of real text on the picture.
    return len(text) <= _LONGEST_STAMP and visibility.is_whole_page(drawn.pictures, drawn.page)

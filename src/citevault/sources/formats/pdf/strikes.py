"""Find the text that a line is drawn through."""

from citevault.sources.formats.pdf.annotations import Annotation
from citevault.sources.formats.pdf.drawings import Shape, are_alike
from citevault.sources.formats.pdf.glyphs import Glyph
from citevault.sources.formats.pdf.lines import Lines

# In font sizes above the baseline. Underlines and the rules of tables lie outside this band.
_LOWEST = 0.14
_HIGHEST = 0.5
_LONGEST_OVERHANG = 1.0
_SEARCHED_POINTS = 8


def mark_struck(lines: Lines, rules: list[Shape], notes: list[Annotation]) -> None:
    for note in notes:
        if note.kind == "strike":
            for box in note.marked or (note.box,):
                _strike(lines.inside(box))
    for rule in rules:
        colour = rule.stroke or rule.fill
        if not colour or not colour[3] or max(rule.box.width, rule.box.height) < 2:
            continue
        crossed: list[Glyph] = []
        ends = (0.0, 0.0)
        for line, box in lines.crossing(rule.box, margin=_SEARCHED_POINTS):
            style = line.style
            height = (style.baseline - box.middle[1]) / style.size
            if not _LOWEST < height < _HIGHEST or box.width < box.height or style.slanted:
                continue
            # A pale line behind dark text is a grid, or the seam between two shaded cells.
            is_pale = min(colour[:3]) > 180 and not are_alike(style.colour, colour)
            if not is_pale and box.height < 0.45 * style.size:
                crossed += line.between(box.left, box.right)
                ends = (box.left, box.right)
        if crossed and _fits(crossed, *ends):
            _strike(crossed)


def _strike(glyphs: list[Glyph]) -> None:
    for glyph in glyphs:
        glyph.state = glyph.state or "struck"


def _fits(glyphs: list[Glyph], left: float, right: float) -> bool:
    """Whether a line was made for these glyphs. That of a chart or a table only passes them."""
    start = min(glyph.left for glyph in glyphs)
    end = max(glyph.right for glyph in glyphs)
    is_close = max(start - left, right - end) < _LONGEST_OVERHANG * glyphs[0].style.size
    return is_close or end - start > 0.7 * (right - left)

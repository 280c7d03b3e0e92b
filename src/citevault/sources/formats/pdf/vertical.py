"""Read Chinese, Japanese and Korean that is written downwards, in columns from right to left.

Its characters stand upright. They are given the direction of text that is turned on its side, as
the Latin words among them are, and are then read like any other line.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from citevault.sources.formats.pdf.glyphs import Glyph

_DOWNWARDS = 3
"""In quarter turns."""
_UPRIGHT = re.compile("[\u3000-\u30ff\u3400-\u9fff\uac00-\ud7af\ufe10-\ufe4f\uff00-\uffef]")
_SHORTEST_PASSAGE = 8
"""Among level text, fewer characters are a narrow cell of a table, which must stay in its row."""
_ASCENT = 0.88
"""In font sizes: the part of a character's square that lies above its baseline."""


def turn(glyphs: list[Glyph]) -> None:
    text = "".join([glyph.text for glyph in glyphs])
    if not _UPRIGHT.search(text):
        return
    passages = list(_passages([glyph for glyph in glyphs if not glyph.style.turns]))
    is_whole_page = 2 * sum(len(column) for each in passages for column in each) > len(text)
    for columns in passages:
        if is_whole_page or max(map(len, columns)) >= _SHORTEST_PASSAGE:
            for column in columns:
                _turn(column)


def _passages(glyphs: list[Glyph]) -> Iterator[list[list[Glyph]]]:
    """Yield the columns that follow each other. The last may be a single character."""
    columns: list[list[Glyph]] = []
    for column in _columns(glyphs):
        if columns and not _is_next_column(column[0], columns[-1][0]):
            yield columns
            columns = []
        if _is_vertical(column) or (columns and len(column) == 1):
            columns.append(column)
    if columns:
        yield columns


def _columns(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    column = glyphs[:1]
    for last, glyph in pairwise(glyphs):
        size = column[0].style.size
        drop = glyph.style.baseline - last.style.baseline
        # A short number stands level within the column, and a turned word leaves a gap in it.
        is_beneath = drop > 0.3 * size or (drop == 0 and glyph.text.isascii())
        if is_beneath and abs(glyph.middle - column[0].middle) < 0.65 * size:
            column.append(glyph)
        else:
            yield column
            column = [glyph]
    if column:
        yield column


def _is_vertical(column: list[Glyph]) -> bool:
    """Whether its characters follow more closely than lines do."""
    return any(
        _UPRIGHT.match(below.text)
        and 0 < below.style.baseline - above.style.baseline < 1.15 * above.style.size
        for above, below in pairwise(column)
    )


def _is_next_column(top: Glyph, top_before: Glyph) -> bool:
    size = top.style.size
    is_level = abs(top.style.baseline - top_before.style.baseline) < 3 * size
    return is_level and 0.8 * size < top_before.middle - top.middle < 3 * size


def _turn(column: list[Glyph]) -> None:
    widest = max(column, key=lambda glyph: glyph.right - glyph.left)
    baseline = round(-widest.middle + (_ASCENT - 0.5) * widest.style.size, 1)
    for glyph in column:
        style = glyph.style
        glyph.left = style.baseline - _ASCENT * style.size
        glyph.right = glyph.left + style.size
        glyph.style = style._replace(turns=_DOWNWARDS, baseline=baseline)
    for last, glyph in pairwise(column):
        if glyph.left == last.left:
            last.right = glyph.left = (last.left + last.right) / 2

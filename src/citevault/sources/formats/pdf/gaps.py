"""Tell the gaps between cells from those between words, where their width misleads.

Tight columns are no further apart than words, and justified words may be as far apart as columns.
The lines above and beneath show which is which.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from statistics import fmean

from citevault.sources.formats.layout.runs import BULLET, NUMBERING, TICKS
from citevault.sources.formats.pdf.words import CELL_GAP, Word

Phrase = list[Word]
"""Words on one line with no wide gap between them."""

# In font sizes.
_WIDEST_SPACE = 0.45
_NARROWEST_CHANNEL = 0.1
_WIDEST_ROW_SPACING = 3.5
# In points.
_ALIGNED = 0.15
_FLUSH = 0.6
_FEWEST_ROWS = 3
_WORDS_SAMPLED = 6
_LONGEST_NAME = 4
"""In words."""
_CLOSING = re.compile(r" ?(?:[%),;:]|\.(?!\d))")
_COUNTER = re.compile(r"[\d.]{1,6}|\W{1,3}|\(?\w{1,4}[.)]")


@dataclass(frozen=True)
class _Gap:
    line: list[Word]
    at: int
    """The place in the line of the word after it."""

    @property
    def before(self) -> Word:
        return self.line[self.at - 1]

    @property
    def after(self) -> Word:
        return self.line[self.at]

    @property
    def width(self) -> float:
        return self.after.left - self.before.right

    @property
    def is_narrow(self) -> bool:
        """Whether it is too narrow to part two cells by itself."""
        return self.width < CELL_GAP * self.after.style.size

    @property
    def is_wide(self) -> bool:
        """Whether it is wider than a space, even a typewriter's or one in justified text."""
        size = self.after.style.size
        if not self.is_narrow:
            return True
        if self.width < _WIDEST_SPACE * size:
            return False
        words = (self.before, self.after)
        letters = [(word.right - word.left) / max(len(word.text.strip()), 1) for word in words]
        if all(abs(letter - self.width) < 0.05 * size for letter in letters):
            return False
        beside = [
            _Gap(self.line, at) for at in (self.at - 1, self.at + 1) if 0 < at < len(self.line)
        ]
        is_even = any(abs(gap.width - self.width) < 0.1 * size for gap in beside)
        return not (is_even and any(word.text.islower() for word in words))


def split_tight_columns(phrases: list[Phrase]) -> list[Phrase]:
    """Split phrases at the narrow gaps that run down through the rows of a table."""
    suspects, objects_are_cells = _suspects(phrases)
    if not suspects:
        return phrases
    lines = _lines(phrases)
    aligned: set[Word] = set()
    starts: set[Word] = set()
    waiting = set(suspects)
    for number, line in enumerate(lines):
        if waiting.isdisjoint(line):
            continue
        for at, word in enumerate(line):
            if at and word in waiting:
                channel = _channel(_Gap(line, at), lines, number)
                waiting.difference_update(gap.after for gap in channel)
                clear = [gap for gap in channel if _is_clear(gap, objects_are_cells)]
                column = _column(channel, clear)
                if column and not _may_be_spaces(column):
                    aligned.update(gap.after for gap in column)
                    # Any gap in the line above would meet a channel that is mostly wide.
                    is_tight = sum(gap.is_narrow for gap in column) > 1
                    starts.update(gap.after for gap in (*column, *(clear if is_tight else ())))
    found = []
    for phrase in phrases:
        if not starts or starts.isdisjoint(phrase[1:]):
            found.append(phrase)
            continue
        # The names in a header may be centred above columns that are not.
        names = _split(phrase, starts)
        is_header = all(len(name) <= _LONGEST_NAME for name in names)
        cells = names if is_header else _split(phrase, aligned)
        # A sentence next to a table may have a gap in line with it, but has others that are not.
        is_prose = any(
            len(cell) > _LONGEST_NAME and any(word.is_set_apart for word in cell[1:])
            for cell in cells
        )
        found += [phrase] if is_prose else cells
    return found


def _split(phrase: Phrase, starts: set[Word]) -> list[Phrase]:
    cells = [phrase[:1]]
    for last, word in pairwise(phrase):
        if word in starts and _may_part(last, word):
            cells.append([])
        cells[-1].append(word)
    return cells


def _suspects(phrases: list[Phrase]) -> tuple[set[Word], bool]:
    """Return the words that may start a cell, and whether a new text object is a sign of that."""
    wide = []
    set_apart = []
    for phrase in phrases:
        style = phrase[0].style
        if len(phrase) < 2 or style.invisible:  # OCR software places each word roughly
            continue
        space = _WIDEST_SPACE * style.size
        # A list's numbers and bullets are in a column too, but they belong to their items.
        for last, word in pairwise(phrase[1:] if _is_counter(phrase[0]) else phrase):
            if word.left - last.right > space:
                wide.append((last, word))
            elif word.is_set_apart:
                set_apart.append((last, word))
    objects_are_cells = bool(set_apart) and not _draws_word_by_word(phrases)
    if not objects_are_cells:
        lefts = Counter(round(phrase[0].left, 1) for phrase in phrases)
        lefts.update(round(word.left, 1) for _, word in set_apart)
        rights = Counter(round(phrase[-1].right, 1) for phrase in phrases)
        set_apart = [
            (last, word)
            for last, word in set_apart
            if max(lefts[round(word.left, 1)], rights[round(last.right, 1)]) >= _FEWEST_ROWS
        ]
    return {word for last, word in wide + set_apart if _may_part(last, word)}, objects_are_cells


def _draws_word_by_word(phrases: list[Phrase]) -> bool:
    """Most programs draw a line as one object, and start another only for the next cell."""
    pairs = [
        (last, word)
        for phrase in phrases
        for last, word in pairwise(phrase[:_WORDS_SAMPLED])
        if word.text.startswith(" ")
    ]
    in_prose = [word.is_set_apart for last, word in pairs if (last.text + word.text).islower()]
    if len(in_prose) > _WORDS_SAMPLED:
        return fmean(in_prose) > 0.05
    return sum(word.is_set_apart for _, word in pairs) > 0.85 * len(pairs)


def _is_clear(gap: _Gap, objects_are_cells: bool) -> bool:
    is_new_object = gap.after.is_set_apart and gap.before.style.font == gap.after.style.font
    return (objects_are_cells and is_new_object) or gap.is_wide


def _is_counter(word: Word) -> bool:
    text = word.text.strip()
    return bool(_COUNTER.fullmatch(text) or BULLET.match(text) or NUMBERING.fullmatch(f"{text} "))


def _may_part(last: Word, word: Word) -> bool:
    """Whether the two could be in different cells, as an amount and its sign cannot."""
    size = word.style.size
    if word.left - last.right < _NARROWEST_CHANNEL * size or abs(last.style.size - size) > size / 7:
        return False
    before = last.text.strip()
    is_sign = before in ("$", "€", "£", "¥", *TICKS) or BULLET.fullmatch(f"{before} ")
    return not (is_sign or _CLOSING.match(word.text))


def _lines(phrases: list[Phrase]) -> list[list[Word]]:
    return [
        sorted((word for phrase in line for word in phrase), key=attrgetter("left"))
        for line in _level(phrases)
    ]


def _level(phrases: list[Phrase]) -> list[list[Phrase]]:
    """Group the phrases that share a baseline, from top to bottom."""
    lines: list[list[Phrase]] = []
    top = 0.0
    for phrase in sorted(phrases, key=lambda phrase: phrase[0].style.baseline):
        style = phrase[0].style
        if not lines or style.baseline - top > 0.3 * style.size:
            lines.append([])
            top = style.baseline
        lines[-1].append(phrase)
    return lines


def _channel(start: _Gap, lines: list[list[Word]], number: int) -> list[_Gap]:
    """Return the gaps above and beneath this one, as far as a straight line could pass them all."""
    size = start.after.style.size
    left, right = start.before.right, start.after.left
    found = [start]
    for step, end in ((1, len(lines)), (-1, -1)):
        for other in range(number + step, end, step):
            line = lines[other]
            drop = abs(line[0].style.baseline - lines[other - step][0].style.baseline)
            if drop > _WIDEST_ROW_SPACING * size:
                break
            at = bisect_right(
                line, (left + right) / 2, key=lambda word: (word.left + word.right) / 2
            )
            free_left = max(left, line[at - 1].right) if at else left
            free_right = min(right, line[at].left) if at < len(line) else right
            if free_right - free_left < _NARROWEST_CHANNEL * size:
                break
            if 0 < at < len(line):
                gap = _Gap(line, at)
                if not (gap.after.is_set_apart or gap.is_wide):
                    break
                found.append(gap)
            left, right = free_left, free_right
    return found


def _column(channel: list[_Gap], clear: list[_Gap]) -> list[_Gap]:
    """Return the gaps that are in line, if they part two columns. Prose has channels by chance."""
    if len(channel) < _FEWEST_ROWS:
        return []
    at_left = _aligned(channel, lambda gap: gap.after.left)
    if len(at_left) >= _FEWEST_ROWS and _parts_cells(at_left):
        return at_left
    at_right = _aligned(channel, lambda gap: gap.before.right)
    if _ends_cells(at_right):
        return at_right
    # Right-aligned and centred words are often in line with the last word of a longer text.
    edges: list[Callable[[_Gap], float]] = [
        lambda gap: gap.after.left,
        lambda gap: gap.before.right,
        lambda gap: gap.after.right,
        lambda gap: (gap.after.left + gap.after.right) / 2,
    ]
    aligned = max((_aligned(clear, edge) for edge in edges), key=len)
    spaces = [gap for gap in aligned if not gap.is_wide]
    if len({(gap.before.text, round(gap.width)) for gap in spaces}) < 2:
        aligned = [gap for gap in aligned if gap.is_wide]
    has_wide = any(gap.is_wide for gap in aligned)
    fewest = 2 if has_wide and len(clear) == len(channel) else _FEWEST_ROWS
    return aligned if len(aligned) >= fewest else []


def _may_be_spaces(column: list[_Gap]) -> bool:
    """Whether the narrow gaps could as well be spaces that happen to be in line."""
    size = column[0].after.style.size
    widths = [gap.width for gap in column]
    if any(gap.is_narrow and gap.is_wide for gap in column):
        return False
    if max(widths) - min(widths) < 0.05 * size:
        # Cells leave equal gaps only if they are equally long, as serial numbers are.
        lefts = [gap.before.left for gap in column]
        return len(column) < 2 * _FEWEST_ROWS or max(lefts) - min(lefts) > _FLUSH
    # A column that one cell fills has others that nearly do.
    return sum(width < 4 * size for width in widths) < 2


def _parts_cells(aligned: list[_Gap]) -> bool:
    """Whether these gaps are no spaces, which are in line too where lines start alike."""
    if 2 * sum(gap.is_wide for gap in aligned) > len(aligned):
        return True
    before = {gap.before.text for gap in aligned if gap.before.text[-1].isalnum()}
    after = {gap.after.text for gap in aligned}
    return min(len(before), len(after)) > _FEWEST_ROWS


def _ends_cells(aligned: list[_Gap]) -> bool:
    """Whether the gaps are mostly wide, and the next column starts near the narrow ones."""
    wide = [gap for gap in aligned if not gap.is_narrow]
    if len(wide) < _FEWEST_ROWS or 2 * len(wide) < len(aligned):
        return False
    return min(gap.width for gap in wide) < 3 * wide[0].after.style.size


def _aligned(gaps: list[_Gap], edge: Callable[[_Gap], float]) -> list[_Gap]:
    """Return the gaps that share this edge with the most narrow ones."""
    places = Counter(round(edge(gap), 1) for gap in gaps if gap.is_narrow)
    common = Counter(round(edge(gap), 1) for gap in gaps)
    place = max(places, key=lambda each: (places[each], common[each]), default=0)
    return [gap for gap in gaps if abs(edge(gap) - place) < _ALIGNED]


def join_justified(phrases: list[Phrase]) -> list[Phrase]:
    """Join the words of each line that was stretched to the width of the prose next to it."""
    lines: list[list[Phrase]] = []
    for phrase in phrases:
        last = lines[-1][-1][-1] if lines else None
        if last and last.style.baseline == phrase[0].style.baseline and last.right < phrase[0].left:
            lines[-1].append(phrase)
        else:
            lines.append([phrase])
    stretched = [at for at, line in enumerate(lines) if len(line) > 1 and _is_stretched(line)]
    for at in [*stretched, *reversed(stretched)]:
        beside = [line for line in lines[max(at - 1, 0) : at + 2] if line is not lines[at]]
        if any(len(line) == 1 and _is_flush(lines[at], line[0]) for line in beside):
            lines[at] = [[word for phrase in lines[at] for word in phrase]]
    return [phrase for line in lines for phrase in line]


def _is_stretched(line: list[Phrase]) -> bool:
    """Whether it is mostly lower-case words, all equally far apart."""
    if any(len(phrase) > 2 for phrase in line):
        return False
    words = [word for phrase in line for word in phrase]
    if 2 * sum(word.text.islower() for word in words) < len(words):
        return False
    size = words[0].style.size
    widths = [word.left - last.right for last, word in pairwise(words)]
    spaces = [width for width in widths if width > _NARROWEST_CHANNEL * size]
    return bool(spaces) and max(spaces) - min(spaces) < 0.15 * size


def _is_flush(line: list[Phrase], prose: Phrase) -> bool:
    first, last = line[0][0], line[-1][-1]
    is_next = abs(first.style.baseline - prose[0].style.baseline) < 2 * first.style.size
    is_as_wide = max(abs(first.left - prose[0].left), abs(last.right - prose[-1].right)) < _FLUSH
    return is_next and is_as_wide and len(prose) > 1

"""Group glyphs into words, and move what was filled in later to its place among them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from citevault.sources.formats import writer
from citevault.sources.formats.layout.runs import starts_at_right
from citevault.sources.formats.pdf.boxes import Box
from citevault.sources.formats.pdf.glyphs import Glyph, Style

# In font sizes. Word spaces lie between the two, even in most justified text.
WORD_GAP = 0.2
CELL_GAP = 0.9
BLANK = re.compile(r"_{3,}|\.{5,}|…{2,}")
_ROW_POINTS = 8
_MOST_ROWS = 100
_RUBY = re.compile("[\u3041-\u30ff\u3105-\u312f]+")


@dataclass(slots=True, eq=False)
class Word:
    text: str
    """With a space in front if there is one on the page."""
    left: float
    right: float
    style: Style
    state: str = ""
    handle: int = 0
    is_set_apart: bool = False
    """As its first glyph is."""


@dataclass(frozen=True)
class Filling:
    """Text that belongs at a place among the words, whenever it is drawn."""

    text: str
    box: Box
    """As the words see it."""
    is_tick: bool = False


def mend_bullets(words: list[Word]) -> None:
    """Word's second kind of bullet is the letter o, in a font of its own and before a tab."""
    for at in [at for at, word in enumerate(words[:-1]) if word.text in ("o", " o")]:
        word, following = words[at : at + 2]
        size = word.style.size
        starts_line = at == 0 or abs(words[at - 1].style.baseline - word.style.baseline) > size / 2
        is_before_tab = size / 2 < following.left - word.right < 3 * size
        if starts_line and is_before_tab and word.style.font != following.style.font:
            word.text = word.text.replace("o", "◦")


def split(glyphs: Iterable[Glyph]) -> list[Word]:
    """Split the glyphs wherever there is a space, a wide gap or a change of style."""
    words: list[Word] = []
    word = last = None
    for glyph in glyphs:
        style = glyph.style
        if (
            word is None
            or last is None
            or glyph.after_space
            or (style is not word.style and style != word.style)
            or glyph.state != word.state
            or (
                abs(glyph.left - last.right) > CELL_GAP * style.size
                and not _goes_on_leftwards(last, glyph)
            )
        ):
            text = f" {glyph.text}" if glyph.after_space else glyph.text
            word = Word(
                text, glyph.left, glyph.right, style, glyph.state, glyph.handle, glyph.is_set_apart
            )
            words.append(word)
        else:
            word.text += glyph.text
            if glyph.left < word.left:
                word.left = glyph.left
            if glyph.right > word.right:
                word.right = glyph.right
        last = glyph
    return words


def _goes_on_leftwards(last: Glyph, glyph: Glyph) -> bool:
    return abs(last.left - glyph.right) < glyph.style.size / 2 and starts_at_right(glyph.text)


def adjoins(last: Word, word: Word) -> bool:
    one, other = last.style, word.style
    size = one.size if one is other else max(one.size, other.size)
    widest = CELL_GAP * size
    is_near = word.left - last.right < widest and last.left - word.right < widest
    return is_near and abs(one.baseline - other.baseline) < 0.7 * size


def whole(text: str) -> str:
    """Clean text, in which characters beyond the basic plane have arrived as two halves."""
    return writer.clean(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def text_of(words: Iterable[Word]) -> str:
    """Return the text of words that may be on several lines."""
    parts = []
    last = None
    for word in words:
        if (
            last
            and not word.style.slanted
            and (not adjoins(last, word) or word.left - last.right > WORD_GAP * word.style.size)
        ):
            parts.append(" ")
        parts.append(word.text)
        last = word
    return whole("".join(parts))


def without_ruby(words: list[Word]) -> list[Word]:
    """Drop the small pronunciation guides that are set above the word before or after them."""
    return [
        word
        for at, word in enumerate(words)
        if word.text.isascii()
        or not (
            _RUBY.fullmatch(word.text.lstrip()) and _is_ruby(word, words[max(0, at - 1) : at + 2])
        )
    ]


def _is_ruby(word: Word, around: list[Word]) -> bool:
    interrupts_line = len(around) == 3 and around[0].style.baseline == around[2].style.baseline
    return any(
        (interrupts_line or word.style.size < 0.7 * base.style.size)
        and 0.6 < (base.style.baseline - word.style.baseline) / base.style.size < 1.4
        and base.left < word.right
        and word.left < base.right
        for base in around
    )


class Rows:
    """Finds the words at a height."""

    def __init__(self, words: Iterable[Word]) -> None:
        self._rows: defaultdict[int, list[Word]] = defaultdict(list)
        for word in words:
            self.add(word)

    def add(self, word: Word) -> None:
        self._rows[int(word.style.baseline // _ROW_POINTS)].append(word)

    def near(self, baseline: float, *, reach: float) -> Iterator[Word]:
        """Yield at least the words whose baselines are within `reach` of this one."""
        first, last = (int((baseline + step) // _ROW_POINTS) for step in (-reach, reach))
        for at in range(first, min(last, first + _MOST_ROWS) + 1):
            yield from self._rows.get(at, ())

    def beside(self, box: Box) -> list[Word]:
        """Return the line of words that is level with the box's first line, from left to right."""
        baseline = box.top + min(box.height, 24) / 2 + 3
        row = int(baseline // _ROW_POINTS)
        near = [word for at in (row - 1, row, row + 1) for word in self._rows.get(at, ())]
        nearest = min((abs(word.style.baseline - baseline) for word in near), default=0)
        reach = min(nearest + 3, _ROW_POINTS)
        level = [word for word in near if abs(word.style.baseline - baseline) < reach]
        return sorted(level, key=lambda word: word.left)


def take_fillings(words: list[Word], patches: set[int]) -> tuple[list[Word], list[Filling]]:
    """Separate the words that were written over a blank or over hidden text, or into a field."""
    has_blanks = BLANK.search("".join([word.text for word in words]))
    if not (patches or has_blanks or any(word.state for word in words)):
        return words, []
    blanks = Rows([])
    kept: list[Word] = []
    fillings = []
    for phrase in phrases(words):
        style = phrase[0].style
        top = style.baseline - style.size
        box = Box(phrase[0].left, top, phrase[-1].right, top + 1.3 * style.size)
        is_late = phrase[0].handle in patches or any(
            _lies_on(box, blank) for blank in blanks.beside(box)
        )
        if is_late and not any(word.state or _is_blank(word) for word in phrase):
            fillings.append(Filling(text_of(phrase), box))
            continue
        kept += phrase
        for word in filter(_is_blank, phrase):
            blanks.add(word)
    return (kept, fillings) if kept else (words, [])


def fill_in(words: list[Word], fillings: list[Filling], plain: Style) -> list[Word]:
    """Put each filling next to the word beside it, or else after the word above it."""
    if not fillings:
        return words
    rows = Rows(words)
    before: defaultdict[Word | None, list[Word]] = defaultdict(list)
    after: defaultdict[Word | None, list[Word]] = defaultdict(list)
    for filling in sorted(fillings, key=lambda each: (each.box.top // _ROW_POINTS, each.box.left)):
        box = filling.box
        line = rows.beside(box)
        style = plain._replace(baseline=box.top + min(box.height, 24) / 2 + 3)
        new = Word(f" {filling.text}", box.left, box.right, style)
        if not line:
            after[_above(box, words)].append(new)
            continue
        blanks = [word for word in line if _is_blank(word) and _lies_on(box, word)]
        if ruled := [word for word in blanks if not word.state]:
            _write_on(ruled, filling.text)
            continue
        for hidden in blanks:
            new.left, new.right = min(new.left, hidden.left), max(new.right, hidden.right)
        left = [word for word in line if word.left <= box.left + 1]
        right = line[len(left) :]
        host = left[-1] if left else right[0]
        new.style = style._replace(baseline=host.style.baseline, size=host.style.size)
        if filling.is_tick and (label := _right_to_left_label(box, left, right)):
            new.left, new.right = min(new.left, label.right), max(new.right, label.right)
            new.text += " "
            before[label].append(new)
            continue
        if filling.is_tick and right:
            to_label = right[0].left - box.right
            if to_label < 3 * host.style.size and (not left or to_label < box.left - host.right):
                new.right = right[0].left
                new.text += " "
                before[right[0]].append(new)  # what is to its left may be in another column
                continue
        (after if left else before)[host].append(new)
    placed = [each for word in words for each in (*before[word], word, *after[word])]
    return [*after[None], *placed]


def _right_to_left_label(tick: Box, left: list[Word], right: list[Word]) -> Word | None:
    """Return the first word of a tick's label, if that is written from the right."""
    if left and tick.left - left[-1].right < 3 * left[-1].style.size:
        return left[-1] if starts_at_right(left[-1].text) else None
    if not right or right[0].left - tick.right > 3 * right[0].style.size:
        return None
    label = next(phrases(right))
    return label[-1] if all(starts_at_right(word.text) for word in label) else None


def _write_on(blanks: list[Word], text: str) -> None:
    """Replace a row of underscores or dots with the text, keeping any words joined to it."""
    first, *others = blanks
    before, after = BLANK.split(first.text, maxsplit=1)
    start = "" if before.endswith(("/", "-", "(")) else " "
    first.text = before + start + text + (" " if after[:1].isalnum() else "") + after
    for word in others:
        word.text = BLANK.sub("", word.text)


def _above(box: Box, words: list[Word]) -> Word | None:
    """Return the last word of the nearest line above the box."""
    above = [word for word in words if word.style.baseline <= box.middle[1]]
    in_column = [word for word in above if word.left < box.right and box.left < word.right]
    nearest = max(in_column or above, key=lambda word: word.style.baseline, default=None)
    if nearest is None:
        return None
    for word in words[words.index(nearest) + 1 :]:
        if not adjoins(nearest, word):
            break
        nearest = word
    return nearest


def phrases(words: list[Word]) -> Iterator[list[Word]]:
    phrase: list[Word] = []
    for word in words:
        if phrase and (not adjoins(phrase[-1], word) or _covers(word, phrase[-1])):
            yield phrase
            phrase = []
        phrase.append(word)
    if phrase:
        yield phrase


def _covers(word: Word, last: Word) -> bool:
    return _is_blank(last) and word.left < last.right - word.style.size / 2


def _is_blank(word: Word) -> bool:
    return word.state == "hidden" or BLANK.search(word.text) is not None


def _lies_on(box: Box, blank: Word) -> bool:
    overlap = min(box.right, blank.right) - max(box.left, blank.left)
    return overlap > min(box.width, blank.right - blank.left) / 2

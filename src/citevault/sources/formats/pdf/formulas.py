"""Write on one line what a formula stacks: fractions, roots, matrices, and the limits of sums.

Each becomes one word, on the baseline of the text around it.
"""

import re
from bisect import bisect_left
from functools import lru_cache
from itertools import pairwise, takewhile
from operator import attrgetter

from citevault.sources.formats import writer
from citevault.sources.formats.pdf import characters, text_layer
from citevault.sources.formats.pdf.boxes import Box
from citevault.sources.formats.pdf.drawings import Shape
from citevault.sources.formats.pdf.glyphs import Style
from citevault.sources.formats.pdf.words import Word

_MOST_WORDS = 200
_MOST_BARS = 1000
_WORD = re.compile("[A-Za-z]{4}")
_AXIS = 0.28
"""A fraction's bar is this many font sizes above the baseline."""
_ONE_TERM = re.compile(r"\d[\d.,]*|[^\W\d]+|\S")
_UNKNOWN = f"{characters.UNKNOWN}\ue000-\uf8ff"
_OPERATOR = re.compile(rf" ?(?:[∑∏∐∫∬∭∮⋀⋁⋂⋃{_UNKNOWN}]|lim|max|min|sup|inf)")
_OPENING = re.compile(rf" ?[(\[{{|‖⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪{_UNKNOWN}]+")
_CLOSING = re.compile(rf" ?[)\]}}|‖⎞⎟⎠⎤⎥⎦⎫⎬⎭{_UNKNOWN}]+")
_SLASH = re.compile(r"[/⁄]\d*")


def flatten(words: list[Word], rules: list[Shape]) -> list[Word]:
    return _with_signs(_with_bars(words, rules))


def _with_signs(words: list[Word]) -> list[Word]:
    signs = [at for at, word in enumerate(words) if len(word.text) < 5 and _is_sign(word.text)]
    if not signs:
        return words
    words = list(words)
    for at in reversed(signs):
        if at < len(words) and _OPERATOR.fullmatch(words[at].text):
            _join_limits(words, at)
        if at < len(words) and _OPENING.fullmatch(words[at].text):
            _join_matrix(words, at)
        if 1 < at < len(words) and _SLASH.fullmatch(words[at].text):
            _join_slanted_fraction(words, at)
    for last, word, following in zip(words, words[1:], words[2:], strict=False):
        if len(word.text) < 3 and _is_sign(word.text):
            _lower(word, [following, last])
    return words


@lru_cache(maxsize=4096)
def _is_sign(text: str) -> bool:
    return any(each.fullmatch(text) for each in (_OPERATOR, _OPENING, _CLOSING, _SLASH))


def _lower(sign: Word, neighbours: list[Word]) -> None:
    """TeX hangs a tall sign from its top, which would put it in the line above."""
    size = sign.style.size
    near = [
        word.style.baseline
        for word in neighbours
        if -1 < max(word.left - sign.right, sign.left - word.right) < size / 2
    ]
    if near and all(0.3 * size < baseline - sign.style.baseline < 2 * size for baseline in near):
        level = max(neighbours, key=lambda word: word.style.size).style.baseline
        sign.style = sign.style._replace(baseline=level if level in near else near[0])


def _with_bars(words: list[Word], rules: list[Shape]) -> list[Word]:
    """A fraction's denominator is drawn right after its numerator, which a table's rows are not."""
    if not rules:
        return words
    starts = [
        at
        for at, (last, word) in enumerate(pairwise(words), 1)
        if (word.left < last.right and word.style.baseline > last.style.baseline)
        or last.text[-1] == "√"
    ]
    bars = {
        turns: sorted((rule.box.turned(turns) for rule in rules), key=attrgetter("top"))
        for turns in {words[at].style.turns for at in starts}
    }
    found = [(bar, words[at]) for at in starts for bar in _bars_at(words, at, bars)]
    words = list(words)
    # What lies within a fraction or a root has the shorter bar.
    for bar, first in sorted(found, key=lambda each: each[0].width)[:_MOST_BARS]:
        at = _place(first, words)
        if at and words[at - 1].text[-1] == "√":
            _join_root(words, at, bar)
        elif at:
            _join_fraction(words, at, bar)
    return words


def _place(word: Word, words: list[Word]) -> int:
    """Return the index of the word, or of the root or fraction that it now starts, or else 0."""
    if word in words:
        return words.index(word)
    start = (word.handle, word.left)
    return next((at for at, each in enumerate(words) if (each.handle, each.left) == start), 0)


def _bars_at(words: list[Word], at: int, bars: dict[int, list[Box]]) -> list[Box]:
    """Return the rules just above a word that also lie beneath, or begin at, the word before."""
    last, word = words[at - 1], words[at]
    level = bars[word.style.turns]
    baseline, size = word.style.baseline, word.style.size
    start = bisect_left(level, baseline - 2 * size, key=attrgetter("top"))
    end = bisect_left(level, baseline, key=attrgetter("top"))
    above = [bar for bar in level[start:end] if _is_within(word, bar)]
    if last.text[-1] == "√":
        return [bar for bar in above if abs(bar.left - last.right) < size / 4][:1]
    return [bar for bar in above if _is_within(last, bar) and bar.top > last.style.baseline]


def _join_root(words: list[Word], at: int, bar: Box) -> None:
    if beneath := _part(words[at : at + _MOST_WORDS], bar, side=1):
        text = f"{words[at - 1].text}({_text(beneath)})"
        _join(words, at - 1, at + len(beneath), text, _largest(beneath))


def _join_fraction(words: list[Word], at: int, bar: Box) -> None:
    """The word at `at` is the first beneath the bar."""
    above = _part(words[max(at - _MOST_WORDS, 0) : at][::-1], bar, side=-1)[::-1]
    below = _part(words[at : at + _MOST_WORDS], bar, side=1)
    if not (above and below):
        return
    start, end = at - len(above), at + len(below)
    upper, lower = _largest(above), _largest(below)
    near = [
        word.style
        for word in (*words[max(start - 1, 0) : start], *words[end : end + 1])
        if 0 < word.style.baseline - bar.top < 1.2 * word.style.size
        and -1 < max(word.left - bar.right, bar.left - word.right) < 1.5 * word.style.size
    ]
    beside = [style for style in near if style.baseline < lower.baseline - 0.2 * lower.size]
    # Level with an equals sign, a bar is a fraction's even if it is the long rule of a cell.
    last = words[start - 1]
    is_equated = start > 0 and last.text.endswith("=") and _is_level(last, bar)
    if is_equated:
        beside = [last.style]
    if not _fit(bar, above, below, may_be_long=is_equated):
        return
    text = f"{_term(above)}/{_term(below)}"
    # With no line to stand in, it may be an underlined title and what follows that.
    is_underline = bar.top - upper.baseline < 0.2 * upper.size
    if not beside and (is_underline or _WORD.search(text) or upper.font.bold != lower.font.bold):
        return
    style = beside[0] if beside else upper._replace(baseline=bar.top + _AXIS * upper.size)
    _join(words, start, end, text, style)


def _is_level(word: Word, bar: Box) -> bool:
    return word.right < bar.left + 1 and 0 < word.style.baseline - bar.top < 0.6 * word.style.size


def _part(words: list[Word], bar: Box, *, side: int) -> list[Word]:
    """Return the first words, as long as they are just above (-1) or beneath (1) the bar."""
    return list(
        takewhile(
            lambda word: (
                _is_within(word, bar)
                and 0 < side * (word.style.baseline - bar.top) < 2 * words[0].style.size + 4
            ),
            words,
        )
    )


def _fit(bar: Box, above: list[Word], below: list[Word], *, may_be_long: bool) -> bool:
    """Whether both parts are centred on the bar, and the wider one is as wide as that."""
    size = _largest(above).size
    gaps = [word.left - last.right for part in (above, below) for last, word in pairwise(part)]
    if max(gaps, default=0) > size:  # the cells of a table
        return False
    margins = [
        (min(word.left for word in part) - bar.left, bar.right - max(word.right for word in part))
        for part in (above, below)
    ]
    is_centred = all(abs(left - right) < 0.3 * size for left, right in margins)
    return is_centred and (may_be_long or min(left for left, _ in margins) < 0.4 * size)


def _is_within(word: Word, bar: Box) -> bool:
    return bar.left - 2 < word.left and word.right < bar.right + 2


def _join_slanted_fraction(words: list[Word], at: int) -> None:
    """Join small figures around a slash, whose first would read as an exponent."""
    end = at + 1 if words[at].text[-1].isdecimal() else at + 2
    base, parts = words[at - 2], words[at - 1 : end]
    text = "".join(word.text for word in parts).strip()
    is_small = max(parts[0].style.size, parts[-1].style.size) < 0.85 * base.style.size
    is_raised = 0 < base.style.baseline - parts[0].style.baseline < base.style.size
    descends = parts[-1].style.baseline > parts[0].style.baseline
    if is_small and is_raised and descends and re.fullmatch(r"\d+[/⁄]\d+", text):
        _join(words, at - 1, end, text, base.style)


def _join_limits(words: list[Word], at: int) -> None:
    sign = words[at]

    def is_small(word: Word) -> bool:
        is_near = abs(word.style.baseline - sign.style.baseline) < 2.5 * sign.style.size
        is_beside = abs(word.left - sign.left) < 5 * sign.style.size
        return word.style.size < 0.85 * sign.style.size and is_near and is_beside

    after = list(takewhile(is_small, words[at + 1 : at + _MOST_WORDS]))
    # TeX draws the upper limit before the sign.
    before = list(
        takewhile(
            lambda word: is_small(word) and word.style.baseline < sign.style.baseline,
            words[max(at - _MOST_WORDS, 0) : at][::-1],
        )
    )[::-1]
    if before and before[-1].right < sign.left + 1:  # an exponent of what stands before the sign
        before = []
    # Beside an enlarged sign, its operand is small too, but larger than the limits.
    after = list(takewhile(lambda word: word.style.size < 1.1 * after[0].style.size, after))
    end = at + 1 + len(after)
    if not after or end == len(words):
        return
    style = words[end].style
    if abs(style.baseline - sign.style.baseline) > 1.5 * style.size:
        return
    above = [word for word in (*before, *after) if word.style.baseline < style.baseline]
    below = [word for word in after if word not in above]
    if below:
        upper = f"^{_term(above)}" if above else ""
        _join(words, at - len(before), end, f"{sign.text.strip()}_{_term(below)}{upper}", style)


def _join_matrix(words: list[Word], at: int) -> None:
    opening = words[at]
    inside = list(
        takewhile(
            lambda word: word.left > opening.right - 1 and not _closes(word, opening),
            words[at + 1 : at + _MOST_WORDS],
        )
    )
    if not inside or inside[0].left - opening.right > inside[0].style.size:
        return
    size = _largest(inside).size
    if abs(inside[0].style.baseline - opening.style.baseline) < 0.15 * size:
        return  # an ordinary bracket, on the line of its words
    rows = _rows(inside, size)
    end = at + 1 + len(inside)
    is_closed = end < len(words) and _closes(words[end], opening)
    is_brace = opening.text.strip()[0] in "{⎧⎨⎩⎪"
    if len(rows) < 2 or not (is_closed or is_brace):
        return
    # A bracket that is built of pieces is several words.
    start = at
    while start and _OPENING.fullmatch(words[start - 1].text):
        if abs(words[start - 1].left - opening.left) > 1:
            break
        start -= 1
    while end < len(words) and _CLOSING.fullmatch(words[end].text):
        if words[end].left > words[at + 1 + len(inside)].left + 1:
            break
        end += 1
    middle = (_largest(rows[0]).baseline + _largest(rows[-1]).baseline) / 2
    text = "; ".join(", ".join(map(_text, _cells(row, size))) for row in rows)
    if is_brace:
        text = f"{{{text}}}"
    elif "|" in opening.text:
        text = f"|{text}|"
    else:
        text = f"({text})"
    _join(words, start, end, text, _largest(inside)._replace(baseline=middle))


def _closes(word: Word, opening: Word) -> bool:
    is_level = abs(word.style.baseline - opening.style.baseline) < 1
    is_piece = word.text.strip() >= "⎛"
    return _CLOSING.fullmatch(word.text) is not None and (is_level or is_piece)


def _rows(words: list[Word], size: float) -> list[list[Word]]:
    levels: list[float] = []
    for baseline in sorted(word.style.baseline for word in words if word.style.size > 0.85 * size):
        if not levels or baseline - levels[-1] > 0.8 * size:
            levels.append(baseline)
    rows: dict[float, list[Word]] = {level: [] for level in levels}
    for word in sorted(words, key=attrgetter("left")):
        rows[min(levels, key=lambda level: abs(level - word.style.baseline))].append(word)
    return list(rows.values())


def _cells(row: list[Word], size: float) -> list[list[Word]]:
    cells = [row[:1]]
    for last, word in pairwise(row):
        if word.left - last.right > 0.5 * size:
            cells.append([])
        cells[-1].append(word)
    return cells


def _join(words: list[Word], start: int, end: int, text: str, style: Style) -> None:
    parts = words[start:end]
    # The spaces keep 2 1/2 from reading as 21/2.
    if parts[0].text[0] == " " or (start and words[start - 1].text[-1] not in "([=+−"):
        text = f" {text}"
    if end < len(words) and words[end].text[0] not in " .,;:)]=+−":
        words[end].text = f" {words[end].text}"
    if any(word.state for word in parts) and not all(word.state for word in parts):
        text = f" {writer.not_read('formula')}"
    words[start:end] = [
        Word(
            text=text,
            left=min(word.left for word in parts),
            right=max(word.right for word in parts),
            style=style,
            state=parts[0].state if all(word.state for word in parts) else "",
            handle=parts[0].handle,
        )
    ]


def _largest(words: list[Word]) -> Style:
    return max((word.style for word in words), key=attrgetter("size"))


def _text(words: list[Word]) -> str:
    return text_layer.text(_with_signs(words), _largest(words).size)


def _term(words: list[Word]) -> str:
    """Return the text, in brackets unless it is one number or one name."""
    text = _text(words)
    return text if _ONE_TERM.fullmatch(text) else f"({text})"

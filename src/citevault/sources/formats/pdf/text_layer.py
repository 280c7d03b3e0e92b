"""Join a page's words into runs."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import itemgetter

from citevault.sources.formats import rich_text
from citevault.sources.formats.layout.runs import NUMBER, Run, starts_at_right
from citevault.sources.formats.pdf import gaps
from citevault.sources.formats.pdf.boxes import Box
from citevault.sources.formats.pdf.drawings import Shape
from citevault.sources.formats.pdf.words import WORD_GAP, Word, adjoins, whole

_TURN_DISTANCE = 100_000
_MARGINS = ("Header", "Footer")
_LONG_EXPONENT = re.compile(r"[-−]?\d*[^\W\d_].")

_Piece = tuple[str, str, rich_text.Position]
"""A word's text, its state and its position."""


def runs(words: list[Word], rules: list[Shape], *, is_sheet: bool) -> list[Run]:
    """Return the runs. `rules` are the page's thin lines, some of which may divide cells."""
    by_direction: dict[int, list[Word]] = {}
    last = None
    for word in words:
        # Hidden words hold their sentence together. Hidden digits alone only pad a column.
        continues_hidden = last is not None and last.state == "hidden"
        if word.state != "hidden" or continues_hidden or any(map(str.isalpha, word.text)):
            by_direction.setdefault(word.style.turns, []).append(word)
            last = word
    found: list[Run] = []
    for rank, same_way in enumerate(sorted(by_direction.values(), key=len, reverse=True)):
        borders = _Borders(
            [rule.box.turned(same_way[0].style.turns) for rule in rules if _is_ink(rule)]
        )
        groups = [[same_way[0]]]
        for last, word in pairwise(same_way):
            is_next_cell = is_sheet and _follows_figure(word, groups[-1])
            is_near = adjoins(last, word) or _is_index(word, groups[-1])
            if is_near and not (is_next_cell or borders.divide(last, word)):
                groups[-1].append(word)
            else:
                groups.append([word])
        groups = _with_quotations(groups, borders)
        # Text in another direction, such as a stamp in the margin, is put far below the main text.
        for group in gaps.join_justified(gaps.split_tight_columns(groups)):
            found.append(_run(group, borders, drop=rank * _TURN_DISTANCE, order=len(found)))
    return [run for run in found if run.text]


def _with_quotations(groups: list[list[Word]], borders: "_Borders") -> list[list[Word]]:
    """Latin words in a line that runs from the right start at their far end, which is no gap."""
    found = groups[:1]
    for group in groups[1:]:
        before = found[-1]
        if not before[0].text.isascii() and starts_at_right(before[0].text):
            last = min(before, key=lambda word: word.left)
            nearest = max(group, key=lambda word: word.right)
            is_next = nearest.left < last.left and adjoins(last, nearest)
            if is_next and not borders.divide(last, nearest):
                before += group
                continue
        found.append(group)
    return found


def _follows_figure(word: Word, before: list[Word]) -> bool:
    """Whether the word starts a sheet's next cell. A figure stands at its own cell's right edge."""
    last = before[-1]
    is_apart = word.handle != last.handle and word.left - last.right > 0.1 * last.style.size
    is_figure = len(before) == 1 and NUMBER.fullmatch(last.text.strip()) is not None
    return is_apart and is_figure and word.text.lstrip()[:1].isalnum()


def _is_index(word: Word, before: list[Word]) -> bool:
    """Whether the word is the index beneath an exponent, or the exponent above an index."""
    for base in reversed(before[-4:]):
        if _is_smaller(word, base):
            return abs(word.left - base.right) < 0.2 * base.style.size and adjoins(base, word)
    return False


def _is_ink(rule: Shape) -> bool:
    """Whether it is a line. The padding of a shaded cell is thin too, but pale."""
    return rule.stroke is not None or (rule.fill is not None and min(rule.fill[:3]) < 190)


class _Borders:
    """The rules that may enclose the cells of a table."""

    def __init__(self, rules: list[Box]) -> None:
        self._rules = [rule for rule in rules if rule.height > max(rule.width, 8)]
        self._level = [rule for rule in rules if rule.width > rule.height]
        self._by_baseline: dict[float, list[float]] = {}

    def divide(self, last: Word, word: Word) -> bool:
        # The boxes of a form that takes one character each divide no cells.
        if not self._rules or len(last.text.strip()) == len(word.text.strip()) == 1:
            return False
        return any(last.right < x < word.left or word.right < x < last.left for x in self._at(word))

    def cell(self, word: Word) -> tuple[float, float] | None:
        places = self._at(word)
        left = [x for x in places if x <= word.left]
        right = [x for x in places if x >= word.right]
        return (max(left), min(right)) if left and right else None

    def is_beneath_rule(self, word: Word) -> bool:
        x, baseline = (word.left + word.right) / 2, word.style.baseline
        top = baseline - 1.5 * word.style.size
        return any(top < rule.top < baseline and rule.left < x < rule.right for rule in self._level)

    def _at(self, word: Word) -> list[float]:
        baseline = word.style.baseline
        if baseline not in self._by_baseline:
            top = baseline - 0.6 * word.style.size
            self._by_baseline[baseline] = [
                rule.middle[0] for rule in self._rules if rule.top < top and baseline < rule.bottom
            ]
        return self._by_baseline[baseline]


def _run(words: list[Word], borders: _Borders, *, drop: float, order: int) -> Run:
    seen = [word for word in words if word.state != "hidden"] or words
    main = _main(seen).style
    longest = max(seen, key=lambda word: len(word.text)).style
    is_struck = all(word.state for word in words) and any(word.state == "struck" for word in words)
    cell = borders.cell(words[0])
    return Run(
        text=rich_text.STRUCK_OUT if is_struck else text(words, main.size),
        left=min([word.left for word in words]),
        right=max([word.right for word in words]),
        baseline=main.baseline + drop,
        size=main.size,
        bold=longest.font.bold
        and all(word.style.font.bold for word in words if len(word.text) > 3),
        estimated=longest.invisible,
        order=order,
        cell=cell,
        starts_cell=cell is not None and borders.is_beneath_rule(words[0]),
        starts_raised=words[0].style.size < 0.85 * main.size
        and words[0].style.baseline < main.baseline,
        margin=main.role if main.role in _MARGINS else "",
    )


def _main(words: list[Word]) -> Word:
    """Return the first word in the median size of the text."""
    first = words[0]
    if all(word.style.size == first.style.size for word in words):
        return first
    letters: Counter[float] = Counter()
    for word in words:
        letters[word.style.size] += len(word.text)
    remaining = letters.total() / 2
    for size in sorted(letters):
        remaining -= letters[size]
        if remaining <= 0:
            break
    return next(word for word in words if word.style.size == size)


def text(words: list[Word], size: float) -> str:
    """Return the text of words on one line, with their exponents and indices."""
    first = words[0]
    pieces: list[_Piece] = [(first.text, first.state, "normal")]
    base = first
    exponent = None
    is_plain = not first.state
    for last, word in pairwise(words):
        after_note_mark = last is first and _position(last, word) == "raised"
        is_apart = after_note_mark or word.left - last.right > WORD_GAP * size
        piece = f" {word.text}" if is_apart else word.text
        position = "normal" if word.style is base.style else _position(word, base)
        if exponent and _is_smaller(word, exponent):  # an index within the exponent
            position = "raised"
        elif position == "normal":
            base, exponent = word, None
        elif position == "raised":
            exponent = word
        elif exponent:  # an index beneath the exponent must not read as the rest of that
            piece, position, exponent = f"_{word.text.lstrip()}", "normal", None
        pieces.append((piece, word.state, position))
        is_plain = is_plain and position == "normal" and not word.state
    if is_plain:
        return whole("".join([text for text, _, _ in pieces]))
    return rich_text.line(run for piece in _with_exponents(pieces) for run in _formatted(*piece))


def _with_exponents(pieces: list[_Piece]) -> Iterator[_Piece]:
    """Put in brackets a long exponent of a lone letter, which would read as the rest of a word."""
    base = ""
    for (state, position), group in groupby(pieces, key=itemgetter(1, 2)):
        same = list(group)
        exponent = "".join([piece[0] for piece in same])
        is_of_letter = len(base) == 1 and base.islower()
        if position == "raised" and is_of_letter and _LONG_EXPONENT.match(exponent):
            yield f"^({exponent})", state, "normal"
        elif position == "raised" and exponent.isdecimal():
            # Only the whole document tells whether these are cents or the mark of a note.
            yield f"^{exponent}", state, "normal"
        else:
            yield from same
        base = same[-1][0].strip()


def _is_smaller(word: Word, other: Word) -> bool:
    return word.style.size < 0.85 * other.style.size


def _formatted(text: str, state: str, position: rich_text.Position) -> Iterator[rich_text.Run]:
    if state:
        yield rich_text.Run(text, rich_text.Style(struck=True))
        return
    if text.startswith(" "):
        yield rich_text.Run(" ")
    yield rich_text.Run(whole(text), rich_text.Style(position=position))


def _position(word: Word, beside: Word) -> rich_text.Position:
    style, other = word.style, beside.style
    if style.size >= 0.85 * other.size or style.invisible:
        return "normal"
    rise = (other.baseline - style.baseline) / other.size
    if rise > 0.2:
        return "normal" if word.text == "o" else "raised"  # as in Nº, which is no power
    return "lowered" if rise < -0.05 else "normal"

"""Put exponents, indices and cents that were drawn late beside the words that they belong to.

Most sites raise them with `position: relative`, and a browser prints such text after all the rest.
"""

from itertools import pairwise

from citevault.sources.formats.pdf.words import WORD_GAP, Rows, Word, adjoins, phrases

_MOST_WORDS = 4
_NEIGHBOURS = 5


def put_in_place(words: list[Word]) -> list[Word]:
    shifted = _shifted_lines(words)
    if not shifted:
        return words
    small = [word for word in words if (word.style.baseline, word.style.size) in shifted]
    short = [phrase for phrase in phrases(small) if len(phrase) <= _MOST_WORDS]
    rows = Rows(words)
    following = dict(pairwise(words))
    after: dict[Word, list[Word]] = {}
    moved: set[Word] = set()
    for phrase in short:
        base = _base(phrase, rows)
        if base is None or following.get(base) is phrase[0]:
            continue
        if base in after or base in moved or any(word in after for word in phrase):
            continue  # indices of indices are a formula, which has its own order
        rest = following.get(base)
        if rest and adjoins(base, rest) and rest.left < phrase[-1].right - rest.style.size / 4:
            continue  # no room was left for it
        after[base] = phrase
        phrase[0].text = phrase[0].text.lstrip()
        if rest and abs(rest.left - phrase[-1].right) < WORD_GAP * rest.style.size:
            rest.text = rest.text.lstrip()  # the space only stood for the room
        moved.update(phrase)
    return [each for word in words if word not in moved for each in (word, *after.get(word, ()))]


def _shifted_lines(words: list[Word]) -> set[tuple[float, float]]:
    """Return the baselines and sizes of the text that is a little off a line of larger text."""
    lines = sorted({(word.style.baseline, word.style.size) for word in words})
    return {
        (baseline, size)
        for at, (baseline, size) in enumerate(lines)
        for base, base_size in lines[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]
        if _is_index(size, shift=baseline - base, base_size=base_size)
    }


def _is_index(size: float, *, shift: float, base_size: float) -> bool:
    return size < 0.85 * base_size and 0.05 * base_size < abs(shift) < 0.7 * base_size


def _base(phrase: list[Word], rows: Rows) -> Word | None:
    """Return the larger word that ends where the phrase starts, a little above or below it."""
    first = phrase[0]
    style = first.style
    for word in rows.near(style.baseline, reach=1.5 * style.size):
        size = word.style.size
        touches = word.style.turns == style.turns and abs(first.left - word.right) < WORD_GAP * size
        shift = style.baseline - word.style.baseline
        if touches and _is_index(style.size, shift=shift, base_size=size):
            return word
    return None

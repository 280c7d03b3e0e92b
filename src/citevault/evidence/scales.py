"""Recognise the note that gives a table's scale, such as "in millions"."""

from citevault.regexes import lazy_regex

# As powers of ten.
SCALES = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
SHORT_SCALES = {"k": 3, "m": 6, "mn": 6, "b": 9, "bn": 9}
CURRENCY = r"(?:US)?[$€£¥]|\b(?:USD|EUR|GBP|CHF|JPY)"

# As in "In thousands of euros", "($ millions)", "€m" and "£'000".
_NOTE = lazy_regex(
    rf"(?:\b[Ii]n |\bIN |\(|, |^|(?:{CURRENCY}) ?)(?:(?:{CURRENCY}) ?)?"
    r"(?P<word>(?i:thousand|million|billion))[sS]?\b"
    rf"|(?:{CURRENCY}) ?(?P<short>(?i:k|mn?|bn?))\b"
    rf"|(?P<zeros>(?:{CURRENCY}|\(|\bin) ?['’]?000)(?![\d,])"
)


def scale_noted(text: str) -> int:
    """The power of ten that a note such as "in millions" gives. It is 0 if there is none."""
    note = _NOTE.search(text)
    if not note:
        return 0
    if note["zeros"]:
        return 3
    return SCALES[note["word"].lower()] if note["word"] else SHORT_SCALES[note["short"].lower()]


def scale_word(scale: int) -> str:
    """The word for a power of ten, such as "million". It is empty if there is none."""
    return next((word for word, power in SCALES.items() if power == scale), "")

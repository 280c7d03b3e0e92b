"""Tell the raised cents of a price from the mark of a note, or an exponent.

Both `$4⁹⁹` and `$40¹²` may be either. Where nothing shows which, the figures keep their caret.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from citevault.regexes import lazy_regex

CONTEXT = 24
"""How many characters on either side of the raised text can matter."""

CURRENCY = r"(?:[$£€¥₹₽₺₪₱฿]|\b(?:USD|EUR|GBP|CHF|CAD|AUD|NZD|kr|zł|Kč|Rs)\b\.?)"
_AMOUNT = lazy_regex(
    rf"(?:(?P<before>{CURRENCY})\s?|(?<![\w.,]))"
    r"(?P<whole>\d{1,3}(?:[,.'’\s]\d{3})+|\d+)"
    rf"(?:(?P<point>[.,])|\s?(?P<after>{CURRENCY}))?\Z"
)
_UNIT = lazy_regex(rf"\s?{CURRENCY}(?!\s?\d)")
_NOTE = lazy_regex(r"\s*[\[(]?(\d\d)[\]).:]?\s+[^\W\d_]")
_USUAL_CENTS = ("95", "99")
_NEAREST_MARKS = 5


@dataclass(frozen=True)
class Raised:
    text: str
    before: str
    following: str
    is_styled: bool = False
    """The markup shows that it is cents, by a class or an underline."""
    is_link: bool = False


def names_cents(classes: str) -> bool:
    """Whether an element's classes say that it holds cents, as `price-fraction` does."""
    words = set(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", classes).lower()))
    return not words.isdisjoint(("cent", "cents", "pence", "decimal", "decimals", "fraction"))


def follows_price(raised: Raised) -> bool:
    """Whether it is two digits in the place where a price has its cents."""
    return _amount(raised) is not None


def cents(raised: Raised) -> str | None:
    """Write it as cents, if it and its price show that they are. Otherwise returns None."""
    amount = _amount(raised)
    if amount is None:
        return None
    # No note is numbered 05 or .99, and no mark stands between an amount and its currency.
    is_clear = raised.is_styled or raised.text[0] in ".,0" or _UNIT.match(raised.following)
    return _written(raised, amount) if is_clear else None


def cents_in_document(found: Sequence[Raised], lines: Iterable[str]) -> list[str | None]:
    """As `cents`, for all the raised text of a document, in order. `lines` may hold its notes.

    Notes are numbered from 1, so a note 99 has others before it. And a document that raises the
    cents of one price, and has no marks at all, raises those of its other prices too.
    """
    amounts = [_amount(raised) for raised in found]
    if not any(amounts):
        return [None] * len(found)
    notes = {note[1] for line in lines if (note := _NOTE.match(line))}
    marks = {
        int(number)
        for raised, amount in zip(found, amounts, strict=True)
        for number in re.findall(r"(?<!\d)\d{1,3}(?!\d)", raised.text)
        if amount is None
    }
    written = [cents(raised) for raised in found]
    undecided = {}
    for at, (raised, amount) in enumerate(zip(found, amounts, strict=True)):
        digits = raised.text.rstrip()
        if amount is None or written[at] or digits in notes:
            continue
        number = int(digits)
        if not marks.isdisjoint(range(number - _NEAREST_MARKS, number + _NEAREST_MARKS + 1)):
            continue
        has_raised_sign = at > 0 and re.fullmatch(CURRENCY, found[at - 1].text.strip())
        goes_on = amount["point"] == "." and raised.following.lstrip()[:1].islower()
        if has_raised_sign or goes_on or digits in _USUAL_CENTS:
            written[at] = _written(raised, amount)
        else:
            undecided[at] = _written(raised, amount)
    # Where the cents have a style of their own, figures without it are something else.
    is_custom = any(text and not each.is_styled for text, each in zip(written, found, strict=True))
    if is_custom and not marks:
        return [undecided.get(at, text) for at, text in enumerate(written)]
    return written


def _amount(raised: Raised) -> re.Match[str] | None:
    digits = raised.text.rstrip()
    if raised.is_link or not re.fullmatch(r"[.,]?\d\d", digits):
        return None
    amount = _AMOUNT.search(raised.before[-CONTEXT:])
    if amount is None or not (amount["before"] or amount["after"] or _UNIT.match(raised.following)):
        return None
    is_power = amount[0].endswith("10") and amount["whole"] == "10" and "10" <= digits <= "18"
    return None if is_power and not raised.is_styled else amount  # $10^12 is a trillion


def _written(raised: Raised, amount: re.Match[str]) -> str:
    if amount["point"] or amount["after"] or raised.text[0] in ".,":
        return raised.text
    return f",{raised.text}" if "." in amount["whole"] else f".{raised.text}"

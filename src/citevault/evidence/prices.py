"""Tell the raised cents of a price from an exponent."""

import re

from citevault.regexes import lazy_regex

CONTEXT = 24
"""How many characters on either side of the raised text can matter."""

_CURRENCY = r"(?:[$£€¥₹₽₺₪₱฿]|\b(?:USD|EUR|GBP|CHF|CAD|AUD|NZD|kr|zł|Kč|Rs)\b\.?)"
_AMOUNT = lazy_regex(
    rf"(?:(?P<before>{_CURRENCY})\s?|(?<![\w.,]))"
    r"(?P<whole>\d{1,3}(?:[,.'’\s]\d{3})+|\d+)"
    rf"(?:(?P<point>[.,])|\s?(?P<after>{_CURRENCY}))?\Z"
)
_UNIT = lazy_regex(rf"\s?{_CURRENCY}(?!\s?\d)")


def cents(raised: str, *, before: str, following: str) -> str | None:
    """Write raised text as the cents of the price `before` it. Returns None if it is not that."""
    digits = raised.rstrip()
    if not re.fullmatch(r"[.,]?\d\d", digits):
        return None
    amount = _AMOUNT.search(before[-CONTEXT:])
    if amount is None or not (amount["before"] or amount["after"] or _UNIT.match(following)):
        return None
    if amount["point"] or amount["after"] or digits[0] in ".,":
        return raised
    if amount["whole"] == "10" and 10 <= int(digits) <= 18:  # $10^12 is a trillion
        return None
    return f",{raised}" if "." in amount["whole"] else f".{raised}"

"""Write a cell's value as text, following the cell's number format but not its locale."""

import math
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
_CURRENCY = re.compile(r"\[\$([^\]-]+)|(?<!\[)([$€£¥₹₩])")
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


def cell_text(value: object, number_format: str) -> str:
    match value:
        case bool():
            return str(value).upper()
        case int() | float() if math.isfinite(value):
            return _number(value, number_format)
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case datetime():
            return f"{value.date()} {cell_text(value.time(), number_format)}"
        case time():
            return value.isoformat("seconds" if value.second else "minutes")
        case date():
            return value.isoformat()
        case timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            sign = "-" if value.days < 0 else ""
            return f"{sign}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def _number(value: float, number_format: str) -> str:
    digits, currency, unit = _parts(number_format)
    # Spreadsheets keep 15 digits. Any after those are noise from binary fractions.
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    if "%" in digits:
        number = number.scaleb(2)
        unit = "%"
    if fixed := re.fullmatch(r"[#,0]*0(?:\.(0{1,30})(#{0,30}))?%?", digits):
        places = len(fixed[1] or "") + len(fixed[2] or "")
        number = number.quantize(Decimal(1).scaleb(-places), context=_ROUNDING)
    text = f"{abs(number):f}" if abs(number.adjusted()) < 21 else f"{abs(number):E}"
    if re.fullmatch("0+", digits):  # postcodes and part numbers
        text = text.zfill(len(digits))
    sign = "-" if number < 0 else ""
    return f"{sign}{currency}{text}{unit}"


@lru_cache(maxsize=1024)
def _parts(number_format: str) -> tuple[str, str, str]:
    """Return the digit pattern, currency and unit of the format for positive numbers."""
    first = number_format.partition(";")[0]
    digits = re.sub(r"[^#0?.,%E/]", "", _LITERAL.sub("", first))
    if money := _CURRENCY.search(first):
        symbol = money[1] or money[2]
        currency = f"{symbol} " if symbol.isalpha() else symbol
        return digits, currency, ""
    unit = re.search(r'[0#]\\? ?"([^"]+)"$', first)  # not after a comma, which scales the number
    return digits, "", f" {unit[1].strip()}" if unit else ""

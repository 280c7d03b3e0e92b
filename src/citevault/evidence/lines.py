"""Lines are one-based and end at LF, CRLF or CR only, unlike those of `str.splitlines`."""

import re

from citevault.errors import InvalidInput

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def split_lines(text: str) -> list[str]:
    """The lines with their terminators, so that joining them gives the text back."""
    return _LINE.findall(text)


def parse_range(text: str) -> tuple[int, int | None]:
    """`7`, `7-12`, or `7-` for all from there on."""
    match = re.fullmatch(r"\s*(\d{1,12})\s*(?:([-–:])\s*(\d{1,12})?)?\s*", text)
    if not match:
        raise InvalidInput(f"{text!r} is not a range of lines.", "Write it as 7, 7-12 or 7-.")
    return int(match[1]), int(match[3]) if match[3] else None if match[2] else int(match[1])


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")

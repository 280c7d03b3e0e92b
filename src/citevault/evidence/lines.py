"""Split text into lines. They end at LF, CRLF or CR only, unlike those of `str.splitlines`."""

import re

from citevault.errors import InvalidInput

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_REFERENCE = re.compile(r"(?P<source>.+?):(?P<lines>\d+(?:-\d*)?)(?: \(.*\))?")


def split_lines(text: str) -> list[str]:
    """The lines with their terminators, so that joining them gives the text back."""
    return _LINE.findall(text)


def parse_range(text: str) -> tuple[int, int | None]:
    """Parse `7`, `7-12` or `7-` into a first and a last line. An open end is None."""
    match = re.fullmatch(r"\s*(\d{1,12})\s*(?:([-–:])\s*(\d{1,12})?)?\s*", text)
    if not match:
        raise InvalidInput(f"{text!r} is not a range of lines.", "Write it as 7, 7-12 or 7-.")
    first, dash, last = match.groups()
    if not dash:
        return int(first), int(first)
    return int(first), int(last) if last else None


def split_reference(typed: str) -> tuple[str, str | None]:
    """Part a reference such as `paper.pdf:12-14 (p. 3)` into its name and its lines, if any."""
    reference = _REFERENCE.fullmatch(typed)
    return (reference["source"], reference["lines"]) if reference else (typed, None)


def with_lf(text: str) -> str:
    """Turn every line end into LF."""
    if "\r" not in text:  # far quicker than to look for two characters
        return text
    return text.replace("\r\n", "\n").replace("\r", "\n")

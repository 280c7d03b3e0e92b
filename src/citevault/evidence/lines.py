"""Lines are one-based and end at LF, CRLF or CR only, unlike those of `str.splitlines`."""

import re

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def split_lines(text: str) -> list[str]:
    """The lines with their terminators, so that joining them gives the text back."""
    return _LINE.findall(text)


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")

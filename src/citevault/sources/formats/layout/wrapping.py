"""Join wrapped lines, and mend the words that were hyphenated at their ends."""

import re
from collections.abc import Iterable
from itertools import pairwise

from citevault.sources.formats.layout.runs import Run

_BREAK = "\x1f"
"""Marks a hyphen at the end of a line, until `Spelling.mend` decides whether to keep it."""
_BROKEN = re.compile(rf"(?<!\w)(\w+){_BREAK}(?=(\w+))")
_WORD = re.compile(rf"[\w{_BREAK}-]+")
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")


def unwrap(lines: Iterable[str]) -> str:
    """Join lines into one text. Hyphens at their ends are marked for `Spelling.mend`."""
    parts: list[str] = []
    for line in lines:
        before = parts[-1] if parts else ""
        if before[-1:] in ("-", "\xad") and before[-2:-1].isalnum() and line[0].isalnum():
            # "pre- and post-war" keeps both its hyphen and its space.
            suspended = line.startswith(("and ", "or "))
            parts[-1] = before[:-1] + ("- " if suspended else _BREAK)
        elif before and not _is_unspaced(before, line):
            parts.append(" ")
        parts.append(line)
    return "".join(parts)


def goes_on(line: Run, following: Run, *, right: float) -> bool:
    """Whether a cell's text wraps from one line to the next. Its column ends at `right`."""
    if line.bold != following.bold or line.text.endswith(":"):
        return False
    return following.text[0].islower() or is_full(line, following, right=right)


def is_full(line: Run, following: Run, *, right: float) -> bool:
    """Whether the next word did not fit on the line."""
    # Chinese and Japanese have no spaces, so a word there counts as two characters.
    word = following.text.partition(" ")[0] if following.text[0] < "\u3000" else "--"
    letter_width = (following.right - following.left) / len(following.text)
    return line.right + (len(word) + 3) * letter_width > right


def _is_unspaced(before: str, after: str) -> bool:
    dash = before[-1] in "–—/" and before[-2:-1] != " "
    return dash or bool(_UNSPACED.match(before[-1]) and _UNSPACED.match(after))


class Spelling:
    """Tells `re-trieval` from `open-domain` by how the document writes its words elsewhere."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._words: set[str] = set()
        for word in set(_WORD.findall(" ".join(texts).lower())):
            parts = word.split("-")
            self._words.update(parts, map("-".join, pairwise(parts)))

    def mend(self, text: str) -> str:
        """Keep or drop each hyphen that `unwrap` marked."""
        if _BREAK not in text:
            return text
        return _BROKEN.sub(self._first_half, text).replace(_BREAK, "")

    def _first_half(self, match: re.Match[str]) -> str:
        head, tail = match[1], match[2]
        first, second = head.lower(), tail.lower()
        if head[-1].isdigit() or tail[0].isdigit() or f"{first}-{second}" in self._words:
            return f"{head}-"
        if first + second in self._words:
            return head
        both_words = min(len(head), len(tail)) > 3 and {first, second} <= self._words
        chained = match.string[match.start() - 1 : match.start()] == "-" and second in self._words
        case_changes = head[-1].isupper() != tail[0].isupper()
        return f"{head}-" if both_words or chained or case_changes else head

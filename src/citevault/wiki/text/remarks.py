"""A remark says how much of a source a page leaves out, as in "*(Not quoted: 12 steps.)*".

It has only counts and never a source's words. So it needs no citation, and is no claim.
"""

import re
from collections.abc import Mapping

_NOUNS = {
    "sentences": ("sentence", "sentences"),
    "steps": ("step", "steps"),
    "items": ("list item", "list items"),
    "rows": ("table row", "table rows"),
    "code": ("line of code", "lines of code"),
    "embeds": ("embedded file", "embedded files"),
    "pictures": ("picture", "pictures"),
    "unread": ("unreadable part", "unreadable parts"),
    "struck": ("struck phrase", "struck phrases"),
    "sections": ("later section", "later sections"),
}
_COUNT = rf"\d+ (?:{'|'.join(noun for forms in _NOUNS.values() for noun in forms)})"
REMARK = re.compile(
    rf"\s*[*_]\((?:Not quoted: (?:this and )?|One of |The source has )"
    rf"{_COUNT}(?:, {_COUNT})*"
    r"(?:, from line \d+|, as listed above)?\.\)[*_]"
)
POINTER = re.compile(r" *[*_]\((?:Not quoted: |The source has [^,]*, from line)")
"""How a remark begins that makes the quote before it a mere pointer."""


def not_quoted(counts: Mapping[str, int], line: int | None = None) -> str:
    where = f", from line {line}" if line else ""
    return f"*(Not quoted: {sizes(counts)}{where}.)*"


def not_quoted_with_later(sections: int) -> str:
    return f"*(Not quoted: this and {_counted(sections, 'sections')}.)*"


def listed_above(count: int, kind: str) -> str:
    return f"*(The source has {_counted(count, kind)}, as listed above.)*"


def sizes(counts: Mapping[str, int]) -> str:
    """Put counts into words, as in "3 sentences, 12 steps"."""
    return ", ".join(_counted(counts[kind], kind) for kind in _NOUNS if counts.get(kind))


def one_of(count: int, kind: str) -> str:
    return f"*(One of {_counted(count, kind)}.)*"


def source_has(count: int, kind: str, line: int) -> str:
    return f"*(The source has {_counted(count, kind)}, from line {line}.)*"


def _counted(count: int, kind: str) -> str:
    one, many = _NOUNS[kind]
    return f"{count} {one if count == 1 else many}"

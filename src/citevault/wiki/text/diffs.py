"""Show what changed between two forms of a page, a sentence to a line."""

import difflib
import re

from citevault.wiki.text import pagefile
from citevault.wiki.text.content import Content


def between(old: Content | None, new: Content, old_name: str, new_name: str) -> str:
    lines = difflib.unified_diff(_lines(old), _lines(new), old_name, new_name, n=2, lineterm="")
    return "\n".join(lines)


def _lines(content: Content | None) -> list[str]:
    if not content:
        return []
    text = pagefile.for_reading(content)
    return re.sub(r"(\[\^\d+\]) ", "\\1\n", text).split("\n")[:-1]

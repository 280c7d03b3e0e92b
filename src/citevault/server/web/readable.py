"""Lay out stored text for people: a diff without its bookkeeping, and a model call's JSON."""

import difflib
import json
import re
from collections.abc import Iterator
from typing import Any

from citevault.evidence import links

_FOOTNOTE = re.compile(r"\[\^[^\]]+\]: .*\bsha256:[0-9a-f]+.*")
_MARKER = re.compile(r"\[\^\d+\]")
_HUNK = re.compile(r"^@@ -\d.*\n?", re.MULTILINE)
CONTEXT_LINES = 1
# Deeper JSON is left as it is.
MOST_LEVELS = 8


def words_changed(diff: str) -> str:
    """Make a page's diff again without footnotes and links. It is empty if only they changed."""
    lines: list[str] = []
    for hunk in _HUNK.split(diff)[1:]:
        kept = [
            line[0] + _words_of(line[1:])
            for line in hunk.split("\n")
            if line[1:].strip() and not _FOOTNOTE.fullmatch(line[1:])
        ]
        old = [line[1:] for line in kept if line[0] != "+"]
        new = [line[1:] for line in kept if line[0] != "-"]
        lines += list(difflib.unified_diff(old, new, n=CONTEXT_LINES, lineterm=""))[2:]
    return "\n".join(lines)


def _words_of(line: str) -> str:
    """Return a line without its footnote marks and links.

    A page's generated links become part of its text once its file is edited.
    """
    return links.rewrite(_MARKER.sub("", line), lambda link: link.label)


def call_parts(body: str) -> list[tuple[str, str]]:
    """Return each value of a request or response with its name, as text with no escapes."""
    try:
        return list(_parts("", json.loads(body), 0))
    except (ValueError, RecursionError):
        return [("body", body)]


def _parts(name: str, value: Any, level: int) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        # JSON can escape half of a surrogate pair, which no page can hold.
        yield name, _indented(value).encode(errors="backslashreplace").decode()
    elif level >= MOST_LEVELS or name.endswith(("schema", "format", "tools")):
        yield name, json.dumps(value, indent=2)
    elif isinstance(value, dict) and isinstance(value.get("role"), str) and "content" in value:
        for key, inner in value.items():
            if key != "role":
                yield from _parts(value["role"] if key == "content" else key, inner, level + 1)
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _parts(key, inner, level + 1)
    elif isinstance(value, list):
        for inner in value:
            yield from _parts(name, inner, level + 1)
    elif value is not None:
        yield name, json.dumps(value)


def _indented(text: str) -> str:
    """Indent text that is itself a JSON object, as a model's output is."""
    if not text.lstrip().startswith("{"):
        return text
    try:
        return json.dumps(json.loads(text), indent=2, ensure_ascii=False)
    except ValueError:
        return text

"""Front matter as a list of entries, each kept as it was written. It need not be valid YAML."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import yaml

from citevault.evidence.syntax.markdown import FRONT_MATTER

Value = str | list[str]

_START = re.compile(r"^(?=[^\s\]}-])", re.MULTILINE)
_CONTINUED = re.compile(r"^(?:[ \t]+|(?=-))[^\s#]", re.MULTILINE)
_BARE = re.compile(r"(?!(?:true|false|null|yes|no|on|off|y|n)$)[a-z][a-z_ ]*[a-z]")
# An escape that is past the end of Unicode fails in `chr`, with no error of YAML's.
_NOT_YAML = (yaml.YAMLError, RecursionError, ValueError, OverflowError)


@dataclass(frozen=True)
class Entry:
    """A top-level key with all its lines, or a comment."""

    text: str

    @property
    def key(self) -> str | None:
        if self.text.lstrip()[:1] in ("#", ""):
            return None
        return self.text.partition(":")[0].strip(" \t\"'")

    @cached_property
    def value(self) -> Value | None:
        """Its text or list of texts. None if it is nested deeper, or is not YAML."""
        with suppress(*_NOT_YAML):
            loaded = yaml.load(self.text, yaml.BaseLoader)
            if isinstance(loaded, dict) and len(loaded) == 1:
                [value] = loaded.values()
                items = value if isinstance(value, list) else [value]
                if all(isinstance(item, str) for item in items):
                    return items if isinstance(value, list) else str(value)
        return None

    @property
    def comments(self) -> str:
        """The comments among its lines, each on a line of its own. It must have a `value`."""
        if "#" not in self.text:
            return ""
        found, done = [], 0
        for token in yaml.scan(self.text, yaml.BaseLoader):
            found += re.findall(r"#.*", self.text[done : token.start_mark.index])
            done = max(done, token.end_mark.index)
        return "".join(f"{comment}\n" for comment in found)


def of_file(text: str) -> list[Entry]:
    front = FRONT_MATTER.match(text)
    return entries(front[1]) if front else []


def entries(front: str) -> list[Entry]:
    """Split front matter into entries. Joined, their texts are `front` again."""
    found: list[list[str]] = []
    last_key = None
    for piece in filter(None, _START.split(front)):
        if not piece.startswith("#"):
            last_key = len(found)
        elif last_key is not None and _CONTINUED.search(piece):
            # The comment stands in the middle of that key's value.
            found[last_key] += [text for comment in found[last_key + 1 :] for text in comment]
            found[last_key].append(piece)
            del found[last_key + 1 :]
            continue
        found.append([piece])
    return [Entry("".join(pieces)) for pieces in found]


def written(key: str, value: Any) -> str:
    """Write one entry.

    Its values are JSON, which is YAML too, and keeps a title such as `2031-04-05` from becoming a
    date.
    """
    if isinstance(value, list):
        return f"{key}:\n" + "".join(f"  - {_scalar(item)}\n" for item in value)
    return f"{key}: {_scalar(value)}\n"


def union(first: str, second: str) -> tuple[str, str]:
    """Join two front matters. Returns the result, and the second's entries whose key was taken."""
    ours = entries(first)
    texts = {entry.text.strip() for entry in ours}
    keys = {entry.key for entry in ours} - {None}
    new = [entry for entry in entries(second) if entry.text.strip() not in texts]
    added = [entry for entry in new if entry.key not in keys]
    clashing = [entry for entry in new if entry.key in keys]
    return first + text_of(added), text_of(clashing)


def combined(first: str, second: str) -> str:
    """Join two front matters. Of a key that both have, the second's value becomes a comment."""
    both, clashing = union(first, second)
    comments = "".join(f"# {line}\n" for line in clashing.split("\n") if line)
    return both if comments in both else both + comments


def text_of(found: Sequence[Entry]) -> str:
    return "".join(entry.text for entry in found)


def _scalar(value: Any) -> str:
    if isinstance(value, str) and _BARE.fullmatch(value):
        return value
    quoted = json.dumps(value, ensure_ascii=False)
    return quoted if quoted.isprintable() else _escaped(quoted)


def _escaped(quoted: str) -> str:
    """Escape the characters that JSON allows but YAML refuses, or takes for a line's end."""
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in quoted)

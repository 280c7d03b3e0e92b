"""Find the citations, ids and names that a text or a record mentions."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, is_dataclass
from typing import Any

from citevault.regexes import lazy_regex

_CITATION_FIELDS = {"source", "digest", "start_line", "end_line"}
_WORD = lazy_regex(r"\w+")
_ID = lazy_regex(r"\b[0-9a-f]{10}\b")


@dataclass(frozen=True)
class Mentions:
    citations: list[dict[str, Any]]
    ids: list[str]
    """Of items in the inbox, memories or pages."""
    text: str
    """All the text outside of the citations."""


def of_record(value: Any) -> Mentions:
    """Take apart a text, or a record made of dataclasses or JSON."""
    parts = list(_parts(value))
    text = "\n".join(part for part in parts if isinstance(part, str))
    citations = [part for part in parts if isinstance(part, dict)]
    return Mentions(citations=citations, ids=_ID.findall(text), text=text)


class NameFinder:
    """Finds which of many names stand in a text."""

    def __init__(self, names: Iterable[str]) -> None:
        words = {name: _WORD.findall(name) for name in names}
        counts = Counter(word for own in words.values() for word in own)
        # Each name is kept under its rarest word, so that a text is searched for few.
        self._by_word: dict[str, list[str]] = {}
        for name, own in words.items():
            rarest = min(own, key=counts.__getitem__, default="")
            self._by_word.setdefault(rarest, []).append(name)

    def in_text(self, text: str) -> set[str]:
        """The names that are in the text other than as a part of a longer one."""
        return {
            name
            for word in set(_WORD.findall(text))
            for name in self._by_word.get(word, ())
            if name in text and re.search(rf"(?<![\w/.-]){re.escape(name)}(?![\w-]|\.\w)", text)
        }


def _parts(value: Any) -> Iterator[str | dict[str, Any]]:
    """Each citation in a record, as a dict, and each text outside of them."""
    if is_dataclass(value):
        value = vars(value)
    is_citation = isinstance(value, dict) and value.keys() >= _CITATION_FIELDS
    if is_citation or isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _parts(part)

"""Find where a text repeats the words of others, whatever its spacing, case and punctuation."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from citevault.evidence.source import TOMBSTONE

RUN_WORDS = 6
"""So many words in a row are a quotation. Fewer are often shared by chance."""
SENTENCE_WORDS = 3
"""A shorter sentence or line counts if it is quoted whole, and has at least this many words."""
# Scripts without spaces count by the character.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_SENTENCE_END = re.compile(r"[.!?。！？]+(?:\s|$)|\n")


class Quotations:
    """Recognises quotations of the texts that were added to it."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._runs: set[int] = set()
        self._lengths = {RUN_WORDS}
        self.add(texts)

    def add(self, texts: Iterable[str]) -> None:
        for text in texts:
            self._runs.update(_runs_of(words_of(text), RUN_WORDS))
            for sentence in _SENTENCE_END.split(text):
                words = words_of(sentence)
                if SENTENCE_WORDS <= len(words) < RUN_WORDS:
                    self._runs.add(hash(tuple(words)))
                    self._lengths.add(len(words))

    def are_in(self, text: str) -> bool:
        """Whether the text has a quotation."""
        words = words_of(text)
        return any(not self._runs.isdisjoint(_runs_of(words, n)) for n in self._lengths)

    def are_in_json(self, value: Any) -> bool:
        """Whether any string in a JSON value has a quotation."""
        return bool(self.erased_from_json(value) != value)

    def erased_from(self, text: str) -> str:
        """The text with a tombstone in the place of each quotation."""
        if not self.are_in(text):
            return text
        found = list(_WORD.finditer(text))
        words = [word[0].casefold() for word in found]
        quoted = {
            position
            for length in self._lengths
            for start, run in enumerate(_runs_of(words, length))
            if run in self._runs
            for position in range(start, start + length)
        }
        parts = []
        copied_to = 0
        for position in sorted(quoted):
            if position - 1 not in quoted:
                parts += [text[copied_to : found[position].start()], TOMBSTONE]
            copied_to = found[position].end()
        return "".join([*parts, text[copied_to:]])

    def erased_from_json(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.erased_from(value)
        if isinstance(value, list):
            return [self.erased_from_json(part) for part in value]
        if isinstance(value, dict):
            return {self.erased_from(key): self.erased_from_json(value[key]) for key in value}
        return value


def words_of(text: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(text)]


def _runs_of(words: list[str], length: int) -> Iterator[int]:
    """Hash each run of so many words in a row."""
    return map(hash, zip(*(words[start:] for start in range(length)), strict=False))

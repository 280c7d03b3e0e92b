"""Replace known secrets, and the digests that change with them, in text of any form."""

import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import accumulate
from typing import Any, NamedTuple

from citevault.evidence.escaping import escape
from citevault.evidence.lines import split_lines
from citevault.evidence.markup import plain
from citevault.evidence.secrets import REMOVED, REMOVED_IN_NAME, Found, Masked, mask, mask_at
from citevault.evidence.secrets.found import NAMED
from citevault.evidence.secrets.typed import masked_path
from citevault.evidence.secrets.values import is_distinctive, is_random
from citevault.evidence.source import SHORT_DIGEST, digest_of
from citevault.evidence.syntax.markdown import CODE_SPAN
from citevault.sources.mentions import NameFinder
from citevault.wiki.text import names
from citevault.wiki.text.content import Content

# An escape, as of a line break in JSON or a space in a link, is no part of the word after it.
_WORD = re.compile(r"\\[nrt]|%[\dA-F]{2}|[^\W_]+")
_IN_NAME = re.compile(r"(?:(?:\A|\n)# [^\n]*|\[\[[^\]\n]*|\]\([^)\n]*)\Z")
_LAST_WORD = re.compile(r"([^\W_]+)[\W_]*\Z")
_BEFORE_CHARS = 60
_DIGEST = re.compile(r"sha256:[\da-f]{64}|sha256:[\da-f]{12}\b")
_FOOTNOTE_END = re.compile(r"sha256:[\da-f]{12} “[^\n]*”")
_CODE = re.compile(rf"\\.|{CODE_SPAN}")
_PAGE_PATH = re.compile(r"wiki/[^\n]+\.md")
# These keys name a user's file or folder, and must go on naming it.
_FILE_KEYS = ("source", "path", "folder")


class _Spelling(NamedTuple):
    text: str
    offset: int
    """Where its first word starts."""


class _Original(NamedTuple):
    text: str
    found: tuple[Found, ...]
    line_starts: list[int]


class Replacer:
    """Learns secrets from masked texts, and then replaces them wherever they were copied.

    A secret such as "sunflower" is a word too. It is replaced only after the word that it followed
    in its source, or where the detector takes it for a secret. Any other is replaced everywhere.
    """

    def __init__(self) -> None:
        self.digests: dict[str, str] = {}
        """Each new digest by the old one: whole, and shortened as in a footnote."""
        self._originals: dict[str, _Original] = {}
        self._derived: set[str] = set()
        self._paths: dict[str, dict[str, int]] = defaultdict(dict)
        self._footnotes: dict[str, str] = {}
        self._secrets: set[str] = set()
        self._new_names: dict[str, str] = {}
        self._old_names = NameFinder(())
        self.masked_names: set[str] = set()
        """The new names of the sources that were renamed."""
        # By the word before it, or "" for any, and by its own first word. All in lower case.
        self._spellings: dict[tuple[str, str], set[_Spelling]] = defaultdict(set)

    def learn(self, text: str, masked: Masked) -> None:
        """Note the secrets of a text, and what its digest and quotes become."""
        self.note_digest(digest_of(text), digest_of(masked.text))
        starts = [0, *accumulate(map(len, split_lines(text)))]
        self._originals[digest_of(text)] = _Original(text, masked.found, starts)
        for found in masked.found:
            secret = text[found.start : found.end]
            self._secrets.add(secret)
            # A value that was masked only for the file that it is in has no kind.
            is_unmistakable = is_distinctive(secret) if found.kind else is_random(secret)
            before = text[max(found.start - _BEFORE_CHARS, 0) : found.start]
            if is_unmistakable:
                self._add("", secret)
            elif last_word := _LAST_WORD.search(before):
                self._add(last_word[1].lower(), secret)

    def note_names(self, renamed: Mapping[str, str]) -> None:
        """Note each source's new name by its old one. A footnote has them escaped."""
        self._new_names = {escape(old): escape(new) for old, new in renamed.items()} | {**renamed}
        self._old_names = NameFinder(self._new_names)
        self.masked_names = set(renamed.values())

    def note_digest(self, old: str, new: str) -> None:
        self.digests[old] = new
        self.digests[old[:SHORT_DIGEST]] = new[:SHORT_DIGEST]

    def note_derived(self, old: str, new: str) -> None:
        """Note that a page's, a memory's or a conversation's text has changed, so its quotes do."""
        self._derived.add(digest_of(old))
        self.note_digest(digest_of(old), digest_of(new))

    def text(self, text: str, marker: str = REMOVED) -> str:
        """Replace the secrets and the old digests in plain text."""
        text = self._with_new_names(text)
        places = (found._replace(marker=marker) for found in self.find(text))
        return self._with_new_digests(mask_at(text, places).text)

    def version(self, text: str) -> str:
        """Mask the whole text of a source's version."""
        if digest_of(text) in self._derived:
            return self.text(text)
        original = self._originals.get(digest_of(text))
        return mask_at(text, original.found).text if original else text

    def name(self, text: str) -> str:
        """Mask a title, or a page's path."""
        new = self.text(text, REMOVED_IN_NAME)
        if new == text or not _PAGE_PATH.fullmatch(text):
            return new
        # Two paths that differed only in a secret must still differ.
        alike = self._paths[new]
        number = alike.setdefault(text, len(alike) + 1)
        return new if number == 1 else f"{new.removesuffix('.md')} {number}.md"

    def markdown(self, text: str) -> str:
        """Mask a page. The marker's brackets are escaped, except in code and in names."""
        text = _FOOTNOTE_END.sub(lambda end: self._footnotes.get(end[0], end[0]), text)
        text = self._with_new_names(text)
        places = list(self.find(text))
        code = [span.span() for span in _CODE.finditer(text) if span[0][0] == "`"] if places else []
        escaped = []
        for found in places:
            last_span = bisect_right(code, (found.start, len(text))) - 1
            if last_span >= 0 and found.start < code[last_span][1]:
                marker = REMOVED
            elif _IN_NAME.search(text, max(found.start - names.TITLE_CHARS, 0), found.start):
                marker = REMOVED_IN_NAME
            else:
                marker = escape(REMOVED)
            escaped.append(found._replace(marker=marker))
        return self._with_new_digests(mask_at(text, escaped).text)

    def stored(self, text: str) -> str:
        """Mask a column or a file, which may be JSON. One with no secret comes back unchanged."""
        try:
            data = json.loads(text) if text.startswith(("{", "[")) else None
        except ValueError:
            data = None
        if data is None:
            return self.text(text)
        changed = self.data(data)
        return text if changed == data else json.dumps(changed)

    def data(self, value: Any) -> Any:
        """Mask parsed JSON. Citations still resolve, and sentences keep their verdicts."""
        if isinstance(value, str):
            return self.name(value) if _PAGE_PATH.fullmatch(value) else self.text(value)
        if isinstance(value, list):
            return [self.data(item) for item in value]
        if not isinstance(value, dict):
            return value
        changed = {self.text(key): self.data(item) for key, item in value.items()}
        for key in _FILE_KEYS:
            if isinstance(value.get(key), str) and not _PAGE_PATH.fullmatch(value[key]):
                changed[key] = value[key]
        if isinstance(value.get("source"), str) and value["source"] in self._new_names:
            changed["source"] = self._new_names[value["source"]]
            if value.get("path"):
                changed["path"] = masked_path(value["path"])
        if isinstance(value.get("title"), str):
            changed["title"] = self.name(value["title"])
        if {"digest", "start_line", "quote"} <= value.keys():
            changed["quote"] = self.quote(value["digest"], value["start_line"], value["quote"])
        if {"body", "generated", "verdicts"} <= value.keys() and changed != value:
            return self._content(Content.from_json(value), Content.from_json(changed)).to_json()
        return changed

    def quote(self, digest: str, start_line: int, quote: str) -> str:
        """Return the same stretch of the masked version. It may begin or end inside a secret."""
        if digest in self._derived:
            return self.text(quote)
        if not (original := self._originals.get(digest)):
            return quote
        starts = original.line_starts
        start = original.text.find(quote, starts[min(start_line, len(starts)) - 1])
        if start < 0:
            return self.text(quote)
        end = start + len(quote)
        first = bisect_right(original.found, start, key=lambda found: found.end)
        last = bisect_right(original.found, end - 1, key=lambda found: found.start)
        inside = [
            found._replace(start=max(found.start - start, 0), end=found.end - start)
            for found in original.found[first:last]
        ]
        masked = mask_at(quote, inside).text
        short = digest[:SHORT_DIGEST]
        self._footnotes[f"{short} “{escape(quote)}”"] = f"{short} “{escape(masked)}”"
        return masked

    def _content(self, old: Content, changed: Content) -> Content:
        new = replace(
            changed,
            body=self.markdown(old.body),
            generated=self.markdown(old.generated),
            aliases=list(map(self.name, old.aliases)),
        )
        verdicts = dict(new.verdicts)
        for before, after in ((old.body, new.body), (old.generated, new.generated)):
            was = [sentence for sentence in old.sentences_in(before) if sentence.labels]
            now = [sentence for sentence in new.sentences_in(after) if sentence.labels]
            for earlier, later in zip(was, now, strict=False):
                if earlier.labels == later.labels and earlier.key in old.verdicts:
                    verdict = old.verdicts[earlier.key]
                    reason = verdict.reason and self.text(verdict.reason)
                    verdicts[later.key] = verdict._replace(reason=reason)
        self.note_digest(old.hash, new.hash)
        return replace(new, verdicts=verdicts)

    def _with_new_names(self, text: str) -> str:
        if self._new_names:
            for old in sorted(self._old_names.in_text(text), key=len, reverse=True):
                text = text.replace(old, self._new_names[old])
        return text

    def _with_new_digests(self, text: str) -> str:
        return _DIGEST.sub(lambda digest: self.digests.get(digest[0], digest[0]), text)

    def _add(self, before: str, secret: str) -> None:
        """Note each way in which a secret may be spelt after the word `before`."""
        spellings = {
            secret,
            escape(secret, in_line=True),
            json.dumps(secret)[1:-1],
            plain(secret, "markdown"),
            escape(plain(secret, "markdown"), in_line=True),
            names.file_path("", secret, ())[1:].removesuffix(".md"),
            re.sub(r"[_-]+(?=\D)", " ", secret),  # in a title that was made from a file's name
        }
        for spelling in spellings:
            word = re.search(r"[^\W_]+", spelling)
            if word and 2 * len(spelling) >= len(secret):
                self._spellings[before, word[0].lower()].add(
                    _Spelling(spelling.lower(), word.start())
                )

    def find(self, text: str) -> Iterator[Found]:
        """Where the known secrets stand. It goes word by word, so their number costs no time."""
        previous = ""
        for match in _WORD.finditer(text):
            word = match[0].lower()
            for before in ("", previous):
                for spelling, offset in self._spellings.get((before, word), ()):
                    start = match.start() - offset
                    end = start + len(spelling)
                    if text[start:end].lower() == spelling and not text[end : end + 1].isalnum():
                        yield Found(start, end, NAMED)
            previous = word
        for found in mask(text).found:
            if text[found.start : found.end] in self._secrets:
                yield found

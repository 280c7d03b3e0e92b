"""Decide which source, or which exclusion, each file that a sync has read continues.

A file keeps the identity of its path while most of its text stays the same. Otherwise it may have
come from a path that was left: by a file that is gone, or whose text was replaced altogether.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import PurePath

from citevault.evidence.terms import content_terms
from citevault.index import keywords
from citevault.index.filters import Filter
from citevault.sources import fingerprints
from citevault.sources.exclusions import Exclusion
from citevault.sources.fingerprints import MOSTLY_SAME, NEARLY_IDENTICAL
from citevault.sources.read_file import Content, FileOutcome
from citevault.store import Database, Transaction, marks, versions

_SMALL_EDIT = 0.9
"""A file that is this like its path's earlier text is the same file, with no further look."""
_NEAREST = 12
_SEARCHED_CHARS = 1000


@dataclass(frozen=True, eq=False)
class Identity:
    """A file as the vault last knew it. It has either a source or an exclusion."""

    path: str | None
    file_hash: str | None
    digest: str | None
    source_id: int | None = None
    exclusion: Exclusion | None = None
    exact_only: bool = False

    @classmethod
    def of_exclusion(cls, exclusion: Exclusion) -> "Identity":
        return cls(exclusion.path, exclusion.file_hash, exclusion.digest, exclusion=exclusion)

    def has(self, content: Content) -> bool:
        return self.file_hash == content.file_hash or self.digest == content.source.digest

    def least_likeness(self, path: str) -> float:
        """How like this a file must be, to be taken for it."""
        # Otherwise each later note from the same template would be taken for a deleted one.
        if self.exclusion and self.exclusion.missing and path != self.path:
            return NEARLY_IDENTICAL
        return MOSTLY_SAME


@dataclass(frozen=True)
class Identified:
    outcome: FileOutcome
    came_from: Identity | None = None
    """None if the file is what its path held before, or is new."""


class Matcher:
    """Pairs the files of one sync with the identities that have left their paths."""

    def __init__(
        self, db: Database, by_path: Mapping[str, Identity], departed: Sequence[Identity]
    ) -> None:
        """`by_path` has what each scanned path held, and `departed` what is not at its path."""
        self._changing = {identity.path for identity in departed if identity.source_id}
        self._db = db
        self._by_path = by_path
        self._unclaimed: dict[Identity, None] = {}
        self._by_hash: dict[str | None, list[Identity]] = {}
        self._fingerprints: dict[Identity, int | None] = {}
        for identity in departed:
            self._depart(identity)

    def is_replaced(self, outcome: FileOutcome) -> bool:
        """Whether the file has little in common with what its path held before."""
        before = self._by_path.get(outcome.path)
        if not before or not outcome.content or before.has(outcome.content):
            return False
        self._changing.add(outcome.path)
        known = self._fingerprint(before)
        if known is None:
            return False
        likeness = fingerprints.likeness(known, fingerprints.of_text(outcome.content.source.text))
        if MOSTLY_SAME <= likeness < _SMALL_EDIT:
            return self._shares_only_a_template(before, outcome.content, likeness)
        return likeness < MOSTLY_SAME

    def identify(self, outcomes: Iterable[FileOutcome]) -> Iterator[Identified]:
        """The outcomes of known paths must come first. Doubtful ones are held back to the end."""
        doubtful = []
        for outcome in outcomes:
            if self.is_replaced(outcome):
                self._depart(self._by_path[outcome.path])
                doubtful.append(outcome)
            elif outcome.path in self._by_path or not outcome.content:
                yield Identified(outcome)
            elif same := self._identical(outcome.path, outcome.content):
                del self._unclaimed[same]
                yield Identified(outcome, same)
            elif self._candidates(outcome):
                doubtful.append(outcome)
            else:
                yield Identified(outcome)
        yield from self._best_pairs(doubtful)

    def _best_pairs(self, outcomes: list[FileOutcome]) -> Iterator[Identified]:
        """Those that moved come first, since the others may have taken the paths that they left."""
        pairs = [
            (likeness, _shared_ending(outcome.path, identity), outcome.path, identity)
            for outcome in outcomes
            for likeness, identity in self._candidates(outcome)
        ]
        unpaired = {outcome.path: outcome for outcome in outcomes}
        for _, _, path, identity in sorted(pairs, key=lambda pair: pair[:2], reverse=True):
            if path in unpaired and identity in self._unclaimed:
                del self._unclaimed[identity]
                yield Identified(unpaired.pop(path), identity)
        yield from map(Identified, unpaired.values())

    def _depart(self, identity: Identity) -> None:
        self._unclaimed[identity] = None
        for key in {identity.file_hash, identity.digest} - {None}:
            self._by_hash.setdefault(key, []).append(identity)

    def _identical(self, path: str, content: Content) -> Identity | None:
        same = [
            identity
            for key in (content.file_hash, content.source.digest)
            for identity in self._by_hash.get(key, ())
            if identity in self._unclaimed
        ]
        return max(same, key=lambda identity: _shared_ending(path, identity), default=None)

    def _candidates(self, outcome: FileOutcome) -> list[tuple[float, Identity]]:
        """The unclaimed identities that the file is like enough, each with its likeness."""
        if not self._unclaimed or not outcome.content:
            return []
        own = fingerprints.of_text(outcome.content.source.text)
        found = []
        for identity in self._unclaimed:
            if identity.has(outcome.content):
                found.append((1.0, identity))
            elif not identity.exact_only and (other := self._fingerprint(identity)) is not None:
                likeness = fingerprints.likeness(own, other)
                if likeness < identity.least_likeness(outcome.path):
                    continue
                if not self._shares_only_a_template(identity, outcome.content, likeness):
                    found.append((likeness, identity))
        return found

    def _shares_only_a_template(self, before: Identity, content: Content, likeness: float) -> bool:
        """Whether the file is like the earlier one only in lines that other sources have too.

        If so, those lines alone resemble the earlier file more than the whole file does, since
        its own lines match nothing there.
        """
        with self._db.read() as tx:
            common = self._lines_of_similar_sources(tx, content.source.text)
        shared = [line for line in content.source.text.split("\n") if line.strip() in common]
        template = fingerprints.of_text("\n".join(shared))
        return fingerprints.likeness(self._fingerprint(before) or 0, template) > likeness

    def _lines_of_similar_sources(self, tx: Transaction, text: str) -> set[str]:
        """Of the few sources that are nearest to the text, but for those that this sync reads."""
        terms = list(dict.fromkeys(content_terms(text[:_SEARCHED_CHARS])))
        nearest = list(keywords.nearest(tx, terms, Filter(("shared",), kind="file"), _NEAREST))
        rows = tx.rows(
            "SELECT s.path, text FROM sources s JOIN versions v"
            " ON v.source_id = s.id AND v.digest = s.digest"
            f" WHERE s.id IN (SELECT source_id FROM passages WHERE id IN ({marks(nearest)}))",
            *nearest,
        )
        texts = [text for path, text in rows if path not in self._changing]
        return {line.strip() for text in texts for line in text.split("\n")}

    def _fingerprint(self, identity: Identity) -> int | None:
        if identity.exclusion and identity.exclusion.fingerprint is not None:
            return identity.exclusion.fingerprint
        if identity not in self._fingerprints:
            source_id = identity.exclusion.source_id if identity.exclusion else identity.source_id
            with self._db.read() as tx:
                text = versions.text_of(tx, source_id or 0, identity.digest or "")
            self._fingerprints[identity] = fingerprints.of_text(text) if text else None
        return self._fingerprints[identity]


def _shared_ending(path: str, identity: Identity) -> int:
    """How many names the two paths end with alike. It settles a tie between copies."""
    names = zip(PurePath(path).parts[::-1], PurePath(identity.path or "").parts[::-1], strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], names)))

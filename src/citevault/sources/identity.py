"""Decide which source, or which exclusion, each file that a sync has read continues.

A file keeps the identity of its path while most of its text stays the same. Otherwise it may have
come from a path that was left: by a file that is gone, or whose text was replaced altogether.

Two notes from one template are alike too. So a move needs more than likeness: the same file on
disk, or lines that show an edit. Without either the file is a new source, which loses nothing, and
if it is like one that was taken out it stays out, which leaks nothing.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import PurePath

from citevault.evidence.terms import content_terms
from citevault.index import keywords
from citevault.index.filters import Filter
from citevault.sources import file_id, fingerprints
from citevault.sources.edited_text import is_edit
from citevault.sources.exclusions import Exclusion
from citevault.sources.fingerprints import MOSTLY_SAME, NEARLY_IDENTICAL
from citevault.sources.read_file import Content, FileOutcome
from citevault.store import Database, Transaction, marks, versions

_SMALL_EDIT = 0.9
"""A file that is this like its path's earlier text shares more than a template with it."""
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
    file_id: str | None = None

    @classmethod
    def of_exclusion(cls, exclusion: Exclusion) -> "Identity":
        return cls(exclusion.path, exclusion.file_hash, exclusion.digest, exclusion=exclusion)

    def has(self, content: Content) -> bool:
        return self.file_hash == content.file_hash or self.digest == content.source.digest

    def is_on_disk_as(self, outcome: FileOutcome) -> bool:
        """Whether the file system says that they are one file."""
        return bool(self.file_id) and self.file_id == file_id.id_in(outcome.signature)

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
    resembles: Exclusion | None = None
    """What was taken out, if this may be that file and may be another."""


@dataclass(frozen=True)
class _Pair:
    outcome: FileOutcome
    identity: Identity
    likeness: float
    is_certain: bool

    @property
    def rank(self) -> tuple[bool, float, int]:
        return self.is_certain, self.likeness, _shared_ending(self.outcome.path, self.identity)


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
        self._maybe_edited: set[Identity] = set()
        self._by_hash: dict[str | None, list[Identity]] = {}
        self._fingerprints: dict[Identity, int | None] = {}
        for identity in departed:
            self._depart(identity)

    def is_replaced(self, outcome: FileOutcome) -> bool:
        """Whether the file may be another than the one that its path held before."""
        before = self._by_path.get(outcome.path)
        if not before or not outcome.content or before.has(outcome.content):
            return False
        self._changing.add(outcome.path)
        known = self._fingerprint(before)
        if known is None:
            return False
        likeness = fingerprints.likeness(known, fingerprints.of_text(outcome.content.source.text))
        if likeness < MOSTLY_SAME:
            return True
        if likeness < _SMALL_EDIT and self._shares_only_a_template(
            before, outcome.content, likeness
        ):
            return True
        if self._is_certain(before, outcome, likeness):
            return False
        self._maybe_edited.add(before)
        return True

    def identify(self, outcomes: Iterable[FileOutcome]) -> Iterator[Identified]:
        """The outcomes of known paths must come first. Doubtful ones are held back to the end."""
        doubtful = []
        for outcome in outcomes:
            if self.is_replaced(outcome):
                self._depart(self._by_path[outcome.path])
                doubtful.append(outcome)
            elif outcome.path in self._by_path or not outcome.content:
                yield Identified(outcome)
            elif same := self._identical(outcome, outcome.content):
                del self._unclaimed[same]
                yield Identified(outcome, same)
            elif self._candidates(outcome):
                doubtful.append(outcome)
            else:
                yield Identified(outcome)
        yield from self._best_pairs(doubtful)

    def _best_pairs(self, outcomes: list[FileOutcome]) -> Iterator[Identified]:
        """Those that moved come first, since the others may have taken the paths that they left."""
        pairs = [pair for outcome in outcomes for pair in self._candidates(outcome)]
        unpaired = {outcome.path: outcome for outcome in outcomes}
        staying = []
        for pair in sorted(pairs, key=lambda pair: pair.rank, reverse=True):
            path, identity = pair.outcome.path, pair.identity
            if path not in unpaired or identity not in self._unclaimed:
                continue
            if pair.is_certain:
                del self._unclaimed[identity]
                yield Identified(unpaired.pop(path), identity)
            elif identity is self._by_path.get(path):
                staying.append(Identified(unpaired.pop(path)))
            elif identity.exclusion:
                staying.append(Identified(unpaired.pop(path), resembles=identity.exclusion))
        yield from staying
        yield from map(Identified, unpaired.values())

    def _depart(self, identity: Identity) -> None:
        self._unclaimed[identity] = None
        for key in {identity.file_hash, identity.digest} - {None}:
            self._by_hash.setdefault(key, []).append(identity)

    def _may_go_to(self, identity: Identity, outcome: FileOutcome) -> bool:
        """A file that may only have been edited does not lose its history to a copy of it."""
        if identity not in self._maybe_edited or not identity.file_id:
            return True
        return outcome.path == identity.path or identity.is_on_disk_as(outcome)

    def _identical(self, outcome: FileOutcome, content: Content) -> Identity | None:
        same = [
            identity
            for key in (content.file_hash, content.source.digest)
            for identity in self._by_hash.get(key, ())
            if identity in self._unclaimed and self._may_go_to(identity, outcome)
        ]
        return max(same, key=lambda identity: _shared_ending(outcome.path, identity), default=None)

    def _candidates(self, outcome: FileOutcome) -> list[_Pair]:
        """Pair the file with each unclaimed identity that it is like enough."""
        if not self._unclaimed or not outcome.content:
            return []
        own = fingerprints.of_text(outcome.content.source.text)
        found = []
        for identity in self._unclaimed:
            if not self._may_go_to(identity, outcome):
                continue
            if identity.has(outcome.content):
                found.append(_Pair(outcome, identity, likeness=1.0, is_certain=True))
            elif not identity.exact_only and (other := self._fingerprint(identity)) is not None:
                likeness = fingerprints.likeness(own, other)
                if likeness < identity.least_likeness(outcome.path):
                    continue
                if not self._shares_only_a_template(identity, outcome.content, likeness):
                    is_certain = self._is_certain(identity, outcome, likeness)
                    found.append(_Pair(outcome, identity, likeness, is_certain))
        return found

    def _is_certain(self, before: Identity, outcome: FileOutcome, likeness: float) -> bool:
        """Whether more than their likeness says that the two are one file."""
        if before.is_on_disk_as(outcome):
            return True
        text = self._text(before)
        # A removal that came back from the sources file has only its likeness to go by. It must
        # follow its file, or it would keep out a new note that takes the old name.
        if before.exclusion and not before.file_id and not text and before.path != outcome.path:
            return True
        if not text or not outcome.content:  # of a purged file, only its fingerprint is left
            return likeness >= _SMALL_EDIT and before.path == outcome.path
        return is_edit(text, outcome.content.source.text, before.path or "", outcome.path)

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
            text = self._text(identity)
            self._fingerprints[identity] = fingerprints.of_text(text) if text else None
        return self._fingerprints[identity]

    def _text(self, identity: Identity) -> str | None:
        source_id = identity.exclusion.source_id if identity.exclusion else identity.source_id
        with self._db.read() as tx:
            return versions.text_of(tx, source_id or 0, identity.digest or "")


def _shared_ending(path: str, identity: Identity) -> int:
    """How many names the two paths end with alike. It settles a tie between copies."""
    names = zip(PurePath(path).parts[::-1], PurePath(identity.path or "").parts[::-1], strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], names)))

"""Look up in the database the sources of which the lock has only names and checksums."""

import json
from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from citevault.evidence import quote_checksums
from citevault.evidence.quote_checksums import QuoteChecksums
from citevault.evidence.source import Citation, Source
from citevault.evidence.version import Version
from citevault.index import passages
from citevault.sources import exclusions
from citevault.sources.roots import below
from citevault.sources.track_citations import CitationTracker
from citevault.store import Row, Transaction, marks, versions


@dataclass(frozen=True)
class Known:
    state: str
    version: Version | None
    """The current one. None if the source was taken out."""
    cited_version: Version | None
    """None if it is not retained, as on another machine."""

    def old_quote(self, checksums: QuoteChecksums) -> str:
        if not self.cited_version:
            return ""
        _, units = quote_checksums.find(self.cited_version.layout, checksums)
        return self.cited_version.cite(units).quote if units else ""


class VaultSources:
    """Finds sources by their names.

    It lasts for one command, and reads each version once. Only shared sources are found.
    """

    def __init__(self, read: Callable[[], AbstractContextManager[Transaction]]) -> None:
        self._read = read
        self._known: dict[tuple[str, str], Known | None] = {}
        self._names: dict[str, str | None] = {}

    def load(self, cited: Iterable[tuple[str, str]], paths: Iterable[str]) -> None:
        """Read in a few queries what these names with digests, and these files, would each need."""
        wanted = set(cited) - self._known.keys()
        unnamed = set(paths) - self._names.keys()
        if not wanted and not unnamed:
            return
        with self._read() as tx:
            if wanted:
                found = _look_up(tx, wanted)
                self._known |= found
                read = [each.version.source for each in found.values() if each and each.version]
                self._names |= {source.path: source.name for source in read if source.path}
            if unnamed:
                self._names |= dict.fromkeys(unnamed) | _names_at(tx, unnamed)

    def find(self, cited: Citation) -> Known | None:
        return self._find(cited.source, cited.digest)

    def current(self, name: str) -> Version | None:
        known = self._find(name, "")
        return known.version if known else None

    def as_in_vault(self, cited: Citation) -> Citation:
        """Return a citation with the name that its source has in the index.

        The lock names a file by its path in the folder. The index has its own name for it.
        """
        if not cited.path:
            return cited
        self.load(cited=[], paths=[cited.path])
        return replace(cited, source=self._names[cited.path] or cited.source)

    def is_taken_out(self, file: Path) -> bool:
        """Whether a file on disk was removed from the vault or purged, alone or with its folder."""
        return any(below(str(file), path) for path in self._taken_out)

    @cached_property
    def _taken_out(self) -> list[str]:
        with self._read() as tx:
            return [each.path for each in exclusions.load(tx) if each.path and not each.missing]

    def _find(self, name: str, digest: str) -> Known | None:
        self.load(cited=[(name, digest)], paths=[])
        return self._known[name, digest]


def _names_at(tx: Transaction, paths: Collection[str]) -> dict[str, str]:
    select = f"SELECT path, name FROM sources WHERE path IN ({marks(paths)}) AND state = 'current'"
    return {row["path"]: row["name"] for row in tx.rows(select, *paths)}


def _look_up(tx: Transaction, cited: set[tuple[str, str]]) -> dict[tuple[str, str], Known | None]:
    rows = _sources(tx, cited)
    current = {key: row for key, row in rows.items() if row["state"] == "current"}
    stored = _versions(tx, current)
    known: dict[tuple[str, str], Known | None] = dict.fromkeys(cited)
    for (name, digest), row in rows.items():
        if row["state"] != "current":
            found = Known(state=row["state"], version=None, cited_version=None)
        elif row["kind"] == "memory" and _is_outdated(tx, row):
            found = Known(state="outdated by its own source", version=None, cited_version=None)
        else:
            found = Known(
                state="current",
                version=stored.get((row["id"], row["digest"])),
                cited_version=stored.get((row["id"], digest)),
            )
        known[name, digest] = found
    return known


def _sources(tx: Transaction, cited: set[tuple[str, str]]) -> dict[tuple[str, str], Row]:
    """Find the shared source that each name with a digest is of."""
    rows = {key: row for key, row in versions.sources_of(tx, cited).items() if key in cited}
    # Another machine has never seen the cited version, or knows it by another name.
    if unseen := cited - rows.keys():
        names, digests = zip(*unseen, strict=True)
        alike = tx.rows(
            "SELECT * FROM sources WHERE state = 'current' AND visibility = 'shared'"
            f" AND (name IN ({marks(names)}) OR digest IN ({marks(digests)})) ORDER BY id DESC",
            *names,
            *digests,
        )
        by_name = {row["name"]: row for row in alike}
        by_digest = {row["digest"]: row for row in alike}
        for name, digest in unseen:
            if row := by_name.get(name) or by_digest.get(digest):
                rows[name, digest] = row
    return {key: row for key, row in rows.items() if row["visibility"] == "shared"}


def _is_outdated(tx: Transaction, row: Row) -> bool:
    stored = tx.value("SELECT citations FROM memories WHERE source_id = ?", row["id"])
    tracker = CitationTracker(tx)
    return not all(tracker.current(Citation(**fields)) for fields in json.loads(stored))


def _versions(tx: Transaction, rows: dict[tuple[str, str], Row]) -> dict[tuple[int, str], Version]:
    """Read the current and the cited versions, by their sources' ids and their digests."""
    sources = {row["id"]: row for row in rows.values()}
    digests = {digest for _, digest in rows} | {row["digest"] for row in rows.values()}
    syntaxes = passages.syntaxes(tx, sources)
    found = {}
    for stored in tx.rows(
        "SELECT source_id, digest, text, locators FROM versions WHERE text IS NOT NULL"
        # `|| ''` keeps the digests off the index, where each would be tried with each source.
        f" AND source_id IN ({marks(syntaxes)}) AND digest || '' IN ({marks(digests)})",
        *syntaxes,
        *digests,
    ):
        row = sources[stored["source_id"]]
        locators = tuple(map(tuple, json.loads(stored["locators"])))
        source = Source(row["name"], stored["text"], locators=locators, path=row["path"])
        found[row["id"], stored["digest"]] = Version(source, syntaxes[row["id"]])
    return found

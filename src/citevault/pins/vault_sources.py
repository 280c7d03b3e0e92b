"""Look up in the database the sources of which the lock has only names and checksums."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from citevault.evidence import quote_checksums
from citevault.evidence.quote_checksums import QuoteChecksums
from citevault.evidence.source import Citation, Source
from citevault.evidence.version import Version
from citevault.index import passages
from citevault.sources import exclusions
from citevault.sources.roots import below
from citevault.sources.track_citations import CitationTracker
from citevault.store import Row, Transaction, versions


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
    """It lasts for one command, and reads each version once. Only shared sources are found."""

    def __init__(self, read: Callable[[], AbstractContextManager[Transaction]]) -> None:
        self._read = read
        self._find = cache(self._look_up)

    def find(self, cited: Citation) -> Known | None:
        return self._find(cited.source, cited.digest)

    def current(self, name: str) -> Version | None:
        known = self._find(name, "")
        return known.version if known else None

    def is_taken_out(self, file: Path) -> bool:
        """Whether a file on disk was removed from the vault or purged, alone or with its folder."""
        return any(below(str(file), path) for path in self._taken_out)

    @cached_property
    def _taken_out(self) -> list[str]:
        with self._read() as tx:
            return [each.path for each in exclusions.load(tx) if each.path and not each.missing]

    def _look_up(self, name: str, digest: str) -> Known | None:
        with self._read() as tx:
            # Another machine has never seen the cited version, or knows it by another name.
            row = versions.source_of(tx, name, digest) or tx.row(
                "SELECT * FROM sources WHERE state = 'current' AND visibility = 'shared'"
                " AND (name = ? OR digest = ?) ORDER BY name = ? DESC, id",
                name,
                digest,
                name,
            )
            if not row or row["visibility"] != "shared":
                return None
            if row["state"] != "current":
                return Known(state=row["state"], version=None, cited_version=None)
            if row["kind"] == "memory" and _is_outdated(tx, row):
                return Known(state="outdated by its own source", version=None, cited_version=None)
            return Known(
                state="current",
                version=_version(tx, row, row["digest"]),
                cited_version=_version(tx, row, digest),
            )


def as_in_vault(tx: Transaction, cited: Citation) -> Citation:
    """The lock names a file by its path in the folder. The index has a name of its own for it."""
    select = "SELECT name FROM sources WHERE path = ? AND state = 'current'"
    return replace(cited, source=tx.value(select, cited.path or "") or cited.source)


def _is_outdated(tx: Transaction, row: Row) -> bool:
    stored = tx.value("SELECT citations FROM memories WHERE source_id = ?", row["id"])
    tracker = CitationTracker(tx)
    return not all(tracker.current(Citation(**fields)) for fields in json.loads(stored))


def _version(tx: Transaction, row: Row, digest: str) -> Version | None:
    stored = tx.row(
        "SELECT text, locators FROM versions"
        " WHERE source_id = ? AND digest = ? AND text IS NOT NULL",
        row["id"],
        digest,
    )
    syntax = passages.syntaxes(tx, [row["id"]]).get(row["id"])
    if not stored or not syntax:
        return None
    locators = tuple(map(tuple, json.loads(stored["locators"])))
    return Version(Source(row["name"], stored["text"], locators=locators, path=row["path"]), syntax)

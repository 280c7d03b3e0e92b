"""Whether what a citation rests on still stands, and where. No model takes part."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from citevault.evidence.anchors import Layout
from citevault.evidence.blocks import Syntax
from citevault.evidence.code.structure import read_code
from citevault.evidence.source import Citation, Source, locator_at
from citevault.index import passages
from citevault.settings import Settings
from citevault.sources import freshness
from citevault.store import Database, Row, Transaction, marks, versions


@dataclass(frozen=True)
class _Version:
    source: Source
    syntax: Syntax

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.source.text, self.syntax)

    def conditions(self, citation: Citation) -> list[str]:
        """The conditions that cited code runs under, which indentation shows only in part."""
        code = read_code(self.source.name, self.source.text) if self.syntax == "code" else None
        scopes = code.scopes(citation.start_line, citation.end_line) if code else ()
        return [scope.label for scope in scopes if scope.is_condition]


class CitationTracker:
    """Follows citations into their sources' current versions.

    It lasts for one transaction, in which it reads each version once.
    """

    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self._sources: dict[tuple[str, str], Row | None] = {}
        self._versions: dict[tuple[int, str], _Version | None] = {}

    def load(self, citations: Iterable[Citation]) -> None:
        """Read in a few queries what these citations would otherwise need one by one."""
        wanted = {(cited.source, cited.digest) for cited in citations} - self._sources.keys()
        found = versions.sources_of(self._tx, wanted) if wanted else {}
        self._sources |= {key: found.get(key) for key in wanted}
        changed = {
            (row["id"], version): row
            for (name, digest), row in found.items()
            if (name, digest) in wanted and row["state"] == "current" and row["digest"] != digest
            for version in (digest, row["digest"])
        }
        self._read({key: row for key, row in changed.items() if key not in self._versions})

    def source(self, citation: Citation) -> Row | None:
        """The row of `sources` that a citation is of."""
        key = citation.source, citation.digest
        if key not in self._sources:
            self._sources[key] = versions.source_of(self._tx, *key)
        return self._sources[key]

    def current(self, citation: Citation) -> Citation | None:
        """The same words in the current version. None means that the citation is stale."""
        row = self.source(citation)
        if row and row["state"] == "current" and row["digest"] == citation.digest:
            return replace(citation, source=row["name"], path=row["path"])
        if row and row["state"] == "unindexed":  # as a conversation is, whose lines never change
            return citation
        if not (both := self._cited_and_current(citation)):
            return None
        old, new = both
        shift = old.layout.shift(citation.start_line, citation.end_line, new.layout)
        if shift is None:
            return None
        moved = _moved_to(
            new.source, citation, citation.start_line + shift, citation.end_line + shift
        )
        if old.conditions(citation) != new.conditions(moved):
            return None
        lines = new.source.lines[moved.start_line - 1 : moved.end_line]
        return moved if citation.quote in "".join(lines) else None

    def successor(self, citation: Citation) -> Citation | None:
        """The lines that seem to have replaced a stale citation's."""
        if both := self._cited_and_current(citation):
            old, new = both
            lines = old.layout.successor(citation.start_line, citation.end_line, new.layout)
        elif citation.quote and (current := self._current_version(citation)):
            # The cited version is not at hand, as in a clone, so its words are all there is.
            new, words = current, Layout(" ".join(citation.quote.split()), "plain")
            lines = words.successor(1, 1, new.layout)
        else:
            return None
        if not lines:
            return None
        quote = new.source.between(*lines).rstrip("\n")
        return replace(
            _moved_to(new.source, citation, *lines), quote=quote, section=None, context=[]
        )

    def what_happened(self, citation: Citation) -> str:
        """Say why a citation is stale."""
        row = self.source(citation)
        if not row or row["state"] != "current":
            return f"{citation.source} was {row['state'] if row else 'removed'}."
        return f"{citation.reference} has changed, or what it stands under has."

    def _current_version(self, citation: Citation) -> _Version | None:
        """The current version of its source, once `_cited_and_current` has read it."""
        row = self.source(citation)
        return self._versions.get((row["id"], row["digest"])) if row else None

    def _cited_and_current(self, citation: Citation) -> tuple[_Version, _Version] | None:
        """The cited version and the current one, if the source is current and both are retained."""
        row = self.source(citation)
        if not row or row["state"] != "current":
            return None
        keys = [(row["id"], digest) for digest in (citation.digest, row["digest"])]
        self._read({key: row for key in keys if key not in self._versions})
        old, new = (self._versions[key] for key in keys)
        return (old, new) if old and new else None

    def _read(self, wanted: dict[tuple[int, str], Row]) -> None:
        """Load versions. `wanted` has each one's source row, by the source's id and the digest."""
        if not wanted:
            return
        ids, digests = {key[0] for key in wanted}, {key[1] for key in wanted}
        syntaxes = passages.syntaxes(self._tx, ids)
        self._versions |= dict.fromkeys(wanted)
        # `digest || ''` keeps the planner off the index on digests, so that it goes by source.
        for source_id, digest, text, locators in self._tx.rows(
            "SELECT source_id, digest, text, locators FROM versions WHERE text IS NOT NULL"
            f" AND source_id IN ({marks(ids)}) AND digest || '' IN ({marks(digests)})",
            *ids,
            *digests,
        ):
            if (row := wanted.get((source_id, digest))) and source_id in syntaxes:
                places = tuple(map(tuple, json.loads(locators)))
                source = Source(row["name"], text, locators=places, path=row["path"])
                self._versions[source_id, digest] = _Version(source, syntaxes[source_id])


def refresh(db: Database, settings: Settings, citations: Iterable[Citation]) -> None:
    """Read again the cited files that have changed on disk."""
    with db.read() as tx:
        rows = list(map(CitationTracker(tx).source, citations))
    freshness.refresh(db, settings, {row["path"] for row in rows if row and row["path"]})


def _moved_to(source: Source, citation: Citation, start_line: int, end_line: int) -> Citation:
    return replace(
        citation,
        source=source.name,
        digest=source.digest,
        start_line=start_line,
        end_line=end_line,
        locator=locator_at(source.locators, start_line),
        path=source.path,
    )

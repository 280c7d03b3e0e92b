"""Whether what a citation rests on still stands, and where. No model takes part."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace

from citevault.evidence.anchors import Edit, Followed, Place
from citevault.evidence.context import as_line
from citevault.evidence.findings import Change, Finding
from citevault.evidence.layout import Layout
from citevault.evidence.source import Citation, Source, locator_at
from citevault.evidence.version import Version
from citevault.index import passages
from citevault.settings import Settings
from citevault.sources import freshness
from citevault.store import Database, Row, Transaction, marks, versions


class CitationTracker:
    """Follows citations into their sources' current versions.

    It lasts for one transaction, in which it reads each version once.
    """

    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self._sources: dict[tuple[str, str], Row | None] = {}
        self._versions: dict[tuple[int, str], Version | None] = {}
        self._edits: dict[tuple[int, str, str], Edit] = {}
        self._followed: dict[Citation, Followed] = {}
        self._rereadings: dict[int, list[tuple[str, str]]] = {}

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
        if row and row["state"] == "unindexed":  # as a conversation is, whose lines never change
            return citation
        if not row or not (place := self._follow(citation).place):
            return None
        if row["digest"] == citation.digest:
            return replace(citation, source=row["name"], path=row["path"])
        new = self._version(row, row["digest"])
        return _moved_to(new.source, citation, place) if new else None

    def change(self, citation: Citation) -> Change:
        """What has happened to a citation since it was made."""
        return self._follow(citation).change

    def finding(self, citations: Sequence[Citation], *, page: str, claim: str) -> Finding | None:
        """Report the gravest change in what a claim rests on, if there is any."""
        changed = [cited for cited in citations if self.change(cited) != "none"]
        if not changed:
            return None
        stale = [cited for cited in changed if not self.current(cited)]
        cited = (stale or changed)[0]
        return Finding(
            code="stale" if stale else "neighbour",
            severity="blocking" if stale else "warning",
            message=self.what_happened(cited),
            page=page,
            claim=claim,
            old=cited,
            new=self.successor(cited),
            change=self.change(cited),
        )

    def successor(self, citation: Citation) -> Citation | None:
        """The paragraph, row or block that now stands in the place of a changed citation's."""
        row = self.source(citation)
        if not row or row["state"] != "current" or not (new := self._version(row, row["digest"])):
            return None
        if place := self._follow(citation).place:
            lines = new.layout.lines_of_blocks(place.start_line, place.end_line)
        elif old := self._version(row, citation.digest):
            lines = self._edit(row, old, new).successor(citation)
        else:
            # The cited version is not at hand, as in a clone, so its words are all there is.
            words = " ".join(citation.quote.split())
            alone = replace(citation, start_line=1, end_line=1, quote=words)
            lines = Edit(Layout(words, "plain"), new.layout).successor(alone)
        if not lines:
            return None
        place = Place(*lines, quote=new.source.between(*lines).rstrip("\n"))
        return replace(_moved_to(new.source, citation, place), section=None, context=[])

    def what_happened(self, citation: Citation) -> str:
        """Say what changed. All citations that one change of context touches get the same words."""
        row = self.source(citation)
        if not row or row["state"] != "current":
            return f"{citation.source} was {row['state'] if row else 'removed'}."
        followed = self._follow(citation)
        if followed.change == "neighbour":
            return f"Its own words stand, but others beside them in {row['name']} have changed."
        if followed.change == "context":
            return f"What governs it in {row['name']} has changed. {difference(followed)}".strip()
        return f"{citation.reference} has changed."

    def _follow(self, citation: Citation) -> Followed:
        if citation not in self._followed:
            self._followed[citation] = self._work_out(citation)
        return self._followed[citation]

    def _work_out(self, citation: Citation) -> Followed:
        row = self.source(citation)
        if not row or row["state"] not in ("current", "unindexed"):
            return Followed("words")
        if row["state"] == "unindexed":
            return Followed("none")
        direct = self._across_edit(row, citation, to=row["digest"])
        if direct.change == "none":
            return direct
        by_rereading = self._across_rereadings(row, citation)
        return by_rereading if by_rereading and by_rereading.place else direct

    def _across_edit(self, row: Row, citation: Citation, *, to: str) -> Followed:
        if citation.digest == to:
            return Followed("none", Place(citation.start_line, citation.end_line, citation.quote))
        old, new = self._version(row, citation.digest), self._version(row, to)
        if not old or not new:
            return Followed("words")
        return self._edit(row, old, new).follow(citation)

    def _across_rereadings(self, row: Row, citation: Citation) -> Followed | None:
        """Follow a citation step by step, so that only what the author changed counts."""
        steps = []
        for before, after in self._rereadings[row["id"]]:
            old, new = self._version(row, before), self._version(row, after)
            step = self._across_edit(row, citation, to=before)
            if not old or not new or not step.place:
                continue  # the citation may be of a later reading
            cited = _moved_to(old.source, citation, step.place)
            if place := self._edit(row, old, new).follow_into_rereading(cited):
                citation = _moved_to(new.source, citation, place)
                steps.append(step)
        if not steps:
            return None
        last = self._across_edit(row, citation, to=row["digest"])
        if last.place and any(step.change == "neighbour" for step in steps):
            return replace(last, change="neighbour")
        return last

    def _edit(self, row: Row, old: Version, new: Version) -> Edit:
        key = row["id"], old.source.digest, new.source.digest
        if key not in self._edits:
            self._edits[key] = Edit(old.layout, new.layout)
        return self._edits[key]

    def _version(self, row: Row, digest: str) -> Version | None:
        """A version of a current source, if it is retained."""
        if (row["id"], digest) not in self._versions:
            self._read({(row["id"], digest): row})
        return self._versions[row["id"], digest]

    def _read(self, wanted: dict[tuple[int, str], Row]) -> None:
        """Load versions. `wanted` has each one's source row, by the source's id and the digest."""
        if not wanted:
            return
        ids, digests = {key[0] for key in wanted}, {key[1] for key in wanted}
        syntaxes = passages.syntaxes(self._tx, ids)
        if new := ids - self._rereadings.keys():
            self._rereadings |= versions.rereadings(self._tx, new)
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
                self._versions[source_id, digest] = Version(source, syntaxes[source_id])


def refresh(db: Database, settings: Settings, citations: Iterable[Citation]) -> None:
    """Read again the cited files that have changed on disk."""
    with db.read() as tx:
        rows = versions.sources_of(tx, {(cited.source, cited.digest) for cited in citations})
    freshness.refresh(db, settings, {row["path"] for row in rows.values() if row["path"]})


def _moved_to(source: Source, citation: Citation, place: Place) -> Citation:
    return replace(
        citation,
        source=source.name,
        digest=source.digest,
        start_line=place.start_line,
        end_line=place.end_line,
        quote=place.quote,
        locator=locator_at(source.locators, place.start_line),
        path=source.path,
    )


def difference(followed: Followed) -> str:
    lost, gained = as_line(followed.lost), as_line(followed.gained)
    if lost and gained:
        return f"“{lost}” is now “{gained}”."
    if gained:
        return f"“{gained}” is new."
    return f"“{lost}” is gone." if lost else ""

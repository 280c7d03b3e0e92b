"""Find, list and decide the conflicts between sources."""

from __future__ import annotations

import builtins
from dataclasses import dataclass, replace

from citevault.conflicts import listing, records
from citevault.conflicts.listing import SourceConflict
from citevault.context import Context
from citevault.errors import NotFound
from citevault.evidence.decisions import Decision, side_named
from citevault.index import embedding
from citevault.progress import Progress, silent
from citevault.review.inbox import checked_reason
from citevault.sources import resolve_name, track_citations
from citevault.sources.api import sync_all
from citevault.sources.visibility import Hidden
from citevault.store import Transaction, activity_log


@dataclass(frozen=True)
class ConflictList:
    findings: list[SourceConflict]
    """The likeliest first."""
    closed: int
    """How many more were dismissed, resolved or cleared, and are left out."""
    uncompared: int
    """How many passages are new since the last `find`."""
    warnings: list[str]


@dataclass(frozen=True)
class ConflictChanged:
    finding: SourceConflict
    warnings: list[str]


class Conflicts:
    """Statements in the sources that cannot both be true."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._principal = context.principal

    def find(
        self,
        *,
        path: str | None = None,
        closed: bool = False,
        reviewer: bool = False,
        progress: Progress = silent,
    ) -> ConflictList:
        """Sync, compare what is new, and `list`. The `reviewer` reads each open conflict once."""
        from citevault.conflicts.scan import scan  # NumPy is slow to import

        context = self._context
        self._principal.require("compile")
        if reviewer:
            context.settings.require_model("reviewer")
        self._source_name(path)  # a wrong name is refused before the long work
        with context.db.read() as tx:
            embed = embedding.is_in_use(tx, context.encoders)
        warnings = sync_all(context, embed=embed, progress=progress).warnings
        warnings += scan(context, progress)
        if reviewer:
            self._review(warnings, progress)
        found = self.list(path=path, closed=closed)
        with context.db.read() as tx:
            return replace(found, warnings=self._hidden(tx).without(warnings) + found.warnings)

    def list(self, *, path: str | None = None, closed: bool = False) -> ConflictList:
        """What was found so far: with a side under `path`, and with the `closed` ones too."""
        context = self._context
        self._principal.require("read")
        name = self._source_name(path)
        with context.db.read() as tx:
            sides = [side for found in self._current(tx) for side in found.sides]
        cited = [citation for side in sides for citation in side.claim.citations]
        track_citations.refresh(context.db, context.settings, cited)
        with context.db.read() as tx:
            findings = [found for found in self._current(tx) if _is_under(found, name)]
            uncompared = records.uncompared(tx)
        shown = [found for found in findings if closed or found.state == "open"]
        warnings = []
        if uncompared:
            warnings.append(f"Passages that are not compared yet: {uncompared:,}.")
        return ConflictList(
            findings=shown,
            closed=len(findings) - len(shown),
            uncompared=uncompared,
            warnings=warnings,
        )

    def dismiss(self, conflict: str, reason: str | None = None) -> ConflictChanged:
        """Say that it is no conflict. That holds until either statement is reworded."""
        return self._decide(conflict, "both", reason)

    def resolve(self, conflict: str, reason: str, *, stands: str) -> ConflictChanged:
        """Record which side stands: "first", "second" or its source. No source is changed."""
        return self._decide(conflict, stands, reason)

    def reopen(self, conflict: str) -> ConflictChanged:
        """Take back a person's decision, or the reviewer's."""
        self._require_decider()
        with self._context.db.write() as tx:
            self._get(tx, conflict)
            records.reopen(tx, conflict)
            activity_log.record(tx, "reopened", conflict, by=self._principal.name)
            return ConflictChanged(self._get(tx, conflict), [])

    def _decide(self, conflict: str, stands: str, reason: str | None) -> ConflictChanged:
        self._require_decider()
        warnings: builtins.list[str] = []
        reason = "" if reason is None else checked_reason(reason, warnings)
        by = self._principal.name
        with self._context.db.write() as tx:
            side = side_named(self._get(tx, conflict).sides, stands)
            records.decide(tx, conflict, Decision(stands=side, by=by, reason=reason))
            decided = self._get(tx, conflict)
            activity_log.record(tx, decided.state, conflict, by=by)
        return ConflictChanged(decided, warnings)

    def _review(self, warnings: builtins.list[str], progress: Progress) -> None:
        from citevault.checker.second_opinion import CLAIMS_A_CALL, weigh_rivals

        context = self._context
        with context.db.read() as tx:
            unread = [
                found
                for found in self._current(tx)
                if found.state == "open" and found.judged_by in ("match", "entailment")
            ]
        for done in range(0, len(unread), CLAIMS_A_CALL):
            progress("Reviewing", done, len(unread))
            batch = unread[done : done + CLAIMS_A_CALL]
            pairs = [(found.sides[0].claim, found.sides[1].claim) for found in batch]
            verdicts = weigh_rivals(context.models(), pairs, warnings)
            with context.db.write() as tx:
                for at, verdict in verdicts.items():
                    cleared = verdict.support != "contradicted"
                    judged_by = verdict.judged_by or "model"
                    records.set_review(tx, batch[at].id or "", judged_by, cleared=cleared)
            if not verdicts:  # the call failed, and so would the next
                break
        progress("Reviewing", len(unread), len(unread))

    def _require_decider(self) -> None:
        self._principal.require("review")
        self._principal.require_person("decide a conflict")

    def _get(self, tx: Transaction, conflict: str) -> SourceConflict:
        for found in self._current(tx):
            if found.id == conflict:
                return found
        hint = "`citevault conflicts --all` lists them."
        raise NotFound(f"There is no conflict {conflict[:80]!r}.", hint)

    def _current(self, tx: Transaction) -> builtins.list[SourceConflict]:
        return listing.current(tx, self._hidden(tx))

    def _hidden(self, tx: Transaction) -> Hidden:
        return Hidden(tx, self._principal.visibilities)

    def _source_name(self, typed: str | None) -> str | None:
        if typed is None:
            return None
        db, settings = self._context.db, self._context.settings
        return resolve_name.resolve_afresh(db, settings, typed, self._principal.visibilities)


def _is_under(conflict: SourceConflict, name: str | None) -> bool:
    if name is None:
        return True
    return any(f"{side.page}/".startswith(f"{name.rstrip('/')}/") for side in conflict.sides)

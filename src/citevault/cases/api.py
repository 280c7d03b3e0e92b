"""The public API of investigations: `vault.cases`."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from citevault.access import tokens
from citevault.cases import (
    bundle,
    feedback,
    interruptions,
    load_views,
    open_case,
    records,
    successors,
    to_page,
    withhold,
)
from citevault.cases.inputs import Assessment, CaseRequest, Decision, Successor
from citevault.cases.start import Launcher
from citevault.cases.views import AssessmentEntry, Case, CaseLineage, CaseList, DecisionEntry
from citevault.context import Context
from citevault.errors import InvalidInput, validate_limit
from citevault.jobs import attempt
from citevault.jobs.queue import Queue
from citevault.progress import Progress, silent
from citevault.settings import absolute
from citevault.sources.visibility import Hidden
from citevault.store import Transaction, bundles, exports
from citevault.wiki.proposals import Proposal
from citevault.wiki.save_answer import save_finding

MOST_LISTED = 5000
POLL_SECONDS = 0.1


class Cases:
    """Open cases, follow them, and record feedback on them.

    A case runs in this process or, with `background`, as a job of `serve`, `worker` or `mcp`.
    Name a case by its id, or by at least the first eight characters of its id.
    """

    def __init__(self, context: Context, queue: Queue) -> None:
        context.principal.require("investigate")
        self._context = context
        self._queue = queue
        self._principal = context.principal

    def investigate(
        self, request: CaseRequest, *, background: bool = False, progress: Progress = silent
    ) -> Case:
        """Open and run a case. The same id and request again return it, and call no model."""
        withhold.validate_evidence(self._context, request.evidence)
        return self.show(open_case.investigate(self._launcher(background, progress), request))

    def list(self, *, limit: int = 20, offset: int = 0) -> CaseList:
        """List cases, newest first. Only an operator sees other principals' cases."""
        validate_limit(limit, MOST_LISTED)
        if offset < 0:
            raise InvalidInput(f"The offset is {offset}.", "It must be at least 0.")
        with self._context.db.read() as tx:
            tokens.revalidate(tx, self._principal)
            found = records.newest(tx, self._principal, limit, offset)
            return load_views.listing(tx, self._context, self._hidden(tx), found)

    def show(self, case: str, *, wait: float = 0) -> Case:
        """Return a case, after waiting up to `wait` seconds for its run to end."""
        deadline = time.monotonic() + wait
        while True:
            with self._reading(case) as (tx, record):
                is_open = attempt.with_current_state(self._context.db, record.runs[-1].job).is_open
                if not is_open or time.monotonic() >= deadline:
                    return self._view(tx, record)
            time.sleep(POLL_SECONDS)

    def cancel(self, case: str) -> Case:
        """Stop a case. Once this returns, no further output of a model is adopted."""
        with self._writing(case) as (tx, record):
            interruptions.cancel(tx, self._context, record)
        return self.show(record.id)

    def resume(self, case: str, *, background: bool = False, progress: Progress = silent) -> Case:
        """Send a stored candidate to a verifier that was never called. A repeat calls nothing."""
        self._require_operator_in_person("continue a case")
        with self._reading(case) as (tx, record):
            withhold.require_shown(tx, self._context, record)
        return self.show(interruptions.resume(self._launcher(background, progress), case))

    def release(self, case: str, reason: str) -> Case:
        """Free the slot that a stopped case holds while its model may still be at work."""
        self._require_operator_in_person("release a case")
        with self._writing(case) as (tx, record):
            interruptions.release(tx, self._context, record, reason)
        return self.show(record.id)

    def assess(self, case: str, assessment: Assessment) -> AssessmentEntry:
        """Add a reviewer's assessment to a completed case."""
        with self._writing(case) as (tx, record):
            withhold.require_shown(tx, self._context, record)
            added = feedback.assess(tx, self._context, record, assessment)
        return next(entry for entry in self.show(record.id).assessments if entry.id == added)

    def decide(self, case: str, decision: Decision) -> DecisionEntry:
        """Put a case on hold or reject it, in response to its latest assessment."""
        self._require_operator_in_person("decide on a case")
        with self._writing(case) as (tx, record):
            withhold.require_shown(tx, self._context, record)
            added = feedback.decide(tx, self._context, record, decision)
        return next(entry for entry in self.show(record.id).decisions if entry.id == added)

    def successor(
        self,
        case: str,
        successor: Successor,
        *,
        background: bool = False,
        progress: Progress = silent,
        _raw_bytes: int = 0,  # the size of the JSON that it came as, if it did
    ) -> Case:
        """Open and run a follow-up to a case that has a decision. A case can have only one."""
        self._require_operator_in_person("admit a successor")
        withhold.validate_evidence(self._context, successor.request.evidence)
        launcher = self._launcher(background, progress)
        return self.show(successors.open_successor(launcher, case, successor, _raw_bytes))

    def lineage(self, case: str) -> CaseLineage:
        """Return the link between this case and its parent or successor, if it has one."""
        with self._reading(case) as (tx, record):
            return CaseLineage(record.id, load_views.lineage(tx, self._hidden(tx), record))

    def export(self, case: str, folder: str | os.PathLike[str] | None = None) -> bundle.Export:
        """Build a report and a bundle for `verify_pack`. With `folder`, write the bundle there."""
        with self._reading(case) as (tx, record):
            withhold.require_shown(tx, self._context, record)
            exported = bundle.export(tx, record, self._view(tx, record))
        if folder is None:
            return exported
        self._principal.require_owner("write a bundle")
        bundles.write(absolute(folder), exported.files.items())
        exports.record(self._context.db, absolute(folder), "bundle")
        return replace(exported, path=str(absolute(folder)))

    def propose(self, case: str, *, title: str | None = None) -> Proposal:
        """Propose an accepted answer as a wiki page, for review."""
        self._principal.require("propose")
        self._principal.require("read")
        with self._reading(case) as (tx, record):
            withhold.require_shown(tx, self._context, record)
            view = self._view(tx, record)
        page = to_page.build(self._context, record, view)
        provenance: dict[str, Any] = {
            "case": record.id,
            "model": view.bindings["constructor"].model,
        }
        if record.is_self_verified:
            provenance["self_verified"] = True
        return save_finding(
            self._context, title or page.question, page.claims, provenance, page.warnings
        )

    def _hidden(self, tx: Transaction) -> Hidden:
        return Hidden(tx, self._principal.visibilities)

    def _view(self, tx: Transaction, record: records.Record) -> Case:
        return load_views.case(tx, self._context, self._hidden(tx), record)

    def _launcher(self, background: bool, progress: Progress) -> Launcher:
        return Launcher(self._context, self._queue if background else None, progress)

    def _require_operator_in_person(self, action: str) -> None:
        self._principal.require_operator(action)
        self._principal.require_person(action)

    @contextmanager
    def _reading(self, case: str) -> Iterator[tuple[Transaction, records.Record]]:
        with self._context.db.read() as tx:
            tokens.revalidate(tx, self._principal)
            yield tx, records.find(tx, self._principal, case)

    @contextmanager
    def _writing(self, case: str) -> Iterator[tuple[Transaction, records.Record]]:
        """Load a case in a write transaction, so that it cannot change while it is checked."""
        with self._context.db.write() as tx:
            tokens.revalidate(tx, self._principal)
            attempt.reap(self._context.db, tx)
            yield tx, records.find(tx, self._principal, case)

"""Investigations as a vault offers them."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from citevault.access import tokens
from citevault.cases import (
    bundle,
    cancel,
    feedback,
    load_views,
    records,
    successors,
    to_page,
    validate_request,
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
from citevault.store import Transaction, bundles, exports
from citevault.wiki.proposals import Proposal
from citevault.wiki.save_answer import save_finding

MOST_LISTED = 5000
POLL_SECONDS = 0.1


class Cases:
    """A case runs in this process, or with `background` as a job of `serve`, `worker` or `mcp`.

    It is named by its id, or by the first eight characters or more of that.
    """

    def __init__(self, context: Context, queue: Queue) -> None:
        context.principal.require("investigate")
        self._context, self._queue = context, queue
        self._principal = context.principal

    def investigate(
        self, request: CaseRequest, *, background: bool = False, progress: Progress = silent
    ) -> Case:
        """An identical replay of an id returns its case, and calls no model."""
        withhold.validate_evidence(self._context, request.evidence)
        return self.show(
            validate_request.investigate(self._launcher(background, progress), request)
        )

    def list(self, *, limit: int = 20, offset: int = 0) -> CaseList:
        """Only an operator sees those of others."""
        validate_limit(limit, MOST_LISTED)
        if offset < 0:
            raise InvalidInput(f"The offset is {offset}.", "It must be at least 0.")
        with self._context.db.read() as tx:
            tokens.revalidate(tx, self._principal)
            return load_views.listing(tx, self._context, limit, offset)

    def show(self, case: str, *, wait: float = 0) -> Case:
        """`wait` is how many seconds its run is given to end."""
        deadline = time.monotonic() + wait
        while True:
            with self._reading(case) as (tx, record):
                is_open = attempt.as_it_stands(self._context.db, record.runs[-1].job).is_open
                if not is_open or time.monotonic() >= deadline:
                    return load_views.case(tx, self._context, record)
            time.sleep(POLL_SECONDS)

    def cancel(self, case: str) -> Case:
        """Once this returns, nothing more is adopted."""
        with self._writing(case) as (tx, record):
            cancel.cancel(tx, self._context, record)
        return self.show(record.id)

    def resume(self, case: str, *, background: bool = False, progress: Progress = silent) -> Case:
        """Its one continuation: send a retained candidate to a verifier that was never called."""
        self._require_operator_in_person("continue a case")
        with self._reading(case) as (tx, record):
            withhold.require_shown(tx, self._context, record)
        return self.show(cancel.resume(self._launcher(background, progress), case))

    def release(self, case: str, reason: str) -> Case:
        """Free the slot that a call with an unknown outcome holds."""
        self._require_operator_in_person("release a case")
        with self._writing(case) as (tx, record):
            cancel.release(tx, self._context, record, reason)
        return self.show(record.id)

    def assess(self, case: str, assessment: Assessment) -> AssessmentEntry:
        with self._writing(case) as (tx, record):
            withhold.require_shown(tx, self._context, record)
            added = feedback.assess(tx, self._context, record, assessment)
        return next(entry for entry in self.show(record.id).assessments if entry.id == added)

    def decide(self, case: str, decision: Decision) -> DecisionEntry:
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
        """Admit its one child."""
        self._require_operator_in_person("admit a successor")
        withhold.validate_evidence(self._context, successor.request.evidence)
        launcher = self._launcher(background, progress)
        return self.show(successors.succeed(launcher, case, successor, _raw_bytes))

    def lineage(self, case: str) -> CaseLineage:
        with self._reading(case) as (tx, record):
            return CaseLineage(record.id, load_views.lineage(tx, self._context, record))

    def export(self, case: str, folder: str | os.PathLike[str] | None = None) -> bundle.Export:
        """A report, and a bundle for `verify_pack`, which is written if a folder is named."""
        with self._reading(case) as (tx, record):
            withhold.require_shown(tx, self._context, record)
            made = bundle.export(tx, record, load_views.case(tx, self._context, record))
        if folder is None:
            return made
        self._principal.require_owner("write a bundle")
        bundles.write(absolute(folder), made.files.items())
        exports.record(self._context.db, absolute(folder), "bundle")
        return replace(made, path=str(absolute(folder)))

    def propose(self, case: str, *, title: str | None = None) -> Proposal:
        """Offer an accepted answer to the wiki's review."""
        self._principal.require("propose")
        self._principal.require("read")
        with self._reading(case) as (tx, record):
            withhold.require_shown(tx, self._context, record)
            shown = load_views.case(tx, self._context, record)
        offer = to_page.offer(self._context, record, shown)
        made = {"case": record.id, "model": shown.bindings["constructor"].model}
        return save_finding(
            self._context, title or offer.question, offer.claims, made, offer.warnings
        )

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
        """The transaction is the case's lock: it is read, checked and changed inside."""
        with self._context.db.write() as tx:
            tokens.revalidate(tx, self._principal)
            attempt.reap(self._context.db, tx)
            yield tx, records.find(tx, self._principal, case)

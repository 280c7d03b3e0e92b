"""Run a compile: sync, find concepts, choose topics, draft each, and approve what may be.

Each draft is committed by itself, so an interrupted run goes on where it was.
"""

from __future__ import annotations

from dataclasses import asdict
from functools import partial
from typing import Any

from citevault.context import Context
from citevault.errors import CitevaultError, InvalidInput, StoreError
from citevault.jobs import shared_steps
from citevault.llm import ledger
from citevault.progress import Progress, silent
from citevault.review import items
from citevault.review.items import Item
from citevault.wiki import (
    files,
)
from citevault.wiki.compile import (
    scan_sources,
)
from citevault.wiki.compile.approve import approve
from citevault.wiki.compile.draft_topic import Drafter
from citevault.wiki.compile.plan import Plan, Planner
from citevault.wiki.compile.report import Compilation, Options, PageOutcome, Passed

FAILURES = 3
STEP = "Drafting"
_PURPOSES = ("concepts", "page", "second_opinion", "audit")


def compile_wiki(context: Context, options: Options, progress: Progress) -> Compilation:
    """Draft the pages that are due, or the one topic that `options` names."""
    if options.limit < 1:
        raise InvalidInput(f"The limit is {options.limit}.", "It must be at least 1.")
    return _Run(context, options, progress).result()


def assist(context: Context, options: Options, helper: shared_steps.Helper) -> None:
    """Do a share of a compile that another worker leads."""
    _Run(context, options, silent).assist(helper)


class _Run:
    def __init__(self, context: Context, options: Options, progress: Progress) -> None:
        self._context = context
        self._options = options
        self._progress = progress
        self._report = Compilation()
        self._failures = 0  # in a row
        self._writer = None
        if context.settings.model("heavy") and not options.quote:
            from citevault.wiki.compile.page_by_model import Writer

            self._writer = Writer(context)
        self._planner = Planner(context, options, self._writer, self._report, progress)

    def result(self) -> Compilation:
        report = self._report
        db, principal = self._context.db, self._context.principal.name
        earlier_call = ledger.last_call(db)
        report.warnings += files.refresh(self._context)
        report.warnings += files.sync_all(self._context, self._progress)
        plan = self._planner.plan(ask_model=True)
        topics = plan.topics.values()
        if self._options.dry_run:
            if self._writer:
                calls_a_page = 2 if self._context.settings.model("reviewer") else 1
                report.calls += calls_a_page * sum(not topic.is_authored for topic in topics)
        else:
            drafted = self._draft_all(plan)
            approve(self._context, self._options, report, drafted, has_writer=bool(self._writer))
            report.calls = ledger.count_since(db, earlier_call, principal, _PURPOSES)
        report.warnings = list(dict.fromkeys(report.warnings))
        return report

    def assist(self, helper: shared_steps.Helper) -> None:
        """Plan like the leading worker, and take over those of its topics that this plan has."""
        if helper.step.name == STEP:
            plan = self._planner.plan(ask_model=False)
            try_draft = partial(self._try_draft, plan)
            helper.help(self._context.db, plan.topics, try_draft, lambda: self._failures)
        else:
            from citevault.wiki.compile.concepts_by_model import ConceptFinder

            with self._context.db.read() as tx:
                rows = scan_sources.sources(tx, self._options.scope)
            ConceptFinder(self._context, rows).assist(helper)

    def _draft_all(self, plan: Plan) -> list[Item]:
        context = self._context
        item_ids = []
        share = bool(self._writer) and context.settings.takes_several("heavy")
        subjects = [*plan.topics]
        try_draft = partial(self._try_draft, plan)
        for outcome in shared_steps.run(
            context.db, STEP, subjects, try_draft, self._progress, share=share
        ):
            item_ids += outcome["items"]
            self._report.skipped += [Passed(**passed) for passed in outcome["skipped"]]
            self._report.failed += [Passed(**passed) for passed in outcome["failed"]]
            self._report.warnings += outcome["warnings"]
        self._report.warnings += files.flush(context)
        with context.db.read() as tx:
            return [item for item_id in item_ids if (item := items.get(tx, item_id))]

    def _try_draft(self, plan: Plan, subject: str) -> dict[str, Any]:
        """Draft one topic. Returns its `PageOutcome` as JSON, which other workers can share."""
        topic = plan.topics[subject]
        drafter = Drafter(self._context, self._options, self._writer, self._planner, plan)
        outcome = PageOutcome()
        try:
            if self._failures == FAILURES:
                raise CitevaultError(f"It was not tried, after {FAILURES} failures in a row.")
            drafter.draft(topic, outcome)
            self._failures = 0
        except StoreError:
            raise
        except CitevaultError as error:
            self._failures = min(self._failures + 1, FAILURES)
            outcome.failed.append(Passed(topic.concept.title, str(error)))
        return asdict(outcome)

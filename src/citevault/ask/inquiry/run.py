"""The rounds of an inquiry. Each read and each choice is saved before the next begins."""

from dataclasses import replace

from citevault.ask import documents
from citevault.ask.answer import Answer, AnswerContext, concluded, refusal
from citevault.ask.collect_evidence import Gathered
from citevault.ask.followup import ResolvedQuestion
from citevault.ask.inquiry import checkpoints, next_by_rule
from citevault.ask.inquiry.checkpoints import Inquiry, Step
from citevault.ask.report import Section, section_of, warnings_of
from citevault.errors import CitevaultError, InvalidInput, InvalidSettings
from citevault.evidence.terms import content_terms, term_set
from citevault.readers.execution import save
from citevault.readers.execution.outcome import ReadOutcome
from citevault.readers.execution.run import Call, Reads
from citevault.readers.operation import SEARCH, validated_arguments
from citevault.readers.registry import Registry
from citevault.readers.routing import plan
from citevault.store import liveness

# Of one run; a resumed one has them anew.
MOST_READS, MOST_CHOICES, SECONDS = 16, 6, 300
MOST_STEPS = 64
"""Of all its runs."""
# Without a model, the ranges must hold this share of the question's words to count as an answer.
COVERED = 0.6


def inquire(
    registry: Registry, how: AnswerContext, question: str, resume: str | None, *, with_plan: bool
) -> Answer:
    context = registry.context
    planned = registry.plan(question, orders=not (with_plan or resume))
    if planned.instead is not None:
        return refusal(planned.instead)
    with liveness.present(context.db) as holder:
        if resume:
            inquiry = checkpoints.take(context, resume, question, holder)
        else:
            inquiry = checkpoints.begin(context, question, holder)
        run = _Run(registry, how, inquiry)
        run.go()
        given = replace(run.answer(), inquiry=inquiry.id)
        if not with_plan:
            return given
        from citevault.ask.inquiry import plans

        return plans.added(context, inquiry, run.got, given, how.budget)


class _Run:
    def __init__(self, registry: Registry, how: AnswerContext, inquiry: Inquiry) -> None:
        self._registry, self._how, self._inquiry = registry, how, inquiry
        self._reads, self._choices = Reads(registry, MOST_READS, SECONDS), 0
        self._steered = bool(how.writer)
        self.got = Gathered()
        self.got.outcomes = [self._again(step) for step in inquiry.steps]

    def go(self) -> None:
        inquiry = self._inquiry
        while not inquiry.finished:
            self._how.progress("Reading", self._reads.count, MOST_READS)
            if len(inquiry.steps) >= MOST_STEPS:
                self.got.gaps.append(f"An inquiry ends at {MOST_STEPS} reads. Ask more narrowly.")
                break
            if why := self._reads.spent or (self._read() if inquiry.pending else self._choose()):
                self.got.gaps.append(f"{why} `--resume {inquiry.id}` goes on from here.")
                break
            with self._registry.context.db.write() as tx:
                checkpoints.save(tx, inquiry)
        self._how.progress("Reading", MOST_READS, MOST_READS)

    def answer(self) -> Answer:
        got, question = self.got, self._inquiry.question
        asked, subject = ResolvedQuestion(question, "", ""), plan.Subject(question, False)
        for outcome in got.outcomes:
            got.warnings += warnings_of(outcome)
            if outcome.operation == SEARCH:
                encoders = self._registry.context.encoders
                got.findings.append(documents.find(encoders, asked, subject, outcome, got.warnings))
        if any(o.operation.endswith(next_by_rule.READ) and o.evidence for o in got.live):
            got.outcomes = [
                replace(o, evidence=()) if next_by_rule.is_lead(o) else o for o in got.outcomes
            ]
            got.findings = [found for found in got.findings if not found.relevant.unmatched]
        how = self._how
        if any(outcome.status == "forbidden" for outcome in got.outcomes[-1:]):
            how = replace(how, writer=None)
        if not how.writer and got.live and not self._is_covered(question):
            got.gaps.append("What was read has few of the question's words, so it may not answer.")
        if not any(f.answers for f in got.findings) and not next_by_rule.project_searches(
            self._registry
        ):
            got.warnings.append('No code was searched: that needs a reader with type = "project".')
        return concluded(how, question, asked, got, [*map(_section, got.live)])

    def _is_covered(self, question: str) -> bool:
        read = term_set(" ".join(e.passage.prose for o in self.got.live for e in o.evidence))
        terms = content_terms(question)
        answered = any(finding.answers for finding in self.got.findings)
        return answered or sum(term in read for term in terms) >= COVERED * len(terms)

    def _read(self) -> str | None:
        """Returns why the run cannot go on, as does `_choose`."""
        step = self._inquiry.pending[0]
        try:
            call = self._call(step)
        except CitevaultError as error:
            outcome = ReadOutcome(
                step["operation"], step["arguments"], "forbidden", [error.message]
            )
            self.got.outcomes.append(outcome)
            self._inquiry.pending.pop(0)
            with self._registry.context.db.write() as tx:
                checkpoints.save(tx, self._inquiry)
            return "A read was no longer allowed."
        self.got.outcomes += (read := self._reads.run([call]))
        kept = {"read": read[0].retained and read[0].retained.id, "status": read[0].status}
        self._inquiry.steps.append(self._inquiry.pending.pop(0) | kept)
        return None

    def _choose(self) -> str | None:
        inquiry, registry, outcomes = self._inquiry, self._registry, self.got.outcomes
        calls: list[Call] | None
        if not inquiry.steps:
            planned = registry.plan(inquiry.question, orders=False)
            calls = next_by_rule.opening(registry, inquiry.question, planned)
        elif not self._steered:
            calls = next_by_rule.following(registry, inquiry.question, outcomes)
        elif self._choices == MOST_CHOICES:
            return f"The limit of {MOST_CHOICES} calls to choose reads was reached."
        elif (calls := self._steer()) is None:
            return "The model proposed no read that can be made." if self._steered else None
        seen = [_step(step["operation"], step["arguments"]) for step in inquiry.steps]
        for call in calls:
            try:
                step = _step(call.operation.name, validated_arguments(*call))
            except InvalidInput as error:
                self.got.warnings.append(f"A read was left out. {error.message}")
                continue
            if step not in (*seen, *inquiry.pending):
                inquiry.pending.append(step)
        if calls and not inquiry.pending and self._steered:
            return "The model went in a circle: it asked only for what had been read."
        inquiry.finished = not inquiry.pending
        return None

    def _steer(self) -> list[Call] | None:
        from citevault.ask.inquiry.next_by_model import steer
        from citevault.llm.failures import CallFailed

        self._choices += 1
        question, got = self._inquiry.question, self.got
        try:
            return steer(self._registry, question, got.outcomes, self._how.budget, got.warnings)
        except (CallFailed, InvalidSettings) as error:
            got.warnings.append(f"The model chose no reads, so rules did. {error}")
            self._steered = False
            return None

    def _call(self, step: Step) -> Call:
        operation = self._registry.named(step["operation"])
        self._registry.authorise(operation)
        return Call(operation, validated_arguments(operation, step["arguments"]))

    def _again(self, step: Step) -> ReadOutcome:
        """An earlier run's read, under today's rights. The vault's own text is read afresh."""
        name, arguments, context = step["operation"], step["arguments"], self._registry.context
        try:
            call = self._call(step)
        except CitevaultError as error:
            return ReadOutcome(name, arguments, "forbidden", [error.message])
        if call.operation.policy == "shared":
            return Reads(self._registry).run([call])[0]
        if not step["read"]:
            return ReadOutcome(name, arguments, step["status"], ["It failed in an earlier run."])
        try:
            with context.db.read() as tx:
                outcome = save.reopen(tx, context, step["read"])
        except CitevaultError as error:
            return ReadOutcome(name, arguments, "unavailable", [error.message])
        note = f"It was read in an earlier run, at {outcome.retained and outcome.retained.read_at}."
        return replace(outcome, warnings=[*outcome.warnings, note])


def _step(operation: str, arguments: object) -> Step:
    return {"operation": operation, "arguments": arguments}


def _section(outcome: ReadOutcome) -> Section:
    """The question, which the first search is for, would only be repeated."""
    if next_by_rule.is_lead(outcome) and not outcome.evidence:
        return Section(f"{outcome.operation} ({outcome.status}; it led to the ranges)", [])
    return section_of(outcome)

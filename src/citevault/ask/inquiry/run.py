"""Run the rounds of an inquiry. Each read and each choice is saved before the next begins."""

from dataclasses import replace

from citevault.ask.answer import Answer, Read
from citevault.ask.check import check
from citevault.ask.code_lookup import with_code
from citevault.ask.compose import AnswerContext, compose
from citevault.ask.followup import ResolvedQuestion
from citevault.ask.inquiry import checkpoints, next_by_rule
from citevault.ask.inquiry.checkpoints import Inquiry, Step
from citevault.ask.layout import Section, section_of
from citevault.ask.material import Material, row_conflicts
from citevault.ask.report import report
from citevault.ask.select_quotes import match_subject
from citevault.context import Context
from citevault.errors import CitevaultError, InvalidInput, InvalidSettings
from citevault.evidence.excerpts import WHOLE_LINES, excerpt_of
from citevault.evidence.source import Source
from citevault.evidence.terms import term_set
from citevault.index.code.question import BOUNDS, READING, read_question
from citevault.readers.execution import save
from citevault.readers.execution.outcome import ReadOutcome
from citevault.readers.execution.run import Reads
from citevault.readers.operation import SEARCH, Call, ReadStatus, validated_arguments
from citevault.readers.permissions import Registry
from citevault.readers.routing.plan import Subject
from citevault.store import liveness, versions

# The limits of one run. A resumed inquiry has them anew.
MOST_READS = 16
MOST_CHOICES = 6
SECONDS = 300
# The most reads of all an inquiry's runs together.
MOST_STEPS = 64
# Without a model, the ranges must hold this share of the question's words to count as an answer.
COVERED = 0.6
CLOSEST = "These are the closest definitions. None clearly answers the question."


def inquire(
    registry: Registry,
    answering: AnswerContext,
    question: str,
    resume: str | None,
    *,
    with_plan: bool,
) -> Answer:
    """Begin or resume an inquiry. It reads in rounds, and then ends as any question does."""
    context = registry.context
    with liveness.present(context.db) as holder:
        if resume:
            inquiry = checkpoints.take(context, resume, question, holder)
        else:
            inquiry = checkpoints.begin(context, question, holder)
        outcomes, warnings, gaps = _Rounds(registry, answering, inquiry).run()
        if outcomes and outcomes[-1].status == "forbidden":
            # The caller may just have lost their rights, so nothing more goes to a model.
            answering = replace(answering, writer=None)

        material = _material(registry, inquiry.question, outcomes, warnings, gaps)
        if not answering.writer and _is_only_closest(outcomes, material):
            material = replace(material, gaps=[*material.gaps, CLOSEST], notices=[CLOSEST])
        elif not answering.writer and _may_not_answer(inquiry.question, material):
            gap = "What was read has few of the question's words, so it may not answer."
            material = replace(material, gaps=[*material.gaps, gap], notices=[gap])
        if not answering.writer:
            material = replace(material, live=[_as_one_quote(context, r) for r in material.live])
        composed = compose(answering, inquiry.question, material)
        checked = check(context, composed, material)
        answer = replace(report(material, checked, answering.budget, _section), inquiry=inquiry.id)
        if not with_plan:
            return answer
        from citevault.ask.inquiry.plans import add_plan

        return add_plan(context, inquiry, material, answer, answering.budget)


class _Stopped(Exception):
    """A run cannot go on, though the inquiry can be resumed. The message says why."""


class _Rounds:
    """One run of an inquiry: choose reads and make them, until there are no more to choose."""

    def __init__(self, registry: Registry, answering: AnswerContext, inquiry: Inquiry) -> None:
        self._registry = registry
        self._answering = answering
        self._inquiry = inquiry
        self._reads = Reads(registry, most=MOST_READS, seconds=SECONDS)
        self._model_chooses = bool(answering.writer)
        self._model_calls = 0
        self._outcomes = [_reopen(registry, step) for step in inquiry.steps]

    def run(self) -> tuple[list[ReadOutcome], list[str], list[str]]:
        """Read until finished or stopped. Returns the reads of all runs, warnings and gaps."""
        inquiry = self._inquiry
        warnings = []
        gaps = []
        try:
            while not inquiry.finished:
                self._answering.progress("Reading", self._reads.count, MOST_READS)
                if len(inquiry.steps) >= MOST_STEPS:
                    gaps.append(f"An inquiry ends at {MOST_STEPS} reads. Ask more narrowly.")
                    break
                if limit := self._reads.limit_reached:
                    raise _Stopped(limit)
                if inquiry.pending:
                    self._read_next()
                else:
                    calls, choice_warnings = self._choose()
                    warnings += choice_warnings
                    warnings += self._queue(calls)
                self._save()
        except _Stopped as reason:
            gaps.append(f"{reason} `--resume {inquiry.id}` goes on from here.")
        self._answering.progress("Reading", MOST_READS, MOST_READS)
        return self._outcomes, warnings, gaps

    def _save(self) -> None:
        with self._registry.context.db.write() as tx:
            checkpoints.save(tx, self._inquiry)

    def _read_next(self) -> None:
        step = self._inquiry.pending.pop(0)
        try:
            call = _authorised_call(self._registry, step)
        except CitevaultError as error:
            self._outcomes.append(_not_read(step, "forbidden", error.message))
            self._save()
            raise _Stopped("A read was no longer allowed.") from error
        [outcome] = self._reads.run([call])
        self._outcomes.append(outcome)
        read_id = outcome.retained.id if outcome.retained else None
        self._inquiry.steps.append(step | {"read": read_id, "status": outcome.status})

    def _choose(self) -> tuple[list[Call] | None, list[str]]:
        """Choose the next reads, or None if all the model's were refused. Also returns warnings."""
        registry = self._registry
        question = self._inquiry.question
        if not self._inquiry.steps:
            return next_by_rule.first_reads(registry, question), []
        warnings = []
        if self._model_chooses:
            from citevault.ask.inquiry import next_by_model
            from citevault.llm.failures import CallFailed

            if self._model_calls == MOST_CHOICES:
                raise _Stopped(f"The limit of {MOST_CHOICES} calls to choose reads was reached.")
            self._model_calls += 1
            budget = self._answering.budget
            try:
                return next_by_model.next_reads(registry, question, self._outcomes, budget)
            except (CallFailed, InvalidSettings) as error:
                warnings.append(f"The model chose no reads, so rules did. {error}")
                self._model_chooses = False
        return next_by_rule.next_reads(registry, self._outcomes), warnings

    def _queue(self, calls: list[Call] | None) -> list[str]:
        """Queue the reads that are new. With none, the inquiry is finished. Returns warnings."""
        if calls is None:
            raise _Stopped("The model proposed no read that can be made.")
        inquiry = self._inquiry
        done = [_step(step["operation"], step["arguments"]) for step in inquiry.steps]
        warnings = []
        for operation, arguments in calls:
            try:
                step = _step(operation.name, validated_arguments(operation, arguments))
            except InvalidInput as error:
                warnings.append(f"A read was left out. {error.message}")
                continue
            if step not in done and step not in inquiry.pending:
                inquiry.pending.append(step)
        if calls and not inquiry.pending and self._model_chooses:
            raise _Stopped("The model went in a circle: it asked only for what had been read.")
        inquiry.finished = not inquiry.pending
        return warnings


def _step(operation: str, arguments: object) -> Step:
    return {"operation": operation, "arguments": arguments}


def _not_read(step: Step, status: ReadStatus, why: str) -> ReadOutcome:
    return ReadOutcome(
        operation=step["operation"], arguments=step["arguments"], status=status, warnings=[why]
    )


def _authorised_call(registry: Registry, step: Step) -> Call:
    operation = registry.named(step["operation"])
    registry.authorise(operation)
    return Call(operation, validated_arguments(operation, step["arguments"]))


def _reopen(registry: Registry, step: Step) -> ReadOutcome:
    """Load an earlier run's read under today's rights. The vault's own text is read afresh."""
    try:
        call = _authorised_call(registry, step)
    except CitevaultError as error:
        return _not_read(step, "forbidden", error.message)
    if call.operation.policy == "shared":
        return Reads(registry).run([call])[0]
    if not step["read"]:
        return _not_read(step, step["status"], "It failed in an earlier run.")
    try:
        with registry.context.db.read() as tx:
            outcome = save.reopen(tx, registry.context, step["read"])
    except CitevaultError as error:
        return _not_read(step, "unavailable", error.message)
    assert outcome.retained
    note = f"It was read in an earlier run, at {outcome.retained.read_at}."
    return replace(outcome, warnings=[*outcome.warnings, note])


def _material(
    registry: Registry,
    question: str,
    outcomes: list[ReadOutcome],
    warnings: list[str],
    gaps: list[str],
) -> Material:
    """Select quotes from each search of the documents, and keep the other reads as they are."""
    warnings = list(warnings)
    matches = []
    live = []
    for outcome in outcomes:
        if outcome.operation == SEARCH:
            match = match_subject(
                encoders=registry.context.encoders,
                question=ResolvedQuestion(question),
                subject=Subject(question, may_be_live=False),
                evidence=outcome.evidence,
                rarity=outcome.rarity,
                vault_size=outcome.vault_size,
            )
            matches.append(match)
            warnings += outcome.warnings
        else:
            live.append(outcome)
            warnings += outcome.named_warnings
    ranges = [read for read in live if read.operation.endswith(next_by_rule.PROJECT_READ)]
    if any(read.evidence for read in ranges):
        code = [*ranges, *filter(next_by_rule.is_loose_search, live)]
        # The lines that were read replace the hits that led to them, and any weak quotes.
        live = [
            replace(read, evidence=()) if next_by_rule.is_loose_search(read) else read
            for read in sorted(live, key=lambda read: read not in code)
        ]
        matches = [match for match in matches if not match.relevant.doubt]
    else:
        matches = [with_code(registry, match, read_question(question)) for match in matches]
    warnings += [warning for match in matches for warning in match.warnings]
    if not any(match.answers for match in matches) and not next_by_rule.project_searches(registry):
        warnings.append('No code was searched: that needs a reader with type = "project".')
    return Material(
        matches=matches,
        live=live,
        reads=[Read(outcome.operation, outcome.status) for outcome in outcomes],
        warnings=row_conflicts(live) + warnings,
        gaps=gaps,
        live_first=bool(ranges) and _has_the_words(question, ranges),
    )


def _as_one_quote(context: Context, read: ReadOutcome) -> ReadOutcome:
    """Quote a short range of a project's file in one piece, though it has several definitions."""
    if not read.operation.endswith(next_by_rule.PROJECT_READ) or len(read.claims) < 2:
        return read
    cited = read.evidence[0]
    first, last = cited.passage.start_line, read.evidence[-1].cite().end_line
    if last - first >= WHOLE_LINES:
        return read
    with context.db.read() as tx:
        row = versions.source_of(tx, cited.source, cited.digest)
        text = row and versions.text_of(tx, row["id"], cited.digest)
    if not text:
        return read
    source = Source(cited.source, text, cited.kind, path=cited.path)
    return replace(read, evidence=[excerpt_of(source, first, last)])


def _is_only_closest(outcomes: list[ReadOutcome], material: Material) -> bool:
    """Whether the code that was found is in doubt, and no document answers in its place."""
    if any(match.is_convincing for match in material.matches):
        return False
    return next_by_rule.found_only_closest(outcomes)


def _may_not_answer(question: str, material: Material) -> bool:
    """Whether there are only live reads, and they have too few of the question's words."""
    if not material.live or material.statements:
        return False
    return not _has_the_words(question, material.live)


def _has_the_words(question: str, reads: list[ReadOutcome]) -> bool:
    text = " ".join(item.passage.prose for read in reads for item in read.evidence)
    present = term_set(text)
    terms = set(read_question(question).terms) - BOUNDS - READING
    return sum(term in present for term in terms) >= COVERED * len(terms)


def _section(outcome: ReadOutcome) -> Section:
    """Make a read's section. A loose search's heading would only repeat the question."""
    if next_by_rule.is_loose_search(outcome) and not outcome.evidence:
        return Section(f"{outcome.operation} ({outcome.status}; it led to the ranges)", [])
    return section_of(outcome)

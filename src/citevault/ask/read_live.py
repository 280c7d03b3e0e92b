"""The stage that reads live sources: the planned reads, and then those that a model chooses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from citevault.ask.select_quotes import Selected, SubjectMatch
from citevault.evidence.terms import term_set
from citevault.readers.execution.outcome import ReadOutcome
from citevault.readers.operation import OWN, Call, reader_of
from citevault.readers.permissions import Registry
from citevault.readers.routing.binding import completed
from citevault.readers.routing.plan import Plan, PlannedRead, Subject


@dataclass(frozen=True, kw_only=True)
class Live:
    outcomes: list[ReadOutcome]
    warnings: list[str]
    not_applied: list[str]
    """Sentences that name what was asked for and not done. They make the answer partial."""
    covered: set[Subject]
    """The subjects that a read was meant for."""
    observed: set[Subject]
    """Those of them that are plainly live, and whose reads all gave something."""
    answered: set[Subject]
    """Those of them whose reads also applied every filter."""


def read_live(registry: Registry, plan: Plan, selected: Selected, *, with_model: bool) -> Live:
    """Make the reads that the documents leave room for. A model may narrow them, and add others."""
    wanted = [read for read in plan.reads if not _gives_way(read, selected.matches)]
    if not wanted and not with_model:
        return _summary(reads=[], outcomes=[], warnings=[])
    from citevault.readers.execution.run import Reads  # most questions need no live read

    to_narrow = [read for read in wanted if with_model and _could_be_narrowed(read)]
    ready = [read for read in wanted if read not in to_narrow]
    reads = Reads(registry)
    outcomes = reads.run([read.call for read in ready if not read.binding.lacking])

    maybe_live = []
    if with_model and any(reader_of(operation) != OWN for operation in registry.usable()):
        planned_for = {read.subject for read in wanted}
        unanswered = [each for each in selected.unanswered if each not in planned_for]
        maybe_live = [subject for subject in unanswered if subject.may_be_live]
    chosen, model_warnings = _choose_by_model(registry, to_narrow, maybe_live, ready)
    late = _as_chosen(to_narrow, chosen, maybe_live)
    outcomes += reads.run([read.call for read in late if not read.binding.lacking])

    warnings = [warning for outcome in outcomes for warning in outcome.named_warnings]
    warnings += model_warnings
    if len(late) > len(to_narrow):
        warnings.append(f"A model chose these reads: {', '.join(chosen)}.")
    return _summary([*ready, *late], outcomes, warnings)


def _gives_way(read: PlannedRead, matches: Sequence[SubjectMatch]) -> bool:
    """Whether a read is only a guess, and a document answers the same question.

    A note on the shutter does not answer "Which commits mention the shutter?". So it must have
    the words that led to the read, or several that the read could do nothing with.
    """
    if read.is_sure:
        return False
    for match in matches:
        if match.subject == read.subject and match.is_convincing:
            best = match.relevant.statements[0].evidence
            terms = term_set(f"{best.source} {best.passage.prose}")
            unused = terms & term_set(" ".join(read.binding.unapplied))
            return not read.topic or bool(read.topic & terms) or len(unused) > len(read.topic) + 1
    return False


def _could_be_narrowed(read: PlannedRead) -> bool:
    """Whether it has unused words, and free parameters that a model could fill with them."""
    free = read.operation.parameters.keys() - read.binding.arguments.keys()
    return bool(free and (read.binding.unapplied or read.binding.lacking))


def _choose_by_model(
    registry: Registry,
    to_narrow: list[PlannedRead],
    subjects: list[Subject],
    already_read: Sequence[PlannedRead],
) -> tuple[dict[str, Call], list[str]]:
    """Ask a model for reads, at most once. Returns them by operation, and warnings."""
    if not to_narrow and not subjects:
        return {}, []
    from citevault.readers.routing.by_model import propose

    questions = [read.asked for read in to_narrow] + [subject.text for subject in subjects]
    offered = [read.operation for read in to_narrow]
    if subjects:
        taken = {read.operation.name for read in [*already_read, *to_narrow]}
        others = [each for each in registry.live() if each.name not in taken]
        terms = term_set(" ".join(questions))
        offered += sorted(others, key=lambda each: -len(terms & term_set(each.description)))
    calls, warnings = propose(registry.context.models(), questions, offered)
    return {call.operation.name: call for call in calls}, warnings


def _as_chosen(
    to_narrow: list[PlannedRead], chosen: dict[str, Call], subjects: list[Subject]
) -> list[PlannedRead]:
    """Give the planned reads the model's arguments, and add the reads that it chose by itself."""
    reads = {read.operation.name: read for read in to_narrow}
    # With several subjects, it is not known which one a read is for, so it covers none.
    asked = "; ".join(subject.text for subject in subjects)
    for name, call in chosen.items():
        if planned := reads.get(name):
            binding = completed(call.operation, planned.asked, call.arguments)
            reads[name] = replace(planned, binding=binding)
        else:
            reads[name] = PlannedRead(
                operation=call.operation,
                binding=completed(call.operation, asked, call.arguments),
                asked=asked,
                subject=Subject(asked, may_be_live=True),
                is_sure=True,
            )
    return list(reads.values())


def _summary(reads: list[PlannedRead], outcomes: list[ReadOutcome], warnings: list[str]) -> Live:
    """Work out which subjects the reads answered, and what they left undone."""
    by_name = {outcome.operation: outcome for outcome in outcomes}
    not_applied = []
    not_observed = set()
    unfiltered = set()
    for read in reads:
        name = read.operation.name
        outcome = by_name.get(name)
        if not outcome:
            not_applied.append(f"{name} was not read: no {read.binding.lacking[0]} was recognised.")
        if not outcome or not outcome.retained:
            not_observed.add(read.subject)
            continue
        for words in read.binding.unapplied:
            not_applied.append(f"{name}: The filter “{words}” was not applied.")
            unfiltered.add(read.subject)
        # A guess is borne out if its arguments found something.
        if not read.is_sure and not (outcome.arguments and outcome.status != "empty"):
            not_observed.add(read.subject)
    covered = {read.subject for read in reads}
    return Live(
        outcomes=outcomes,
        warnings=warnings,
        not_applied=not_applied,
        covered=covered,
        observed=covered - not_observed,
        answered=covered - not_observed - unfiltered,
    )

"""The stage that reads live sources: the planned reads, and then those that a model chooses."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from citevault.evidence.terms import term_set
from citevault.readers.execution.outcome import ReadOutcome
from citevault.readers.execution.run import Reads
from citevault.readers.operation import OWN, Call, reader_of
from citevault.readers.permissions import Registry
from citevault.readers.routing.plan import Plan, PlannedRead, Subject


@dataclass(frozen=True)
class Live:
    outcomes: list[ReadOutcome]
    warnings: list[str]
    gaps: list[str]
    """Warnings about filters that were asked for and not met. They make the answer partial."""
    uncovered: list[Subject]
    """The subjects that no document answered, and that no read was chosen for."""
    for_documents: list[Subject]
    """Clauses that were read live, but may have been about the documents after all."""


@dataclass(frozen=True)
class _UnmetFilters:
    """What a read did not do of what its clause asked for."""

    warnings: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    absent_terms: set[str] = field(default_factory=set)
    """The terms that were asked for and are in no row."""


def read_live(
    registry: Registry, plan: Plan, unanswered: list[Subject], *, with_model: bool
) -> Live:
    """Make the plan's reads. A model may narrow them, and add reads for `unanswered` subjects."""
    # The search of the documents counts towards a question's limit of reads.
    reads = Reads(registry, already_made=1 if plan.subjects else 0)
    to_narrow = [read for read in plan.reads if with_model and read.could_be_narrowed]
    direct = reads.run([read.call for read in plan.reads if read not in to_narrow])

    maybe_live = _maybe_live(registry, unanswered) if with_model else []
    chosen, model_warnings = _choose_by_model(registry, to_narrow, maybe_live, direct)
    as_planned = {read.operation.name: read.call for read in to_narrow}
    outcomes = direct + reads.run(list((as_planned | chosen).values()))

    warnings = [warning for outcome in outcomes for warning in outcome.named_warnings]
    warnings += model_warnings
    gaps = []
    for_documents = []
    by_name = {outcome.operation: outcome for outcome in outcomes}
    for read in plan.reads:
        unmet = _unmet_filters(read, by_name[read.operation.name])
        warnings += unmet.warnings
        gaps += unmet.gaps
        may_search = not plan.subjects and not reads.limit_reached
        if may_search and any(registry.documents.has_term(term) for term in unmet.absent_terms):
            for_documents.append(Subject(read.asked, may_be_live=False))

    uncovered = unanswered
    if chosen.keys() - as_planned.keys():
        warnings.append(f"A model chose these reads: {', '.join(chosen)}.")
        if len(maybe_live) == 1:  # with several, it is not known which one the reads are for
            uncovered = [subject for subject in unanswered if subject not in maybe_live]
    return Live(
        outcomes=outcomes,
        warnings=warnings,
        gaps=gaps,
        uncovered=uncovered,
        for_documents=for_documents,
    )


def _maybe_live(registry: Registry, unanswered: list[Subject]) -> list[Subject]:
    """Keep the subjects that a configured reader might answer. With no reader, there are none."""
    if all(reader_of(operation) == OWN for operation in registry.usable()):
        return []
    return [subject for subject in unanswered if subject.may_be_live]


def _choose_by_model(
    registry: Registry,
    to_narrow: list[PlannedRead],
    subjects: list[Subject],
    already_read: Sequence[ReadOutcome],
) -> tuple[dict[str, Call], list[str]]:
    """Ask a model for reads, at most once. Returns them by operation, and warnings."""
    if not to_narrow and not subjects:
        return {}, []
    from citevault.readers.routing.by_model import propose

    questions = [read.asked for read in to_narrow] + [subject.text for subject in subjects]
    offered = [read.operation for read in to_narrow]
    if subjects:
        taken = {outcome.operation for outcome in already_read}
        taken |= {operation.name for operation in offered}
        others = [each for each in registry.live() if each.name not in taken]
        terms = term_set(" ".join(questions))
        offered += sorted(others, key=lambda each: -len(terms & term_set(each.description)))
    calls, warnings = propose(registry.context.models(), questions, offered)
    return {call.operation.name: call for call in calls}, warnings


def _unmet_filters(read: PlannedRead, outcome: ReadOutcome) -> _UnmetFilters:
    if not outcome.retained:
        return _UnmetFilters(absent_terms=term_set(" ".join(read.left_over)))
    name = outcome.operation
    added_by_model = [
        str(value) for key, value in outcome.arguments.items() if value != read.arguments.get(key)
    ]
    gaps = []
    if not added_by_model:  # otherwise the report's heading shows how it took the filters
        gaps = [f"{name}: The filter “{text}” was not applied." for text in read.unapplied]

    applied = term_set(" ".join(added_by_model))
    unused = [word for word in read.left_over if not term_set(word) <= applied]
    if not unused:
        return _UnmetFilters(gaps=gaps)
    listed = ", ".join(f"“{word}”" for word in unused)
    in_rows = term_set(" ".join(item.passage.text for item in outcome.evidence))
    absent = [word for word in unused if not term_set(word) <= in_rows]
    if not absent:
        return _UnmetFilters(gaps=gaps, warnings=[f"{name}: It was not filtered by {listed}."])
    which = "them" if len(absent) > 1 else f"“{absent[0]}”"
    gaps.append(f"{name}: It was not filtered by {listed}, and no row mentions {which}.")
    return _UnmetFilters(gaps=gaps, absent_terms=term_set(" ".join(absent)))

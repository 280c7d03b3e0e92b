"""Carry out a plan: the direct reads at once, and then those that needed a model to choose."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from citevault.ask.documents import SubjectMatch
from citevault.ask.report import warnings_of
from citevault.evidence.terms import term_set
from citevault.readers.execution.outcome import ReadOutcome
from citevault.readers.execution.run import Call, Reads
from citevault.readers.operation import BETWEEN_QUERIES, OWN, SEARCH, reader_of
from citevault.readers.registry import Registry
from citevault.readers.routing.plan import Plan, PlannedRead, Subject

Find = Callable[[Subject, ReadOutcome, list[str]], SubjectMatch]


@dataclass
class Gathered:
    outcomes: list[ReadOutcome] = field(default_factory=list)
    findings: list[SubjectMatch] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    """What was asked for and not got. They are warnings that make the answer partial."""

    @property
    def live(self) -> list[ReadOutcome]:
        return [outcome for outcome in self.outcomes if outcome.operation != SEARCH]


def gather(registry: Registry, plan: Plan, find: Find, *, with_model: bool) -> Gathered:
    reads, got = Reads(registry), Gathered(gaps=[*plan.gaps])
    held = [wanted for wanted in plan.reads if with_model and wanted.could_be_narrowed]
    calls = [Call(w.operation, w.arguments) for w in plan.reads if w not in held]
    if plan.subjects:
        calls.insert(0, search_for(registry, [subject.text for subject in plan.subjects]))
    got.outcomes = reads.run(calls)
    got.findings = [find(subject, got.outcomes[0], got.warnings) for subject in plan.subjects]
    if not plan.reads and len(plan.subjects) > 1 and not any(f.answers for f in got.findings):
        got.findings = [find(plan.whole, got.outcomes[0], got.warnings)]
    unanswered = [f.subject for f in got.findings if not f.answers]

    # With only the vault's own operations, a question that no document answers stays at that.
    has_readers = any(reader_of(operation) != OWN for operation in registry.usable())
    unclear = [s for s in unanswered if s.may_be_live and has_readers and with_model]
    chosen = _chosen(registry, held, unclear, got) if held or unclear else {}
    later = {w.operation.name: Call(w.operation, w.arguments) for w in held} | chosen
    got.outcomes += reads.run([*later.values()])

    got.warnings[:0] = [warning for outcome in got.outcomes for warning in warnings_of(outcome)]
    outcomes = {outcome.operation: outcome for outcome in got.outcomes}
    absent = [(w, _say_unapplied(w, outcomes[w.operation.name], got)) for w in plan.reads]
    # What the documents have words for and the rows have none may have been about the documents.
    doubted = [w.asked for w, terms in absent if any(map(registry.in_documents, terms))]
    if doubted and not plan.subjects and not reads.spent:
        got.outcomes += reads.run([search_for(registry, doubted)])
        got.findings = [find(Subject(t, False), got.outcomes[-1], got.warnings) for t in doubted]
    if chosen.keys() - {wanted.operation.name for wanted in held}:
        got.warnings.append(f"A model chose these reads: {', '.join(chosen)}.")
        unanswered = unanswered if len(unclear) > 1 else [s for s in unanswered if s not in unclear]
    if got.live or len(unanswered) < len(got.findings):
        got.gaps += [
            f"No document, and no operation that you may use, was found for “{subject.text}”."
            for subject in unanswered
        ]
    return got


def search_for(registry: Registry, texts: Sequence[str]) -> Call:
    lines = ("".join(c if c.isprintable() else " " for c in text) for text in texts)
    return Call(registry.named(SEARCH), {"query": BETWEEN_QUERIES.join(lines).strip() or "?"})


def _chosen(
    registry: Registry, held: list[PlannedRead], unclear: list[Subject], got: Gathered
) -> dict[str, Call]:
    from citevault.readers.routing.by_model import propose

    asked = [*(wanted.asked for wanted in held), *(subject.text for subject in unclear)]
    offered = [wanted.operation for wanted in held]
    if unclear:
        taken = {outcome.operation for outcome in got.outcomes} | {o.name for o in offered}
        others = [o for o in registry.usable() if o.name not in taken and o.policy != "shared"]
        terms = term_set(" ".join(asked))
        offered += sorted(others, key=lambda o: -len(terms & term_set(o.description)))
    calls = propose(registry.context.models(), asked, offered, got.warnings)
    return {call.operation.name: call for call in calls}


def _say_unapplied(wanted: PlannedRead, outcome: ReadOutcome, got: Gathered) -> set[str]:
    """Returns the terms that were asked for and are in no row."""
    if not outcome.retained:
        return term_set(" ".join(wanted.left_over))
    name = outcome.operation
    added = [str(v) for key, v in outcome.arguments.items() if v != wanted.arguments.get(key)]
    if not added:  # if a model added any, the report's heading shows what it made of the filters
        got.gaps += [f"{name}: The filter “{text}” was not applied." for text in wanted.unapplied]
    given = term_set(" ".join(added))
    if words := [word for word in wanted.left_over if not term_set(word) <= given]:
        seen = term_set(" ".join(passage.passage.text for passage in outcome.evidence))
        listed = ", ".join(f"“{word}”" for word in words)
        if absent := [word for word in words if not term_set(word) <= seen]:
            none = "them" if len(absent) > 1 else f"“{absent[0]}”"
            got.gaps.append(f"{name}: It was not filtered by {listed}, and no row mentions {none}.")
            return term_set(" ".join(absent))
        got.warnings.append(f"{name}: It was not filtered by {listed}.")
    return set()

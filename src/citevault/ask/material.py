"""All that an answer is made from: what the documents and live sources gave, and what lacks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from citevault.ask.answer import Read
from citevault.ask.plan_question import Planned
from citevault.ask.read_live import Live
from citevault.ask.search_documents import Searched
from citevault.ask.select_quotes import Selected, SubjectMatch
from citevault.evidence.passage import Evidence
from citevault.evidence.statements import Statement
from citevault.readers.execution.outcome import ReadOutcome
from citevault.readers.operation import SEARCH


@dataclass(frozen=True, kw_only=True)
class Material:
    matches: list[SubjectMatch]
    live: list[ReadOutcome]
    reads: list[Read]
    """Every search and live read, in the order that they were made."""
    warnings: list[str]
    gaps: list[str]
    """Warnings about what was asked for and not found. They make the answer partial."""
    taken_as: str | None = None
    """For a follow-up, the question that was searched for."""

    @property
    def statements(self) -> list[Statement]:
        """The documents' statements that answer, best first for each subject."""
        return [statement for match in self.matches for statement in match.relevant.statements]

    def passages(self) -> list[Evidence]:
        """List the passages for a model. Live reads take turns, so that each gets some room."""
        rounds = zip_longest(*(outcome.evidence for outcome in self.live))
        return self.passages_with(item for items in rounds for item in items if item)

    def passages_with(self, live: Iterable[Evidence]) -> list[Evidence]:
        """List the passages that answer, then `live`, then the documents' other passages."""
        answering = [statement.evidence for statement in self.statements]
        others = [passage for match in self.matches for passage in match.relevant.passages]
        return list(dict.fromkeys([*answering, *live, *others]))


def combine(planned: Planned, searched: Searched, selected: Selected, live: Live) -> Material:
    """Put the results of the stages together, and name the subjects that nothing covers."""
    reads = [Read(outcome.operation, outcome.status) for outcome in live.outcomes]
    if live.for_documents:
        reads.append(Read(SEARCH, searched.found.status))
    elif searched.subjects:
        reads.insert(0, Read(SEARCH, searched.found.status))

    gaps = [*planned.plan.gaps, *live.gaps]
    # If nothing at all was found, the status says so, and no subject needs naming.
    if live.outcomes or any(match.answers for match in selected.matches):
        gaps += [
            f"No document, and no operation that you may use, was found for “{subject.text}”."
            for subject in live.uncovered
        ]
    return Material(
        matches=selected.matches,
        live=live.outcomes,
        reads=reads,
        warnings=[
            *row_conflicts(live.outcomes),
            *planned.warnings,
            *searched.found.warnings,
            *selected.warnings,
            *live.warnings,
        ],
        gaps=gaps,
        taken_as=planned.question.text if planned.question.is_follow_up else None,
    )


def row_conflicts(outcomes: Sequence[ReadOutcome]) -> list[str]:
    """Warn of rows that give different values for the same field of the same thing."""
    # The kind of thing is part of the key, since a task and a container may share a name.
    reported: dict[tuple[str, str, str], dict[str, str]] = defaultdict(dict)
    for outcome in outcomes:
        kind = outcome.subject
        for row in outcome.rows:
            if not kind or kind not in row or _is_marker(row[kind]):
                continue
            for field, value in row.items():
                if not _is_marker(value):
                    values = reported[kind.casefold(), row[kind].casefold(), field.casefold()]
                    values.setdefault(value.casefold(), f"{outcome.operation} gives “{value}”")
    return [
        f"The {field} of {kind} {name} differs: {', and '.join(values.values())}."
        for (kind, name, field), values in reported.items()
        if len(values) > 1
    ]


def _is_marker(value: str) -> bool:
    return value.startswith(("[omitted", "[removed"))

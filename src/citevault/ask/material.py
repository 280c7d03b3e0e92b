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
    """Every search and live read. The search is last if it only adds to live reads."""
    warnings: list[str]
    gaps: list[str]
    """Warnings about what was asked for and not found. They make the answer partial."""
    taken_as: str | None = None
    """For a follow-up, the question that was searched for."""
    notices: Sequence[str] = ()
    """Gaps that must be read before the rows, such as a filter that was not applied."""
    live_first: bool = False
    """Whether the live reads answer better than the documents."""
    uses_documents: bool = True
    """False if the question was a live one, and the search added nothing to its answer."""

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
    matches = [match for match in selected.matches if _adds(match, live)]
    document_warnings: list[str] = []
    if matches:
        document_warnings += searched.found.warnings
        document_warnings += [warning for match in matches for warning in match.warnings]

    gaps = []
    # If nothing at all was found, the status says so, and no subject needs naming.
    if live.covered or any(match.answers for match in matches):
        gaps = [
            f"No document, and no operation that you may use, was found for “{subject.text}”."
            for subject in selected.unanswered
            if subject not in live.covered
        ]
    search = Read(SEARCH, searched.found.status)
    live_reads = [Read(outcome.operation, outcome.status) for outcome in live.outcomes]
    is_all_live = live.covered.issuperset(searched.subjects)
    convincing = {match.subject for match in matches if match.is_convincing}
    return Material(
        matches=matches,
        live=live.outcomes,
        reads=[*live_reads, search] if is_all_live else [search, *live_reads],
        warnings=[
            *row_conflicts(live.outcomes),
            *planned.warnings,
            *document_warnings,
            *live.warnings,
        ],
        gaps=[*live.not_applied, *gaps],
        notices=live.not_applied,
        live_first=bool(live.observed) and convincing <= live.answered,
        uses_documents=bool(matches),
        taken_as=planned.question.text if planned.question.is_follow_up else None,
    )


def _adds(match: SubjectMatch, live: Live) -> bool:
    """Whether what the documents say is of use beside the live reads on the same subject."""
    if match.subject in live.answered:
        return match.is_convincing
    return match.answers or match.subject not in live.observed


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

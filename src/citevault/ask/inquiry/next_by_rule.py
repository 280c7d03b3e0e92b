"""Choose an inquiry's reads by rule: search, read around the best lines, look up names there."""

import re
from collections import Counter
from collections.abc import Sequence

from citevault.ask.search_documents import as_query
from citevault.evidence.terms import content_terms, term_set
from citevault.readers.execution.outcome import ReadOutcome
from citevault.readers.operation import SEARCH, Call, Operation, reader_of, validated_arguments
from citevault.readers.permissions import Registry
from citevault.settings.parameters import takes

PROJECT_SEARCH = "project_search"
PROJECT_READ = "project_read"
MOST_RANGES = 4
MOST_NAMES = 2
# How much is read around a line that a search found.
LINES_BEFORE = 6
LINES_AFTER = 18
_HIT = re.compile(r'file: "?(.+?)"?; line: (\d+);')
_NAME = re.compile(r"\b(?:[^\W_]+_\w+|[a-z]+[A-Z]\w+|[A-Z][a-z]+[A-Z]\w+)\b")


def project_searches(registry: Registry) -> list[Operation]:
    """List each project reader's search operation."""
    return [o for o in registry.usable() if o.name.endswith(f".{PROJECT_SEARCH}")]


def first_reads(registry: Registry, question: str) -> list[Call]:
    """Search the documents, make the planned reads, and search the named projects, or else all."""
    calls = [Call(registry.named(SEARCH), {"query": as_query(question)})]
    calls += [read.call for read in registry.plan(question).reads if not read.binding.lacking]
    searches = project_searches(registry)
    named = [search for search in searches if term_set(reader_of(search)) <= term_set(question)]
    if words := " ".join(re.findall(r"\w+", question)):
        calls += [Call(search, {"text": words, "exact": False}) for search in named or searches]
    return calls


def next_reads(registry: Registry, question: str, outcomes: Sequence[ReadOutcome]) -> list[Call]:
    """Read around the search's hits, then look up the names found there, and then stop."""
    usable = {operation.name: operation for operation in registry.usable()}
    searches = [outcome for outcome in outcomes if is_loose_search(outcome)]
    ranges = [call for each in searches for call in _reads_around_hits(usable, each)][:MOST_RANGES]
    range_keys = [_key(call) for call in ranges]
    ranges_read = [each for each in outcomes if (each.operation, each.arguments) in range_keys]
    if len(ranges_read) < len(ranges):
        calls = ranges
    else:
        calls = _searches_for_names(usable, question, ranges_read)
    done = [(outcome.operation, outcome.arguments) for outcome in outcomes]
    return [call for call in calls if _key(call) not in done]


def is_loose_search(outcome: ReadOutcome) -> bool:
    """Whether this searched a project for any of some words, which only shows where to read."""
    return (
        outcome.operation.endswith(f".{PROJECT_SEARCH}") and outcome.arguments.get("exact") is False
    )


def _key(call: Call) -> tuple[str, object]:
    return call.operation.name, validated_arguments(call.operation, call.arguments)


def _reads_around_hits(usable: dict[str, Operation], search: ReadOutcome) -> list[Call]:
    read = usable.get(search.operation.removesuffix(PROJECT_SEARCH) + PROJECT_READ)
    if not read:
        return []
    span = LINES_BEFORE + LINES_AFTER
    places: list[tuple[str, int]] = []
    for claim in search.claims:
        if hit := _HIT.match(claim.text):
            file = hit[1]
            line = int(hit[2])
            if not any(file == other and abs(line - at) <= span for other, at in places):
                places.append((file, line))
    return [
        Call(
            read,
            {
                "path": file,
                "start_line": max(1, line - LINES_BEFORE),
                "end_line": line + LINES_AFTER,
            },
        )
        for file, line in places
        if takes(read.parameters["path"], file)
    ]


def _searches_for_names(
    usable: dict[str, Operation], question: str, read: Sequence[ReadOutcome]
) -> list[Call]:
    """Search for the identifiers that have the most of the question's words, and at least two."""
    asked = set(content_terms(question))
    scores: Counter[tuple[str, str]] = Counter()
    for outcome in read:
        for name in _NAME.findall("\n".join(claim.text for claim in outcome.claims)):
            search = outcome.operation.removesuffix(PROJECT_READ) + PROJECT_SEARCH
            scores[search, name] = len(asked & term_set(name))
    return [
        Call(usable[search], {"text": name})
        for (search, name), score in scores.most_common(MOST_NAMES)
        if score > 1 and search in usable and takes(usable[search].parameters["text"], name)
    ]

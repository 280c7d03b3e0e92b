"""Choose an inquiry's reads by rule: search, and then read the code that was found."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from citevault.ask.search_documents import as_query
from citevault.evidence.terms import term_set
from citevault.index.code.question import read_question
from citevault.readers.execution.outcome import ReadOutcome
from citevault.readers.operation import SEARCH, Arguments, Call, Operation, reader_of
from citevault.readers.permissions import Registry
from citevault.regexes import lazy_regex
from citevault.settings.parameters import takes

PROJECT_SEARCH = "project_search"
PROJECT_READ = "project_read"
MOST_RANGES = 12
_HIT = lazy_regex(r'file: "?(.+?)"?; line: \d+; read: (\d+)-(\d+);(?P<closest> match: closest;)?')


def project_searches(registry: Registry) -> list[Operation]:
    """List each project reader's search operation."""
    return [o for o in registry.usable() if o.name.endswith(f".{PROJECT_SEARCH}")]


def first_reads(registry: Registry, question: str) -> list[Call]:
    """Search the documents, make the planned reads, and search the named projects, or else all."""
    calls = [Call(registry.named(SEARCH), {"query": as_query(question)})]
    calls += [read.call for read in registry.plan(question).reads if not read.binding.lacking]
    searches = project_searches(registry)
    named = [search for search in searches if term_set(reader_of(search)) <= term_set(question)]
    if read_question(question).is_lookup:  # the lines that only have the name would bury it
        calls = [call for call in calls if call.operation not in searches]
    if re.search(r"\w", question):
        loosely: Arguments = {"text": as_query(question), "exact": False}
        calls += [Call(search, loosely) for search in named or searches]
    return calls


def next_reads(registry: Registry, outcomes: Sequence[ReadOutcome]) -> list[Call]:
    """Read what the searches found. Several projects take turns."""
    usable = {operation.name: operation for operation in registry.usable()}
    found = [_reads_of(usable, outcome) for outcome in outcomes if is_loose_search(outcome)]
    return [call for turn in zip_longest(*found) for call in turn if call][:MOST_RANGES]


def is_loose_search(outcome: ReadOutcome) -> bool:
    """Whether this searched a project for any of some words, which only shows where to read."""
    return (
        outcome.operation.endswith(f".{PROJECT_SEARCH}") and outcome.arguments.get("exact") is False
    )


def found_only_closest(outcomes: Sequence[ReadOutcome]) -> bool:
    """Whether the loose searches advised some ranges, and were sure of none."""
    rows = [claim.text for each in outcomes if is_loose_search(each) for claim in each.claims]
    hits = [hit for row in rows if (hit := _HIT.match(row))]
    return bool(hits) and all(hit["closest"] for hit in hits)


def _reads_of(usable: dict[str, Operation], search: ReadOutcome) -> list[Call]:
    """Make a call for each range that a search advises reading."""
    read = usable.get(search.operation.removesuffix(PROJECT_SEARCH) + PROJECT_READ)
    if not read:
        return []
    # A resumed inquiry has only the rows' text.
    hits = filter(None, (_HIT.match(claim.text) for claim in search.claims))
    return [
        Call(read, {"path": hit[1], "start_line": int(hit[2]), "end_line": int(hit[3])})
        for hit in hits
        if takes(read.parameters["path"], hit[1])
    ]

"""What to read next, by rule: search, read around the best lines, and look up the names there."""

import re
from collections import Counter
from collections.abc import Sequence

from citevault.ask.collect_evidence import search_for
from citevault.evidence.terms import content_terms, term_set
from citevault.readers.execution.outcome import ReadOutcome
from citevault.readers.execution.run import Call
from citevault.readers.operation import Operation, reader_of, validated_arguments
from citevault.readers.registry import Registry
from citevault.readers.routing.plan import Plan
from citevault.settings.parameters import takes

SEARCH, READ = "project_search", "project_read"
RANGES, NAMES = 4, 2
BEFORE, AFTER = 6, 18
_HIT = re.compile(r'file: "?(.+?)"?; line: (\d+);')
_NAME = re.compile(r"\b(?:[^\W_]+_\w+|[a-z]+[A-Z]\w+|[A-Z][a-z]+[A-Z]\w+)\b")


def project_searches(registry: Registry) -> list[Operation]:
    return [o for o in registry.usable() if o.name.endswith(f".{SEARCH}")]


def opening(registry: Registry, question: str, planned: Plan) -> list[Call]:
    """The documents, the question's direct reads, and the projects that it names, or else all."""
    searches = project_searches(registry)
    named = [o for o in searches if term_set(reader_of(o)) <= term_set(question)]
    words = " ".join(re.findall(r"\w+", question))
    return [
        search_for(registry, [question]),
        *(Call(wanted.operation, wanted.arguments) for wanted in planned.reads),
        *(Call(o, {"text": words, "exact": False}) for o in named or searches if words),
    ]


def following(registry: Registry, question: str, outcomes: Sequence[ReadOutcome]) -> list[Call]:
    """Nothing once the names have been looked up."""
    usable = {operation.name: operation for operation in registry.usable()}
    loose = [outcome for outcome in outcomes if is_lead(outcome)]
    ranges = [call for outcome in loose for call in _ranges(usable, outcome)][:RANGES]
    read = [o for o in outcomes if any((o.operation, o.arguments) == _key(c) for c in ranges)]
    done = [(outcome.operation, outcome.arguments) for outcome in outcomes]
    wanted = ranges if len(read) < len(ranges) else _names(usable, question, read)
    return [call for call in wanted if _key(call) not in done]


def is_lead(outcome: ReadOutcome) -> bool:
    """A search by loose words only shows where to read."""
    return outcome.operation.endswith(f".{SEARCH}") and outcome.arguments.get("exact") is False


def _key(call: Call) -> tuple[str, object]:
    return call.operation.name, validated_arguments(*call)


def _ranges(usable: dict[str, Operation], search: ReadOutcome) -> list[Call]:
    reading = usable.get(search.operation.removesuffix(SEARCH) + READ)
    taken: list[tuple[str, int]] = []
    for claim in search.claims:
        if hit := _HIT.match(claim.text):
            file, line = hit[1], int(hit[2])
            if not any(file == other and abs(line - at) <= BEFORE + AFTER for other, at in taken):
                taken.append((file, line))
    return [
        Call(reading, {"path": file, "start_line": max(1, line - BEFORE), "end_line": line + AFTER})
        for file, line in taken
        if reading and takes(reading.parameters["path"], file)
    ]


def _names(usable: dict[str, Operation], question: str, read: Sequence[ReadOutcome]) -> list[Call]:
    """Those in the code that have the most of the question's words, and at least two."""
    asked, scores = set(content_terms(question)), Counter[tuple[str, str]]()
    for outcome in read:
        for name in _NAME.findall("\n".join(claim.text for claim in outcome.claims)):
            search = outcome.operation.removesuffix(READ) + SEARCH
            scores[search, name] = len(asked & term_set(name))
    return [
        Call(usable[search], {"text": name})
        for (search, name), score in scores.most_common(NAMES)
        if score > 1 and search in usable and takes(usable[search].parameters["text"], name)
    ]

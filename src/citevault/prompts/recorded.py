"""Make an input of a call in the ledger, as long as all that it was shown may still be used."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace

from citevault.access.principal import TAKEN_OUT
from citevault.cases import records
from citevault.context import Context
from citevault.errors import NotFound
from citevault.evidence.excerpts import excerpt_of
from citevault.evidence.passage import Evidence
from citevault.evidence.source import Source
from citevault.index import passages
from citevault.llm import log
from citevault.llm.client import Json
from citevault.llm.prompt import shown
from citevault.prompts.case_file import Case
from citevault.prompts.tasks import Input, Task
from citevault.sources.visibility import Hidden
from citevault.store import Transaction, versions

# Every line of a source begins with its number, so a source's text can match neither of these.
_PASSAGE = re.compile(r'(?m)^\[(E\d+)\] ("(?:[^"\\\n]|\\.)*"), under .*(?:\n\d+\| .*)+')
_QUESTION = re.compile(r'(?m)^Question: (".*")$')


def latest(context: Context, task: Task, count: int) -> dict[str, Case]:
    """Make cases of the task's latest calls that the reader may see."""
    calls = log.with_requests(context.db, context.principal.visibilities, task.purpose, count)
    return {f"call {call}": Case(call=call) for call in calls}


def load(context: Context, task: Task, name: str, call: int) -> Input:
    """Make an input of one call. Raises `NotFound` if the call cannot be repeated."""
    record = log.record(context.db, None, context.principal.visibilities, call)
    if record.call.purpose != task.purpose:
        raise NotFound(f"Call {call} was for {record.call.purpose}, not {task.purpose}.")
    if record.request is None:
        raise NotFound("Its request was purged, or is too old to be kept.")
    material = _material_of(json.loads(record.request))
    with context.db.read() as tx:
        rows = tx.rows("SELECT source, digest FROM call_sources WHERE call_id = ?", call)
        sources = [(source, digest) for source, digest in rows]
        if is_taken_out(tx, context, sources):
            raise NotFound("It was shown a source that has been taken out.")
        given = Input(name=name, material=material, sources=sources)
        if task.writes_claims:
            asked = _QUESTION.search(material)
            question = json.loads(asked[1]) if asked else ""
            return replace(given, question=question, evidence=_evidence(tx, material, sources))
        if task.purpose in ("constructor", "verifier"):
            return _of_case(tx, given, call)
    return given


def _material_of(request: Json) -> str:
    """Return what a request showed after its instructions. An agent's task has no messages."""
    if "messages" in request:
        return str(request["messages"][-1]["content"])
    return str(request["input"])


def is_taken_out(tx: Transaction, context: Context, sources: Iterable[tuple[str, str]]) -> bool:
    """Whether any was taken out. The owner may still read it, but no model is sent it again."""
    hidden = Hidden(tx, [each for each in context.principal.visibilities if each != TAKEN_OUT])
    return any(hidden.named_version(name, digest) for name, digest in sources)


def _of_case(tx: Transaction, given: Input, call: int) -> Input:
    row = tx.row("SELECT case_id, role FROM case_calls WHERE call_id = ?", call)
    case = records.get(tx, row["case_id"]) if row else None
    if not row or not case:
        raise NotFound("Its investigation never sent it.")
    return replace(given, request=records.request(tx, case), binding=case.bindings[row["role"]])


def _evidence(
    tx: Transaction, material: str, sources: list[tuple[str, str]]
) -> dict[str, Evidence]:
    """Find each passage that was shown in the index, since the checker needs its structure."""
    indexed: dict[tuple[str, str], Evidence] = {}
    retained: dict[str, Source] = {}
    for (name, digest), row in versions.sources_of(tx, sources).items():
        for each in passages.of_source(tx, row["id"]):
            indexed[name, _lines_of(shown("", each))] = each
        retained[name] = Source(name, versions.text_of(tx, row["id"], digest) or "", row["kind"])
    evidence = {}
    for block in _PASSAGE.finditer(material):
        name = json.loads(block[2])
        passage = indexed.get((name, _lines_of(block[0]))) or _excerpt(retained.get(name), block[0])
        if not passage:
            raise NotFound(f"A passage of {name} has changed since, or is not in the index.")
        evidence[block[1]] = passage
    return evidence


def _excerpt(source: Source | None, block: str) -> Evidence | None:
    """Cut the lines again if they were shown as an excerpt, as code is."""
    numbers = [int(number) for number in re.findall(r"(?m)^(\d+)\| ", block)]
    if not source or not source.text or numbers[-1] > len(source.lines):
        return None
    excerpt = excerpt_of(source, numbers[0], numbers[-1])
    return excerpt if _lines_of(shown("", excerpt)) == _lines_of(block) else None


def _lines_of(block: str) -> str:
    """A passage without its name and line numbers, which change when its file does elsewhere."""
    return re.sub(r"(?m)^\d+\| ", "", block.partition(", under ")[2])

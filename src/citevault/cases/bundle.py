"""A case as a folder that can be checked with no vault. Each body is a file, in canonical form."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass

from pydantic import BaseModel

from citevault.cases import feedback, records, report, validate_output
from citevault.cases.inputs import Annotation, Digests, shaped
from citevault.cases.outputs import SHAPES, Cited, parts_of
from citevault.cases.request import FrozenRequest
from citevault.cases.status import ADOPTED
from citevault.cases.views import Case
from citevault.errors import CitevaultError, InvalidInput
from citevault.evidence.findings import Finding
from citevault.evidence.source import digest_of
from citevault.store import Transaction, bundles
from citevault.store.clock import timestamp

RECORD = "case.json"
_PARTS = ("request", "profile", "candidate", "verdict")


@dataclass(frozen=True)
class Export:
    report: str
    """Markdown."""
    files: dict[str, str]
    """The bundle, by path."""
    path: str | None = None


class _Entry(BaseModel):
    sequence: int
    digest: str


class _Record(BaseModel):
    case: str
    disposition: str | None
    digests: Digests
    assessments: list[_Entry]
    decisions: list[_Entry]


def export(tx: Transaction, record: records.Record, case: Case) -> Export:
    frozen, text = records.request(tx, record), report.markdown(case)
    rest = {
        key: value
        for key, value in asdict(case).items()
        if key not in ("request", "candidate", "verdict")
    }
    files = {"report.md": text, RECORD: json.dumps(rest, ensure_ascii=False, indent=1)}
    files |= {f"{part}.json": body for part in _PARTS if (body := records.body(tx, record, part))}
    files |= {bundles.source_path(source.digest): source.text for source in frozen.sources}
    select = "SELECT sequence, body FROM case_feedback WHERE case_id = ?"
    files |= {_feedback_path(sequence): body for sequence, body in tx.rows(select, record.id)}
    return Export(text, dict(bundles.with_manifest(files.items(), timestamp(tx.now()))))


def check(bundle: bundles.Bundle) -> tuple[str, int, list[Finding]]:
    """With the case's id and the number of its citations."""
    kept = bundle.record(RECORD, _Record)
    wanted = {f"{part}.json": getattr(kept.digests, part) for part in _PARTS}
    wanted |= {_feedback_path(e.sequence): e.digest for e in (*kept.assessments, *kept.decisions)}
    faults = [
        Finding("file", "blocking", f"{name} does not have the digest that the case gives it.")
        for name, digest in wanted.items()
        if (digest_of(bundle.text(name)) if name in bundle.present else None) != digest
    ]
    try:
        return kept.case, sum(_resolved(bundle, kept)), faults
    except CitevaultError as error:
        return kept.case, 0, [*faults, Finding("bad_citation", "blocking", error.message)]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return (
            kept.case,
            0,
            [*faults, Finding("file", "blocking", "A body is not as a case has it.")],
        )


def _resolved(bundle: bundles.Bundle, kept: _Record) -> Iterator[int]:
    body = bundle.text("request.json")
    paths = [bundles.source_path(source["digest"]) for source in json.loads(body)["sources"]]
    frozen = FrozenRequest.opened(body, [*map(bundle.text, paths)])
    if frozen.body != body:
        raise InvalidInput("The sources are not those that the request names.")
    disposition = None
    for role, column in ADOPTED.items():
        if text := bundle.text(column.replace("_digest", ".json")):
            validate_output.check(output := SHAPES[role].model_validate_json(text), frozen)
            disposition = getattr(output, "disposition", None)
            yield sum(len(p.citations) for _, p in parts_of(output) if isinstance(p, Cited))
    if disposition != kept.disposition:
        raise InvalidInput("The case gives another disposition than its verdict.")
    for entry in kept.assessments:
        assessment = json.loads(bundle.text(_feedback_path(entry.sequence)))
        if (assessment["case"], assessment["digests"]) != (kept.case, vars(kept.digests)):
            raise InvalidInput(f"Assessment {entry.sequence} is of something else.")
        for annotation in shaped(list[Annotation], assessment["annotations"], "An assessment"):
            feedback.check_annotation(annotation, frozen)
            yield len(annotation.citations)
    for entry in kept.decisions:
        decision = json.loads(bundle.text(_feedback_path(entry.sequence)))
        if decision["assessment_digest"] not in (one.digest for one in kept.assessments):
            raise InvalidInput(f"Decision {entry.sequence} is on no assessment of the case.")


def _feedback_path(sequence: int) -> str:
    return f"feedback/{sequence}.json"

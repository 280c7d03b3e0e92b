"""Export a case as a folder of files, and check such a folder without a vault."""

import json
from dataclasses import asdict, dataclass

from pydantic import BaseModel

from citevault.cases import feedback, records, report, validate_output
from citevault.cases.inputs import Annotation, Digests, parse_as
from citevault.cases.outputs import SHAPES, Cited, points_of
from citevault.cases.profiles import OUTPUT_OF
from citevault.cases.request import FrozenRequest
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


class _FeedbackEntry(BaseModel):
    sequence: int
    digest: str


class _CaseFile(BaseModel):
    case: str
    disposition: str | None
    digests: Digests
    assessments: list[_FeedbackEntry]
    decisions: list[_FeedbackEntry]


def export(tx: Transaction, record: records.Record, case: Case) -> Export:
    """Build the report and the bundle's files. Each stored body is a file, in canonical form."""
    request = records.request(tx, record)
    markdown = report.markdown(case)
    summary = asdict(case)
    for part in ("request", "candidate", "verdict"):  # these have files of their own
        del summary[part]
    files = {"report.md": markdown, RECORD: json.dumps(summary, ensure_ascii=False, indent=1)}
    for part in _PARTS:
        if body := records.body(tx, record, part):
            files[f"{part}.json"] = body
    for source in request.sources:
        files[bundles.source_path(source.digest)] = source.text
    for row in tx.rows("SELECT sequence, body FROM case_feedback WHERE case_id = ?", record.id):
        files[_feedback_path(row["sequence"])] = row["body"]
    return Export(markdown, dict(bundles.with_manifest(files.items(), timestamp(tx.now()))))


def check(bundle: bundles.Bundle) -> tuple[str, int, list[Finding]]:
    """Check a bundle. Returns the case's id, the number of its citations, and the faults found."""
    case = bundle.record(RECORD, _CaseFile)
    faults = _digest_faults(bundle, case)
    citations = 0
    try:
        request = _load_request(bundle)
        citations = _check_outputs(bundle, case, request) + _check_feedback(bundle, case, request)
    except CitevaultError as error:
        faults.append(Finding("bad_citation", "blocking", error.message))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        faults.append(Finding("file", "blocking", "A body is not as a case has it."))
    return case.case, citations, faults


def _digest_faults(bundle: bundles.Bundle, case: _CaseFile) -> list[Finding]:
    expected = {f"{part}.json": getattr(case.digests, part) for part in _PARTS}
    for entry in case.assessments + case.decisions:
        expected[_feedback_path(entry.sequence)] = entry.digest
    faults = []
    for name, digest in expected.items():
        actual = digest_of(bundle.text(name)) if name in bundle.present else None
        if actual != digest:
            message = f"{name} does not have the digest that the case gives it."
            faults.append(Finding("file", "blocking", message))
    return faults


def _load_request(bundle: bundles.Bundle) -> FrozenRequest:
    body = bundle.text("request.json")
    paths = [bundles.source_path(source["digest"]) for source in json.loads(body)["sources"]]
    request = FrozenRequest.from_stored(body, [bundle.text(path) for path in paths])
    if request.body != body:
        raise InvalidInput("The sources are not those that the request names.")
    return request


def _check_outputs(bundle: bundles.Bundle, case: _CaseFile, request: FrozenRequest) -> int:
    """Check the candidate and the verdict. Returns how many citations they have."""
    citations = 0
    disposition = None
    for role, part in OUTPUT_OF.items():
        if text := bundle.text(f"{part}.json"):
            output = SHAPES[role].model_validate_json(text)
            validate_output.check(output, request)
            disposition = getattr(output, "disposition", None)
            for _, point in points_of(output):
                if isinstance(point, Cited):
                    citations += len(point.citations)
    if disposition != case.disposition:
        raise InvalidInput("The case gives another disposition than its verdict.")
    return citations


def _check_feedback(bundle: bundles.Bundle, case: _CaseFile, request: FrozenRequest) -> int:
    """Check the assessments and decisions. Returns how many citations they have."""
    citations = 0
    for entry in case.assessments:
        assessment = json.loads(bundle.text(_feedback_path(entry.sequence)))
        if (assessment["case"], assessment["digests"]) != (case.case, vars(case.digests)):
            raise InvalidInput(f"Assessment {entry.sequence} is of something else.")
        for annotation in parse_as(list[Annotation], assessment["annotations"], "An assessment"):
            feedback.check_annotation(annotation, request)
            citations += len(annotation.citations)
    assessment_digests = [entry.digest for entry in case.assessments]
    for entry in case.decisions:
        decision = json.loads(bundle.text(_feedback_path(entry.sequence)))
        if decision["assessment_digest"] not in assessment_digests:
            raise InvalidInput(f"Decision {entry.sequence} is on no assessment of the case.")
    return citations


def _feedback_path(sequence: int) -> str:
    return f"feedback/{sequence}.json"

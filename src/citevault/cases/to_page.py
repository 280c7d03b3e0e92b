"""Restate an accepted answer with citations of the vault's own sources, so it can turn stale."""

from dataclasses import dataclass

from citevault.cases import diffs, records, status
from citevault.cases.request import CaseSource
from citevault.cases.views import Case
from citevault.context import Context
from citevault.errors import Conflict, InvalidInput
from citevault.evidence.lines import with_lf
from citevault.evidence.source import Citation, Claim, Source
from citevault.sources import freshness
from citevault.store import Row, Transaction, versions


@dataclass(frozen=True)
class Offer:
    question: str
    claims: list[Claim]
    warnings: list[str]


def offer(context: Context, record: records.Record, case: Case) -> Offer:
    if reason := _objection(record):
        raise Conflict(reason)
    if record.row["restricted"]:
        context.principal.require_person("show everyone what was only for operators")
    if not (case.request and case.candidate):
        raise Conflict(f"The case {record.id} was purged.")
    with context.db.read() as tx:
        rows = records.sources(tx, record)
    freshness.refresh(context.db, context.settings, {row["path"] for row in rows if row["path"]})
    cited = {c.source for claim in case.candidate.claims for c in claim.citations}
    with context.db.read() as tx:
        pairs = zip(case.request.sources, rows, strict=True)
        now = {s.name: _now(tx, context, s, row) for s, row in pairs if s.name in cited}
    claims, warnings = [], []
    for point in case.candidate.claims:
        moved = [_moved(citation, *now[citation.source]) for citation in point.citations]
        if all(moved):
            claims.append(Claim(point.text, [*filter(None, moved)], "unchecked"))
        else:
            warnings.append(
                f"This was left out, since it cites lines that the patch removed: {point.text}"
            )
    if not claims:
        raise InvalidInput("No claim of it rests on lines that the files now have.")
    if not warnings:  # the answer rests on all the claims
        basis = list(dict.fromkeys(c for claim in claims for c in claim.citations))
        claims.insert(0, Claim(case.candidate.answer, basis, "unchecked", "inference"))
    return Offer(case.request.question, claims, warnings)


def objections(tx: Transaction, case_id: str) -> list[str]:
    """To a draft of a case that was put on hold or rejected after it was proposed."""
    record = records.get(tx, case_id)
    return [reason] if record and (reason := _objection(record)) else []


def _objection(record: records.Record) -> str | None:
    if record.row["disposition"] != "accepted":
        return f"The verifier did not accept the case {record.id}."
    if (review := status.review(record)) in ("hold", "rejected"):
        return f"The case {record.id} is {'on hold' if review == 'hold' else review}."
    return None


def _now(
    tx: Transaction, context: Context, kept: CaseSource, row: Row
) -> tuple[Source, dict[int, int]]:
    """The vault's source that still has all its lines, and their numbers there."""
    found = tx.row(
        "SELECT * FROM sources WHERE state = 'current' AND visibility = 'shared'"
        " AND (id = ? OR path = ? OR (? AND name = ?))",
        *(row["origin_id"], row["path"], not row["path"], kept.name),
    )
    if not found:
        hint = "A page cites only the vault's sources: `citevault add` its folder first."
        raise InvalidInput(f"{kept.name} is not in the vault.", hint)
    text = versions.text_of(tx, found["id"], found["digest"]) or ""
    source = Source(found["name"], text, path=found["path"])
    lines = (
        diffs.lines_after(kept)
        if row["is_patch"]
        else {n: (n, t) for n, t in kept.numbered.items()}
    )
    same = [
        _bare(source.lines[at - 1]) == _bare(t)
        for at, t in lines.values()
        if at <= len(source.lines)
    ]
    if len(same) < len(lines) or not all(same):
        raise Conflict(f"{source.name} has changed since the case was opened.", "Open a new case.")
    return source, {number: at for number, (at, _) in lines.items()}


def _bare(line: str) -> str:
    return with_lf(line).strip("\ufeff\n")


def _moved(citation: Citation, source: Source, numbers: dict[int, int]) -> Citation | None:
    if not all(n in numbers for n in range(citation.start_line, citation.end_line + 1)):
        return None
    start, end = numbers[citation.start_line], numbers[citation.end_line]
    quote = source.between(start, end).strip()
    return (
        Citation(source.name, source.digest, start, end, quote, path=source.path) if quote else None
    )

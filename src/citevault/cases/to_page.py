"""Turn an accepted answer into a page's claims. They cite the vault, so they can go stale."""

from dataclasses import dataclass

from citevault.cases import places, records, status
from citevault.cases.request import CaseSource
from citevault.cases.views import Case
from citevault.context import Context
from citevault.errors import Conflict, InvalidInput
from citevault.evidence.code.structure import read_code
from citevault.evidence.lines import with_lf
from citevault.evidence.patches import PatchLine
from citevault.evidence.source import Citation, Claim, Source
from citevault.sources import freshness
from citevault.store import Row, Transaction, versions


@dataclass(frozen=True)
class PageContent:
    question: str
    claims: list[Claim]
    warnings: list[str]


@dataclass(frozen=True)
class _VaultSource:
    """The vault's current version of one of a case's sources."""

    source: Source
    line_numbers: dict[int, int]
    """From a line's number in the case to its number in the vault."""
    patch_lines: dict[int, PatchLine]


def build(context: Context, record: records.Record, case: Case) -> PageContent:
    """Restate the candidate's claims with citations of the vault's current sources."""
    if reason := _objection(record):
        raise Conflict(reason)
    if record.row["restricted"]:
        context.principal.require_person("show everyone what was only for operators")
    if not (case.request and case.candidate):
        raise Conflict(f"The case {record.id} was purged.")
    with context.db.read() as tx:
        rows = records.sources(tx, record)
    freshness.refresh(context.db, context.settings, {row["path"] for row in rows if row["path"]})
    cited = {citation.source for claim in case.candidate.claims for citation in claim.citations}
    with context.db.read() as tx:
        in_vault = {
            copy.name: _find_in_vault(tx, copy, row)
            for copy, row in zip(case.request.sources, rows, strict=True)
            if copy.name in cited
        }
    claims = []
    warnings = []
    for point in case.candidate.claims:
        citations = [_cite_vault(old, in_vault[old.source]) for old in point.citations]
        if all(citations):
            claims.append(Claim(point.text, list(filter(None, citations)), "unchecked"))
        else:
            warnings.append(
                f"This was left out, since it cites lines that the patch removed: {point.text}"
            )
    if not claims:
        raise InvalidInput("No claim of it rests on lines that the files now have.")
    if not warnings:  # the answer rests on all the claims
        basis = list(dict.fromkeys(citation for claim in claims for citation in claim.citations))
        claims.insert(0, Claim(case.candidate.answer, basis, "unchecked", kind="inference"))
    return PageContent(case.request.question, claims, warnings)


def objections(tx: Transaction, case_id: str) -> list[str]:
    """Return the reasons not to publish a case's draft, such as a hold placed after proposing."""
    record = records.get(tx, case_id)
    reason = _objection(record) if record else None
    return [reason] if reason else []


def _objection(record: records.Record) -> str | None:
    if record.row["disposition"] != "accepted":
        return f"The verifier did not accept the case {record.id}."
    review = status.review(record)
    if review == "hold":
        return f"The case {record.id} is on hold."
    if review == "rejected":
        return f"The case {record.id} is rejected."
    return None


def _find_in_vault(tx: Transaction, copy: CaseSource, row: Row) -> _VaultSource:
    """Find the source that a case copied. Raise unless it still has all the copied lines."""
    match_by_name = not row["path"]
    found = tx.row(
        "SELECT * FROM sources WHERE state = 'current' AND visibility = 'shared'"
        " AND (id = ? OR path = ? OR (? AND name = ?))",
        row["origin_id"],
        row["path"],
        match_by_name,
        copy.name,
    )
    if not found:
        hint = "A page cites only the vault's sources: `citevault add` its folder first."
        raise InvalidInput(f"{copy.name} is not in the vault.", hint)
    text = versions.text_of(tx, found["id"], found["digest"]) or ""
    source = Source(found["name"], text, path=found["path"])
    if row["is_patch"]:
        expected = {
            number: (line.new, line.content)
            for number, line in copy.patch_lines.items()
            if line.number_in("new")
        }
    else:
        expected = {number: (number, line) for number, line in copy.numbered.items()}
    line_numbers = {}
    for case_number, (number, line) in expected.items():
        if number > len(source.lines) or _bare(source.lines[number - 1]) != _bare(line):
            message = f"{source.name} has changed since the case was opened."
            raise Conflict(message, "Open a new case.")
        line_numbers[case_number] = number
    return _VaultSource(source, line_numbers, copy.patch_lines if row["is_patch"] else {})


def _bare(line: str) -> str:
    """Strip a line's ending and any byte order mark."""
    return with_lf(line).strip("\ufeff\n")


def _cite_vault(citation: Citation, target: _VaultSource) -> Citation | None:
    """Cite the same lines in the vault. None if the patch removed any of them, or all are blank."""
    cited_lines = range(citation.start_line, citation.end_line + 1)
    if not all(number in target.line_numbers for number in cited_lines):
        return None
    start = target.line_numbers[citation.start_line]
    end = target.line_numbers[citation.end_line]
    quote = target.source.between(start, end).strip()
    if not quote:
        return None
    code = read_code(target.source.name, target.source.text)
    return Citation(
        source=target.source.name,
        digest=target.source.digest,
        start_line=start,
        end_line=end,
        quote=quote,
        path=target.source.path,
        context=[*places.enclosing(code, start, end), *_change_to(cited_lines, target)],
    )


def _change_to(cited_lines: range, target: _VaultSource) -> list[str]:
    """Say in words what the marks said, since the vault's lines have none."""
    if not target.patch_lines:
        return []
    marks = {target.patch_lines[number].mark for number in cited_lines}
    if "+" not in marks:
        return ["not changed by the patch"]
    return ["partly added by the patch" if " " in marks else "added by the patch"]

"""Hide a case's text from all but the owner, if it holds a copy of a source that was taken out.

Others see its id, state and outcome, as they do after a purge, and can still stop or release it.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from citevault.cases import views
from citevault.cases.records import Record
from citevault.cases.status import Noncompletion
from citevault.context import Context
from citevault.errors import Forbidden, InvalidInput
from citevault.evidence.escaping import printable
from citevault.evidence.source import Citation
from citevault.sources import track_citations
from citevault.sources.visibility import WITHHELD, Hidden
from citevault.store import Transaction

Entry = TypeVar("Entry", bound=views.CaseEntry)

_WHY = "A source of it was taken out, so only the vault's owner sees its text."


def is_withheld(hidden: Hidden, record: Record) -> bool:
    return not record.row["purged"] and hidden.case(record.id)


def require_shown(tx: Transaction, context: Context, record: Record) -> None:
    """Raise if the case's text is hidden from the principal."""
    if is_withheld(Hidden(tx, context.principal.visibilities), record):
        raise Forbidden(_WHY, "Open a new case.")


def validate_evidence(context: Context, evidence: Sequence[Citation]) -> None:
    """Refuse evidence that cites a hidden version, as if that version had never existed."""
    cited = [replace(c, source=printable(c.source), digest=printable(c.digest)) for c in evidence]
    if not cited or "read" not in context.principal.scopes:
        return
    track_citations.refresh(context.db, context.settings, cited)
    with context.db.read() as tx:
        hidden = Hidden(tx, context.principal.visibilities)
        for citation in cited:
            if hidden.named_version(citation.source, citation.digest):
                raise InvalidInput(f"The cited version of {citation.source[:200]} is not retained.")


def entry_without_text(entry: Entry) -> Entry:
    return replace(entry, question=None, noncompletion=_reason_without_text(entry.noncompletion))


def case_without_text(case: views.Case) -> views.Case:
    assessments = [
        replace(
            assessment,
            report=None,
            reviewer=None,
            revision=None,
            exposures=[],
            limitations=[],
            annotations=[],
            criteria={},
        )
        for assessment in case.assessments
    ]
    return replace(
        entry_without_text(case),
        request=None,
        candidate=None,
        verdict=None,
        advice=[],
        digests=replace(case.digests, sources=None, criteria=None),
        calls=[replace(call, response=None) for call in case.calls],
        runs=[
            replace(run, noncompletion=_reason_without_text(run.noncompletion)) for run in case.runs
        ],
        can_continue=False,
        released=replace(case.released, reason=None) if case.released else None,
        assessments=assessments,
        decisions=[replace(decision, reason=None, observation=None) for decision in case.decisions],
        warnings=[_WHY, *case.warnings],
    )


def _reason_without_text(reason: Noncompletion | None) -> Noncompletion | None:
    """Drop the message and hint, since a server's message may repeat the request."""
    return replace(reason, message=WITHHELD, hint="") if reason else None

"""What the review inbox and job receipts ask about cases.

Most drafts and jobs involve no case, so the rest of this package is imported only when one does.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from citevault.context import Context
    from citevault.jobs.records import Job
    from citevault.jobs.views import CaseSummary
    from citevault.store import Transaction


def draft_objections(tx: Transaction, provenance: Mapping[str, Any]) -> list[str]:
    """Return the reasons not to publish a draft, if it was proposed from a case."""
    if "case" not in provenance:
        return []
    from citevault.cases import to_page

    return to_page.objections(tx, provenance["case"])


def job_summary(context: Context, tx: Transaction, job: Job) -> CaseSummary | None:
    """Summarise a job's case for its receipt. None if it has no case that the reader may see."""
    if job.kind != "investigate":
        return None
    from citevault.cases import status

    return status.summary(context, tx, job)

"""Cases as the web shows them: a screenful of the list, with one case opened beside it."""

from dataclasses import dataclass

from citevault.access import tokens
from citevault.cases import load_views, records, to_page
from citevault.cases.views import Case, CaseEntry
from citevault.context import Context
from citevault.errors import CitevaultError
from citevault.sources.visibility import Hidden


@dataclass(frozen=True)
class CaseListing:
    cases: list[CaseEntry]
    opened: Case | None
    why_not_a_page: CitevaultError | None = None
    """What proposing the opened case would meet, if it was accepted and the reader may propose."""


def list_cases(context: Context, case: str, offset: int, limit: int) -> CaseListing:
    """List cases, and open the one that is named, or else the first."""
    principal = context.principal
    principal.require("investigate")
    with context.db.read() as tx:
        tokens.revalidate(tx, principal)
        found = records.newest(tx, principal, limit, offset)
        if not (found or case):
            return CaseListing(cases=[], opened=None)
        record = next((each for each in found if case in ("", each.id)), None)
        record = record or records.find(tx, principal, case)
        hidden = Hidden(tx, principal.visibilities)
        cases = load_views.listing(tx, context, hidden, found).cases
        opened = load_views.case(tx, context, hidden, record)
    is_accepted = opened.verdict and opened.disposition == "accepted"
    if is_accepted and {"propose", "read"} <= principal.scopes:
        try:
            to_page.build(context, record, opened)
        except CitevaultError as error:
            return CaseListing(cases=cases, opened=opened, why_not_a_page=error)
    return CaseListing(cases=cases, opened=opened)

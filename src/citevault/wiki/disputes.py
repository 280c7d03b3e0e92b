"""Record contradictions between published claims, which are called disputes.

A dispute is `open` until a person marks it `resolved`, or one of its claims is `gone`. A resolved
one that loses a claim is `dormant`: it is shown nowhere, and holds again if the claim returns.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace

from citevault.evidence.decisions import Decided, Decision, side_named
from citevault.evidence.escaping import escape
from citevault.evidence.findings import Finding, Side, finding_from_json
from citevault.store import Row, Transaction, activity_log
from citevault.wiki import pages
from citevault.wiki.text import pagefile

_WITH_BOTH_SIDES = {"gone": "open", "dormant": "resolved"}
_WITHOUT_A_SIDE = {"open": "gone", "resolved": "dormant"}


def state_of(tx: Transaction, dispute: str | None) -> str | None:
    state: str | None = tx.value("SELECT state FROM contradictions WHERE id = ?", dispute)
    return state


def disputed_pages(tx: Transaction) -> set[str]:
    """Return the ids of the pages that have an open dispute."""
    rows = tx.rows("SELECT page_id, other_id FROM contradictions WHERE state = 'open'")
    return {page_id for row in rows for page_id in row}


def of_page(tx: Transaction, page_id: str) -> list[Finding]:
    """Return a page's open disputes."""
    return all_open(tx, "? IN (page_id, other_id)", page_id)


def all_open(tx: Transaction, condition: str = "TRUE", *values: str) -> list[Finding]:
    select = f"SELECT finding FROM contradictions WHERE state = 'open' AND {condition} ORDER BY id"
    rows = tx.rows(select, *values)
    return [finding_from_json(json.loads(row[0])) for row in rows]


def decided(tx: Transaction, page_id: str | None = None) -> list[Decided]:
    """Return the resolved disputes whose claims are both published: a page's, or all."""
    select = "SELECT * FROM contradictions WHERE state = 'resolved'"
    if page_id:
        rows = tx.rows(f"{select} AND ? IN (page_id, other_id) ORDER BY id", page_id)
    else:
        rows = tx.rows(f"{select} ORDER BY id")
    # Release 0.1.0 left a dispute `resolved` when it lost a claim.
    return [found for found in map(_decided, rows) if _both_sides_published(tx, found)]


def decision_on(tx: Transaction, dispute: str | None) -> Decided | None:
    """Return a resolved dispute, whether or not its claims are published now."""
    select = "SELECT * FROM contradictions WHERE id = ? AND state IN ('resolved', 'dormant')"
    row = tx.row(select, dispute)
    return _decided(row) if row else None


def overruled_claims(decisions: Iterable[Decided], page_id: str) -> dict[str, Decided]:
    """Return the decisions that went against a page's claims, by the claims' texts."""
    return {
        found.overruled.claim.text: found
        for found in decisions
        if found.overruled and found.overruled.page_id == page_id
    }


def notices(tx: Transaction, page_id: str) -> list[pagefile.Notice]:
    """Return what a page's file says of its disputes, each with its own claim first."""
    written = []
    for found in [*of_page(tx, page_id), *decided(tx, page_id)]:
        own, other = found.sides
        decision = found.decision if isinstance(found, Decided) else None
        if own.page_id != page_id:
            own, other = other, own
            decision = decision and decision.reversed()
        written.append(pagefile.notice(found.id or "", own.claim.text, other, decision))
    return written


def record(tx: Transaction, page_id: str, findings: Iterable[Finding]) -> set[str]:
    """Open a dispute for each finding whose sides are both published. Returns their pages' ids."""
    disputed = set()
    for found in findings:
        if not found.sides:
            continue
        sides = [replace(side, page_id=side.page_id or page_id) for side in found.sides]
        finding = replace(found, sides=sides, severity="warning")
        if state_of(tx, finding.id) in (None, "gone") and _both_sides_published(tx, finding):
            tx.run("DELETE FROM contradictions WHERE id = ?", finding.id)
            tx.run(
                "INSERT INTO contradictions (id, page_id, other_id, finding, state)"
                " VALUES (?, ?, ?, ?, 'open')",
                finding.id,
                sides[0].page_id,
                sides[1].page_id,
                json.dumps(asdict(finding)),
            )
            disputed |= _pages(finding)
    return disputed


def recover(tx: Transaction, texts: Mapping[str, str]) -> None:
    """Record the disputes and decisions that files show and the database lacks.

    `texts` are by page id.
    """
    sides: dict[str, dict[str, Side]] = {}
    first_notices: dict[str, str] = {}
    for page_id, text in texts.items():
        for dispute, notice in pagefile.notices_in(text).items():
            first_notices.setdefault(dispute, notice.line)
            [page] = pages.where(tx, "id = ?", page_id)
            for claim in pages.revision(tx, page).content.claims:
                if f"“{escape(claim.text)}”" in notice.line:
                    side = Side(page.title, page.id, claim)
                    sides.setdefault(dispute, {}).setdefault(claim.text, side)
    for dispute, by_text in sides.items():
        if len(by_text) == 2:
            _recover_one(tx, dispute, list(by_text.values()), first_notices[dispute])


def _recover_one(tx: Transaction, dispute: str, sides: list[Side], notice: str) -> None:
    # In the notice's order, which its decision refers to.
    one, other = sorted(sides, key=lambda side: notice.find(f"“{escape(side.claim.text)}”"))
    finding = Finding(
        code="contradiction",
        severity="warning",
        message=f"{other.origin} says “{other.claim.text}”",
        page=one.page,
        claim=one.claim.text,
        id=dispute,
        sides=[one, other],
    )
    if record(tx, one.page_id or "", [finding]) and (decision := pagefile.decision_in(notice)):
        _decide(tx, dispute, decision)


def recheck(tx: Transaction, page_id: str) -> set[str]:
    """Close a changed page's disputes that lost a side, and restore those that have it back.

    Returns the ids of the pages on either side of those.
    """
    changed = set()
    rows = tx.rows(
        "SELECT id, state, finding FROM contradictions WHERE page_id = ? OR other_id = ?",
        page_id,
        page_id,
    )
    for row in rows:
        finding = finding_from_json(json.loads(row["finding"]))
        changes = _WITH_BOTH_SIDES if _both_sides_published(tx, finding) else _WITHOUT_A_SIDE
        if state := changes.get(row["state"]):
            tx.run("UPDATE contradictions SET state = ? WHERE id = ?", state, row["id"])
            changed |= _pages(finding)
    return changed


def resolve(tx: Transaction, dispute: str, *, stands: str, by: str, reason: str) -> Finding | None:
    """Record which side stands, in place of any earlier decision. None if there is no dispute."""
    found = tx.value(
        "SELECT finding FROM contradictions WHERE id = ? AND state IN ('open', 'resolved')", dispute
    )
    finding = finding_from_json(json.loads(found)) if found else None
    if not finding or not _both_sides_published(tx, finding):
        return None
    _decide(tx, dispute, Decision(stands=side_named(finding.sides, stands), by=by, reason=reason))
    activity_log.record(tx, "resolved", dispute, by=by)
    return finding


def _decide(tx: Transaction, dispute: str, decision: Decision) -> None:
    tx.run(
        "UPDATE contradictions SET state = 'resolved', stands = ?, decided_by = ?, reason = ?"
        " WHERE id = ?",
        decision.stands,
        decision.by,
        decision.reason,
        dispute,
    )


def _decided(row: Row) -> Decided:
    finding = finding_from_json(json.loads(row["finding"]))
    decision = Decision(stands=row["stands"] or "both", by=row["decided_by"], reason=row["reason"])
    return Decided(**vars(finding), decision=decision)


def _pages(finding: Finding) -> set[str]:
    return {side.page_id for side in finding.sides if side.page_id}


def _both_sides_published(tx: Transaction, finding: Finding) -> bool:
    for side in finding.sides:
        page = pages.get(tx, side.page_id or "")
        claims = pages.revision(tx, page).content.claims if page and page.live else []
        if all(claim.text != side.claim.text for claim in claims):
            return False
    return True

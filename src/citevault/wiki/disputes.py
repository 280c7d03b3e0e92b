"""Record contradictions between published claims, which are called disputes.

A dispute is `open` until a person marks it `resolved`, or one of its claims is `gone`.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace

from citevault.evidence.escaping import escape
from citevault.evidence.findings import Finding, Side, finding_from_json
from citevault.store import Transaction, activity_log
from citevault.wiki import pages
from citevault.wiki.text import pagefile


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
    """Record the disputes that files show and the database lacks. `texts` are by page id."""
    sides: dict[str, dict[str, Side]] = {}
    for page_id, text in texts.items():
        for dispute, notice in pagefile.notices_in(text).items():
            [page] = pages.where(tx, "id = ?", page_id)
            for claim in pages.revision(tx, page).content.claims:
                if f"“{escape(claim.text)}”" in notice:
                    side = Side(page.title, page.id, claim)
                    sides.setdefault(dispute, {}).setdefault(claim.text, side)
    for dispute, by_text in sides.items():
        if len(by_text) == 2:
            one, other = by_text.values()
            finding = Finding(
                code="contradiction",
                severity="warning",
                message=f"{other.origin} says “{other.claim.text}”",
                page=one.page,
                claim=one.claim.text,
                id=dispute,
                sides=[one, other],
            )
            record(tx, one.page_id or "", [finding])


def recheck(tx: Transaction, page_id: str) -> set[str]:
    """Close a changed page's disputes that lost a side, and reopen those that have it back.

    Returns the ids of the pages on either side of those.
    """
    changed = set()
    rows = tx.rows(
        "SELECT id, state, finding FROM contradictions"
        " WHERE state != 'resolved' AND (page_id = ? OR other_id = ?)",
        page_id,
        page_id,
    )
    for row in rows:
        finding = finding_from_json(json.loads(row["finding"]))
        state = "open" if _both_sides_published(tx, finding) else "gone"
        if state != row["state"]:
            tx.run("UPDATE contradictions SET state = ? WHERE id = ?", state, row["id"])
            changed |= _pages(finding)
    return changed


def resolve(tx: Transaction, dispute: str, by: str, reason: str) -> Finding | None:
    """Record that both sides may stand. Returns None if there is no such open dispute."""
    found = tx.value(
        "UPDATE contradictions SET state = 'resolved', decided_by = ?, reason = ?"
        " WHERE id = ? AND state = 'open' RETURNING finding",
        by,
        reason,
        dispute,
    )
    if not found:
        return None
    activity_log.record(tx, "resolved", dispute, by=by)
    return finding_from_json(json.loads(found))


def _pages(finding: Finding) -> set[str]:
    return {side.page_id for side in finding.sides if side.page_id}


def _both_sides_published(tx: Transaction, finding: Finding) -> bool:
    for side in finding.sides:
        page = pages.get(tx, side.page_id or "")
        claims = pages.revision(tx, page).content.claims if page and page.live else []
        if all(claim.text != side.claim.text for claim in claims):
            return False
    return True

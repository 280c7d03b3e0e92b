"""Load the patches of the case that a page came from, so that its reviewers see what it saw.

They are read from the case each time. The page holds no copy, since everyone reads a page, and
a patch shows lines that are only in a repository's history.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from citevault.context import Context
from citevault.evidence import patches
from citevault.review.handler import Patch
from citevault.sources.visibility import Hidden


@dataclass(frozen=True)
class _Case:
    patches: list[Patch]
    public: bool


def for_person(context: Context, provenance: Mapping[str, Any]) -> list[Patch]:
    """Return the case's patches, if there is a case and the principal may see its text."""
    case = _load(context, provenance)
    return case.patches if case else []


def for_model(context: Context, provenance: Mapping[str, Any]) -> list[Patch]:
    """Like `for_person`, but only public material goes to a model on another machine."""
    case = _load(context, provenance)
    model = context.settings.model("reviewer")
    if not (case and model):
        return []
    is_local = (
        model.endpoint.startswith("localhost:")
        and not context.models().bind("reviewer").server.relayed
    )
    return case.patches if case.public or is_local else []


def _load(context: Context, provenance: Mapping[str, Any]) -> _Case | None:
    principal = context.principal
    case_id = provenance.get("case")
    if not (case_id and principal.operator and "investigate" in principal.scopes):
        return None
    with context.db.read() as tx:
        select = "SELECT body FROM case_bodies WHERE case_id = ? AND part = 'request'"
        request = tx.value(select, case_id)  # it is gone once the case is purged
        if not request or Hidden(tx, principal.visibilities).case(case_id):
            return None
        rows = tx.rows(
            "SELECT name, v.digest, text FROM case_sources c JOIN sources s ON s.id = c.source_id"
            " JOIN versions v ON v.source_id = s.id WHERE case_id = ? ORDER BY position",
            case_id,
        )
    found = [
        Patch(source=row["name"], digest=row["digest"], text=row["text"])
        for row in rows
        if patches.is_patch(row["name"])
    ]
    return _Case(found, public=json.loads(request)["public"]) if found else None

"""The checker's opinion of each citation. It is kept apart, and decides nothing."""

import json
from dataclasses import asdict, dataclass

from citevault.cases import records
from citevault.cases.outputs import SHAPES, Cited, Place, parts_of
from citevault.cases.request import FrozenRequest
from citevault.cases.status import ADOPTED
from citevault.checker.judge import judge
from citevault.context import Context
from citevault.evidence.excerpts import evidence_of
from citevault.evidence.lines import with_lf
from citevault.evidence.source import Claim, Source, Support
from citevault.evidence.statements import statements_of
from citevault.progress import Progress


@dataclass(frozen=True)
class Opinion:
    of: str
    """Such as `candidate.claims.0`."""
    citation: int
    """Its position there."""
    support: Support
    reason: str | None


def give(context: Context, case_id: str, progress: Progress) -> None:
    with context.db.read() as tx:
        [record] = records.where(tx, "id = ?", case_id)
        if record.row["purged"] or not record.row["candidate_digest"]:
            return
        frozen, cited = records.request(tx, record), []
        for role, column in ADOPTED.items():
            part = column.removesuffix("_digest")
            if body := records.body(tx, record, part):
                parts = parts_of(SHAPES[role].model_validate_json(body))
                cited += [(f"{part}.{at}", one) for at, one in parts if isinstance(one, Cited)]
    opinions, judged = [], dict[tuple[str, Place], Claim]()
    for done, (of, one) in enumerate(cited):
        progress("Checking citations", done, len(cited))
        for at, place in enumerate(one.citations):
            claim = judged.get((one.text, place)) or _judged(context, frozen, one.text, place)
            judged[one.text, place] = claim
            opinions.append(asdict(Opinion(of, at, claim.support, claim.reason)))
    progress("Checking citations", len(cited), len(cited))
    with context.db.write() as tx:
        tx.run("DELETE FROM case_bodies WHERE case_id = ? AND part = 'advice'", case_id)
        if not tx.value("SELECT purged FROM cases WHERE id = ?", case_id):
            records.keep(tx, case_id, "advice", json.dumps(opinions))


def _judged(context: Context, frozen: FrozenRequest, text: str, place: Place) -> Claim:
    encoders = context.encoders
    if not (encoders.digest("rerank") and encoders.digest("entail")):  # a case fetches nothing
        return Claim(text, [], "unchecked", reason="The checker's models are not on this machine.")
    lines = frozen.source(place.source).between(place.start_line, place.end_line)
    source = Source(place.source, with_lf(lines))
    passages = evidence_of(source, (1, len(source.lines)))
    return judge(encoders, text, [s for p in passages for s in statements_of(p)], []).claim

"""Get the checker's opinion of each citation in a case. It is advice, and decides nothing."""

import json
from dataclasses import asdict, dataclass, replace

from citevault.cases import records
from citevault.cases.outputs import SHAPES, Cited, Place, points_of
from citevault.cases.profiles import OUTPUT_OF
from citevault.cases.request import FrozenRequest
from citevault.checker import code
from citevault.checker.judge import judge
from citevault.context import Context
from citevault.evidence.excerpts import evidence_of
from citevault.evidence.lines import with_lf
from citevault.evidence.source import Claim, JudgedBy, Source, Support
from citevault.evidence.statements import statements_of
from citevault.progress import Progress
from citevault.store import Transaction


@dataclass(frozen=True)
class Opinion:
    of: str
    """The point that cites, such as `candidate.claims.0`."""
    citation: int
    """The citation's position within that point."""
    support: Support
    reason: str | None
    judged_by: JudgedBy | None = None


def store_advice(context: Context, case_id: str, progress: Progress) -> None:
    """Judge every citation of the candidate and the verdict, and store the opinions."""
    with context.db.read() as tx:
        [record] = records.where(tx, "id = ?", case_id)
        if record.row["purged"] or not record.row["candidate_digest"]:
            return
        request = records.request(tx, record)
        points = _cited_points(tx, record)
    opinions = []
    judged: dict[tuple[str, Place], Claim] = {}
    for done, (path, point) in enumerate(points):
        progress("Checking citations", done, len(points))
        for position, place in enumerate(point.citations):
            key = (point.text, place)
            if key not in judged:
                judged[key] = _judge(context, request, point.text, place)
            claim = judged[key]
            opinion = Opinion(
                of=path,
                citation=position,
                support=claim.support,
                reason=claim.reason,
                judged_by=claim.judged_by,
            )
            opinions.append(asdict(opinion))
    progress("Checking citations", len(points), len(points))
    with context.db.write() as tx:
        tx.run("DELETE FROM case_bodies WHERE case_id = ? AND part = 'advice'", case_id)
        if not tx.value("SELECT purged FROM cases WHERE id = ?", case_id):
            records.add_body(tx, case_id, "advice", json.dumps(opinions))


def _cited_points(tx: Transaction, record: records.Record) -> list[tuple[str, Cited]]:
    points = []
    for role, part in OUTPUT_OF.items():
        if body := records.body(tx, record, part):
            for path, point in points_of(SHAPES[role].model_validate_json(body)):
                if isinstance(point, Cited):
                    points.append((f"{part}.{path}", point))
    return points


def _judge(context: Context, request: FrozenRequest, text: str, place: Place) -> Claim:
    encoders = context.encoders
    if not (encoders.digest("rerank") and encoders.digest("entail")):  # a case fetches nothing
        return Claim(text, [], "unchecked", reason="The checker's models are not on this machine.")
    lines = request.source(place.source).between(place.start_line, place.end_line)
    source = Source(place.source, with_lf(lines))
    passages = evidence_of(source, (1, len(source.lines)))
    statements = [statement for passage in passages for statement in statements_of(passage)]
    claim = judge(encoders, text, statements, []).claim
    # Code may well do what a claim says and share no word with it, so that is no finding.
    if (
        claim.support == "unsupported"
        and not claim.judged_by
        and any(map(code.is_code, statements))
    ):
        return replace(claim, support="unchecked", reason=code.UNREAD)
    return claim

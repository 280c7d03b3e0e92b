"""Keep an answer or a verdict for its asker, and open it again as things now stand."""

import json
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Literal

from pydantic import TypeAdapter

from citevault.ask.answer import Answer
from citevault.ask.session import Session
from citevault.checker.verify import Verification
from citevault.context import Context
from citevault.conversations import turns
from citevault.errors import NotFound, StoreError
from citevault.evidence.secrets import without_credentials
from citevault.evidence.source import Citation
from citevault.sources import freshness
from citevault.sources.track_citations import CitationTracker
from citevault.sources.visibility import Hidden
from citevault.store import Row, Transaction, results, versions
from citevault.store.clock import timestamp

Kind = Literal["answer", "verdict"]
Result = Answer | Verification
_TYPES: dict[str, type[Result]] = {"answer": Answer, "verdict": Verification}


@dataclass(frozen=True)
class Kept:
    id: str | None
    """None if it could not be stored."""
    asked: Mapping[str, str]
    """The question or the draft, as `text`, and the options that went with it."""
    result: Result | None
    """None if it is withheld, because it tells of a source that was taken out."""
    time: str | None = None
    session_id: str | None = None
    turn: int | None = None
    stale: Sequence[Citation] = ()
    """The citations whose sources no longer say this."""


def keep(
    context: Context, asked: Mapping[str, str], result: Result, session_id: str | None = None
) -> Kept:
    """Store a result. One that was given in a conversation belongs to its last turn."""
    asked = {name: without_credentials(value) for name, value in asked.items()}
    kept = Kept(id=None, asked=asked, result=result)
    result_id = secrets.token_hex(8)
    cited = _citations(result)
    try:
        with context.db.write() as tx:
            results.prune(tx, context.settings.store.keep_reads_days)
            sources = versions.sources_of(tx, {(one.source, one.digest) for one in cited})
            if any(source["state"] == "purged" for source in sources.values()):
                return kept  # it was purged while the result was being made
            tx.run(
                "INSERT INTO results (id, principal, kind, created_at, asked, body)"
                " VALUES (?, ?, ?, ?, ?, ?)",
                result_id,
                context.principal.name,
                "answer" if isinstance(result, Answer) else "verdict",
                tx.now(),
                json.dumps(asked),
                json.dumps(asdict(result), default=str),
            )
            versions.bind(tx, results.holder(result_id), cited)
            if session_id:
                _tie_to_last_turn(tx, context, result_id, session_id)
    except StoreError:  # a full disk should not cost the reader an answer
        return kept
    return replace(kept, id=result_id)


def reopen(context: Context, result_id: str, kind: Kind) -> Kept:
    """Open one of the caller's results, after a look at the files that it cites."""
    context.principal.require("read")
    with context.db.read() as tx:
        row = _own(tx, context, result_id, kind)
        result = TypeAdapter(_TYPES[kind]).validate_python(json.loads(row["body"]))
        cited = _citations(result)
        sources = versions.sources_of(tx, {(one.source, one.digest) for one in cited})
    paths = {source["path"] for source in sources.values() if source["path"]}
    freshness.refresh(context.db, context.settings, paths)
    kept = Kept(
        id=result_id,
        asked=json.loads(row["asked"]),
        result=None,
        time=timestamp(row["created_at"]),
        session_id=row["name"] and turns.session_id_of(row["name"]),
        turn=row["turn"],
    )
    with context.db.read() as tx:
        if _is_withheld(tx, context, row, result):
            return kept
        tracker = CitationTracker(tx)
        tracker.load(cited)
        stale = [citation for citation in cited if not tracker.current(citation)]
    return replace(kept, result=result, stale=stale)


def conversation_of(context: Context, result_id: str, history_budget: int) -> str:
    """Return the session in which to follow up an answer. The first follow-up begins one."""
    kept = reopen(context, result_id, "answer")
    if kept.session_id:
        return kept.session_id
    if not isinstance(kept.result, Answer):
        raise NotFound("That answer is withheld, so it cannot be followed up.", "Ask afresh.")
    session_id = f"web-{result_id[:8]}"
    question = kept.asked["text"]
    session = Session.open(context, session_id, question, history_budget)
    if not session.history.recent:
        session.record(question, session.resolve(question)[0], kept.result)
    with context.db.write() as tx:
        _tie_to_last_turn(tx, context, result_id, session_id)
    return session_id


def forget(context: Context, result_id: str, kind: Kind) -> None:
    """Delete one of the caller's results."""
    context.principal.require("read")
    with context.db.write() as tx:
        _own(tx, context, result_id, kind)
        results.delete(tx, "id = ?", result_id)


def _own(tx: Transaction, context: Context, result_id: str, kind: Kind) -> Row:
    days = context.settings.store.keep_reads_days
    row = tx.row(
        "SELECT r.*, s.name FROM results r LEFT JOIN sources s ON s.id = r.conversation"
        " WHERE r.id = ? AND r.principal = ? AND r.kind = ? AND r.created_at >= ?",
        result_id if result_id.isalnum() else "",
        context.principal.name,
        kind,
        tx.now() - days * 86_400,
    )
    if not row:
        hint = f"One is shown only to whoever asked, for {days} days, or until a purge erases it."
        raise NotFound(f"You have no such {kind}.", hint)
    return row


def _is_withheld(tx: Transaction, context: Context, row: Row, result: Result) -> bool:
    hidden = Hidden(tx, context.principal.visibilities)
    # A follow-up may take its words from an earlier answer, whose citations its turn has too.
    holders = [results.holder(row["id"])]
    if row["conversation"]:
        holders.append(f"conversation:{row['conversation']}:{row['turn']}")
    remarks = [*result.warnings, *(claim.reason for claim in result.claims)]
    return any(map(hidden.holder, holders)) or hidden.is_told_by(remarks)


def _citations(result: Result) -> list[Citation]:
    cited = [citation for claim in result.claims for citation in claim.citations]
    return [*cited, *result.nearest] if isinstance(result, Answer) else cited


def _tie_to_last_turn(tx: Transaction, context: Context, result_id: str, session_id: str) -> None:
    conversation = turns.source_id(tx, turns.name_of(context.principal, session_id))
    tx.run(
        "UPDATE results SET conversation = ?,"
        " turn = (SELECT max(number) FROM turns WHERE source_id = ?) WHERE id = ?",
        conversation,
        conversation,
        result_id,
    )

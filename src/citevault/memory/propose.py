"""Audit a proposal and put it into the inbox, unless it only repeats."""

import json
import textwrap
import threading
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from citevault.checker import check_generated
from citevault.checker.judge import Judgement
from citevault.context import Context
from citevault.errors import Conflict, InvalidCitation, InvalidInput
from citevault.evidence.findings import Finding
from citevault.evidence.locating import Located
from citevault.evidence.source import Claim
from citevault.index.filters import project_key
from citevault.memory import duplicates, records, transitions, validate
from citevault.memory.audit import Audit, Pair
from citevault.memory.records import KIND, Record
from citevault.review import items
from citevault.review.items import Item
from citevault.sources import find_quote
from citevault.sources.find_quote import Quote
from citevault.store import Transaction, clock, versions

TITLE_CHARS = 100
# How often an audit is extended to the memories that others proposed while it ran.
AUDIT_ROUNDS = 5
_AMENDABLE = ("content", "tags", "expires_at", "citations")
_turn_to_insert = threading.Lock()


@dataclass(frozen=True)
class Submitted:
    record: Record
    item: Item | None
    """None if `record` is an earlier memory that says the same."""
    warnings: list[str]


@dataclass(frozen=True)
class _Neighbours:
    repeat: Record | None
    """An earlier memory that says the same."""
    withdrawn: list[Record]
    """The proposals that the new one takes the place of."""
    near: list[Record]
    """The others that share its terms."""


def draft(
    context: Context,
    content: str,
    tags: str | Sequence[str] = (),
    project: str | None = None,
    private: bool = False,
    expires: str | None = None,
    replaces: str | None = None,
) -> Record:
    """Validate what was typed, and make an unsaved memory of it.

    A replacement takes the scope of the memory that it replaces, and its tags unless given others.
    """
    principal = context.principal
    project = validate.label(project, "project") if project else None
    record = Record(
        content=validate.content(content),
        author=principal.name,
        visibility=principal.private if private else "shared",
        project=project,
        project_key=project_key(project),
        tags=validate.tags(tags),
        citations=[],
        expires_at=clock.parse_expiry(expires),
        replaces=None,
    )
    if not replaces:
        return record
    with context.db.read() as tx:
        old = records.find(tx, principal, replaces)
    if (project and record.project_key != old.project_key) or (private and not old.private):
        where = f"the project {old.project}" if old.project else "no project"
        raise InvalidInput(
            f"Memory {old.id} is {'private' if old.private else 'shared'} and of {where}.",
            "What replaces it must be so too. Otherwise, forget the one and remember the other.",
        )
    return replace(
        record,
        visibility=old.visibility,
        project=old.project,
        project_key=old.project_key,
        tags=record.tags or old.tags,
        replaces=old.id,
    )


def locate_quotes(context: Context, quotes: Sequence[Quote]) -> list[Located]:
    """Find each quote in the document that it names."""
    validate.citation_count(len(quotes))
    places = [
        find_quote.find(context, quote, f"quote of citation {number}")
        for number, quote in enumerate(quotes, 1)
    ]
    for place in places:
        if place.statements[0].evidence.kind != "file":
            hint = "Cite the document that it rests on."
            raise InvalidInput(f"{place.citation.source} is no document.", hint)
    return places


def with_citations(
    context: Context, record: Record, places: Sequence[Located]
) -> tuple[Record, list[str]]:
    """Give a memory these citations and the checker's verdict on them. Returns warnings too."""
    if not places:
        return record, []
    warnings: list[str] = []
    claim = judge(context, record, places, warnings).claim
    return with_verdict(record, places, claim), warnings


def judge(
    context: Context, record: Record, places: Sequence[Located], warnings: list[str]
) -> Judgement:
    """Judge a memory by the places that it is to cite."""
    for place in places:
        validate.without_secret(place.citation.quote, "cited text")
    return check_generated.judge_quoted(
        context.encoders, record.content, "observation", places, warnings
    )


def with_verdict(record: Record, places: Sequence[Located], judged: Claim) -> Record:
    """Give a memory these citations, and the verdict of the claim that was judged by them."""
    citations = [place.citation for place in places]
    return replace(record, citations=citations, support=judged.support, judged_by=judged.judged_by)


def submit(context: Context, record: Record, instead_of: Record | None = None) -> Submitted:
    """Audit a memory and put it into the inbox, unless an earlier one says the same.

    `instead_of` is a pending proposal that this one is an edit of.
    """
    record = replace(record, key=duplicates.key_of(record))
    audit = Audit(context, record)
    with context.db.read() as tx:
        found = _find_neighbours(tx, audit, instead_of)
    if found.repeat:
        return Submitted(found.repeat, None, audit.warnings)
    # No model may run in a transaction. So the memory is inserted only once a write transaction
    # finds nothing new to compare it with.
    audit.compare(found.near)
    audit.compare_meanings(found.near, found.withdrawn)
    # Without turns, each of a crowd's inserts would send all the others round again.
    with _turn_to_insert:
        with context.db.read() as tx:  # what came while it waited, without waiting again to write
            found = _find_neighbours(tx, audit, instead_of)
        audit.compare(found.near)
        for rounds_left in reversed(range(AUDIT_ROUNDS)):
            with context.db.write() as tx:
                found = _find_neighbours(tx, audit, instead_of)
                if found.repeat:
                    return Submitted(found.repeat, None, audit.warnings)
                if not rounds_left or all(other.id in audit.pairs for other in found.near):
                    return _insert(tx, audit, found.withdrawn)
            audit.compare(found.near)
    raise AssertionError("The last round inserts.")


def _find_neighbours(tx: Transaction, audit: Audit, instead_of: Record | None) -> _Neighbours:
    record = audit.record
    near = [other for other in duplicates.nearest(tx, record) if other != instead_of]
    same = [other for other in duplicates.repeated(tx, record, near) if other != instead_of]
    repeat, withdrawn = _repeat_or_resent(record, same)
    if instead_of:
        withdrawn.append(instead_of)
    if record.replaces and not repeat:
        audit.pairs[record.replaces] = Pair(_replaced(tx, record), "replaces")
    return _Neighbours(
        repeat=repeat, withdrawn=withdrawn, near=[other for other in near if other not in withdrawn]
    )


def reword(context: Context, memory: Record, edited: Record, by: str) -> Submitted:
    """Propose `edited` in place of a memory, since a memory itself never changes."""
    pending = memory.state == "proposed"
    with context.db.read() as tx:
        places = find_quote.again(tx, memory.citations)
    new = Record(
        content=edited.content,
        author=memory.author,
        visibility=memory.visibility,
        project=memory.project,
        project_key=memory.project_key,
        tags=edited.tags,
        citations=memory.citations,
        expires_at=edited.expires_at,
        replaces=memory.replaces if pending else memory.id,
        worded_by=by,
    )
    new, warnings = with_citations(context, new, places)
    submitted = submit(context, new, instead_of=memory if pending else None)
    return replace(submitted, warnings=warnings + submitted.warnings)


def add_item(tx: Transaction, record: Record, findings: list[Finding]) -> Item:
    """Put a memory into the inbox. One that comes from a file keeps its id and its time."""
    title = " ".join(record.content.split())
    if len(title) > TITLE_CHARS:
        title = textwrap.wrap(title, TITLE_CHARS)[0] + "…"
    subject = f"memory:{record.key}"
    if not record.id:
        return items.add(
            tx,
            kind=KIND,
            title=title,
            subject=subject,
            author=record.author,
            payload={},
            findings=findings,
            visibility=record.visibility,
        )
    if items.get(tx, record.id):
        raise Conflict(f"Item {record.id} was proposed meanwhile.")
    tx.run(
        "INSERT INTO items (id, kind, title, subject, author, created_at, payload, findings, state)"
        " VALUES (?, ?, ?, ?, ?, ?, '{}', ?, 'pending')",
        record.id,
        KIND,
        title,
        subject,
        record.author,
        record.created_at,
        json.dumps([asdict(finding) for finding in findings]),
    )
    return Item(
        id=record.id,
        kind=KIND,
        title=title,
        subject=subject,
        author=record.author,
        created_at=record.created_at,
        payload={},
        findings=findings,
    )


def _repeat_or_resent(record: Record, same: list[Record]) -> tuple[Record | None, list[Record]]:
    """Sort the memories with the same words.

    Returns the one that the record only repeats, if there is one. Otherwise returns its author's
    proposals that it sends again with changes, which are to be withdrawn.
    """
    resent = []
    for other in same:
        if not record.replaces or other.replaces == record.replaces:
            return other, []
        if other.id == record.replaces:
            if all(vars(other)[field] == vars(record)[field] for field in _AMENDABLE):
                return other, []
        elif other.state == "proposed" and other.author == record.author:
            resent.append(other)
        else:
            return other, []
    return None, resent


def _replaced(tx: Transaction, record: Record) -> Record:
    old = records.get(tx, record.replaces or "")
    if not old.is_active:
        hint = f"Memory {old.successor} took its place." if old.successor else "Remember it afresh."
        raise Conflict(f"Memory {old.id} is {old.state}, so nothing can replace it.", hint)
    return old


def _insert(tx: Transaction, audit: Audit, withdrawn: list[Record]) -> Submitted:
    record = audit.record
    _require_room(tx, record)
    for cited in record.citations:
        source = versions.source_of(tx, cited.source, cited.digest)
        if source and source["state"] == "purged":
            raise InvalidCitation(f"{cited.source} was purged meanwhile.")
    pairs = [
        pair for pair in audit.pairs.values() if pair and records.get(tx, pair.other.id).is_active
    ]
    item = add_item(tx, record, [*_unsupported(record), *map(audit.finding, pairs)])
    for earlier in withdrawn:
        if records.get(tx, earlier.id).state != "proposed":
            raise Conflict(f"Item {earlier.id} was decided meanwhile.", "Look at it again.")
        by = audit.context.principal.name
        transitions.end(tx, earlier, "superseded", by=by, at=tx.now(), successor=item.id)
    record = transitions.enter(tx, replace(record, id=item.id, created_at=item.created_at))
    rows = [(record.id, pair.other.id, pair.relation) for pair in pairs]
    tx.run_many("INSERT INTO memory_pairs (later, earlier, relation) VALUES (?, ?, ?)", rows)
    return Submitted(record, item, audit.warnings)


def _require_room(tx: Transaction, record: Record) -> None:
    count = "SELECT count(*) FROM memories WHERE state = 'proposed' AND author = ?"
    if tx.value(count, record.author) >= validate.MOST_PENDING:
        waiting = f"{validate.MOST_PENDING:,} of your memories await review."
        raise Conflict(waiting, "Wait for a reviewer.")


def _unsupported(record: Record) -> list[Finding]:
    if not record.citations or record.claim.holds:
        return []
    old = record.citations[0]
    if record.support == "contradicted":
        return [Finding("contradicted", "blocking", "What it cites says otherwise.", old=old)]
    if record.judged_by == "person":
        return [Finding(record.support, "blocking", record.reason or "", old=old)]
    if record.support == "unchecked":
        return [Finding("unchecked", "warning", "What it cites could not be checked.", old=old)]
    return [Finding(record.support, "warning", "What it cites does not establish it.", old=old)]

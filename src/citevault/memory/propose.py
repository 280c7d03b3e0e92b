"""Audit a proposal and put it into the inbox, unless it only repeats."""

import json
import textwrap
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from citevault.checker import check_generated
from citevault.context import Context
from citevault.errors import Conflict, InvalidCitation, InvalidInput
from citevault.evidence.findings import Finding
from citevault.evidence.locating import Located
from citevault.index.filters import project_key
from citevault.memory import duplicates, lifecycle, records, validate
from citevault.memory.audit import Audit, Pair
from citevault.memory.records import KIND, Record
from citevault.review import items
from citevault.review.items import Item
from citevault.sources import find_quote
from citevault.sources.find_quote import Quote
from citevault.store import Transaction, clock, versions

TITLE_CHARS = 100
# How often an audit is made up for what others proposed meanwhile.
ROUNDS = 5
_AMENDABLE = ("content", "tags", "expires_at", "citations")


@dataclass(frozen=True)
class Entered:
    record: Record
    item: Item | None
    """None if `record` is an earlier memory that says the same."""


def draft(
    context: Context,
    content: str,
    tags: str | Sequence[str] = (),
    project: str | None = None,
    private: bool = False,
    expires: str | None = None,
    replaces: str | None = None,
) -> Record:
    """What replaces a memory is of that memory's circle, and has its tags unless given others."""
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
        expires_at=clock.expiry(expires),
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
    circle = {key: vars(old)[key] for key in ("visibility", "project", "project_key")}
    return replace(record, **circle, tags=record.tags or old.tags, replaces=old.id)


def located(context: Context, quotes: Sequence[Quote]) -> list[Located]:
    if len(quotes) > validate.MOST_CITATIONS:
        limit = f"The limit is {validate.MOST_CITATIONS}."
        raise InvalidInput(f"It has {len(quotes):,} citations.", limit)
    places = [
        find_quote.find(context, q, f"quote of citation {n}") for n, q in enumerate(quotes, 1)
    ]
    for place in places:
        if place.statements[0].evidence.kind != "file":
            hint = "Cite the document that it rests on."
            raise InvalidInput(f"{place.citation.source} is no document.", hint)
    return places


def supported(
    context: Context, record: Record, places: Sequence[Located], warnings: list[str]
) -> Record:
    """With these citations, and the checker's verdict on them."""
    if not places:
        return record
    for place in places:
        validate.without_secret(place.citation.quote, "cited text")
    claim = check_generated.judged(
        context.encoders, record.content, "observation", places, warnings
    ).claim
    return replace(record, citations=[place.citation for place in places], support=claim.support)


def enter(
    context: Context, record: Record, warnings: list[str], instead_of: Record | None = None
) -> Entered:
    """`instead_of` is a pending proposal that this is an edit of."""
    record = replace(record, key=duplicates.key_of(record))
    audit = Audit(context, record, warnings)
    for attempt in range(ROUNDS + 1):
        # No model runs in a transaction, so the first one only looks.
        with context.db.write() if attempt else context.db.read() as tx:
            near = [other for other in duplicates.nearest(tx, record) if other != instead_of]
            same = [other for other in duplicates.repeated(tx, record, near) if other != instead_of]
            repeat, resent = _sorted(record, same)
            if repeat:
                return Entered(repeat, None)
            giving_way = [*resent, *filter(None, [instead_of])]
            near = [other for other in near if other not in giving_way]
            if record.replaces:
                audit.pairs[record.replaces] = Pair(_target(tx, record), "replaces")
            if attempt == ROUNDS or (attempt and all(other.id in audit.pairs for other in near)):
                return _insert(tx, audit, giving_way)
        audit.compare(near)
    raise AssertionError("The last round inserts.")


def reword(
    context: Context, memory: Record, edited: Record, by: str, warnings: list[str]
) -> Entered:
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
    new = supported(context, new, places, warnings)
    return enter(context, new, warnings, memory if pending else None)


def add_item(tx: Transaction, record: Record, findings: list[Finding]) -> Item:
    """Put a memory into the inbox. One that comes from a file keeps its id and its time."""
    title = " ".join(record.content.split())
    title = title if len(title) <= TITLE_CHARS else textwrap.wrap(title, TITLE_CHARS)[0] + "…"
    subject = f"memory:{record.key}"
    if not record.id:
        return items.add(tx, KIND, title, subject, record.author, {}, findings, record.visibility)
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
    return Item(record.id, KIND, title, subject, record.author, record.created_at, {}, findings)


def _sorted(record: Record, same: list[Record]) -> tuple[Record | None, list[Record]]:
    """The memory that it repeats; else its author's proposals that it sends again, amended."""
    resent = []
    for other in same:
        if not record.replaces or other.replaces == record.replaces:
            return other, []
        if other.id == record.replaces:
            if all(vars(other)[k] == vars(record)[k] for k in _AMENDABLE):
                return other, []
        elif other.state == "proposed" and other.author == record.author:
            resent.append(other)
        else:
            return other, []
    return None, resent


def _target(tx: Transaction, record: Record) -> Record:
    old = records.get(tx, record.replaces or "")
    if not old.standing:
        hint = f"Memory {old.successor} took its place." if old.successor else "Remember it afresh."
        raise Conflict(f"Memory {old.id} is {old.state}, so nothing can replace it.", hint)
    return old


def _insert(tx: Transaction, audit: Audit, giving_way: list[Record]) -> Entered:
    record = audit.record
    _require_room(tx, record)
    for cited in record.citations:
        source = versions.source_of(tx, cited.source, cited.digest)
        if source and source["state"] == "purged":
            raise InvalidCitation(f"{cited.source} was purged meanwhile.")
    pairs = [p for p in audit.pairs.values() if p and records.get(tx, p.other.id).standing]
    item = add_item(tx, record, [*_unsupported(record), *map(audit.finding, pairs)])
    for earlier in giving_way:
        if records.get(tx, earlier.id).state != "proposed":
            raise Conflict(f"Item {earlier.id} was decided meanwhile.", "Look at it again.")
        lifecycle.end(tx, earlier, "superseded", audit.context.principal.name, tx.now(), item.id)
    record = lifecycle.enter(tx, replace(record, id=item.id, created_at=item.created_at))
    rows = [(record.id, pair.other.id, pair.relation) for pair in pairs]
    tx.run_many("INSERT INTO memory_pairs (later, earlier, relation) VALUES (?, ?, ?)", rows)
    return Entered(record, item)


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
    return [Finding(record.support, "warning", "What it cites does not establish it.", old=old)]

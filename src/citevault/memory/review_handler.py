"""What happens to a proposed memory in the inbox."""

from collections.abc import Sequence
from dataclasses import replace

from citevault.context import Context
from citevault.errors import Conflict, ModelUnavailable
from citevault.index import embedding
from citevault.memory import files, import_edits, lifecycle, propose, recall, records, validate
from citevault.memory.records import Record
from citevault.progress import silent
from citevault.review import items
from citevault.review.handler import Approver, Detail, Published
from citevault.review.items import Item
from citevault.sources import track_citations
from citevault.sources.track_citations import Anchors
from citevault.store import Transaction, git, marks
from citevault.store.clock import day

# What an approval supersedes: the one that is named, and for a person also those that conflict.
_NAMED, _CONFLICTING = ("replaces",), ("replaces", "conflict")


class MemoryHandler:
    def __init__(self, context: Context) -> None:
        self._context = context

    def is_outdated(self, tx: Transaction, pending: Sequence[Item]) -> bool:
        for item in pending:
            record = records.get(tx, item.id)
            has_expired = record.expires_at is not None and record.expires_at <= tx.now()
            if has_expired or files.is_edited(tx, self._context, record):
                return True
        return False

    def prepare(self, batch: Sequence[Item]) -> list[str]:
        context = self._context
        warnings = recall.refresh(context)
        with context.db.read() as tx:
            waiting = [records.get(tx, item.id) for item in batch if item.state == "pending"]
            edited = [record for record in waiting if files.is_edited(tx, context, record)]
        track_citations.refresh(
            context.db, context.settings, [c for r in waiting for c in r.citations]
        )
        if paths := [path for record in edited if (path := files.path_of(record))]:
            warnings += import_edits.take_in(context, paths)
        return warnings

    def detail(self, item: Item) -> Detail:
        with self._context.db.read() as tx:
            record = records.get(tx, item.id)
            going = [old for old, relation in _earlier(tx, record) if relation in _CONFLICTING]
        principal = self._context.principal
        going = [old for old in going if principal.owner or records.is_seen(old, principal)]
        lines = [line for old in going for line in _marked("-", old)] + _marked("+", record)
        codes = {finding.code for finding in item.findings}
        passes = {
            "secrets": "passed",
            "duplicates": "noted" if "similar" in codes else "passed",
            "conflicts": "noted" if codes & {"conflict", "partial_conflict"} else "passed",
            "support": record.support if record.citations else "no citations",
        }
        claims = [record.claim] if record.citations else []
        return Detail(record.content, "\n".join(lines), claims, passes, None)

    def objections(self, tx: Transaction, item: Item, decision: Approver) -> list[str]:
        record, anchors = records.get(tx, item.id), Anchors(tx)
        reasons = [anchors.what_happened(c) for c in record.citations if not anchors.now(c)]
        if files.is_edited(tx, self._context, record):
            reasons.append(f"{files.path_of(record)} has an edit that could not be taken in.")
        if record.replaces and not (old := records.get(tx, record.replaces)).standing:
            shown = [earlier.id for earlier, _ in _earlier(tx, record)]
            gone = f"Memory {old.id}, which it replaces, is {old.state} already. Reject this one."
            reasons += [gone] * (old.successor not in shown)
        later = "SELECT later FROM memory_pairs WHERE earlier = ? AND relation = 'conflict'"
        if not decision.keep_both:
            reasons += [
                f"Memory {newer.id} came later and conflicts. Reject this one, or use --keep-both."
                for newer in records.where(tx, f"id IN ({later}) AND state = 'committed'", item.id)
            ]
        return reasons + (_for_a_person(tx, record) if decision.automatic else [])

    def commit(self, tx: Transaction, batch: Sequence[Item], decision: Approver) -> list[Published]:
        """In the order of proposal, so that of two that conflict the later one stands."""
        going = _NAMED if decision.automatic or decision.keep_both else _CONFLICTING
        published, now = [], tx.now()
        titles = {item.id: item.title for item in batch}
        for record in sorted((records.get(tx, i) for i in titles), key=lambda r: r.number):
            record = lifecycle.commit(tx, record, decision.approver, now)
            ended = [old for old, relation in _earlier(tx, record) if relation in going]
            for old in ended:
                lifecycle.end(tx, old, "superseded", decision.approver, now, record.id)
            path, gone = files.path_of(record), [old.id for old in ended]
            published.append(Published(record.id, titles[record.id], path, record.id, gone))
        return published

    def withdraw(self, tx: Transaction, item: Item) -> None:
        reviewer = self._context.principal.name
        lifecycle.end(tx, records.get(tx, item.id), "rejected", reviewer, tx.now())

    def edit(self, item: Item, text: str) -> Item:
        with self._context.db.read() as tx:
            # Else an edit that an approval has overtaken would stand too, as a correction.
            items.require_pending(tx, item)
            record = records.get(tx, item.id)
        edited = replace(record, content=validate.content(text))
        reviewer = self._context.principal.name
        entered = propose.reword(self._context, record, edited, reviewer, warnings=[])
        if not entered.item:
            raise Conflict(f"Memory {entered.record.id} says that already.", "Reject this one.")
        return entered.item

    def finish(self, published: Sequence[Published]) -> list[str]:
        context = self._context
        warnings = files.flush(context)
        with context.db.read() as tx:
            first_passage = tx.value(
                "SELECT min(p.id) FROM passages p JOIN memories m ON m.source_id = p.source_id"
                f" WHERE m.id IN ({marks(published)})",
                *(memory.id for memory in published),
            )
        if first_passage:
            try:
                embedding.fill(context.db, context.encoders, silent, first_passage)
            except ModelUnavailable as error:
                warnings.append(f"It is found by its words alone for now. {error}")
        if shared := [memory.id for memory in published if memory.path]:
            what = f"memory {shared[0]}" if len(shared) == 1 else f"{len(shared)} memories"
            warnings += git.commit(context.settings.vault, f"Commit {what}")
        return list(dict.fromkeys(warnings))


def _earlier(tx: Transaction, record: Record) -> list[tuple[Record, str]]:
    """Those that its audit named and that still stand."""
    rows = tx.rows("SELECT earlier, relation FROM memory_pairs WHERE later = ?", record.id)
    return [(old, relation) for other, relation in rows if (old := records.get(tx, other)).standing]


def _for_a_person(tx: Transaction, record: Record) -> list[str]:
    """What no policy decides."""
    reasons = [
        f"It {'may repeat' if relation == 'similar' else 'may conflict with'} memory {old.id}."
        f" If it is to take that one's place, send it again as replacing {old.id}."
        for old, relation in _earlier(tx, record)
        if old.state == "committed" and relation != "replaces"
    ]
    unfounded = record.citations and not record.claim.holds
    return reasons + ["What it cites does not establish it."] * bool(unfounded)


def _marked(sign: str, record: Record) -> list[str]:
    about = [record.said, record.project and f"project {record.project}"]
    about += ["private"] * record.private + [f"#{tag}" for tag in record.tags]
    about += [f"expires {day(record.expires_at)}"] if record.expires_at else []
    head = f"@@ {record.id}: {' · '.join(filter(None, about))}"
    return [head, *(f"{sign} {line}" for line in record.content.split("\n"))]

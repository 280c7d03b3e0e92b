"""Show, approve, reject and edit a proposed memory in the inbox."""

from collections.abc import Sequence
from dataclasses import replace

from citevault.context import Context
from citevault.errors import Conflict, ModelUnavailable
from citevault.evidence.source import Support
from citevault.index import embedding
from citevault.memory import files, import_edits, propose, recall, records, transitions, validate
from citevault.memory.records import Record
from citevault.progress import silent
from citevault.review import items
from citevault.review.handler import Approver, Detail, Published
from citevault.review.items import Item
from citevault.sources import track_citations
from citevault.sources.track_citations import CitationTracker
from citevault.store import Transaction, git, marks
from citevault.store.clock import day

# Any approval supersedes the memory that `replaces` names.
_NAMED = ("replaces",)
# A person's approval also supersedes those that conflict.
_CONFLICTING = ("replaces", "conflict")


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
        citations = [cited for record in waiting for cited in record.citations]
        track_citations.refresh(context.db, context.settings, citations)
        if paths := [path for record in edited if (path := files.path_of(record))]:
            warnings += import_edits.import_files(context, paths)
        return warnings

    def detail(self, item: Item) -> Detail:
        with self._context.db.read() as tx:
            record = records.get(tx, item.id)
            superseded = [old for old, relation in _earlier(tx, record) if relation in _CONFLICTING]
        principal = self._context.principal
        superseded = [
            old for old in superseded if principal.owner or records.is_visible(old, principal)
        ]
        lines = [line for old in superseded for line in _diff_lines("-", old)]
        lines += _diff_lines("+", record)
        codes = {finding.code for finding in item.findings}
        passes = {
            "secrets": "passed",
            "duplicates": "noted" if "similar" in codes else "passed",
            "conflicts": "noted" if codes & {"conflict", "partial_conflict"} else "passed",
            "support": record.support if record.citations else "no citations",
        }
        return Detail(
            text=record.content,
            diff="\n".join(lines),
            claims=[record.claim] if record.citations else [],
            passes=passes,
            score=None,
        )

    def objections(self, tx: Transaction, item: Item, decision: Approver) -> list[str]:
        record = records.get(tx, item.id)
        tracker = CitationTracker(tx)
        reasons = [tracker.what_happened(c) for c in record.citations if not tracker.current(c)]
        if files.is_edited(tx, self._context, record):
            reasons.append(f"{files.path_of(record)} has an edit that could not be taken in.")
        if files.has_lost_file(tx, self._context.settings.vault, record):
            path = files.committed_path(record.id)
            reasons.append(f"It came as {path}, which is gone. Restore the file, or reject it.")
        reasons += _replaces_an_ended_memory(tx, record)
        if not decision.keep_both:
            reasons += _later_conflicts(tx, record)
        if decision.automatic:
            reasons += _needs_a_person(tx, record)
        return reasons

    def commit(self, tx: Transaction, batch: Sequence[Item], decision: Approver) -> list[Published]:
        """Commit in the order of proposal, so that of two that conflict the later one stands."""
        relations = _NAMED if decision.automatic or decision.keep_both else _CONFLICTING
        now = tx.now()
        titles = {item.id: item.title for item in batch}
        proposals = [records.get(tx, item_id) for item_id in titles]
        published = []
        for proposal in sorted(proposals, key=lambda record: record.number):
            record = transitions.commit(tx, proposal, decision.approver, now)
            superseded = [old for old, relation in _earlier(tx, record) if relation in relations]
            for old in superseded:
                ended_at = old.ended_at or now  # its file may have been deleted before
                transitions.end(
                    tx, old, "superseded", by=decision.approver, at=ended_at, successor=record.id
                )
            published.append(
                Published(
                    id=record.id,
                    title=titles[record.id],
                    path=files.path_of(record),
                    item=record.id,
                    supersedes=[old.id for old in superseded],
                )
            )
        return published

    def withdraw(self, tx: Transaction, item: Item) -> None:
        reviewer = self._context.principal.name
        transitions.end(tx, records.get(tx, item.id), "rejected", by=reviewer, at=tx.now())

    def edit(self, item: Item, text: str) -> Item:
        with self._context.db.read() as tx:
            # Else an edit that an approval has overtaken would stand too, as a correction.
            items.require_pending(tx, item)
            record = records.get(tx, item.id)
        edited = replace(record, content=validate.content(text))
        reviewer = self._context.principal.name
        return _new_item(propose.reword(self._context, record, edited, reviewer))

    def overrule(self, item: Item, position: int, support: Support, reason: str) -> Item:
        with self._context.db.read() as tx:
            record = records.get(tx, item.id)
        overruled = replace(record, id="", support=support, reason=reason, judged_by="person")
        return _new_item(propose.submit(self._context, overruled, instead_of=record))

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


def _new_item(submitted: propose.Submitted) -> Item:
    """Return the item that a reviewer's change made, or refuse a change that only repeats."""
    if not submitted.item:
        raise Conflict(f"Memory {submitted.record.id} says that already.", "Reject this one.")
    return submitted.item


def _earlier(tx: Transaction, record: Record) -> list[tuple[Record, str]]:
    """The memories that its audit named and that it can still supersede, with their relations."""
    earlier = []
    select = "SELECT earlier, relation FROM memory_pairs WHERE later = ?"
    for memory_id, relation in tx.rows(select, record.id):
        old = records.get(tx, memory_id)
        # The pull that brings a correction also deletes the file of the memory that it replaces.
        if old.is_active or (old.is_file_deleted and relation == "replaces"):
            earlier.append((old, relation))
    return earlier


def _replaces_an_ended_memory(tx: Transaction, record: Record) -> list[str]:
    """Object if what it replaces has ended, unless the reviewer is shown that one's successor."""
    if not record.replaces:
        return []
    old = records.get(tx, record.replaces)
    if old.is_active or old.is_file_deleted:
        return []
    if old.successor in [earlier.id for earlier, _ in _earlier(tx, record)]:
        return []
    return [f"Memory {old.id}, which it replaces, is {old.state} already. Reject this one."]


def _later_conflicts(tx: Transaction, record: Record) -> list[str]:
    later = "SELECT later FROM memory_pairs WHERE earlier = ? AND relation = 'conflict'"
    return [
        f"Memory {newer.id} came later and conflicts. Reject this one, or use --keep-both."
        for newer in records.where(tx, f"id IN ({later}) AND state = 'committed'", record.id)
    ]


def _needs_a_person(tx: Transaction, record: Record) -> list[str]:
    """The reasons why a policy may not approve it."""
    reasons = [
        f"It {'may repeat' if relation == 'similar' else 'may conflict with'} memory {old.id}."
        f" If it is to take that one's place, send it again as replacing {old.id}."
        for old, relation in _earlier(tx, record)
        if old.state == "committed" and relation != "replaces"
    ]
    if record.citations and not record.claim.holds:
        reasons.append("What it cites does not establish it.")
    elif record.citations and record.claim.needs_a_person:
        reasons.append("The checker could not confirm it by itself.")
    return reasons


def _diff_lines(sign: str, record: Record) -> list[str]:
    """A memory's lines in a diff: a heading that describes it, then its text after the sign."""
    about = [record.attribution]
    if record.project:
        about.append(f"project {record.project}")
    if record.private:
        about.append("private")
    about += [f"#{tag}" for tag in record.tags]
    if record.expires_at:
        about.append(f"expires {day(record.expires_at)}")
    heading = f"@@ {record.id}: {' · '.join(about)}"
    return [heading, *(f"{sign} {line}" for line in record.content.split("\n"))]

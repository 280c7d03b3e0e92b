"""List, show, approve, edit and reject."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from citevault.access import Principal
from citevault.errors import Conflict, NotFound, validate_text
from citevault.evidence.escaping import printable
from citevault.evidence.findings import Finding
from citevault.review import items
from citevault.review.handler import Approver, Detail, Handler, Published
from citevault.review.items import Item, State
from citevault.sources.visibility import WITHHELD, Hidden
from citevault.store import Database, Transaction
from citevault.store.clock import timestamp

REASON_CHARS = 2000


@dataclass(frozen=True)
class Entry:
    id: str
    kind: str
    title: str
    author: str
    time: str
    state: State
    findings: list[Finding]


@dataclass(frozen=True)
class ItemList:
    items: list[Entry]


@dataclass(frozen=True)
class ItemView(Detail, Entry):
    obstacles: list[str]
    """Why it could not be approved now, even with an override."""
    decided_by: str | None
    reason: str | None
    """The feedback of a rejection, or the reason for an override."""
    successor: str | None


@dataclass(frozen=True)
class Refusal:
    id: str
    title: str
    reasons: list[str]


@dataclass(frozen=True)
class Approval:
    published: list[Published]
    refused: list[Refusal]
    warnings: list[str]


class Inbox:
    def __init__(self, db: Database, principal: Principal, handlers: Mapping[str, Handler]) -> None:
        self._db, self._principal, self._handlers = db, principal, handlers

    def items(self) -> ItemList:
        """What is pending. Without the review scope, only one's own."""
        return ItemList([entry(item) for item in self._pending()])

    def show(self, item_id: str) -> ItemView:
        [item] = self._prepared([item_id])
        handler = self._handlers[item.kind]
        with self._db.read() as tx:
            decision = Approver(self._principal.name)
            obstacles = handler.objections(tx, item, decision) if item.state == "pending" else []
        return ItemView(
            **vars(entry(item)),
            **vars(handler.detail(item)),
            obstacles=obstacles,
            decided_by=item.decided_by,
            reason=item.reason,
            successor=item.successor,
        )

    def approve(
        self, *item_ids: str, override: str | None = None, keep_both: bool = False
    ) -> Approval:
        """As one batch: if one of them is refused, none is published.

        With `keep_both`, a memory supersedes only the one that it names.
        """
        self._principal.require("review")
        if override is not None:
            validate_text(override, "reason", REASON_CHARS)
        decision = Approver(self._principal.name, override=override, keep_both=keep_both)
        return commit(self._db, self._handlers, self._prepared(item_ids), decision, skipping=False)

    def approve_all(self) -> Approval:
        """As one batch, without those that are refused or have a blocking finding."""
        self._principal.require("review")
        decision = Approver(self._principal.name)
        return commit(self._db, self._handlers, self._pending(), decision, skipping=True)

    def reject(self, item_id: str, reason: str, *, drop: bool = False) -> ItemView:
        """The next compile is given the reason. With `drop`, it leaves the subject alone."""
        self._principal.require("review")
        validate_text(reason, "reason", REASON_CHARS)
        [item] = self._prepared([item_id])
        handler = self._handlers[item.kind]
        with self._db.write() as tx:
            state: State = "dropped" if drop else "rejected"
            if not items.close(tx, item, state, self._principal.name, reason):
                raise Conflict(items.outcome(tx, item), "Only a pending item can be rejected.")
            handler.withdraw(tx, item)
        handler.finish([])
        return self.show(item.id)

    def edit(self, item_id: str, text: str) -> ItemView:
        """A new item with this text takes its place, and is audited afresh."""
        self._principal.require("review")
        [item] = self._prepared([item_id])
        if item.state != "pending":
            with self._db.read() as tx:
                raise Conflict(items.outcome(tx, item), "Only a pending item can be edited.")
        handler = self._handlers[item.kind]
        edited = handler.edit(item, text)
        handler.finish([])
        return self.show(edited.id)

    def _pending(self) -> list[Item]:
        with self._db.read() as tx:
            waiting = pending_for(tx, self._principal)
        # Also of a kind that has nothing pending, since its files may bring items back.
        for kind, handler in self._handlers.items():
            handler.prepare([item for item in waiting if item.kind == kind])
        with self._db.read() as tx:
            return pending_for(tx, self._principal)

    def _prepared(self, item_ids: Sequence[str]) -> list[Item]:
        _prepare(self._handlers, self._get(item_ids))
        return self._get(item_ids)

    def _get(self, item_ids: Sequence[str]) -> list[Item]:
        found = []
        with self._db.read() as tx:
            hidden = Hidden(tx, self._principal.visibilities)
            for item_id in dict.fromkeys(map(printable, item_ids)):
                item = items.get(tx, item_id)
                if not item or not is_visible(self._principal, item) or hidden.item(item.id):
                    hint = "`citevault review list` gives the ids."
                    raise NotFound(f"There is no item {item_id!r}.", hint)
                found.append(replace(item, findings=shown_findings(hidden, item.findings)))
        return found


def pending_for(tx: Transaction, principal: Principal) -> list[Item]:
    """The pending items as this principal may see them."""
    hidden = Hidden(tx, principal.visibilities)
    left_out = hidden.pending_items()
    return [
        replace(item, findings=shown_findings(hidden, item.findings))
        for item in items.pending(tx)
        if is_visible(principal, item) and item.id not in left_out
    ]


def shown_findings(hidden: Hidden, findings: Sequence[Finding]) -> list[Finding]:
    """A finding that quotes something hidden loses its words, and blocks as it did."""
    return [
        Finding(finding.code, finding.severity, WITHHELD) if hidden.is_told_by(finding) else finding
        for finding in findings
    ]


def is_visible(principal: Principal, item: Item) -> bool:
    # A private proposal passes the gate too, and only the owner can open it.
    seen = principal.owner or item.visibility in principal.visibilities
    return seen and (item.author == principal.name or "review" in principal.scopes)


def commit(
    db: Database,
    handlers: Mapping[str, Handler],
    batch: Sequence[Item],
    decision: Approver,
    *,
    skipping: bool,
) -> Approval:
    """The one commit point. What it checks, it checks inside that transaction."""
    published: dict[str, list[Published]] = {}
    with db.write() as tx:
        accepted: dict[str, Item] = {}
        refused = []
        for item in batch:
            reasons = _reasons(tx, handlers[item.kind], item, decision)
            if rival := accepted.get(item.subject):
                reasons.append(f"Item {rival.id} of this batch has the same subject.")
            if reasons:
                refused.append(Refusal(item.id, item.title, reasons))
            else:
                accepted[item.subject] = item
        if refused and not skipping:
            notes = ["Nothing was published, since a batch goes in whole."] if accepted else []
            return Approval([], refused, notes)
        for kind, group in _by_kind([*accepted.values()]).items():
            for item in group:
                items.close(tx, item, "approved", decision.approver, decision.override)
            published[kind] = handlers[kind].commit(tx, group, decision)
    warnings = [note for kind, done in published.items() for note in handlers[kind].finish(done)]
    return Approval([page for done in published.values() for page in done], refused, warnings)


def entry(item: Item) -> Entry:
    time = timestamp(item.created_at)
    return Entry(item.id, item.kind, item.title, item.author, time, item.state, item.findings)


def _reasons(tx: Transaction, handler: Handler, item: Item, decision: Approver) -> list[str]:
    if tx.value("SELECT state FROM items WHERE id = ?", item.id) != "pending":
        return [items.outcome(tx, item)]
    blocking = [] if decision.override else [f.message for f in item.findings if f.blocks]
    return [*handler.objections(tx, item, decision), *(f"Blocking: {text}" for text in blocking)]


def _prepare(handlers: Mapping[str, Handler], batch: Sequence[Item]) -> None:
    for kind, group in _by_kind(batch).items():
        handlers[kind].prepare(group)


def _by_kind(batch: Sequence[Item]) -> dict[str, list[Item]]:
    return {kind: [i for i in batch if i.kind == kind] for kind in sorted({i.kind for i in batch})}

"""List, show, approve, edit, overrule and reject the items that await review."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from citevault.access import Principal
from citevault.errors import Conflict, InvalidInput, NotFound, validate_text
from citevault.evidence.escaping import printable
from citevault.evidence.findings import Finding
from citevault.evidence.secrets.typed import masked
from citevault.evidence.source import Support
from citevault.review import items, visibility
from citevault.review.handler import Approver, Detail, Handler, Published
from citevault.review.items import Item, State
from citevault.sources.visibility import WITHHELD, Hidden
from citevault.store import Database, Transaction
from citevault.store.clock import timestamp

REASON_CHARS = 2000
OVERRULINGS: tuple[Support, ...] = ("supported", "unsupported")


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
    warnings: list[str] = field(default_factory=list)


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
        self._db = db
        self._principal = principal
        self._handlers = handlers

    def items(self) -> ItemList:
        """List the pending items. Without the review scope, only one's own.

        It only reads, unless an item's file was edited or an item has expired. That is dealt with
        first, since the list would otherwise name an item that cannot be approved.
        """
        with self._db.read() as tx:
            pending = pending_for(tx, self._principal)
            outdated = [
                kind
                for kind, handler in self._handlers.items()
                if handler.is_outdated(tx, _of_kind(pending, kind))
            ]
        if outdated:
            pending, _ = self._prepare_pending(outdated)
        return ItemList([entry(item) for item in pending])

    def show(self, item_id: str) -> ItemView:
        """Describe an item, with its diff, its findings and any obstacles to its approval."""
        [item], _ = self._prepare([item_id])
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

    def can_keep_both(self, item_id: str) -> bool:
        """Whether nothing would stand in an item's way if it were approved with `keep_both`."""
        [item] = self._get([item_id])
        decision = Approver(self._principal.name, keep_both=True)
        with self._db.read() as tx:
            return not self._handlers[item.kind].objections(tx, item, decision)

    def approve(
        self, *item_ids: str, override: str | None = None, keep_both: bool = False
    ) -> Approval:
        """Approve the items as one batch: if one of them is refused, none is published.

        With `keep_both`, a memory supersedes only the one that it names.
        """
        self._principal.require("review")
        warnings: list[str] = []
        if override is not None:
            override = checked_reason(override, warnings)
        decision = Approver(self._principal.name, override=override, keep_both=keep_both)
        batch, import_warnings = self._prepare(item_ids)
        warnings += import_warnings
        return commit(self._db, self._handlers, batch, decision, skipping=False, warnings=warnings)

    def approve_all(self) -> Approval:
        """Approve every pending item, except those that are refused or have a blocking finding."""
        self._principal.require("review")
        decision = Approver(self._principal.name)
        batch, warnings = self._prepare_pending(list(self._handlers))
        return commit(self._db, self._handlers, batch, decision, skipping=True, warnings=warnings)

    def reject(self, item_id: str, reason: str, *, drop: bool = False) -> ItemView:
        """Reject an item.

        The next compile is given the reason. With `drop`, it leaves the subject alone.
        """
        self._principal.require("review")
        warnings: list[str] = []
        reason = checked_reason(reason, warnings)
        [item], _ = self._prepare([item_id])
        handler = self._handlers[item.kind]
        with self._db.write() as tx:
            state: State = "dropped" if drop else "rejected"
            if not items.close(tx, item, state, by=self._principal.name, reason=reason):
                raise Conflict(items.outcome(tx, item), "Only a pending item can be rejected.")
            handler.withdraw(tx, item)
        handler.finish([])
        return replace(self.show(item.id), warnings=warnings)

    def edit(self, item_id: str, text: str) -> ItemView:
        """Replace an item with a new one that has this text and is audited afresh."""
        self._principal.require("review")
        [item], _ = self._prepare([item_id])
        if item.state != "pending":
            with self._db.read() as tx:
                raise Conflict(items.outcome(tx, item), "Only a pending item can be edited.")
        handler = self._handlers[item.kind]
        edited = handler.edit(item, text)
        handler.finish([])
        return self.show(edited.id)

    def overrule(
        self, item_id: str, claim: int, reason: str, *, support: Support = "supported"
    ) -> ItemView:
        """Give one claim a person's verdict, in a new item that takes this one's place.

        `claim` is its number among the item's `claims`, counted from one.
        """
        self._principal.require("review")
        self._principal.require_person("overrule a verdict")
        if support not in OVERRULINGS:
            raise InvalidInput(
                f"A claim cannot be ruled {support!r}.", f"Use {' or '.join(OVERRULINGS)}."
            )
        warnings: list[str] = []
        reason = checked_reason(reason, warnings)
        [item], _ = self._prepare([item_id])
        with self._db.read() as tx:
            items.require_pending(tx, item)
            # With the findings that this person may not see, which the new item keeps.
            item = items.get(tx, item.id) or item
        handler = self._handlers[item.kind]
        claims = handler.detail(item).claims
        if not 1 <= claim <= len(claims):
            hint = f"Give a number from 1 to {len(claims)}." if claims else "It has no claims."
            raise InvalidInput(f"Item {item.id} has no claim {claim}.", hint)
        if not claims[claim - 1].citations:
            raise InvalidInput(f"Claim {claim} cites nothing.", "Edit the item to cite its lines.")
        if support == "supported" and claims[claim - 1].support == "quoted":
            support = "quoted"
        signed = f"Overruled by {self._principal.name}: {reason}"
        overruled = handler.overrule(item, claim - 1, support, signed)
        warnings += handler.finish([])
        return replace(self.show(overruled.id), warnings=warnings)

    def _prepare_pending(self, kinds: Sequence[str]) -> tuple[list[Item], list[str]]:
        """Import the changes on disk for these kinds. Returns all pending items, and warnings."""
        with self._db.read() as tx:
            pending = pending_for(tx, self._principal)
        warnings = []
        for kind in kinds:  # even with nothing pending, since files may bring items back
            warnings += self._handlers[kind].prepare(_of_kind(pending, kind))
        with self._db.read() as tx:
            return pending_for(tx, self._principal), warnings

    def _prepare(self, item_ids: Sequence[str]) -> tuple[list[Item], list[str]]:
        """Import the changes on disk for these items. Returns them afresh, and warnings."""
        warnings = []
        for kind, group in _by_kind(self._get(item_ids)).items():
            warnings += self._handlers[kind].prepare(group)
        return self._get(item_ids), warnings

    def _get(self, item_ids: Sequence[str]) -> list[Item]:
        condition, values = visibility.visible(self._principal)
        found = []
        with self._db.read() as tx:
            hidden = Hidden(tx, self._principal.visibilities)
            for item_id in dict.fromkeys(map(printable, item_ids)):
                matching = items.where(tx, f"id = ? AND {condition}", item_id, *values)
                if not matching or hidden.item(item_id):
                    hint = "`citevault review list` gives the ids."
                    raise NotFound(f"There is no item {item_id!r}.", hint)
                [item] = matching
                found.append(replace(item, findings=shown_findings(hidden, item.findings)))
            return items.without_settled(tx, found)


def checked_reason(reason: str, warnings: list[str]) -> str:
    """Validate the reason for a decision, and return it with its credentials masked."""
    validate_text(reason, "reason", REASON_CHARS)
    return masked(reason, "the reason", warnings)


def pending_for(tx: Transaction, principal: Principal) -> list[Item]:
    """Return the pending items as this principal may see them."""
    hidden = Hidden(tx, principal.visibilities)
    condition, values = visibility.pending(principal, hidden)
    return [
        replace(item, findings=shown_findings(hidden, item.findings))
        for item in items.without_settled(tx, items.where(tx, condition, *values))
    ]


def shown_findings(hidden: Hidden, findings: Sequence[Finding]) -> list[Finding]:
    """Blank the findings that quote something hidden. They still block as they did."""
    return [
        Finding(finding.code, finding.severity, WITHHELD) if hidden.is_told_by(finding) else finding
        for finding in findings
    ]


def commit(
    db: Database,
    handlers: Mapping[str, Handler],
    batch: Sequence[Item],
    decision: Approver,
    *,
    skipping: bool,
    warnings: Sequence[str] = (),
) -> Approval:
    """Check and publish a batch in one transaction. Every approval goes through here.

    With `skipping`, refused items are left out; without it, one refusal stops the whole batch.
    `warnings` are those from preparing the batch, which are reported with the rest.
    """
    reported = list(warnings)
    published_by_kind = {}
    with db.write() as tx:
        accepted, refused = _check(tx, handlers, batch, decision)
        if refused and not skipping:
            if accepted:
                reported.append("Nothing was published, since a batch goes in whole.")
            return Approval(published=[], refused=refused, warnings=reported)
        for kind, group in _by_kind(accepted).items():
            for item in group:
                items.close(tx, item, "approved", by=decision.approver, reason=decision.override)
            published_by_kind[kind] = handlers[kind].commit(tx, group, decision)
    published = []
    for kind, results in published_by_kind.items():
        published += results
        reported += handlers[kind].finish(results)
    return Approval(published=published, refused=refused, warnings=list(dict.fromkeys(reported)))


def entry(item: Item) -> Entry:
    """Summarise an item for a list."""
    return Entry(
        id=item.id,
        kind=item.kind,
        title=item.title,
        author=item.author,
        time=timestamp(item.created_at),
        state=item.state,
        findings=item.findings,
    )


def _check(
    tx: Transaction, handlers: Mapping[str, Handler], batch: Sequence[Item], decision: Approver
) -> tuple[list[Item], list[Refusal]]:
    """Split a batch into the items that may be approved and the refusals of the others."""
    accepted_by_subject: dict[str, Item] = {}
    refused = []
    for item in batch:
        reasons = _reasons_to_refuse(tx, handlers[item.kind], item, decision)
        if rival := accepted_by_subject.get(item.subject):
            reasons.append(f"Item {rival.id} of this batch has the same subject.")
        if reasons:
            refused.append(Refusal(item.id, item.title, reasons))
        else:
            accepted_by_subject[item.subject] = item
    return list(accepted_by_subject.values()), refused


def _reasons_to_refuse(
    tx: Transaction, handler: Handler, item: Item, decision: Approver
) -> list[str]:
    if tx.value("SELECT state FROM items WHERE id = ?", item.id) != "pending":
        return [items.outcome(tx, item)]
    reasons = handler.objections(tx, item, decision)
    if not decision.override:
        reasons += [f"Blocking: {finding.message}" for finding in item.findings if finding.blocks]
    return reasons


def _of_kind(batch: Sequence[Item], kind: str) -> list[Item]:
    return [item for item in batch if item.kind == kind]


def _by_kind(batch: Sequence[Item]) -> dict[str, list[Item]]:
    return {kind: _of_kind(batch, kind) for kind in sorted({item.kind for item in batch})}

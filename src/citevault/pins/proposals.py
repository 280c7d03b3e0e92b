"""Pins that wait in the review inbox. Approving them writes the lock."""

from collections.abc import Collection, Sequence
from contextlib import nullcontext
from dataclasses import asdict, replace

from citevault.context import Context
from citevault.errors import CitevaultError, InvalidInput
from citevault.evidence.quotations import Quotations
from citevault.evidence.source import TOMBSTONE, Claim, Support, claim_from_json
from citevault.pins import lock_file, statements
from citevault.pins.checkout import Checkout
from citevault.pins.follow import Follower
from citevault.pins.lock import Lock, Pin
from citevault.pins.pin_file import Decided
from citevault.pins.store import save
from citevault.pins.vault_sources import VaultSources
from citevault.review import items
from citevault.review.handler import Approver, Detail, Published
from citevault.review.items import Item
from citevault.sources.skips import LOCK_FILE
from citevault.store import Transaction, marks, versions

KIND = "pin"
NONE_NEEDED = "It is said to need no evidence."


def add(context: Context, checkout: Checkout, file: str, decided: Sequence[Decided]) -> Item:
    """Put pins into the inbox. A repeat returns the item that is there."""
    author = context.principal.name
    pins = lock_file.text_of(Lock(pins=[each.pin for each in decided]))
    subject = f"{KIND}:{file}:{','.join(str(each.shown.line) for each in decided)}"
    with context.db.write() as tx:
        for item in items.about(tx, subject):
            if item.state == "pending" and (item.author, item.payload["pins"]) == (author, pins):
                return item
        claims = [_claim(each) for each in decided]
        payload = {"file": file, "pins": pins, "claims": list(map(asdict, claims))}
        item = items.add(
            tx,
            kind=KIND,
            title=f"Pins for {file}",
            subject=subject,
            author=author,
            payload=payload,
            findings=[],
        )
        versions.bind(tx, f"{KIND}:{item.id}", (c for claim in claims for c in claim.citations))
        # The item quotes the pinned file too, so it is hidden and purged with that.
        tx.run(
            "INSERT INTO citations (source_id, digest, holder, start_line, end_line)"
            " SELECT id, digest, ?, 1, 1 FROM sources WHERE state = 'current'"
            " AND (path = ? OR (kind = 'page' AND name = ?)) ON CONFLICT DO NOTHING",
            f"{KIND}:{item.id}",
            str(checkout.folder / file),
            file,
        )
    return item


def erase(tx: Transaction, source_ids: Collection[int], quotations: Quotations) -> None:
    """Erase the items that cite or quote these sources."""
    citing = {
        holder
        for (holder,) in tx.rows(
            f"SELECT holder FROM citations WHERE source_id IN ({marks(source_ids)})", *source_ids
        )
    }
    for item in items.of_kind(tx, KIND):
        holder = f"{KIND}:{item.id}"
        if holder in citing or quotations.are_in_json(item.payload["claims"]):
            payload = {"file": "", "pins": "", "claims": []}
            items.rewrite(tx, replace(item, title=TOMBSTONE, payload=payload))
            tx.run("UPDATE items SET subject = ? WHERE id = ?", holder, item.id)
            versions.release(tx, holder)


class PinHandler:
    def __init__(self, context: Context) -> None:
        self._context = context

    def is_outdated(self, tx: Transaction, pending: Sequence[Item]) -> bool:
        return False

    def prepare(self, batch: Sequence[Item]) -> list[str]:
        """Do nothing: the files are read when the item is judged."""
        return []

    def detail(self, item: Item) -> Detail:
        claims = [claim_from_json(claim) for claim in item.payload["claims"]]
        lines = [
            f"{item.payload['file']}:{claim.line} “{claim.text}” rests on"
            f" {', '.join(cited.reference for cited in claim.citations) or 'nothing'}"
            for claim in claims
        ]
        diff = "\n".join(f"+{line}" for line in lines)
        return Detail(text="\n".join(lines), diff=diff, claims=claims, passes={}, score=None)

    def objections(self, tx: Transaction, item: Item, decision: Approver) -> list[str]:
        if not item.payload["claims"]:
            return ["What it rested on was purged."]
        if not tx.keeps_files():
            return ["Only the keeper can write the lock."]
        checkout, file, pins = self._checkout(), item.payload["file"], _pins(item)
        try:
            lock_file.read(checkout.folder)
            stated = statements.stated_in(checkout, file, pins) if checkout.has(file) else []
        except CitevaultError as error:
            return [error.message]
        if not set(pins) <= {each.pin for each in stated}:
            return [f"{file} has changed since, and lacks one of the statements."]
        follower = Follower(checkout, VaultSources(lambda: nullcontext(tx)), pinned_files=[file])
        outcomes = [follower.follow(each, pin.statement) for pin in pins for each in pin.evidence]
        return [f"Its evidence has changed: {each.message}" for each in outcomes if each.is_stale]

    def commit(self, tx: Transaction, batch: Sequence[Item], decision: Approver) -> list[Published]:
        """Put the items' pins into the lock.

        The lock is written first. After a crash the item is pending, and is approved again.
        """
        for item in batch:
            save(self._checkout(), item.payload["file"], _pins(item))
        return [
            Published(id=item.id, title=item.title, path=LOCK_FILE, item=item.id) for item in batch
        ]

    def withdraw(self, tx: Transaction, item: Item) -> None:
        """Do nothing: the evidence stays, so that the decision can be understood later."""

    def edit(self, item: Item, text: str) -> Item:
        raise InvalidInput("Pins cannot be edited.", "Reject them, and run `citevault pin`.")

    def overrule(self, item: Item, position: int, support: Support, reason: str) -> Item:
        raise InvalidInput("Pins cannot be overruled.", "Approve or reject them whole.")

    def finish(self, published: Sequence[Published]) -> list[str]:
        return []

    def _checkout(self) -> Checkout:
        return Checkout(self._context.settings.vault, self._context.settings.encoders)


def _pins(item: Item) -> list[Pin]:
    return lock_file.parse(item.payload["pins"]).pins


def _claim(decided: Decided) -> Claim:
    shown = decided.shown
    return Claim(
        text=shown.text,
        citations=shown.citations,
        support="supported" if shown.citations else "unchecked",
        reason=None if shown.citations else NONE_NEEDED,
        judged_by=shown.judged_by,
        line=shown.line,
    )

"""How the review inbox handles a plan. Approving one records the decision, and runs nothing."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from citevault.errors import InvalidInput
from citevault.evidence.source import TOMBSTONE, Support, claim_from_json
from citevault.review import items
from citevault.review.handler import Approver, Detail, Published
from citevault.review.items import Item
from citevault.store import Transaction, marks, versions

KIND = "plan"


class PlanHandler:
    def is_outdated(self, tx: Transaction, pending: Sequence[Item]) -> bool:
        return False

    def prepare(self, batch: Sequence[Item]) -> list[str]:
        """Do nothing: a plan has no file."""
        return []

    def detail(self, item: Item) -> Detail:
        steps = [claim_from_json(step) for step in item.payload["steps"]]
        lines = [f"{number}. {step.text}" for number, step in enumerate(steps, 1)]
        diff = "\n".join(f"+{line}" for line in lines)
        text = "\n".join([item.payload["question"], "", *lines])
        return Detail(text=text, diff=diff, claims=steps, passes=item.payload["passes"], score=None)

    def objections(self, tx: Transaction, item: Item, decision: Approver) -> list[str]:
        return [] if item.payload["steps"] else ["What it rested on was purged."]

    def commit(self, tx: Transaction, batch: Sequence[Item], decision: Approver) -> list[Published]:
        return [Published(id=item.id, title=item.title, path=None, item=item.id) for item in batch]

    def withdraw(self, tx: Transaction, item: Item) -> None:
        """Do nothing: the evidence stays, so that the decision can be understood later."""

    def edit(self, item: Item, text: str) -> Item:
        raise InvalidInput("A plan cannot be edited.", "Reject it, and ask for another.")

    def overrule(self, item: Item, position: int, support: Support, reason: str) -> Item:
        raise InvalidInput("A plan's steps have no verdicts.", "Approve or reject it whole.")

    def finish(self, published: Sequence[Published]) -> list[str]:
        return [
            f"The approval of plan {plan.id} is recorded. Nothing was run." for plan in published
        ]


def erase(tx: Transaction, source_ids: Collection[int]) -> None:
    """Erase the steps and findings of the plans that cite those sources."""
    for (holder,) in tx.rows(
        f"SELECT DISTINCT holder FROM citations WHERE source_id IN ({marks(source_ids)})"
        f" AND holder LIKE '{KIND}:%'",
        *source_ids,
    ):
        if item := items.get(tx, holder.partition(":")[2]):
            payload = item.payload | {"steps": [], "question": TOMBSTONE}
            items.rewrite(tx, replace(item, title=TOMBSTONE, payload=payload, findings=[]))
        versions.release(tx, holder)

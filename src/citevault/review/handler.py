"""What the inbox needs from each kind of item: pages, memories, pins and plans."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from citevault.evidence import patches
from citevault.evidence.source import Claim, Support
from citevault.review.items import Item
from citevault.store import Transaction


@dataclass(frozen=True)
class Approver:
    """Who approves, and on what terms."""

    approver: str
    automatic: bool = False
    override: str | None = None
    """A person's reason to approve something in spite of its blocking findings."""
    keep_both: bool = False
    """A person's word that what a memory seems to conflict with is true as well."""


@dataclass(frozen=True)
class Patch:
    """A patch that a case was given, as the case has it."""

    source: str
    digest: str
    text: str

    def labelled(self) -> list[tuple[str, str]]:
        """Return each line after its number in the patched file."""
        return [(line.label, line.text.rstrip("\r\n")) for line in patches.parse(self.text)]


@dataclass(frozen=True)
class Detail:
    """What a reviewer is shown of an item."""

    text: str
    """What an edit starts from."""
    diff: str
    claims: list[Claim]
    passes: dict[str, str]
    score: float | None
    """Only a page has one."""
    patches: list[Patch] = field(default_factory=list, kw_only=True)
    """For a page that came from a case, if the reviewer may see that case."""


@dataclass(frozen=True)
class Published:
    """What an approved item became."""

    id: str
    title: str
    path: str | None
    """A private memory has no file."""
    item: str
    supersedes: Sequence[str] = ()
    """The ids of the memories that it took the place of."""


class Handler(Protocol):
    """The steps of a review for one kind of item. A handler keeps nothing between calls."""

    def is_outdated(self, tx: Transaction, pending: Sequence[Item]) -> bool:
        """Whether `prepare` would change which items are pending, as after an edit of a file."""

    def prepare(self, items: Sequence[Item]) -> list[str]:
        """Import the changes on disk that bear on these items. Returns warnings."""

    def detail(self, item: Item) -> Detail:
        """Describe the item for a reviewer."""

    def objections(self, tx: Transaction, item: Item, decision: Approver) -> list[str]:
        """Say why the item cannot be approved now. No override lifts these."""

    def commit(self, tx: Transaction, items: Sequence[Item], decision: Approver) -> list[Published]:
        """Publish the items, in the transaction that marks them approved."""

    def withdraw(self, tx: Transaction, item: Item) -> None:
        """Clean up after an item, in the transaction that marks it rejected."""

    def edit(self, item: Item, text: str) -> Item:
        """Replace the item with a new one that has this text, and return that."""

    def overrule(self, item: Item, position: int, support: Support, reason: str) -> Item:
        """Replace the item with one in which this claim of its `detail` has a person's verdict."""

    def finish(self, published: Sequence[Published]) -> list[str]:
        """Write the files, after the transaction has committed. Returns warnings."""

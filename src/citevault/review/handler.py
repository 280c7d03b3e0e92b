"""What each kind of item brings to the inbox. The vault hands the handlers over."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from citevault.evidence.source import Claim
from citevault.review.items import Item
from citevault.store import Transaction


@dataclass(frozen=True)
class Approver:
    approver: str
    automatic: bool = False
    override: str | None = None
    """A person's reason to admit something in spite of its blocking findings."""
    keep_both: bool = False
    """A person's word that what a memory seems to conflict with is true as well."""


@dataclass(frozen=True)
class Detail:
    text: str
    """What an edit starts from."""
    diff: str
    claims: list[Claim]
    passes: dict[str, str]
    score: float | None
    """Of a page."""


@dataclass(frozen=True)
class Published:
    id: str
    title: str
    path: str | None
    """A private memory has no file."""
    item: str
    supersedes: Sequence[str] = ()
    """The ids of the memories that it took the place of."""


class Handler(Protocol):
    def prepare(self, items: Sequence[Item]) -> None:
        """Take in whatever has changed on disk that bears on these."""

    def detail(self, item: Item) -> Detail: ...

    def objections(self, tx: Transaction, item: Item, decision: Approver) -> list[str]:
        """What has changed since it was made, or forbids this decision."""

    def commit(self, tx: Transaction, items: Sequence[Item], decision: Approver) -> list[Published]:
        """In the transaction that closes them."""

    def withdraw(self, tx: Transaction, item: Item) -> None: ...

    def edit(self, item: Item, text: str) -> Item:
        """The new item that takes its place."""

    def finish(self, published: Sequence[Published]) -> list[str]:
        """After the commit: write the files. Returns warnings."""

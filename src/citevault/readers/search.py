"""Search of the vault, as an operation."""

from collections.abc import Callable

from citevault.ask.operation import Observation
from citevault.evidence.terms import content_terms
from citevault.index.search import Found, Index

PASSAGES = 16


class VaultSearch:
    name = "vault.search"

    def __init__(self, index: Index, search: Callable[[str, int], Found], gaps: list[str]) -> None:
        self._gaps = gaps
        self._index = index
        self._search = search

    def read(self, question: str) -> Observation:
        found = self._search(question, PASSAGES)
        whole = all(match.state == "current" for match in found.matches)
        return Observation(
            "partial" if not whole else "ok" if found.matches else "empty",
            found.quotable,
            [*self._gaps, *found.warnings],
            self._index.rarity(content_terms(question)),
        )

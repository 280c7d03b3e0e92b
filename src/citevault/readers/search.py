"""Search of the vault, as an operation."""

from collections import Counter
from collections.abc import Callable

from citevault.ask.operation import Observation
from citevault.evidence.passage import Evidence
from citevault.evidence.terms import content_terms
from citevault.index.search import Found, Index

CANDIDATES = 60
PASSAGES = 24
# One long file, such as a year's minutes, must not crowd out the page that answers.
FROM_ONE_SOURCE = 3


class VaultSearch:
    name = "vault.search"

    def __init__(self, index: Index, search: Callable[[str, int], Found], gaps: list[str]) -> None:
        self._gaps = gaps
        self._index = index
        self._search = search

    def read(self, question: str) -> Observation:
        found = self._search(question, CANDIDATES)
        whole = all(match.state == "current" for match in found.matches)
        return Observation(
            "partial" if not whole else "ok" if found.matches else "empty",
            _varied(found.quotable),
            [*self._gaps, *found.warnings],
            self._index.rarity(content_terms(question)),
        )


def _varied(evidence: list[Evidence]) -> list[Evidence]:
    seen: Counter[str] = Counter()
    places = []
    for rank, item in enumerate(evidence):
        seen[item.source] += 1
        places.append(rank + PASSAGES / 2 * (seen[item.source] > FROM_ONE_SOURCE))
    return [evidence[i] for i in sorted(range(len(evidence)), key=places.__getitem__)[:PASSAGES]]

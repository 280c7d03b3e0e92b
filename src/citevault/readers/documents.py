"""Search the vault's own text for evidence. `ask` and the `vault.search` operation both use it."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from citevault import search
from citevault.context import Context
from citevault.evidence.passage import Evidence
from citevault.evidence.terms import content_terms
from citevault.index import keywords
from citevault.index.filters import Filter
from citevault.index.search import Index
from citevault.readers.operation import Passages, ReadStatus

# For each query: how many passages are fetched from the index, and how many are kept.
CANDIDATES = 60
PASSAGES = 24
# One long file, such as a year's minutes, must not crowd out the page that answers.
FROM_ONE_SOURCE = 3


@dataclass(frozen=True, kw_only=True)
class Documents:
    """The documents, pages and memories that the caller may see."""

    context: Context
    index: Index
    project: str | None
    """If set, the memories of other projects are left out."""
    refresh: Callable[[], list[str]]
    """Brings the index up to date, and returns warnings."""

    def search(self, queries: Sequence[str]) -> Passages:
        """Search for each query by itself, and return their passages together, none twice."""
        warnings = list(self.refresh())
        within = Filter(self.context.principal.visibilities, working_on=self.project)
        matches = []
        evidence = []
        for query in queries:
            found = search.evidence(
                self.context, self.index, within, query, CANDIDATES, asking=True
            )
            matches += found.matches
            evidence += _from_varied_sources(found.quotable)
            warnings += found.warnings
        status: ReadStatus = "ok" if matches else "empty"
        if any(match.state != "current" for match in matches):
            status = "partial"
        terms = dict.fromkeys(term for query in queries for term in content_terms(query))
        return Passages(
            status=status,
            evidence=list(dict.fromkeys(evidence)),
            warnings=warnings,
            rarity=self.index.rarity(list(terms)),
        )

    def has_term(self, term: str) -> bool:
        """Whether any indexed passage has this search term."""
        with self.context.db.read() as tx:
            return keywords.has(tx, term)


def _from_varied_sources(evidence: list[Evidence]) -> list[Evidence]:
    """Keep the best passages, after moving down those of a source that already has several."""
    seen: Counter[str] = Counter()
    ranked = []
    for rank, item in enumerate(evidence):
        seen[item.source] += 1
        penalty = PASSAGES // 2 if seen[item.source] > FROM_ONE_SOURCE else 0
        ranked.append((rank + penalty, item))
    ranked.sort(key=lambda pair: pair[0])
    return [item for _, item in ranked[:PASSAGES]]

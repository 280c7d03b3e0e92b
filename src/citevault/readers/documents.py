"""Search the vault's own text for evidence. `ask` and the `vault.search` operation both use it."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from citevault import search
from citevault.context import Context
from citevault.evidence.passage import Evidence
from citevault.evidence.terms import content_terms, shared, term_set
from citevault.index import passages
from citevault.index.filters import Filter, project_key
from citevault.index.search import Found, Index, Match
from citevault.memory import recall
from citevault.readers.operation import Passages, ReadStatus
from citevault.sources import dated
from citevault.store import marks

# For each query: how many passages are fetched from the index, and how many are kept.
CANDIDATES = 60
PASSAGES = 24
# One long file, such as a year's minutes, must not crowd out the page that answers.
FROM_ONE_SOURCE = 3
# A passage of less weight lacks much of a name that the question gives, or is a surplus copy.
LEAST_WEIGHT = 0.8
# For a question about now, dated records after this many go behind all other passages.
MOST_DATED = 3
# Passages with this share of their terms in common say the same kind of thing.
LOOKS_ALIKE = 0.5


@dataclass(frozen=True, kw_only=True)
class Documents:
    """The documents, pages and memories that the caller may see."""

    context: Context
    index: Index
    project: str | None
    """If set, the memories of other projects are left out."""
    refresh: Callable[[], list[str]]
    """Brings the index up to date, and returns warnings."""
    path: str | None = None
    """If set, only this source or folder of sources is searched."""

    def search(self, queries: Sequence[str]) -> Passages:
        """Search for each query by itself, and return their passages together, none twice."""
        warnings = list(self.refresh())
        within = Filter(
            self.context.principal.visibilities, path=self.path, working_on=self.project
        )
        matches = []
        by_query = {}
        for query in queries:
            found = search.evidence(
                self.context, self.index, within, query, CANDIDATES, asking=True
            )
            matches += found.matches
            warnings += found.warnings
            if found.named and found.named.is_sure:
                by_query[query] = _undated_first(query, _with_the_name(found))[:PASSAGES]
            else:
                candidates = _undated_first(query, _without_look_alikes(found))
                by_query[query] = _from_varied_sources(candidates)
        evidence = [item for items in by_query.values() for item in items]
        status: ReadStatus = "ok" if matches else "empty"
        if any(match.state != "current" for match in matches):
            status = "partial"
        terms = dict.fromkeys(term for query in queries for term in content_terms(query))
        return Passages(
            status=status,
            evidence=list(dict.fromkeys(evidence)),
            by_query=by_query,
            warnings=warnings,
            rarity=self.index.rarity(list(terms)),
            vault_size=self.index.size(),
        )

    def memories(self, topic: frozenset[str]) -> Passages:
        """List the current memories that have all of these terms, newest first."""
        if self.path:
            return Passages("empty")
        visible = self.context.principal.visibilities
        with self.context.db.read() as tx:
            rows = tx.rows(
                "SELECT source_id, content, project_key, m.tags FROM memories m"
                " JOIN sources s ON s.id = source_id WHERE m.state = 'committed'"
                f" AND s.visibility IN ({marks(visible)}) ORDER BY committed_at DESC, number DESC",
                *visible,
            )
            matches = [
                Match(evidence, score=0)
                for source_id, content, project, tags in rows
                if not self.project or project in ("", project_key(self.project))
                if topic <= term_set(f"{content} {project} {tags}")
                for evidence in passages.of_source(tx, source_id)
            ]
        found = recall.mark_stale(self.context, Found(matches, mode="keyword", warnings=[]))
        current = [match.evidence for match in found.matches if match.state == "current"]
        return Passages("ok" if current else "empty", current, found.warnings)

    def tagged(self, tags: Collection[str]) -> set[str]:
        """Name the sources that have one of these tags."""
        visible = self.context.principal.visibilities
        with self.context.db.read() as tx:
            rows = tx.rows(
                "SELECT name FROM sources s JOIN tags ON source_id = s.id"
                f" WHERE tag IN ({marks(tags)}) AND visibility IN ({marks(visible)})"
                " AND state = 'current'",
                *tags,
                *visible,
            )
        return {name for (name,) in rows}


def _with_the_name(found: Found) -> list[Evidence]:
    """Keep the passages about what the query names. Another year's report reads just as well."""
    about = [match for match in found.matches if match.weight >= LEAST_WEIGHT]
    return replace(found, matches=about).quotable


def _without_look_alikes(found: Found) -> list[Evidence]:
    """Drop each passage that lacks the query's name, if it resembles one that has it."""
    if not found.named:
        return found.quotable
    named = {item: term_set(item.passage.text) for item in _with_the_name(found)}

    def is_look_alike(item: Evidence) -> bool:
        terms = term_set(item.passage.text)
        return any(shared(terms, others) >= LOOKS_ALIKE for others in named.values())

    return [item for item in found.quotable if item in named or not is_look_alike(item)]


def _undated_first(query: str, evidence: list[Evidence]) -> list[Evidence]:
    """Keep years of minutes from crowding out the document that says how things are now."""
    if not dated.asks_about_now(query):
        return evidence
    records = dated.records_among(evidence)
    crowd = [item for item in evidence if item in records][MOST_DATED:]
    return [*(item for item in evidence if item not in crowd), *crowd]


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

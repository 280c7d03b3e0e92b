"""What the sources say about one concept."""

from collections.abc import Collection
from dataclasses import dataclass

from citevault.evidence.passage import Evidence
from citevault.evidence.statements import Statement, statements_of
from citevault.index import keywords, passages
from citevault.index.filters import Filter
from citevault.store import Transaction
from citevault.wiki.compile import boilerplate, mentions
from citevault.wiki.compile.merge_concepts import Concept
from citevault.wiki.text import names

SEARCHED = 200
MOST_SECTIONS = 3
# With this much in its own sources, only sentences that have it as their subject are added.
AMPLE_CHARS = 1500


@dataclass(frozen=True)
class Material:
    homes: list[list[Evidence]]
    """Each document or section whose subject it is, in its own order."""
    mentions: list[Statement]
    """From elsewhere, best first."""
    definition: Statement | None
    """The first mention, if it says what the concept is and its own source does not."""
    has_own_source: bool
    """Whether the first home is a whole document."""
    keys: Collection[str] = ()
    """Of the concept's names."""

    @property
    def passages(self) -> list[Evidence]:
        """The opening of each home, then mentions, then the rest of the homes."""
        openings = [evidence for home in self.homes for evidence in home[:2]]
        rest = [evidence for home in self.homes for evidence in home[2:]]
        others = [statement.evidence for statement in self.mentions]
        return list(dict.fromkeys([*openings, *others[:4], *rest, *others]))


def gather(tx: Transaction, concept: Concept) -> Material:
    keys = concept.keys
    homes = [home for source in concept.homes if (home := _spoken(passages.of_source(tx, source)))]
    # Another source of the same title, or a section of it, often means something else.
    homes[1:] = [home for home in homes[1:] if not _is_ample(homes[:1]) or _best(home, keys) > 0]
    at_home = {home[0].source for home in homes}
    found = [evidence for evidence in _naming(tx, concept) if evidence.source not in at_home]
    least = mentions.SUBJECT if _is_ample(homes) else 0
    sections = [s for s in _sections(found, keys) if not least or _best(s[:1], keys) >= least]
    sections = sections[: max(MOST_SECTIONS - 2 * len(homes), 1)]
    inside = {evidence for section in sections for evidence in section}
    ranked = mentions.ranked(_statements([e for e in found if e not in inside]), keys)
    ranked = [mention for mention in ranked if not least or mention.worth >= least]
    defined = max((_best(home[:2], keys) for home in homes), default=0) >= mentions.SUBJECT
    defines = ranked and ranked[0].worth >= mentions.DEFINITION and not defined
    definition = ranked[0].statement if defines else None
    return Material([*homes, *sections], mentions.varied(ranked), definition, bool(homes), keys)


def _naming(tx: Transaction, concept: Concept) -> list[Evidence]:
    """Headings that have a common name would crowd out the sentences that say what it is."""
    within = Filter(("shared",), concept.namespace, kind="file")
    known_as = [concept.title, *concept.aliases]
    forms = [*known_as, *(f"{alias}s" for alias in concept.aliases)]
    statements = [f"{name} {verb}" for name in forms for verb in mentions.VERBS]
    ranked = keywords.naming(tx, statements, within, SEARCHED)
    ranked |= keywords.naming(tx, known_as, within, SEARCHED)
    loaded = passages.load(tx, list(ranked))
    return _spoken([loaded[passage] for passage in ranked])


def _is_ample(homes: list[list[Evidence]]) -> bool:
    return sum(len(evidence.passage.text) for home in homes for evidence in home) > AMPLE_CHARS


def _statements(evidence: list[Evidence]) -> list[Statement]:
    return [statement for passage in evidence for statement in statements_of(passage)]


def _best(evidence: list[Evidence], keys: set[str]) -> float:
    return max((m.worth for m in mentions.ranked(_statements(evidence), keys)), default=0)


def _spoken(evidence: list[Evidence]) -> list[Evidence]:
    return [
        item
        for item in evidence
        if not any(map(boilerplate.is_navigation, item.passage.headings[1:]))
        and any(part.kind in ("paragraph", "item", "row") for part in item.passage.parts)
    ]


def _sections(found: list[Evidence], keys: set[str]) -> list[list[Evidence]]:
    """Those that have the concept as their heading, unless that is a template's heading."""
    sections: dict[tuple[str, ...], list[Evidence]] = {}
    for evidence in found:
        headings = evidence.passage.headings
        depth = next((at for at, name in enumerate(headings) if names.key(name) in keys), None)
        if depth is None:
            continue
        if depth == len(headings) - 1 or any(names.occurrences(evidence.passage.text, keys)):
            sections.setdefault((evidence.source, *headings[:depth]), []).append(evidence)
    ordered = [sorted(section, key=lambda e: e.passage.start_line) for section in sections.values()]
    if len(ordered) >= 2 * MOST_SECTIONS:
        return []
    if len(found) < mentions.PLENTY:
        return ordered
    return [s for s in ordered if _best(s[:1], keys) > 0 and not mentions.is_record(s[0])]

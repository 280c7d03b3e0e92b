"""Gather what the sources say about one concept.

A concept's homes are the documents or sections that have it as their subject.
"""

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
    names: Collection[str] = ()
    """Its title and its aliases."""

    @property
    def passages(self) -> list[Evidence]:
        """The opening of each home, then mentions, then the rest of the homes."""
        openings = [evidence for home in self.homes for evidence in home[:2]]
        rest = [evidence for home in self.homes for evidence in home[2:]]
        others = [statement.evidence for statement in self.mentions]
        return list(dict.fromkeys([*openings, *others[:4], *rest, *others]))


def gather(tx: Transaction, concept: Concept) -> Material:
    """Collect a concept's own documents, the sections under its name, and mentions elsewhere."""
    keys = concept.keys
    documents = _own_documents(tx, concept)
    own_sources = {document[0].source for document in documents}
    elsewhere = [e for e in _passages_naming(tx, concept) if e.source not in own_sources]
    is_ample = _is_ample(documents)

    sections = _sections(elsewhere, keys)
    if is_ample:
        sections = [s for s in sections if _best_worth(s[:1], keys) >= mentions.SUBJECT]
    sections = sections[: max(MOST_SECTIONS - 2 * len(documents), 1)]

    in_sections = {evidence for section in sections for evidence in section}
    ranked = mentions.ranked(_statements([e for e in elsewhere if e not in in_sections]), keys)
    if is_ample:
        ranked = [mention for mention in ranked if mention.worth >= mentions.SUBJECT]

    definition = None
    is_defined = any(_best_worth(document[:2], keys) >= mentions.SUBJECT for document in documents)
    if not is_defined and ranked and ranked[0].worth >= mentions.DEFINITION:
        definition = ranked[0].statement
    return Material(
        homes=[*documents, *sections],
        mentions=mentions.varied(ranked),
        definition=definition,
        has_own_source=bool(documents),
        keys=keys,
        names=[concept.title, *concept.aliases],
    )


def _own_documents(tx: Transaction, concept: Concept) -> list[list[Evidence]]:
    documents = [_with_prose(passages.of_source(tx, source)) for source in concept.homes]
    documents = [document for document in documents if document]
    if _is_ample(documents[:1]):
        # Another source of the same title often means something else.
        others = [other for other in documents[1:] if _best_worth(other, concept.keys) > 0]
        return [documents[0], *others]
    return documents


def _passages_naming(tx: Transaction, concept: Concept) -> list[Evidence]:
    """Search for passages that name the concept, first those where a verb follows it.

    Otherwise headings with a common name would crowd out the sentences that say what it is.
    """
    within = Filter(("shared",), concept.namespace, kind="file")
    known_as = [concept.title, *concept.aliases]
    forms = [*known_as, *(f"{alias}s" for alias in concept.aliases)]
    statements = [f"{name} {verb}" for name in forms for verb in mentions.VERBS]
    ranked = keywords.naming(tx, statements, within, SEARCHED)
    ranked |= keywords.naming(tx, known_as, within, SEARCHED)
    loaded = passages.load(tx, list(ranked))
    return _with_prose([loaded[passage] for passage in ranked])


def _is_ample(homes: list[list[Evidence]]) -> bool:
    return sum(len(evidence.passage.text) for home in homes for evidence in home) > AMPLE_CHARS


def _statements(evidence: list[Evidence]) -> list[Statement]:
    return [statement for passage in evidence for statement in statements_of(passage)]


def _best_worth(evidence: list[Evidence], keys: set[str]) -> float:
    return max((m.worth for m in mentions.ranked(_statements(evidence), keys)), default=0)


def _with_prose(evidence: list[Evidence]) -> list[Evidence]:
    return [
        item
        for item in evidence
        if not any(map(boilerplate.is_navigation, item.passage.headings[1:]))
        and any(part.kind in ("paragraph", "item", "row") for part in item.passage.parts)
    ]


def _sections(found: list[Evidence], keys: set[str]) -> list[list[Evidence]]:
    """Group the passages that stand under the concept's name, unless a template has it."""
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
    return [s for s in ordered if _best_worth(s[:1], keys) > 0 and not mentions.is_record(s[0])]

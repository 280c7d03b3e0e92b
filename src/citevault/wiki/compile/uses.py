"""Find where the sources use a concept's names: in which passages, and under which headings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from citevault.evidence.passage import Evidence
from citevault.index import keywords, passages, quoted_mail
from citevault.index.filters import Filter
from citevault.sources import formats
from citevault.store import Transaction
from citevault.wiki.compile import boilerplate, mentions, senses
from citevault.wiki.compile.concepts_by_rule import bare
from citevault.wiki.compile.material import Part, fitted
from citevault.wiki.compile.merge_concepts import TEMPLATE, Concept
from citevault.wiki.compile.sections import Documents, Section
from citevault.wiki.text import names

SEARCHED = 200
# In characters, the room for a source other than the subject's own.
PART_ROOM = 2200
# A name that this share of the sources has, and at least this many, is the vault's own subject.
EVERYWHERE, EVERYWHERE_SOURCES = 0.5, 30
# What a lead is worth whose heading is the name, or has it.
EXACT, HEADED = 3.0, 2.0


@dataclass(frozen=True)
class Lead:
    """A passage whose section may be about the concept."""

    evidence: Evidence
    heading: str | None
    """The highest heading over it that has the name. None if only its text has."""
    worth: float
    is_title: bool = False
    """Whether the whole document is about the concept, or a side of it."""


class Uses:
    """The uses of one concept's names. It lasts for one transaction."""

    def __init__(self, tx: Transaction, documents: Documents, concept: Concept) -> None:
        self.tx = tx
        self.documents = documents
        self.concept = concept
        # Other sources call the subject of "Parking guidelines" just "parking".
        subject = boilerplate.subject_of(concept.title) if concept.homes else concept.title
        self.names = list(dict.fromkeys([concept.title, subject, *concept.aliases]))
        self.keys = set(map(names.key, self.names))
        self._within = Filter(("shared",), concept.namespace, kind="file")
        self.naming = self._passages_naming()
        self.is_ordinary = senses.is_ordinary_word(subject, self.naming)

    def _passages_naming(self) -> list[Evidence]:
        """Search for passages that name the concept, first those where a verb follows it.

        Otherwise headings with a common name would crowd out the sentences that say what it is.
        """
        forms = [*self.names, *(f"{alias}s" for alias in self.concept.aliases)]
        statements = [f"{name} {verb}" for name in forms for verb in mentions.VERBS]
        ranked = keywords.naming(self.tx, statements, self._within, SEARCHED)
        ranked |= keywords.naming(self.tx, self.names, self._within, SEARCHED)
        loaded = passages.load(self.tx, list(ranked))
        found = [loaded[passage] for passage in ranked if _is_prose(loaded[passage])]
        found = [each for each in found if not quoted_mail.is_repeat(self.tx, each)]
        # Minutes and reports say what was so on one day. They count only if there is little else.
        # Mail is kept: it is often all that tells of a decision, and a page gives each one's date.
        lasting = [e for e in found if formats.is_mail(e.source) or not mentions.is_record(e)]
        is_dated_subject = mentions.DATED.search(self.concept.title)
        return found if len(lasting) <= mentions.PLENTY or is_dated_subject else lasting

    def is_everywhere(self) -> bool:
        if len({evidence.source for evidence in self.naming}) < EVERYWHERE_SOURCES:
            return False
        naming = keywords.count_sources_naming(self.tx, self.names[:2])
        files = self.tx.value(
            "SELECT count(*) FROM sources WHERE kind = 'file' AND state = 'current'"
        )
        return bool(naming > EVERYWHERE * files)

    @property
    def has_few_uses(self) -> bool:
        return len(self.naming) <= mentions.PLENTY

    @cached_property
    def is_a_verb_too(self) -> bool:
        texts = (evidence.passage.prose for evidence in self.naming)
        return self.is_ordinary and any(senses.is_verb_in(text, self.keys) for text in texts)

    @cached_property
    def headed(self) -> list[Lead]:
        """The best passage of each section or document whose heading has the name."""
        leads: dict[tuple[str, ...], Lead] = {}
        for evidence in self.naming:
            file_name = file_name_of(evidence)
            # A document with no title of its own has its file's name for one.
            headings = [
                h for h in evidence.passage.headings if h != PurePosixPath(evidence.source).stem
            ]
            depth = next((at for at, each in enumerate(headings) if self.named_in(each)), None)
            if names.key(file_name) in self.keys or (depth is None and self.named_in(file_name)):
                place, heading, is_title = [], file_name, True
            elif depth is not None and not senses.is_means_in(headings[depth], self.keys):
                place, heading = headings[: depth + 1], headings[depth]
                is_title = depth == 0 and self._is_over_all(heading, evidence)
            else:
                continue
            worth = EXACT if names.key(bare(heading)) in self.keys else HEADED
            leads.setdefault((evidence.source, *place), Lead(evidence, heading, worth, is_title))
        uses = Counter(lead.heading for lead in leads.values())
        outside_templates = [lead for lead in leads.values() if uses[lead.heading] < TEMPLATE]
        return outside_templates or list(leads.values())

    def _is_over_all(self, heading: str, evidence: Evidence) -> bool:
        """Whether a heading is its document's title. A later one may stand first in a passage."""
        document = self.documents.of(evidence)
        return heading in (document.root.name, *document.opening.passage.headings[:1])

    def named_in(self, text: str) -> bool:
        return any(names.occurrences(text, self.keys))

    def part_at(self, leads: Sequence[Lead], room: int) -> Part:
        document = self.documents.of(leads[0].evidence)
        tops = []
        for lead in leads:
            section = document.section_of(lead.evidence)
            if lead.heading:
                named = (each for each in section.ancestry if each.name.startswith(lead.heading))
                tops.append(document.root if lead.is_title else next(named, document.root))
            else:  # only a heading says that the subsections are about it too
                tops.append(section.around([each.evidence for each in leads], PART_ROOM))
        return fitted(document, _highest(_with_all_stages(tops)), room)


def file_name_of(evidence: Evidence) -> str:
    return PurePosixPath(evidence.source).stem.replace("_", " ").replace("-", " ")


def _is_prose(evidence: Evidence) -> bool:
    passage = evidence.passage
    return not any(map(boilerplate.is_navigation, passage.headings[1:])) and any(
        part.kind in ("paragraph", "item", "row") for part in passage.parts
    )


def _with_all_stages(sections: Sequence[Section]) -> list[Section]:
    """Add the whole of each procedure of which these are the introduction and a stage.

    Those two alone would read as all of it.
    """
    lines = {section.line for section in sections}
    parents = [section.parent for section in sections if section.parent]
    return [*sections, *(each for each in parents if each.has_stages and each.line in lines)]


def _highest(sections: Sequence[Section]) -> list[Section]:
    """Put sections in the document's order, without those that another of them includes."""
    kept: list[Section] = []
    covered: set[int] = set()
    for section in sorted(sections, key=lambda each: (each.line, -len(each.children))):
        if section.line not in covered:
            kept.append(section)
            covered.update(each.line for each in section.walk())
    return kept

"""Gather what the sources say about one concept: its own documents, sections elsewhere, mentions.

The first of these is the anchor. It settles which sense of the name the page is about.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

from citevault.evidence.context_wording import qualifies
from citevault.evidence.labels import is_label
from citevault.evidence.passage import Evidence
from citevault.evidence.statements import Statement, refers_back, statements_of
from citevault.index import keywords, passages, quoted_mail
from citevault.index.filters import Filter
from citevault.store import Transaction
from citevault.wiki.compile import boilerplate, mentions, senses
from citevault.wiki.compile.concepts_by_rule import bare
from citevault.wiki.compile.material import Material, Mention, Part, fitted
from citevault.wiki.compile.merge_concepts import TEMPLATE, Concept
from citevault.wiki.compile.sections import Documents, Section
from citevault.wiki.text import names

SEARCHED = 200
# In characters: the room for the anchor, for each other source, and for all of those together.
ANCHOR_ROOM = 9000
PART_ROOM = 2200
OTHERS_ROOM = 8000
# A subject's own document may be this long, if it is then quoted whole.
WHOLE_ROOM = 12_000
MOST_PARTS = 8
MOST_SECTIONS = 3
"""From one other source."""
MOST_MENTIONS_BESIDE_PARTS = 4
# If more documents than this have the name in their titles, they are each about one such thing.
MOST_TITLED = 15
# A section that says less than this is no part.
LEAST_CHARS = 120
# So many sentences of a passage must have the name, if its heading does not. A link to
# the anchor counts as one.
LEAST_NAMING = 3
# How like the anchor a passage must be, with no link to it: for a name, for an ordinary word.
LIKE, LIKE_IF_ORDINARY = 0.08, 0.16
# A name that this share of the sources has, and at least this many, is the vault's own subject.
EVERYWHERE, EVERYWHERE_SOURCES = 0.5, 30
# What a lead is worth whose heading is the name, has it, or whose text alone has it.
_EXACT, _HEADED, _DISCUSSED = 3.0, 2.0, 1.0
# Chapters come before all of those, however like the anchor they are.
_CHAPTER = 12.0


@dataclass(frozen=True)
class _Lead:
    """A passage whose section may be about the concept."""

    evidence: Evidence
    heading: str | None
    """The highest heading over it that has the name. None if only its text has."""
    worth: float
    is_title: bool = False
    """Whether the whole document is about the concept, or a side of it."""


def gather(
    tx: Transaction,
    documents: Documents,
    concept: Concept,
    *,
    by_meaning: Sequence[Evidence] = (),
    unlike: Collection[Evidence] = (),
) -> Material:
    """Collect a concept's material.

    `by_meaning` are about it, and may lack its name. `unlike` have its name, and another meaning.
    """
    return _Gathering(tx, documents, concept, unlike).material(by_meaning)


class _Gathering:
    def __init__(
        self, tx: Transaction, documents: Documents, concept: Concept, unlike: Collection[Evidence]
    ) -> None:
        self._unlike = unlike
        self._tx = tx
        self._documents = documents
        self._concept = concept
        # Other sources call the subject of "Parking guidelines" just "parking".
        subject = boilerplate.subject_of(concept.title) if concept.homes else concept.title
        self._names = list(dict.fromkeys([concept.title, subject, *concept.aliases]))
        self._keys = set(map(names.key, self._names))
        self._within = Filter(("shared",), concept.namespace, kind="file")
        self._naming = self._passages_naming()
        self._vocabulary = senses.Vocabulary(self._naming, self._names)
        self._is_ordinary = senses.is_ordinary_word(subject, self._naming)

    def material(self, by_meaning: Sequence[Evidence]) -> Material:
        parts = self._parts(by_meaning)
        found = Material(parts=parts, mentions=self._mentions(parts), names=self._names)
        naming = {evidence.source for evidence in self._naming}
        return replace(
            found,
            passed_over=len(naming - found.sources),
            doubtful=self._doubtful(found),
            is_everywhere=self._is_everywhere(),
            is_anchored=self._anchor is not None,
            is_named=self._anchor is not None or bool(self._headed),
            is_ambiguous=self._is_ordinary and not self._is_titled_anchor(),
        )

    def _passages_naming(self) -> list[Evidence]:
        """Search for passages that name the concept, first those where a verb follows it.

        Otherwise headings with a common name would crowd out the sentences that say what it is.
        """
        forms = [*self._names, *(f"{alias}s" for alias in self._concept.aliases)]
        statements = [f"{name} {verb}" for name in forms for verb in mentions.VERBS]
        ranked = keywords.naming(self._tx, statements, self._within, SEARCHED)
        ranked |= keywords.naming(self._tx, self._names, self._within, SEARCHED)
        loaded = passages.load(self._tx, list(ranked))
        found = [loaded[passage] for passage in ranked if _is_prose(loaded[passage])]
        found = [each for each in found if not quoted_mail.is_repeat(self._tx, each)]
        # Minutes and reports say what was so on one day. They count only if there is little else.
        lasting = [evidence for evidence in found if not mentions.is_record(evidence)]
        is_dated_subject = mentions.DATED.search(self._concept.title)
        return found if len(lasting) <= mentions.PLENTY or is_dated_subject else lasting

    def _is_everywhere(self) -> bool:
        if len({evidence.source for evidence in self._naming}) < EVERYWHERE_SOURCES:
            return False
        naming = keywords.count_sources_naming(self._tx, self._names[:2])
        files = self._tx.value(
            "SELECT count(*) FROM sources WHERE kind = 'file' AND state = 'current'"
        )
        return bool(naming > EVERYWHERE * files)

    def _is_titled_anchor(self) -> bool:
        """Whether the anchor is a document that says it has this subject, or the only section."""
        if not self._anchor:
            return False
        if not self._anchor.is_home:
            return len(self._headed) == 1
        title = bare(self._anchor.document.root.name)
        return not boilerplate.has_telling_word(title) or self._is_its_title(title)

    def _is_its_title(self, title: str) -> bool:
        return (
            names.key(boilerplate.subject_of(bare(title))) in self._keys
            or names.key(title) in self._keys
        )

    def _homes(self) -> Iterator[Evidence]:
        """Yield a passage of each document that has the concept's title, the likeliest first."""
        for source_id in self._concept.homes:
            yield from passages.load(self._tx, passages.first_ids(self._tx, source_id, 1)).values()
        for lead in self._headed:
            is_file_name = lead.heading == _file_name(lead.evidence)
            is_its_title = not is_file_name and self._is_its_title(lead.heading or "")
            if lead.is_title and (is_its_title or lead.worth == _EXACT):
                yield lead.evidence

    @cached_property
    def _anchor(self) -> Part | None:
        """Its own document, or else the fullest section that has just its name."""
        for document in map(self._documents.of, self._homes()):
            home = fitted(document, [document.root], WHOLE_ROOM, is_home=True)
            if (
                home.size > ANCHOR_ROOM
                and sum(unit.size for unit in (*home.units, *home.left_out)) > WHOLE_ROOM
            ):
                home = fitted(document, [document.root], ANCHOR_ROOM, is_home=True)
            if home.chosen:
                return home
        exact = [lead for lead in self._headed if lead.worth == _EXACT]
        parts = [self._part([lead], ANCHOR_ROOM) for lead in exact[:MOST_PARTS]]
        return max((part for part in parts if part.chosen), key=lambda p: p.size, default=None)

    @cached_property
    def _anchor_links(self) -> senses.Links:
        if not self._anchor:
            return senses.Links([])
        if self._anchor.is_home:  # its links may be defined anywhere in it
            return senses.Links(self._anchor.document.passages)
        return senses.Links(dict.fromkeys(unit.blocks[0].evidence for unit in self._anchor.units))

    def _is_tied_to_anchor(self, source: str) -> bool:
        """Whether the anchor links to a source, or both are in a folder that is the anchor's."""
        if not self._anchor:
            return False
        own = PurePosixPath(self._anchor.document.source)
        has_folder = self._anchor.is_home and len(own.parts) > 2 and senses.is_index(own)
        is_beside = has_folder and PurePosixPath(source).parent == own.parent
        return is_beside or source in self._anchor_links

    @cached_property
    def _anchor_vector(self) -> dict[str, float]:
        assert self._anchor
        texts = (statement.text for unit in self._anchor.units for statement in unit.statements)
        return self._vocabulary.vector("\n".join(texts))

    def _kinship(self, evidence: Evidence) -> float:
        """How surely a passage means what the anchor does. Zero if it may well not."""
        if not self._anchor:
            return LIKE
        likeness = self._vocabulary.likeness(evidence.passage.prose, self._anchor_vector)
        if self._links_home(evidence):
            return likeness + LIKE_IF_ORDINARY
        if evidence in self._unlike:
            return 0
        is_headed = any(map(self._named_in, evidence.passage.headings))
        if (
            self._is_ordinary
            and not is_headed
            and senses.is_verb_in(evidence.passage.prose, self._keys)
        ):
            return 0
        if self._has_few_uses:  # too few to tell rare words from common ones
            return likeness if self._is_a_verb_too else likeness + LIKE
        if self._is_tied_to_anchor(evidence.source) and not self._is_ordinary:
            return likeness + LIKE
        return likeness if likeness >= (LIKE_IF_ORDINARY if self._is_ordinary else LIKE) else 0

    @property
    def _has_few_uses(self) -> bool:
        return len(self._naming) <= mentions.PLENTY

    @cached_property
    def _is_a_verb_too(self) -> bool:
        texts = (evidence.passage.prose for evidence in self._naming)
        return self._is_ordinary and any(senses.is_verb_in(text, self._keys) for text in texts)

    def _doubtful(self, found: Material) -> list[Evidence]:
        """The passages taken for the anchor's sense only because nothing spoke against it."""
        if not (self._anchor and self._is_ordinary and self._has_few_uses):
            return []
        return [
            evidence
            for evidence in found.passages
            if evidence in self._naming
            and evidence.source != self._anchor.document.source
            and not self._links_home(evidence)
        ]

    def _links_home(self, evidence: Evidence) -> bool:
        anchor = self._anchor
        return bool(
            anchor and anchor.is_home and anchor.document.source in senses.Links([evidence])
        )

    @cached_property
    def _headed(self) -> list[_Lead]:
        """The best passage of each section or document whose heading has the name."""
        leads: dict[tuple[str, ...], _Lead] = {}
        for evidence in self._naming:
            file_name = _file_name(evidence)
            # A document with no title of its own has its file's name for one.
            headings = [
                h for h in evidence.passage.headings if h != PurePosixPath(evidence.source).stem
            ]
            depth = next((at for at, each in enumerate(headings) if self._named_in(each)), None)
            if names.key(file_name) in self._keys or (depth is None and self._named_in(file_name)):
                place, heading, is_title = [], file_name, True
            elif depth is not None and not senses.is_means_in(headings[depth], self._keys):
                place, heading = headings[: depth + 1], headings[depth]
                is_title = depth == 0 and self._is_over_all(heading, evidence)
            else:
                continue
            worth = _EXACT if names.key(bare(heading)) in self._keys else _HEADED
            leads.setdefault((evidence.source, *place), _Lead(evidence, heading, worth, is_title))
        uses = Counter(lead.heading for lead in leads.values())
        outside_templates = [lead for lead in leads.values() if uses[lead.heading] < TEMPLATE]
        return outside_templates or list(leads.values())

    def _is_over_all(self, heading: str, evidence: Evidence) -> bool:
        """Whether a heading is its document's title. A later one may stand first in a passage."""
        document = self._documents.of(evidence)
        return heading in (document.root.name, *document.opening.passage.headings[:1])

    def _discussing(self) -> Iterator[_Lead]:
        """Yield the passages that open with the concept and go on about it, whatever they head."""
        for evidence in self._naming:
            headings = evidence.passage.headings
            if any(map(self._named_in, headings)):
                continue
            statements = [
                each
                for each in statements_of(evidence)
                if each.kind == "paragraph" and not is_label(each.text)
            ]
            naming = [each for each in statements if self._named_in(each.text)]
            if not naming or naming[0] is not statements[0]:
                continue
            if len(naming) + self._links_home(evidence) >= LEAST_NAMING and 2 * len(naming) >= len(
                statements
            ):
                yield _Lead(evidence, None, _DISCUSSED)

    def _chapters(self) -> list[_Lead]:
        """The documents in a folder of the concept's name, in the order of the anchor's links."""
        ranks: dict[str, tuple[int, Evidence]] = {}
        for evidence in self._naming:
            folder = PurePosixPath(evidence.source).parent.name.replace("-", " ")
            rank = self._anchor_links.rank(evidence.source)
            if rank is not None and names.key(folder) in self._keys:
                ranks.setdefault(evidence.source, (rank, evidence))
        in_order = [evidence for _, evidence in sorted(ranks.values(), key=lambda each: each[0])]
        return [
            _Lead(evidence, _file_name(evidence), _CHAPTER - at / len(in_order), is_title=True)
            for at, evidence in enumerate(in_order)
        ]

    def _named_in(self, text: str) -> bool:
        return any(names.occurrences(text, self._keys))

    def _leads(self, by_meaning: Sequence[Evidence]) -> dict[str, list[_Lead]]:
        """Rank the leads that mean what the anchor does, and group them by their sources."""
        found = [*self._headed, *self._discussing()]
        has_many = len({lead.evidence.source for lead in found if lead.is_title}) > MOST_TITLED
        found += [
            _Lead(evidence, None, _HEADED - at / len(by_meaning))
            for at, evidence in enumerate(by_meaning)
            # Beside an anchor, those that have the name were judged by how they use it.
            if not self._anchor
            or not (self._named_in(evidence.passage.prose) or mentions.is_record(evidence))
        ]
        leads = self._chapters()
        for lead in found:
            is_tied = self._is_tied_to_anchor(lead.evidence.source)
            # "View history" is not about views, nor is one group's charter about groups.
            may_differ = self._is_ordinary and lead.worth < _EXACT and not self._has_few_uses
            is_doubtful = may_differ or (has_many and lead.is_title)
            if self._anchor and is_doubtful and not (is_tied or self._links_home(lead.evidence)):
                continue
            if kinship := self._kinship(lead.evidence):
                leads.append(replace(lead, worth=lead.worth + 5 * kinship + is_tied))
        by_source = defaultdict(list)
        for lead in sorted(leads, key=lambda lead: -lead.worth):
            by_source[lead.evidence.source].append(lead)
        return by_source

    def _parts(self, by_meaning: Sequence[Evidence]) -> list[Part]:
        """The anchor, then the other sources that have most to do with it, while there is room."""
        by_source = self._leads(by_meaning)
        parts = []
        if anchor := self._anchor:
            own = by_source.pop(anchor.document.source, [])
            if not anchor.is_home and own:
                widened = self._part([lead for lead in own if lead.heading] or own, ANCHOR_ROOM)
                anchor = widened if anchor.chosen <= widened.chosen else anchor
            parts.append(anchor)
        # The room that a short anchor leaves goes to the others, in part.
        room = OTHERS_ROOM + max(ANCHOR_ROOM - sum(part.size for part in parts), 0) // 2
        for at, own in enumerate(by_source.values()):
            if len(parts) > MOST_PARTS or room < LEAST_CHARS:
                break
            still_to_come = min(len(by_source) - at, MOST_PARTS + 1 - len(parts))
            # Most parts are shorter than their share, so each may take half as much again.
            share = min(3 * room // (2 * still_to_come), room, PART_ROOM)
            part = self._part(own[:MOST_SECTIONS], share if parts else ANCHOR_ROOM)
            is_enough = part.size >= LEAST_CHARS or len(by_source) <= MOST_PARTS
            if part.chosen and is_enough and not _repeats(part, parts):
                room -= part.size if parts else 0
                parts.append(part)
        return parts

    def _part(self, leads: Sequence[_Lead], room: int) -> Part:
        document = self._documents.of(leads[0].evidence)
        tops = []
        for lead in leads:
            section = document.section_of(lead.evidence)
            if lead.heading:
                named = (each for each in section.ancestry if each.name.startswith(lead.heading))
                tops.append(document.root if lead.is_title else next(named, document.root))
            else:  # only a heading says that the subsections are about it too
                tops.append(section.around([each.evidence for each in leads], PART_ROOM))
        return fitted(document, _highest(tops), room)

    def _mentions(self, parts: Sequence[Part]) -> list[Mention]:
        """The best sentences that name it, from outside the parts."""
        in_parts = {
            b.evidence for part in parts for section in part.sections for b in section.blocks
        }
        said = [s.text for part in parts for unit in part.units for s in unit.statements]
        elsewhere = [each for each in self._naming if each not in in_parts and self._kinship(each)]
        statements = [statement for each in elsewhere for statement in statements_of(each)]
        ranked = mentions.ranked(statements, self._keys)
        most = mentions.MOST
        if sum(part.size for part in parts) > PART_ROOM:
            most = MOST_MENTIONS_BESIDE_PARTS
            # One that stands deep in its document is about a detail of something else.
            ranked = [
                each
                for each in ranked
                if each.worth >= mentions.SUBJECT and len(each.statement.context) <= 2
            ]
        new = [m for m in ranked if not any(mentions.repeats(m.statement.text, s) for s in said)]
        candidates = mentions.varied(new)
        if not parts and not candidates:  # none stands alone, but it is all that there is
            candidates = [each for each in statements if self._named_in(each.text)]
        found: list[Mention] = []
        for statement in candidates:
            mention = self._with_neighbours(statement)
            if mention and not any(set(mention.statements) & set(m.statements) for m in found):
                found.append(mention)
            if len(found) == most:
                break
        return found

    def _with_neighbours(self, statement: Statement) -> Mention | None:
        """Add the sentences that go on from a statement. None if a list or code finishes it."""
        units = self._documents.of(statement.evidence).section_of(statement.evidence).units
        at = next((at for at, unit in enumerate(units) if statement in unit.statements), None)
        if at is None:
            return None
        every = [each for unit in units[at : at + 2] for each in unit.statements]
        run = [statement]
        for following in every[every.index(statement) + 1 :]:
            if mentions.runs_into(run[-1], following):
                run.pop()
                break
            goes_on = refers_back(following) or qualifies(following.text)
            if not (goes_on and following.shares_block(statement)):
                break
            run.append(following)
        return Mention(run, units[at]) if run else None


def _file_name(evidence: Evidence) -> str:
    return PurePosixPath(evidence.source).stem.replace("_", " ").replace("-", " ")


def _is_prose(evidence: Evidence) -> bool:
    passage = evidence.passage
    return not any(map(boilerplate.is_navigation, passage.headings[1:])) and any(
        part.kind in ("paragraph", "item", "row") for part in passage.parts
    )


def _highest(sections: Sequence[Section]) -> list[Section]:
    """Put sections in the document's order, without those that another of them includes."""
    kept: list[Section] = []
    covered: set[int] = set()
    for section in sorted(sections, key=lambda each: (each.line, -len(each.children))):
        if section.line not in covered:
            kept.append(section)
            covered.update(each.line for each in section.walk())
    return kept


def _repeats(part: Part, earlier: Sequence[Part]) -> bool:
    """Whether the page has all but a little of it already, as from a copy or a template."""
    said = {s.text for other in earlier for unit in other.units for s in unit.statements}
    new = [s.text for unit in part.units for s in unit.statements if s.text not in said]
    if 2 * sum(map(len, new)) >= part.size:
        return False
    # A copy that differs in a value is worth showing, since that is where the sources disagree.
    return not any(mentions.disagrees(text, other) for text in new for other in said)

"""Gather what the sources say about one concept: its anchor, sections elsewhere, and mentions."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice
from pathlib import PurePosixPath

from citevault.evidence.context_wording import qualifies
from citevault.evidence.labels import is_label
from citevault.evidence.passage import Evidence
from citevault.evidence.statements import Statement, refers_back, statements_of
from citevault.evidence.terms import content_terms, shared, term_set
from citevault.store import Transaction
from citevault.wiki.compile import mentions
from citevault.wiki.compile.anchor import ANCHOR_ROOM, Anchor
from citevault.wiki.compile.boilerplate import NAME_WORDS
from citevault.wiki.compile.concepts_by_rule import bare
from citevault.wiki.compile.material import Material, Mention, Part, overview
from citevault.wiki.compile.merge_concepts import Concept
from citevault.wiki.compile.sections import Document, Documents
from citevault.wiki.compile.uses import EXACT, HEADED, PART_ROOM, Lead, Uses, file_name_of
from citevault.wiki.text import names

# In characters, the room for all sources other than the anchor.
OTHERS_ROOM = 8000
# The room for the rest of a document whose title and one section both name the subject.
OVERVIEW_ROOM = 4500
MOST_PARTS = 8
MOST_UNUSED = 20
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
# Two documents tell the same if so many of their longer sentences, and this share, are the same.
LEAST_SHARED, SHARED_SHARE, SHARED_CHARS = 4, 0.12, 50
# What a lead is worth whose text alone has the name.
_DISCUSSED = 1.0
# Chapters come before all other leads, however like the anchor those are.
_CHAPTER = 12.0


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
    uses = Uses(tx, documents, concept)
    return _Gathering(uses, Anchor(uses, unlike)).material(by_meaning)


class _Gathering:
    def __init__(self, uses: Uses, anchor: Anchor) -> None:
        self._uses = uses
        self._anchor = anchor

    def material(self, by_meaning: Sequence[Evidence]) -> Material:
        by_source = self._leads(by_meaning)
        parts = self._without_older_tellings(self._parts(self._joined(by_source)))
        unused = self._unused(by_source, {part.document.source for part in parts})
        listed = {document.source for document in unused}
        mentioned = [
            m for m in self._mentions(parts) if m.statements[0].evidence.source not in listed
        ]
        found = Material(parts=parts, mentions=mentioned, unused=unused, names=self._uses.names)
        naming = {evidence.source for evidence in self._uses.naming}
        return replace(
            found,
            tied={p.document.source for p in parts if self._anchor.is_joined_to(p.document)},
            passed_over=len(naming - found.sources),
            doubtful=self._anchor.doubtful(found),
            has_namesake=len(self._uses.concept.homes) > 1,
            is_everywhere=self._uses.is_everywhere(),
            is_anchored=self._anchor.part is not None,
            is_named=self._anchor.part is not None or bool(self._uses.headed),
            is_ambiguous=self._uses.is_ordinary and not self._anchor.is_titled(),
        )

    def _unused(self, by_source: dict[str, list[Lead]], used: set[str]) -> list[Document]:
        """The documents on the subject that have no part: by their titles, folders or links."""
        if not self._anchor.part:
            return []
        found = [lead.evidence for own in by_source.values() for lead in own if lead.is_title]
        found += [
            each
            for each in self._uses.naming
            if PurePosixPath(each.source).parent == self._anchor.folder
            and len(each.passage.headings) <= 1  # in its opening
            and self._anchor.is_linked_from(each)
        ]
        unused = {each.source: each for each in found if each.source not in used}
        return [
            self._uses.documents.of(unused[name]) for name in sorted(list(unused)[:MOST_UNUSED])
        ]

    def _joined(self, by_source: dict[str, list[Lead]]) -> dict[str, list[Lead]]:
        """Where links join sources to a subject's document, leave out those with only its name."""
        anchor, folder = self._anchor.part, self._anchor.folder
        if not anchor or not anchor.is_home or (self._uses.has_few_uses and not folder):
            return by_source
        joined = {
            source
            for source, own in islice(by_source.items(), MOST_UNUSED)
            if self._anchor.is_joined_to(self._uses.documents.of(own[0].evidence))
        }
        if joined <= {anchor.document.source}:
            return by_source
        kept = {}
        for source, own in by_source.items():
            # Outside a subject's folder, what only sounds like it is about one of its peers.
            if folder and not PurePosixPath(source).is_relative_to(folder):
                own = [lead for lead in own if lead.heading or lead.evidence in self._uses.naming]
            if own and (source in joined or any(map(self._is_exact, own))):
                kept[source] = own
        return kept

    def _is_exact(self, lead: Lead) -> bool:
        """Whether it is a section whose heading is just the subject's title."""
        is_title = names.key(bare(lead.heading or "")) == names.key(self._uses.concept.title)
        return is_title and not lead.is_title

    def _without_older_tellings(self, parts: list[Part]) -> list[Part]:
        """Of two documents with many sentences in common, keep the one that more sources link to.

        One was mostly copied from the other, and the one that was left behind is no longer kept up.
        """
        older = set()
        for one, other in combinations(parts[1:], 2):
            if _share_sentences(one, other):
                links = [self._linking(part.document.source) for part in (one, other)]
                if links[0] != links[1]:
                    older.add((one if links[0] < links[1] else other).document.source)
        return [part for part in parts if part.document.source not in older]

    def _linking(self, source: str) -> int:
        """Count the sources that link to one, among those that have the subject's name."""
        openings = {each.source: each for each in self._uses.naming if each.source != source}
        documents = map(self._uses.documents.of, openings.values())
        return sum(source in document.links for document in documents)

    def _parts(self, by_source: dict[str, list[Lead]]) -> list[Part]:
        """The anchor, then the other sources that have most to do with it, while there is room."""
        by_source = dict(by_source)
        parts = []
        if anchor := self._anchor.part:
            own = by_source.pop(anchor.document.source, [])
            if not anchor.is_home and own:
                widened = self._uses.part_at(
                    [lead for lead in own if lead.heading] or own, ANCHOR_ROOM
                )
                anchor = widened if anchor.chosen <= widened.chosen else anchor
            parts.append(self._with_its_document(anchor))
        # The room that a short anchor leaves goes to the others.
        room = OTHERS_ROOM + max(ANCHOR_ROOM - sum(part.size for part in parts), 0)
        for at, own in enumerate(by_source.values()):
            if len(parts) > MOST_PARTS or room < LEAST_CHARS:
                break
            still_to_come = min(len(by_source) - at, MOST_PARTS + 1 - len(parts))
            share = min(room // still_to_come, PART_ROOM)
            if at == 0 and self._anchor.folder:  # the chapter that a reader is sent to first
                share *= 2
            part = self._uses.part_at(own[:MOST_SECTIONS], share if parts else ANCHOR_ROOM)
            is_enough = part.size >= LEAST_CHARS or len(by_source) <= MOST_PARTS
            is_new = not (_repeats(part, parts) or self._anchor.is_translated_by(part.document))
            if part.chosen and is_enough and is_new:
                room -= part.size if parts else 0
                parts.append(part)
        return parts

    def _with_its_document(self, anchor: Part) -> Part:
        """Add an overview of the anchor's document, if its title has the subject's name.

        Stems are compared: a paper on "Sparse indexing for logs" is all about its "Sparse index".
        """
        document = anchor.document
        name = content_terms(self._uses.concept.title)
        title = content_terms(document.root.name)
        has_name = any(title[at : at + len(name)] == name for at in range(len(title)))
        # An ordinary word may be in a title by chance.
        if anchor.is_home or not name or not has_name or self._uses.is_ordinary:
            return anchor
        rest = overview(document, OVERVIEW_ROOM)
        return Part(document, [document.root], anchor.chosen | rest.chosen)

    def _leads(self, by_meaning: Sequence[Evidence]) -> dict[str, list[Lead]]:
        """Rank the leads that mean what the anchor does, and group them by their sources."""
        found = [*self._uses.headed, *self._discussing()]
        has_many = len({lead.evidence.source for lead in found if lead.is_title}) > MOST_TITLED
        found += [
            Lead(evidence, None, HEADED - at / len(by_meaning))
            for at, evidence in enumerate(by_meaning)
            # Beside an anchor, those that have the name were judged by how they use it.
            if not self._anchor.part
            or not (self._uses.named_in(evidence.passage.prose) or mentions.is_record(evidence))
        ]
        leads = self._chapters()
        for lead in found:
            is_tied = self._anchor.is_tied_to(lead.evidence.source)
            # "View history" is not about views, nor is one group's charter about groups.
            may_differ = (
                self._uses.is_ordinary and lead.worth < EXACT and not self._uses.has_few_uses
            )
            is_doubtful = may_differ or (has_many and lead.is_title)
            # Under a heading without the name, a link to the subject only refers a reader to it.
            is_stray = self._is_stray(lead.evidence, link_counts=lead.heading is not None)
            if is_stray and not lead.is_title and lead.worth < EXACT:
                continue
            if (
                self._anchor.part
                and is_doubtful
                and not (is_tied or self._anchor.is_linked_from(lead.evidence))
            ):
                continue
            if kinship := self._anchor.kinship(lead.evidence):
                worth = lead.worth + 5 * kinship
                if is_tied:
                    worth += 1
                leads.append(replace(lead, worth=worth))
        by_source = defaultdict(list)
        for lead in sorted(leads, key=lambda lead: (self._is_occasional(lead), -lead.worth)):
            by_source[lead.evidence.source].append(lead)
        return by_source

    def _is_stray(self, evidence: Evidence, *, link_counts: bool = True) -> bool:
        """Whether a much used name is all that joins a passage to the subject's own document."""
        anchor = self._anchor.part
        if not anchor or not anchor.is_home or self._uses.has_few_uses:
            return False
        folder = PurePosixPath(anchor.document.source).parent
        is_near = PurePosixPath(evidence.source).is_relative_to(folder)
        is_linked = link_counts and self._anchor.is_linked_from(evidence)
        return not (is_near or is_linked or self._anchor.is_tied_to(evidence.source))

    def _is_occasional(self, lead: Lead) -> bool:
        """Whether its document is dated, or has a title that describes and does not name.

        Such a one was mostly written for one occasion, so the standing documents come before it.
        """
        describes = lead.is_title and len((lead.heading or "").split()) > NAME_WORDS
        return describes or mentions.is_record(lead.evidence)

    def _discussing(self) -> Iterator[Lead]:
        """Yield the passages that open with the concept and go on about it, whatever they head."""
        for evidence in self._uses.naming:
            headings = evidence.passage.headings
            if any(map(self._uses.named_in, headings)):
                continue
            statements = [
                each
                for each in statements_of(evidence)
                if each.kind == "paragraph" and not is_label(each.text)
            ]
            naming = [each for each in statements if self._uses.named_in(each.text)]
            if not naming or naming[0] is not statements[0]:
                continue
            times_named = len(naming)
            if self._anchor.is_linked_from(evidence):
                times_named += 1
            if times_named >= LEAST_NAMING and 2 * len(naming) >= len(statements):
                yield Lead(evidence, None, _DISCUSSED)

    def _chapters(self) -> list[Lead]:
        """The documents in the subject's folder, in the order of the anchor's links."""
        in_order = self._anchor.chapters()
        return [
            Lead(evidence, file_name_of(evidence), _CHAPTER - at / len(in_order), is_title=True)
            for at, evidence in enumerate(in_order)
        ]

    def _mentions(self, parts: Sequence[Part]) -> list[Mention]:
        """The best sentences that name it, from outside the parts."""
        in_parts = {
            b.evidence for part in parts for section in part.sections for b in section.blocks
        }
        said = [s.text for part in parts for unit in part.units for s in unit.statements]
        elsewhere = [
            each
            for each in self._uses.naming
            if each not in in_parts and self._anchor.kinship(each) and not self._is_stray(each)
        ]
        statements = [statement for each in elsewhere for statement in statements_of(each)]
        ranked = mentions.ranked(statements, self._uses.keys)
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
            candidates = [each for each in statements if self._uses.named_in(each.text)]
        found: list[Mention] = []
        for statement in candidates:
            mention = self._with_neighbours(statement)
            # A step tells little without its procedure, so a page with enough else does without.
            if not mention or (len(parts) > 1 and mention.unit.is_steps):
                continue
            if not any(set(mention.statements) & set(m.statements) for m in found):
                found.append(mention)
            if len(found) == most:
                break
        return found

    def _with_neighbours(self, statement: Statement) -> Mention | None:
        """Add the sentences that go on from a statement. None if a list or code finishes it."""
        section = self._uses.documents.of(statement.evidence).section_of(statement.evidence)
        units = section.units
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
            limits_it = following.kind == "paragraph" and qualifies(following.text)
            if not (limits_it or (goes_on and following.shares_block(run[-1]))):
                break
            run.append(following)
        return Mention(run, units[at], section) if run else None


def _share_sentences(one: Part, other: Part) -> bool:
    """Whether two whole documents' parts have several long sentences in common."""
    if one.document.root not in one.tops or other.document.root not in other.tops:
        return False
    own, theirs = _long_sentences(one), _long_sentences(other)
    alike = sum(any(shared(a, b) >= mentions.ALIKE for b in theirs) for a in own)
    return alike >= max(LEAST_SHARED, SHARED_SHARE * min(len(own), len(theirs)))


def _long_sentences(part: Part) -> set[frozenset[str]]:
    """The terms of each long sentence that a part's document has itself, and does not embed."""
    statements = (s for unit in part.units if not unit.embedded_under for s in unit.statements)
    return {frozenset(term_set(s.text)) for s in statements if len(s.text) > SHARED_CHARS}


def _repeats(part: Part, earlier: Sequence[Part]) -> bool:
    """Whether the page has all but a little of it already, as from a copy or a template."""
    said = {s.text for other in earlier for unit in other.units for s in unit.statements}
    new = [s.text for unit in part.units for s in unit.statements if s.text not in said]
    if 2 * sum(map(len, new)) >= part.size:
        return False
    # A copy that differs in a value is worth showing, since that is where the sources disagree.
    return not any(mentions.disagrees(text, other) for text in new for other in said)

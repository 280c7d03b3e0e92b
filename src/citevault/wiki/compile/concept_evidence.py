"""Gather what the sources say about one concept: its anchor, sections elsewhere, and mentions."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from citevault.evidence.context_wording import qualifies
from citevault.evidence.labels import is_label
from citevault.evidence.passage import Evidence
from citevault.evidence.statements import Statement, refers_back, statements_of
from citevault.evidence.terms import content_terms
from citevault.store import Transaction
from citevault.wiki.compile import mentions
from citevault.wiki.compile.anchor import ANCHOR_ROOM, Anchor
from citevault.wiki.compile.boilerplate import NAME_WORDS
from citevault.wiki.compile.material import Material, Mention, Part, fitted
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
        parts = self._parts(by_source)
        found = Material(parts=parts, mentions=self._mentions(parts), names=self._uses.names)
        naming = {evidence.source for evidence in self._uses.naming}
        return replace(
            found,
            unused=self._unused(by_source, parts),
            passed_over=len(naming - found.sources),
            doubtful=self._anchor.doubtful(found),
            is_everywhere=self._uses.is_everywhere(),
            is_anchored=self._anchor.part is not None,
            is_named=self._anchor.part is not None or bool(self._uses.headed),
            is_ambiguous=self._uses.is_ordinary and not self._anchor.is_titled(),
        )

    def _unused(self, by_source: dict[str, list[Lead]], parts: Sequence[Part]) -> list[Document]:
        """The documents on the subject that have no part: by their titles, folders or links."""
        if not self._anchor.part:
            return []
        found = [lead.evidence for own in by_source.values() for lead in own if lead.is_title]
        folder = PurePosixPath(self._anchor.part.document.source).parent
        found += [
            each
            for each in self._uses.naming
            if PurePosixPath(each.source).parent == folder
            and len(each.passage.headings) <= 1  # in its opening
            and self._anchor.is_linked_from(each)
        ]
        used = {part.document.source for part in parts}
        unused = {each.source: each for each in found if each.source not in used}
        return [
            self._uses.documents.of(unused[name]) for name in sorted(list(unused)[:MOST_UNUSED])
        ]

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
        # The room that a short anchor leaves goes to the others, in part.
        room = OTHERS_ROOM + max(ANCHOR_ROOM - sum(part.size for part in parts), 0) // 2
        for at, own in enumerate(by_source.values()):
            if len(parts) > MOST_PARTS or room < LEAST_CHARS:
                break
            still_to_come = min(len(by_source) - at, MOST_PARTS + 1 - len(parts))
            # Most parts are shorter than their share, so each may take half as much again.
            share = min(3 * room // (2 * still_to_come), room, PART_ROOM)
            part = self._uses.part_at(own[:MOST_SECTIONS], share if parts else ANCHOR_ROOM)
            is_enough = part.size >= LEAST_CHARS or len(by_source) <= MOST_PARTS
            if part.chosen and is_enough and not _repeats(part, parts):
                room -= part.size if parts else 0
                parts.append(part)
        return parts

    def _with_its_document(self, anchor: Part) -> Part:
        """Add an overview of the anchor's document, if its title opens with the subject's name.

        Stems are compared: a paper on "Sparse indexing for logs" is all about its "Sparse index".
        """
        document = anchor.document
        name = content_terms(self._uses.concept.title)
        opens_with_name = content_terms(document.root.name)[: len(name)] == name
        # One word may open a title by chance.
        if anchor.is_home or len(name) < 2 or not opens_with_name:
            return anchor
        overview = fitted(document, [document.root], OVERVIEW_ROOM, is_home=True)
        return Part(document, [document.root], anchor.chosen | overview.chosen)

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
                leads.append(replace(lead, worth=lead.worth + 5 * kinship + is_tied))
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
            if len(naming) + self._anchor.is_linked_from(evidence) >= LEAST_NAMING and 2 * len(
                naming
            ) >= len(statements):
                yield Lead(evidence, None, _DISCUSSED)

    def _chapters(self) -> list[Lead]:
        """The documents in a folder of the concept's name, in the order of the anchor's links."""
        ranks: dict[str, tuple[int, Evidence]] = {}
        for evidence in self._uses.naming:
            folder = PurePosixPath(evidence.source).parent.name.replace("-", " ")
            rank = self._anchor.links.rank(evidence.source)
            if rank is not None and names.key(folder) in self._uses.keys:
                ranks.setdefault(evidence.source, (rank, evidence))
        in_order = [evidence for _, evidence in sorted(ranks.values(), key=lambda each: each[0])]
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
            if mention and not any(set(mention.statements) & set(m.statements) for m in found):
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


def _repeats(part: Part, earlier: Sequence[Part]) -> bool:
    """Whether the page has all but a little of it already, as from a copy or a template."""
    said = {s.text for other in earlier for unit in other.units for s in unit.statements}
    new = [s.text for unit in part.units for s in unit.statements if s.text not in said]
    if 2 * sum(map(len, new)) >= part.size:
        return False
    # A copy that differs in a value is worth showing, since that is where the sources disagree.
    return not any(mentions.disagrees(text, other) for text in new for other in said)

"""Find the document or section that settles which sense of a name its page is about."""

from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import PurePosixPath

from citevault.evidence.passage import Evidence
from citevault.index import passages
from citevault.wiki.compile import boilerplate, senses
from citevault.wiki.compile.concepts_by_rule import bare
from citevault.wiki.compile.material import Material, Part, fitted
from citevault.wiki.compile.uses import EXACT, Uses, file_name_of
from citevault.wiki.text import names

# In characters.
ANCHOR_ROOM = 9000
# A subject's own document may be this long, if it is then quoted whole.
WHOLE_ROOM = 12_000
# So many sections with just the name are compared.
MOST_COMPARED = 8
# How like the anchor a passage must be, with no link to it: for a name, for an ordinary word.
LIKE, LIKE_IF_ORDINARY = 0.08, 0.16


class Anchor:
    """A concept's anchor, if it has one, and how other passages stand to it."""

    def __init__(self, uses: Uses, unlike: Collection[Evidence]) -> None:
        self._uses = uses
        self._unlike = unlike
        self._vocabulary = senses.Vocabulary(uses.naming, uses.names)

    @cached_property
    def part(self) -> Part | None:
        """Its own document, or else the fullest section that has just its name."""
        for document in map(self._uses.documents.of, self._homes()):
            home = fitted(document, [document.root], WHOLE_ROOM, is_home=True)
            if (
                home.size > ANCHOR_ROOM
                and sum(unit.size for unit in (*home.units, *home.left_out)) > WHOLE_ROOM
            ):
                home = fitted(document, [document.root], ANCHOR_ROOM, is_home=True)
            if home.chosen:
                return home
        exact = [lead for lead in self._uses.headed if lead.worth == EXACT]
        parts = [self._uses.part_at([lead], ANCHOR_ROOM) for lead in exact[:MOST_COMPARED]]
        return max((part for part in parts if part.chosen), key=lambda p: p.size, default=None)

    def _homes(self) -> Iterator[Evidence]:
        """Yield a passage of each document that has the concept's title, the likeliest first."""
        for source_id in self._uses.concept.homes:
            yield from passages.load(
                self._uses.tx, passages.first_ids(self._uses.tx, source_id, 1)
            ).values()
        for lead in self._uses.headed:
            is_file_name = lead.heading == file_name_of(lead.evidence)
            is_its_title = not is_file_name and self._is_its_title(lead.heading or "")
            if lead.is_title and (is_its_title or lead.worth == EXACT):
                yield lead.evidence

    def _is_its_title(self, title: str) -> bool:
        return (
            names.key(boilerplate.subject_of(bare(title))) in self._uses.keys
            or names.key(title) in self._uses.keys
        )

    def is_titled(self) -> bool:
        """Whether the anchor is a document that says it has this subject, or the only section."""
        if not self.part:
            return False
        if not self.part.is_home:
            return len(self._uses.headed) == 1
        title = bare(self.part.document.root.name)
        return not boilerplate.has_telling_word(title) or self._is_its_title(title)

    @cached_property
    def links(self) -> senses.Links:
        if not self.part:
            return senses.Links([])
        if self.part.is_home:  # its links may be defined anywhere in it
            return senses.Links(self.part.document.passages)
        return senses.Links(dict.fromkeys(unit.blocks[0].evidence for unit in self.part.units))

    def is_tied_to(self, source: str) -> bool:
        """Whether the anchor links to a source, or both are in a folder that is the anchor's."""
        if not self.part:
            return False
        own = PurePosixPath(self.part.document.source)
        has_folder = self.part.is_home and len(own.parts) > 2 and senses.is_index(own)
        is_beside = has_folder and PurePosixPath(source).parent == own.parent
        return is_beside or source in self.links

    def is_linked_from(self, evidence: Evidence) -> bool:
        anchor = self.part
        return bool(
            anchor and anchor.is_home and anchor.document.source in senses.Links([evidence])
        )

    @cached_property
    def _vector(self) -> dict[str, float]:
        assert self.part
        texts = (statement.text for unit in self.part.units for statement in unit.statements)
        return self._vocabulary.vector("\n".join(texts))

    def kinship(self, evidence: Evidence) -> float:
        """How surely a passage means what the anchor does. Zero if it may well not."""
        if not self.part:
            return LIKE
        likeness = self._vocabulary.likeness(evidence.passage.prose, self._vector)
        if self.is_linked_from(evidence):
            return likeness + LIKE_IF_ORDINARY
        if evidence in self._unlike:
            return 0
        is_headed = any(map(self._uses.named_in, evidence.passage.headings))
        if (
            self._uses.is_ordinary
            and not is_headed
            and senses.is_verb_in(evidence.passage.prose, self._uses.keys)
        ):
            return 0
        if self._uses.has_few_uses:  # too few to tell rare words from common ones
            return likeness if self._uses.is_a_verb_too else likeness + LIKE
        if self.is_tied_to(evidence.source) and not self._uses.is_ordinary:
            return likeness + LIKE
        return likeness if likeness >= (LIKE_IF_ORDINARY if self._uses.is_ordinary else LIKE) else 0

    def doubtful(self, found: Material) -> list[Evidence]:
        """The passages taken for the anchor's sense only because nothing spoke against it."""
        if not (self.part and self._uses.is_ordinary and self._uses.has_few_uses):
            return []
        return [
            evidence
            for evidence in found.passages
            if evidence in self._uses.naming
            and evidence.source != self.part.document.source
            and not self.is_linked_from(evidence)
        ]

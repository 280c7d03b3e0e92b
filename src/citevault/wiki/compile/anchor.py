"""Find the document or section that settles which sense of a name its page is about."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import PurePosixPath

from citevault.evidence.passage import Evidence
from citevault.evidence.terms import shared, term_set
from citevault.index import passages
from citevault.wiki.compile import boilerplate, senses
from citevault.wiki.compile.concepts_by_rule import bare
from citevault.wiki.compile.material import Material, Part, overview
from citevault.wiki.compile.mentions import is_record
from citevault.wiki.compile.sections import Document, size_of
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
# A translation has fewer of its original's words than this share.
SAME_LANGUAGE = 0.5
_LANGUAGE_CODE = re.compile(r"[-_.][a-z]{2}(?:[-_][A-Za-z]{2})?")


class Anchor:
    """A concept's anchor, if it has one, and how other passages stand to it."""

    def __init__(self, uses: Uses, unlike: Collection[Evidence]) -> None:
        self._uses = uses
        self._unlike = unlike
        self._vocabulary = senses.Vocabulary(uses.naming, uses.names)

    @cached_property
    def part(self) -> Part | None:
        """Its own document, or else the fullest section that has just its name."""
        homes = map(self._uses.documents.of, self._homes())
        for document in sorted(homes, key=lambda each: each.is_record):
            home = overview(document, WHOLE_ROOM)
            if home.size > ANCHOR_ROOM and home.size + size_of(home.left_out) > WHOLE_ROOM:
                home = overview(document, ANCHOR_ROOM)
            if home.chosen:
                return home
        exact = [lead for lead in self._uses.headed if lead.worth == EXACT]
        parts = [self._uses.part_at([lead], ANCHOR_ROOM) for lead in exact[:MOST_COMPARED]]
        parts = [part for part in parts if part.chosen]
        return max(parts, key=lambda part: (not part.document.is_record, part.size), default=None)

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
            return self.part.document.links
        return senses.Links(dict.fromkeys(unit.blocks[0].evidence for unit in self.part.units))

    @cached_property
    def folder(self) -> PurePosixPath | None:
        """The folder that is all about the subject: it has its name, or the anchor as its index."""
        if not self.part or not self.part.is_home:
            return None
        own = PurePosixPath(self.part.document.source)
        is_named = names.key(own.parent.name.replace("-", " ")) in self._uses.keys
        # The first folder is the one that was added, which all sources have.
        return own.parent if len(own.parts) > 2 and (is_named or senses.is_index(own)) else None

    def is_joined_to(self, document: Document) -> bool:
        """Whether a link in either direction, or the subject's folder, joins a document to it."""
        if not self.part:
            return False
        links_back = self.part.document.source in document.links
        return links_back or self.is_tied_to(document.source)

    def chapters(self) -> list[Evidence]:
        """The openings of the documents in the subject's folder, in the order of its links."""
        if not self.part or not self.folder:
            return []
        documents, own = self._uses.documents, self.part.document
        ranks = {
            name: rank
            for name in documents.beside(own.source)
            if name != own.source
            and _folder_of(name) == self.folder
            and (rank := self.links.rank(name)) is not None
        }
        openings = (documents.opening(name) for name in sorted(ranks, key=ranks.__getitem__))
        return [each for each in openings if each and not is_record(each)]

    def is_translated_by(self, document: Document) -> bool:
        """Whether a document has the anchor's name with a language's code, and other words."""
        if not self.part:
            return False
        own = self.part.document
        own_name, name = (str(PurePosixPath(d.source).with_suffix("")) for d in (own, document))
        if not _LANGUAGE_CODE.fullmatch(name.removeprefix(own_name)):
            return False
        words = (term_set(" ".join(e.passage.prose for e in d.passages)) for d in (own, document))
        return shared(*words) < SAME_LANGUAGE

    def is_tied_to(self, source: str) -> bool:
        """Whether the anchor links to a source, or both are in a folder that is the anchor's."""
        return PurePosixPath(source).parent == self.folder or source in self.links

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


def _folder_of(source: str) -> PurePosixPath:
    """The folder that a document is in. An index stands for its own, so it is in the one above."""
    path = PurePosixPath(source)
    return path.parent.parent if senses.is_index(path) else path.parent

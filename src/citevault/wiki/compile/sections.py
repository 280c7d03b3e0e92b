"""Cut a document into sections, and each section into what is quoted whole or not at all."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePosixPath

from citevault.evidence.context_wording import qualifies
from citevault.evidence.labels import CALLOUT, announces, is_label, is_stressed
from citevault.evidence.passage import Evidence
from citevault.evidence.statements import Statement
from citevault.evidence.terms import term_set
from citevault.index import passages, quoted_mail
from citevault.index.find_lists import lists_in
from citevault.index.listing import Listing, heading_text
from citevault.index.outline import Outline, Placed
from citevault.store import Row, Transaction
from citevault.wiki.compile import scan_sources, senses
from citevault.wiki.compile.boilerplate import has_telling_word
from citevault.wiki.compile.concepts_by_rule import bare
from citevault.wiki.compile.embeds import Embed, embeds_in, unquotable
from citevault.wiki.compile.mentions import DATED, is_recipients, is_record
from citevault.wiki.text import names

_FENCES = ("```", "~~~", "$$")
_LINKS = re.compile(r"!?\[\[[^\]]*\]\]|!?\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])?|<?https?://\S+")
_LINK_WITHIN = re.compile(r"\]\(#|\[\[#")
_TAGS = re.compile(r"(?:\s*#[^\W\d][\w/-]*+,?)+\s*")
CONTENTS = re.compile(r"(?:table of )?contents:?", re.IGNORECASE)
# A longer embedded section is pointed to.
EMBEDDED_CHARS = 1500


@dataclass(frozen=True, eq=False)
class Unit:
    """A paragraph, a list with all that stands in it, a table or a piece of code."""

    blocks: Sequence[Placed]
    listing: Listing | None = None
    is_idle: bool = False
    """Whether it says nothing as plain text: a picture, tags, a header, contents or a lead-in."""
    embedded_under: Placed | None = None
    """If it is embedded from another note, its heading there."""

    @cached_property
    def statements(self) -> list[Statement]:
        return [each for block in self.blocks for each in block.statements]

    @cached_property
    def size(self) -> int:
        return sum(len(statement.text) for statement in self.statements)

    @property
    def line(self) -> int:
        return self.blocks[0].line

    @property
    def is_code(self) -> bool:
        return self.blocks[0].part.kind in ("code", "data")

    @property
    def is_paragraph(self) -> bool:
        return not self.listing and not self.is_code

    @property
    def is_steps(self) -> bool:
        return self.listing is not None and self.listing.of == "steps"

    @property
    def qualifies(self) -> bool:
        """Whether it is a paragraph that limits the one before, as with "However"."""
        return self.is_paragraph and any(qualifies(each.text) for each in self.statements[:1])

    @property
    def leads_in(self) -> bool:
        """Whether it is a label, or announces what follows."""
        raw = self.blocks[-1].raw
        return self.is_paragraph and (announces(raw) or is_label(raw))

    @property
    def is_links(self) -> bool:
        """Whether it is links or pictures and nothing else. As plain text they lead nowhere."""
        return not self.is_code and not any(
            re.search(r"[^\W_]", _LINKS.sub("", block.raw)) for block in self.blocks
        )

    @property
    def counts(self) -> Counter[str]:
        """How many sentences, steps, items, rows or lines of code it has."""
        if self.listing:
            return Counter({self.listing.of: len(self.listing.entries)})
        if self.is_code:
            return Counter({"code": sum(s.text.count("\n") + 1 for s in self.statements)})
        sentences = 0 if self.is_links and "![" in self.blocks[0].raw else len(self.statements)
        return +sum(map(unquotable, self.blocks), Counter(sentences=sentences))

    @property
    def is_picture(self) -> bool:
        """Whether it is pictures and nothing else."""
        has_pictures = self.is_paragraph and self.counts["pictures"] > 0
        return has_pictures and (self.is_links or not self.statements)


@dataclass(eq=False)
class Section:
    """What stands between a heading and the next one. A document's opening may have no heading."""

    heading: Placed | None
    level: int
    parent: "Section | None"
    blocks: list[Placed] = field(default_factory=list)
    children: list["Section"] = field(default_factory=list)
    off_subject: Collection[int] = ()
    """The first lines of the units that are only pointed to."""
    embedded: dict[int, list[Unit]] = field(default_factory=dict)
    """By its first line, what stands for a paragraph that only embeds another note's section."""

    @cached_property
    def name(self) -> str:
        return heading_text(self.heading) if self.heading else ""

    @cached_property
    def units(self) -> list[Unit]:
        units = [
            unit
            for written in _units(self.blocks)
            for unit in self.embedded.get(written.line, [written])
            if unit.statements or (unit.is_paragraph and unit.counts)
        ]
        return [replace(unit, is_idle=self._is_idle(units, at)) for at, unit in enumerate(units)]

    def _is_idle(self, units: Sequence[Unit], at: int) -> bool:
        unit = units[at]
        last = unit.blocks[-1].raw
        if unit.counts["embeds"]:
            return False
        is_margin = last.startswith(("Header: ", "Footer: "))  # of a printed page
        if unit.is_picture or (unit.is_paragraph and (is_margin or _TAGS.fullmatch(last))):
            return True
        if at > 0 and unit is units[-1] and self._ends_with_bare_label(last):
            return True
        if unit.is_paragraph and not unit.is_links:
            leads_nowhere = unit is units[-1] and not self.children and announces(last)
            return leads_nowhere or (
                unit.leads_in and CONTENTS.fullmatch(unit.statements[0].text) is not None
            )
        if not unit.listing or not unit.is_links:
            return unit.is_links
        # A list of links names things, unless it is a table of contents or stands by itself.
        is_opening = self.level <= 1
        is_announced = at > 0 and units[at - 1].is_paragraph and not self._is_idle(units, at - 1)
        if all(_LINK_WITHIN.search(block.raw) for block in unit.blocks):
            return is_opening and not (is_announced and announces(units[at - 1].blocks[-1].raw))
        return is_opening and not is_announced

    def _ends_with_bare_label(self, last: str) -> bool:
        """Whether the document's last paragraph is one stressed word, which heads nothing."""
        is_label_alone = is_stressed(last) and last.strip("*_").isalpha()
        return is_label_alone and [*self.ancestry[0].walk()][-1] is self

    @property
    def line(self) -> int:
        return self.heading.line if self.heading else 0

    @property
    def has_stages(self) -> bool:
        """Whether its subsections may be the stages of one procedure."""
        with_steps = [each for each in self.children if any(u.is_steps for u in each.units)]
        return self.parent is not None and len(with_steps) > 1

    def around(self, passages: Collection[Evidence], room: int) -> "Section":
        """Return it without subsections, and if it is long, to be quoted only at these passages."""
        if sum(unit.size for unit in self.units) <= room:
            return replace(self, children=[])
        kept: list[Unit] = []
        is_kept = False
        for unit in self.units:
            is_touched = any(block.evidence in passages for block in unit.blocks)
            is_kept = is_touched or (is_kept and unit.qualifies)
            if is_kept:
                kept.append(unit)
        while kept and kept[-1].leads_in:
            kept.pop()
        aside = {unit.line for unit in self.units if unit not in kept}
        return replace(self, children=[], off_subject=aside)

    @property
    def ancestry(self) -> list["Section"]:
        """The sections above it, outermost first, and then itself."""
        return [*self.parent.ancestry, self] if self.parent else [self]

    def walk(self) -> Iterator["Section"]:
        """Yield it and its subsections, in the document's order."""
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True, eq=False)
class Document:
    root: Section
    passages: Sequence[Evidence]

    @property
    def opening(self) -> Evidence:
        return self.passages[0]

    @property
    def source(self) -> str:
        return self.opening.source

    @cached_property
    def links(self) -> senses.Links:
        return senses.Links(self.passages)

    @property
    def is_record(self) -> bool:
        return is_record(self.opening)

    @property
    def title(self) -> str:
        """What to call it on a page: a title that tells, with its folder, or else its name."""
        path = PurePosixPath(self.source)
        title = self.root.name or next(iter(self.opening.passage.headings), "")
        if not has_telling_word(bare(title)) and (not title or path.stem.isupper()):
            return self.source
        if self.is_record and not DATED.search(title):  # only its name says that it is past
            return self.source
        # The first folder is the one that was added, which all sources have.
        is_told = len(path.parts) < 3 or term_set(path.parent.name) <= term_set(title)
        return title if is_told else f"{title} ({path.parent.name})"

    @cached_property
    def sections(self) -> list[Section]:
        return list(with_content(self.root))

    def section_of(self, evidence: Evidence) -> Section:
        return self._sections.get(evidence, self.root)

    @cached_property
    def _sections(self) -> dict[Evidence, Section]:
        return {block.evidence: section for section in self.root.walk() for block in section.blocks}


class Documents:
    """Loads each document at most once. It lasts for one transaction."""

    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self._loaded: dict[str, Document] = {}
        self._as_written: dict[str, Document] = {}

    def of(self, evidence: Evidence) -> Document:
        """Return a passage's document, with the short sections that it embeds in their places."""
        if evidence.source not in self._loaded:
            document = self._loaded[evidence.source] = self._load(evidence)
            for section in document.root.walk():
                for block in section.blocks:
                    if units := self._embedded_by(block):
                        section.embedded[block.line] = units
        return self._loaded[evidence.source]

    def beside(self, source: str) -> list[str]:
        """Name the files that a source's page may quote: the shared ones of its namespace."""
        own = self._files.get(source)
        return [
            name
            for name, row in self._files.items()
            if own and row["namespace"] == own["namespace"]
        ]

    def opening(self, source: str) -> Evidence | None:
        """Load the first passage of a shared file, if it has any."""
        first = passages.first_ids(self._tx, self._files[source]["id"], 1)
        return next(iter(passages.load(self._tx, first).values()), None)

    @cached_property
    def _files(self) -> dict[str, Row]:
        return {row["name"]: row for row in scan_sources.sources(self._tx, "all")}

    def _load(self, evidence: Evidence) -> Document:
        if evidence.source not in self._as_written:
            outline = Outline.load(self._tx, evidence)
            self._as_written[evidence.source] = _document(self._tx, outline)
        return self._as_written[evidence.source]

    def _embedded_by(self, block: Placed) -> list[Unit]:
        """What a paragraph shows that only embeds a section, if that is short and has no parts."""
        embeds = embeds_in(block)
        if len(embeds) != 1 or not embeds[0].heading or block.indent or block.statements:
            return []
        note = self._note(embeds[0], block.evidence.source)
        if not note:
            return []
        wanted = names.fold(embeds[0].heading)
        for section in note.root.walk():
            if names.fold(section.name) == wanted:
                units = [replace(u, embedded_under=section.heading) for u in _units(section.blocks)]
                return units if size_of(units) <= EMBEDDED_CHARS and not section.children else []
        return []

    def _note(self, embed: Embed, embedding: str) -> Document | None:
        """Find the one note that an embed names, if it is shared and in the same namespace."""
        ending = f"/{embed.name.removesuffix('.md')}.md" if embed.name else f"/{embedding}"
        ending = ending.casefold()
        found = [name for name in self.beside(embedding) if f"/{name}".casefold().endswith(ending)]
        opening = self.opening(found[0]) if len(found) == 1 else None
        return self._load(opening) if opening else None


def with_content(top: Section) -> Iterator[Section]:
    """Yield a section and its subsections, but not a table of contents."""
    yield top
    for child in top.children:
        if not (CONTENTS.fullmatch(child.name) and _is_mostly_links(child)):
            yield from with_content(child)


def _is_mostly_links(top: Section) -> bool:
    blocks = [block for section in top.walk() for block in section.blocks]
    return 2 * sum("](" in block.raw or "[[" in block.raw for block in blocks) >= len(blocks)


def size_of(units: Iterable[Unit]) -> int:
    return sum(unit.size for unit in units)


def counts_of(units: Iterable[Unit]) -> Counter[str]:
    return sum((unit.counts for unit in units), Counter[str]())


def _document(tx: Transaction, outline: Outline) -> Document:
    levels = outline.heading_levels()
    root = section = Section(heading=None, level=0, parent=None)
    for evidence in outline.passages:
        if quoted_mail.is_repeat(tx, evidence):
            continue
        is_prose = evidence.passage.syntax not in ("code", "data")
        for block in outline.blocks(evidence):
            kind = block.part.kind
            if kind == "heading":
                level = levels.get(block.line, 1)
                while section.parent and section.level >= level:
                    section = section.parent
                child = Section(heading=block, level=level, parent=section)
                section.children.append(child)
                section = child
            elif kind == "unspoken":
                section.blocks += _said_by_callout(block)
            elif is_recipients(evidence, block.raw):
                continue
            elif not (kind == "data" and is_prose):  # not front matter
                section.blocks.append(block)
    # One heading over everything is the document's title.
    if len(root.children) == 1 and all(_has_no_words(unit) for unit in _units(root.blocks)):
        [titled] = root.children
        if titled.level == 1 or titled.name in outline.passages[0].passage.headings[:1]:
            root = titled
            root.parent = None
    return Document(root, outline.passages)


def _has_no_words(unit: Unit) -> bool:
    return unit.is_links or not unit.statements


def _said_by_callout(block: Placed) -> list[Placed]:
    """A callout's first line, unless it is a mere title, which the lines below it carry."""
    if block.statements or block.raw.lstrip().startswith("<img"):
        return [block]
    text = block.evidence.passage.text
    marker = CALLOUT.match(text, block.part.start, block.part.end)
    if not marker or text[block.part.end :].lstrip(" \t").removeprefix("\n").startswith(">"):
        return []
    return [block._replace(part=block.part._replace(kind="paragraph", start=marker.end()))]


def _units(blocks: Sequence[Placed]) -> Iterator[Unit]:
    # A list comes before those that are nested in it, which are never reached below.
    listings = {id(listing.first): listing for listing in lists_in(blocks)}
    at = 0
    while at < len(blocks):
        listing = listings.get(id(blocks[at]))
        end = at + 1
        if listing:
            last = listing.entries[-1][-1]
            while blocks[end - 1] is not last:
                end += 1
        while end < len(blocks) and _goes_on(blocks[end - 1], blocks[end]):
            end += 1
        yield Unit(blocks[at:end], listing)
        at = end


def _goes_on(before: Placed, block: Placed) -> bool:
    """Whether both are pieces of one fenced block, which was too long for one passage."""
    is_markdown = block.evidence.passage.syntax == "markdown"
    both_code = before.part.kind == block.part.kind == "code"
    return is_markdown and both_code and not before.raw.rstrip().endswith(_FENCES)

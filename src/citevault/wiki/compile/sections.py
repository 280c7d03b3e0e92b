"""Cut a document into sections, and each section into what is quoted whole or not at all."""

import mimetypes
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
from citevault.index import quoted_mail
from citevault.index.find_lists import lists_in
from citevault.index.listing import Listing, heading_text
from citevault.index.outline import Outline, Placed
from citevault.store import Transaction
from citevault.wiki.compile.boilerplate import has_telling_word
from citevault.wiki.compile.concepts_by_rule import bare

_FENCES = ("```", "~~~", "$$")
_LINKS = re.compile(r"!?\[\[[^\]]*\]\]|!?\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])?|<?https?://\S+")
_LINK_WITHIN = re.compile(r"\]\(#|\[\[#")
_EMBED = re.compile(r"(?<!`)!\[\[([^\]|#]*)[^\]]*\]\]")
CONTENTS = re.compile(r"(?:table of )?contents:?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Unit:
    """A paragraph, a list with all that stands in it, a table or a piece of code."""

    blocks: Sequence[Placed]
    listing: Listing | None = None
    is_idle: bool = False
    """Whether it says nothing as plain text: a picture, a table of contents, or their lead-in."""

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
        return Counter(sentences=len(self.statements), embeds=sum(map(embeds_in, self.blocks)))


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

    @cached_property
    def name(self) -> str:
        return heading_text(self.heading) if self.heading else ""

    @cached_property
    def units(self) -> list[Unit]:
        units = [unit for unit in _units(self.blocks) if unit.statements or unit.counts["embeds"]]
        return [replace(unit, is_idle=self._is_idle(units, at)) for at, unit in enumerate(units)]

    def _is_idle(self, units: Sequence[Unit], at: int) -> bool:
        unit = units[at]
        last = unit.blocks[-1].raw
        if unit.counts["embeds"]:
            return False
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

    @property
    def title(self) -> str:
        """What to call it on a page: a title that tells, with its folder, or else its name."""
        path = PurePosixPath(self.source)
        title = self.root.name or next(iter(self.opening.passage.headings), "")
        if not has_telling_word(bare(title)) and (not title or path.stem.isupper()):
            return self.source
        # The first folder is the one that was added, which all sources have.
        is_told = len(path.parts) < 3 or term_set(path.parent.name) <= term_set(title)
        return title if is_told else f"{title} ({path.parent.name})"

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

    def of(self, evidence: Evidence) -> Document:
        if evidence.source not in self._loaded:
            self._loaded[evidence.source] = _document(self._tx, Outline.load(self._tx, evidence))
        return self._loaded[evidence.source]


def embeds_in(block: Placed) -> int:
    """Count the notes and files that a block shows in its place. Pictures are not counted."""
    if block.part.kind not in ("paragraph", "item"):
        return 0
    kinds = (mimetypes.guess_type(name.strip())[0] or "" for name in _EMBED.findall(block.raw))
    return sum(not kind.startswith("image/") for kind in kinds)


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
            elif not (kind == "data" and is_prose):  # not front matter
                section.blocks.append(block)
    # One heading over everything is the document's title.
    if len(root.children) == 1 and all(unit.is_links for unit in root.units):
        [titled] = root.children
        if titled.level == 1 or titled.name in outline.passages[0].passage.headings[:1]:
            root = titled
            root.parent = None
    return Document(root, outline.passages)


def _said_by_callout(block: Placed) -> list[Placed]:
    """A callout's first line, unless it is a mere title, which the lines below it carry."""
    if block.statements:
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

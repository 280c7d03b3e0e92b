"""Write a page without a model: each source's part under its own headings, then mentions.

Whatever is left out of a part is pointed to, with its size.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from textwrap import shorten

from citevault.evidence.context import not_repeated, with_context, worth_showing
from citevault.evidence.context_wording import of_lead
from citevault.evidence.passage import HEADING_CHARS
from citevault.evidence.source import Claim
from citevault.evidence.statements import Statement
from citevault.index.find_lists import lists_in
from citevault.index.listing import cite_heading, heading_text
from citevault.index.outline import Placed
from citevault.wiki.compile.addresses import Addresses
from citevault.wiki.compile.concepts_by_rule import bare
from citevault.wiki.compile.embeds import embeds_in, unquotable
from citevault.wiki.compile.material import Material, Mention, Part
from citevault.wiki.compile.sections import CONTENTS, Document, Section, Unit, counts_of
from citevault.wiki.text import names, remarks
from citevault.wiki.text.outline import Block, Code, Heading, Outline, Piece

VERSION = "quotes 4"
# The sections of one source that are pointed to by name. Any more are only counted.
MOST_HOME_POINTERS, MOST_POINTERS = 20, 6
SHORTEST_REFUSED = 10
_BLOCK_ID = re.compile(r"\^[\w-]+")


def outline(material: Material, refused: str) -> Outline:
    """Lay out the parts, then the mentions. A sentence that `refused` quotes is left out."""
    pieces: list[Piece] = []
    for part in material.parts:
        # With no heading to say whose it is, it reads as what holds today and everywhere.
        is_general = not (part.document.is_record or material.has_namesake)
        opens_page = part.is_home and is_general and not pieces
        if not opens_page:
            pieces.append(Heading(_shortened(f"From {part.document.title}")))
        level = 2 if opens_page else 3
        quotes = _part(part, material, level, refused)
        pieces += map(Addresses(part.document).added_to, quotes)
        if missing := _pointers(part):
            pieces += [Heading("More in this source", level), *missing]
    mentions = [_mention(mention, material, refused) for mention in material.mentions]
    mentions = [block for block in mentions if block.claims]
    if mentions and pieces:
        pieces.append(Heading("From other sources"))
    pieces += mentions
    if unused := [block for each in material.unused for block in _named(each, refused)]:
        pieces += [Heading("More sources on this subject"), *unused]
    return pieces


def _named(document: Document, refused: str) -> list[Block]:
    """Point to a document by its title, or if that is not in its text, by its opening too."""
    units = [unit for section in document.root.walk() for unit in section.units]
    if document.root.heading:
        claim = Claim(document.root.name, [cite_heading(document.root.heading)], "quoted")
        return [Block([claim], "- ", remarks.not_quoted(counts_of(units)))]
    for unit in units:
        if unit.is_paragraph and unit.statements and not (unit.is_idle or unit.leads_in):
            first = unit.statements[0]
            claim = with_context(_claim(first), first.context)
            return [Block([claim], "- ")] if _is_wanted(first, refused) else []
    return []


def _shortened(heading: str) -> str:
    """Cut a long heading between two words, if it has spaces."""
    short = shorten(heading, HEADING_CHARS, placeholder="…")
    return f"{heading[:HEADING_CHARS]}…" if short == "…" else short


def _pointers(part: Part) -> list[Block]:
    """Point to each section of which the part has nothing."""
    blocks = []
    missing = list(_missing_sections(part))
    most = MOST_HOME_POINTERS if part.is_home else MOST_POINTERS
    for section, units in missing[:most]:
        claim = quoted_heading(section, under=[])
        blocks.append(Block([claim], "- ", remarks.not_quoted(counts_of(units))))
    if rest := [unit for _, units in missing[most:] for unit in units]:
        blocks.append(Block([], "- ", _remark(rest)))
    return blocks


def source_pointer(part: Part) -> Block | None:
    """Point in one line to all the sections of which the part has nothing, by the first."""
    missing = list(_missing_sections(part))
    if not missing:
        return None
    first, _ = missing[0]
    counts = counts_of(unit for _, units in missing for unit in units)
    remark = remarks.not_quoted(counts, line=first.line if len(missing) > 1 else None)
    title = part.document.opening.passage.headings[:1]
    return Block([quoted_heading(first, under=title)], "- ", remark)


def quoted_heading(section: Section, *, under: Sequence[str]) -> Claim:
    """Make a claim of a section's heading, after `under` and the headings above it."""
    assert section.heading
    claim = Claim(section.name, [cite_heading(section.heading)], "quoted")
    above = [*under, *(each.name for each in section.ancestry[1:-1])]
    return with_context(claim, [name for name in above if name != section.name])


def quoted(statement: Statement, *, beside: str) -> Claim:
    """Make a claim of a statement, after whatever governs it and `beside` does not say.

    A table's row cites its header too.
    """
    citation = statement.citation
    # A table of contents is left out, so its label governs nothing on a page.
    said = "\n".join([beside, statement.text, *filter(CONTENTS.fullmatch, citation.context)])
    # A file's name may be all that heads a list.
    if statement.kind == "item" and len(citation.context) == 1:
        return with_context(_claim(statement), not_repeated(citation.context, said))
    return with_context(_claim(statement), worth_showing(citation, said))


def whole(unit: Unit, said: list[str], refused: str = "") -> Iterator[Piece]:
    """Quote a unit. `said` is what the page has just given, which no quote repeats as context."""
    said = list(said)
    if unit.listing and unit.listing.first.opened_by:
        cited = unit.listing.first.evidence.cite(*unit.listing.first.opened_by)
        yield Block([Claim(unit.listing.context[-1], [cited], "quoted")])
        said.append(unit.listing.context[-1])
    for block, bullet in zip(unit.blocks, _bullets(unit), strict=True):
        wanted = [each for each in block.statements if _is_wanted(each, refused)]
        if block.part.kind in ("code", "data"):
            yield from (Code(_claim(each), indent=len(bullet)) for each in wanted)
            continue
        claims = []
        for statement in wanted:
            claims.append(quoted(statement, beside="\n".join(said)))
            said += [statement.text, *statement.context]
        if unseen := unquotable(block):
            claims = claims or _embedded_names(block)
            yield Block(claims, bullet, remarks.not_quoted(unseen))
        elif claims:
            yield Block(claims, bullet)
        elif unit.listing and block.statements:
            yield Block([], bullet, _remark([Unit([block])]))


def _embedded_names(block: Placed) -> list[Claim]:
    """Quote what a block embeds by its name, so that a reader can look it up."""
    cited = (block.evidence.cite(*embed.span) for embed in embeds_in(block))
    return [Claim(each.quote, [each], "quoted") for each in cited if each.quote.strip()]


def _claim(statement: Statement) -> Claim:
    header = [statement.lead] if statement.kind == "row" and statement.lead else []
    return Claim(statement.text, [statement.citation, *header], "quoted")


def _is_wanted(statement: Statement, refused: str) -> bool:
    # A word or two may be among a reason's words by chance.
    is_refused = statement.text.rstrip(".") in refused and len(statement.text) > SHORTEST_REFUSED
    return not is_refused and not _BLOCK_ID.fullmatch(statement.text)


def _part(part: Part, material: Material, level: int, refused: str) -> Iterator[Piece]:
    """Yield a part's sections that have something to show, each under all its headings."""
    title = part.document.opening.passage.headings[:1]
    shown = [section for section in part.sections if part.chosen.intersection(section.units)]
    # The page's title stands for such a heading, as long as nothing else comes before or beside it.
    keys = set(map(names.key, material.names))
    unshown = {part.document.root.line}
    if len(part.tops) == 1 and names.key(bare(part.tops[0].name)) in keys:
        unshown |= {top.line for top in part.tops if top.parent is part.document.root}
    if part.is_home:  # a document with several top headings has its title in the first
        unshown |= {each.line for each in shown[:1] if names.key(bare(each.name)) in keys}
    above: list[int] = []
    for section in shown:
        path = [each for each in section.ancestry if each.line not in unshown]
        for depth, each in enumerate(path):
            if each.line not in above and each.name:
                yield Heading(_shortened(each.name), min(level + depth, 6))
        above = [each.line for each in path]
        headings = [*material.names, *title, *(each.name for each in section.ancestry)]
        yield from _section(section, part, headings, refused)


def _section(section: Section, part: Part, headings: list[str], refused: str) -> Iterator[Piece]:
    said = list(headings)
    embedded_under = None
    # Beside quoted text, a link's words at least name what it leads to.
    quotable = part.chosen | {unit for unit in section.units if _is_link(unit)}
    for is_chosen, run in groupby(section.units, quotable.__contains__):
        units = list(run)
        if is_chosen:
            above: list[str] = []
            for unit in units:
                if (heading := unit.embedded_under) and heading is not embedded_under:
                    yield Block([_embedded_heading(heading)])
                embedded_under = heading
                theirs = unit.blocks[0].evidence.passage.headings if heading else ()
                yield from whole(unit, [*said, *above, *theirs], refused)
                said += [each.text for each in unit.statements if unit.is_paragraph]
                # What a label stands under has just been given, so its list does not repeat it.
                above = unit.statements[-1].context if unit.leads_in else []
                if unit.blocks[0].part.kind == "unspoken":  # a callout's first line
                    said += of_lead(unit.blocks[0].raw, "markdown")
        elif worth_telling := [unit for unit in units if not unit.is_idle or unit.is_picture]:
            yield Block([], remark=_remark(worth_telling))


def _embedded_heading(heading: Placed) -> Claim:
    """Say whose section follows: the note's title, and the section's heading."""
    claim = Claim(heading_text(heading), [cite_heading(heading)], "quoted")
    return with_context(claim, not_repeated(heading.evidence.passage.headings[:1], claim.text))


def _is_link(unit: Unit) -> bool:
    """Whether it is a paragraph that only links to something, and is no picture."""
    return unit.is_paragraph and unit.is_links and "![" not in unit.blocks[0].raw


def _remark(units: Sequence[Unit]) -> str:
    line = None if units[0].embedded_under else units[0].line  # that one is another note's
    return remarks.not_quoted(counts_of(units), line=line)


def _missing_sections(part: Part) -> Iterator[tuple[Section, list[Unit]]]:
    """Yield the highest sections that have nothing on the page, each with all its units."""
    left_out = set(part.left_out)
    covered: set[Section] = set()
    for section in part.sections:
        if section in covered or part.chosen.intersection(section.units):
            continue
        units = [unit for each in section.walk() for unit in each.units]
        if part.chosen.intersection(units):
            units = section.units
        else:
            covered.update(section.walk())
        if section.heading and left_out.intersection(units):
            yield section, [unit for unit in units if unit in left_out]


def _mention(mention: Mention, material: Material, refused: str) -> Block:
    """Quote a mention after all that governs it, since no heading says where it is from."""
    claims = []
    said = list(material.names[:1])
    for statement in mention.statements:
        if _is_wanted(statement, refused):
            context = not_repeated(statement.context, "\n".join([*said, statement.text]))
            claims.append(with_context(_claim(statement), context))
            said += [statement.text, *statement.context]
    block = Block(claims, "- ")
    listing = mention.unit.listing
    if listing and len(listing.entries) > 1:
        return replace(block, remark=remarks.one_of(len(listing.entries), listing.of))
    return block


def _bullets(unit: Unit) -> list[str]:
    """Give each block its indent and bullet. A number or a ticked box is part of what it says."""
    if not unit.listing:
        return [""] * len(unit.blocks)
    firsts = (entry[0] for entry in unit.listing.entries)
    markers = dict(zip(map(id, firsts), unit.listing.markers(), strict=True))
    nested = {
        id(entry[0]): marker
        for listing in lists_in(unit.blocks)
        if listing.of == "steps"
        for entry, marker in zip(listing.entries, listing.markers(), strict=True)
    }
    bullets = []
    parents: list[Placed] = []
    for block in unit.blocks:
        if id(block) in markers or (_is_set_off(block) and not _is_set_off(unit.blocks[0])):
            parents = []
        elif block.marker or block.part.kind != "item":
            # Whatever stands between two entries is under the first of them.
            parents = parents[:1] + [each for each in parents[1:] if each.indent < block.indent]
        indent = "    " * len(parents)
        if id(block) in markers or block.marker:
            marker = markers.get(id(block)) or nested.get(id(block), block.marker)
            bullets.append(f"{indent}{_as_markdown(marker)} {block.box}")
            parents.append(block)
        else:
            bullets.append(indent)
    return bullets


def _is_set_off(block: Placed) -> bool:
    """Whether it begins a line of a callout or quotation, whose margin is no indent."""
    text = block.evidence.passage.text
    return text.startswith(">", text.rfind("\n", 0, block.part.start) + 1)


def _as_markdown(marker: str) -> str:
    """Markdown numbers its items only as "1." or "1)". Any other mark is in the item's words."""
    return marker if marker[0].isdigit() else "-"

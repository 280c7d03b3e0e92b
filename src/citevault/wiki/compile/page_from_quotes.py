"""Write a page without a model: each source's part under its own headings, then mentions.

Whatever is left out of a part is pointed to where it falls, with its size.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from textwrap import shorten

from citevault.evidence import struck
from citevault.evidence.context import not_repeated, with_context, worth_showing
from citevault.evidence.context_wording import of_lead
from citevault.evidence.passage import HEADING_CHARS
from citevault.evidence.source import Claim
from citevault.evidence.statements import Statement
from citevault.index.find_lists import lists_in
from citevault.index.listing import cite_heading, heading_text
from citevault.index.outline import Placed
from citevault.wiki.compile import boilerplate, gaps
from citevault.wiki.compile.addresses import with_links
from citevault.wiki.compile.concepts_by_rule import bare
from citevault.wiki.compile.embeds import embeds_in, unquotable
from citevault.wiki.compile.material import Material, Mention, Part
from citevault.wiki.compile.sections import CONTENTS, Document, Section, Unit, counts_of
from citevault.wiki.text import names, remarks
from citevault.wiki.text.outline import Block, Code, Heading, Outline, Piece

VERSION = "quotes 5"
# A shorter list is given again, since a reader would take longer to look for it.
LEAST_REPEATED = 4
SHORTEST_REFUSED = 10
_ASIDE = re.compile(r"\([^()]*\)\W*")
_BLOCK_ID = re.compile(r"\^[\w-]+")


def outline(material: Material, refused: str) -> Outline:
    """Lay out the parts, then the mentions. A sentence that `refused` quotes is left out."""
    pieces: list[Piece] = []
    repeated = _repeated_lists(material)
    for part in material.parts:
        # With no heading to say whose it is, it reads as what holds today and everywhere.
        is_general = not (part.document.is_record or material.has_namesake)
        opens_page = part.is_home and is_general and not pieces
        if not opens_page:
            pieces.append(Heading(_shortened(f"From {part.document.title}")))
        level = 2 if opens_page else 3
        pieces += _part(part, material, level, refused, repeated)
    mentions = [_mention(mention, material, refused) for mention in material.mentions]
    mentions = [block for block in mentions if block.claims]
    if mentions and pieces:
        pieces.append(Heading("From other sources"))
    pieces += mentions
    if unused := [block for each in material.unused for block in _named(each, refused)]:
        pieces += [Heading("More sources that name it"), *unused]
    return with_links(pieces, material)


def _repeated_lists(material: Material) -> set[Unit]:
    """The lists that the page has word for word further up. Steps are needed where they stand."""
    seen, repeated = set(), set()
    for unit in (unit for part in material.parts for unit in part.units):
        if unit.listing and not unit.is_steps and len(unit.listing.entries) >= LEAST_REPEATED:
            words = (*_bullets(unit), *(statement.text for statement in unit.statements))
            if words in seen:
                repeated.add(unit)
            seen.add(words)
    return repeated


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


def whole(
    unit: Unit, said: list[str], refused: str = "", *, without: Statement | None = None
) -> Iterator[Piece]:
    """Quote a unit. `said` is what the page has just given, which no quote repeats as context."""
    said = list(said)
    if unit.listing and unit.listing.first.opened_by:
        cited = unit.listing.first.evidence.cite(*unit.listing.first.opened_by)
        yield Block([Claim(unit.listing.context[-1], [cited], "quoted")])
        said.append(unit.listing.context[-1])
    for block, bullet in zip(unit.blocks, _bullets(unit), strict=True):
        wanted = [s for s in block.statements if _is_wanted(s, refused) and s != without]
        if block.part.kind in ("code", "data"):
            yield from (Code(_claim(each), indent=len(bullet)) for each in wanted)
            continue
        claims = []
        for statement in wanted:
            claims.append(quoted(statement, beside="\n".join(said)))
            said += [statement.text, *statement.context]
        if unseen := unquotable(block) + _struck_subject(block):
            claims = claims or _embedded_names(block)
            yield Block(claims, bullet, remarks.not_quoted(unseen))
        elif claims:
            yield Block(claims, bullet)
        elif unit.listing and block.statements:
            yield Block([], bullet, _remark([Unit([block])]))


def _struck_subject(block: Placed) -> Counter[str]:
    """Count struck words that leave only a note on themselves, as "~~Pier 2~~ (closed)" does."""
    is_aside = _ASIDE.fullmatch(" ".join(statement.text for statement in block.statements))
    if is_aside and struck.removed(block.raw, block.evidence.passage.syntax) != block.raw:
        return Counter(struck=1)
    return Counter()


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


def _part(
    part: Part, material: Material, level: int, refused: str, repeated: set[Unit]
) -> Iterator[Piece]:
    """Yield a part's sections under all their headings, and its gaps between them."""
    title = part.document.opening.passage.headings[:1]
    shown = [section for section in part.sections if part.chosen.intersection(section.units)]
    # The page's title stands for such a heading, as long as nothing else comes before or beside it.
    keys = set(map(names.key, material.names))
    unshown = {part.document.root.line}
    if len(part.tops) == 1 and names.key(bare(part.tops[0].name)) in keys:
        unshown |= {top.line for top in part.tops if top.parent is part.document.root}
    if part.is_home:  # a document with several top headings has its title in the first
        unshown |= {each.line for each in shown[:1] if names.key(bare(each.name)) in keys}
    gap: list[gaps.Missing] = []
    for section in gaps.in_order(part):
        if isinstance(section, gaps.Missing):
            gap.append(section)
            continue
        path = [each for each in section.ancestry if each.line not in unshown]
        headings = [*material.names, *title, *(each.name for each in section.ancestry)]
        own_level = min(level + max(len(path) - 1, 0), 6)
        if gap and section.line not in unshown:
            yield Heading("Left out here", own_level)
            yield from gaps.pointers(gap, said=headings, is_last=False)
            gap = []
        if section.line not in unshown and section.name:
            yield Heading(_shortened(section.name), own_level)
            # What was cut from its end may change its sense.
            if section.heading and len(section.name) > HEADING_CHARS:
                yield Block([Claim(section.name, [cite_heading(section.heading)], "quoted")])
        yield from _section(section, part, headings, refused, repeated)
    if gaps.ends_short(part, gap):
        yield Heading("More in this source", level)
        yield from gaps.pointers(gap, said=(), is_last=True)


def _section(
    section: Section, part: Part, headings: list[str], refused: str, repeated: set[Unit]
) -> Iterator[Piece]:
    said = list(headings)
    embedded_under = None
    # Beside quoted text, a link's words at least name what it leads to.
    quotable = part.chosen | {unit for unit in section.units if _is_link(unit)}
    if not part.chosen.intersection(section.units):
        quotable = frozenset()
    lead_ins = _idle_lead_ins(section, quotable)
    unsaid = 0
    for is_chosen, run in groupby(section.units, quotable.__contains__):
        units = list(run)
        if is_chosen:
            above: list[str] = []
            for unit in units:
                if (heading := unit.embedded_under) and heading is not embedded_under:
                    yield Block([embedded_heading(heading)])
                embedded_under = heading
                theirs = unit.blocks[0].evidence.passage.headings if heading else ()
                beside = [*said, *above, *theirs]
                if unit in repeated:
                    yield _as_listed_above(unit, beside, refused)
                else:
                    yield from whole(unit, beside, refused, without=lead_ins.get(unit))
                unsaid = 1 if unit in lead_ins else 0
                said += [each.text for each in unit.statements if unit.is_paragraph]
                # What a label stands under has just been given, so its list does not repeat it.
                above = unit.statements[-1].context if unit.leads_in else []
                if unit.blocks[0].part.kind == "unspoken":  # a callout's first line
                    said += of_lead(unit.blocks[0].raw, "markdown")
        elif worth_telling := [unit for unit in units if not unit.is_idle or unit.is_picture]:
            yield Block([], remark=_remark(worth_telling, more_sentences=unsaid))


def _idle_lead_ins(section: Section, quotable: frozenset[Unit]) -> dict[Unit, Statement]:
    """By their paragraphs, the sentences that announce a list or code that is not quoted."""
    return {
        unit: unit.statements[-1]
        for unit, following in pairwise(section.units)
        if unit.is_paragraph
        and not (following.is_paragraph or following.is_idle or following in quotable)
        and any(boilerplate.announces(last.text) for last in unit.statements[-1:])
    }


def _as_listed_above(unit: Unit, said: list[str], refused: str) -> Block:
    """Stand for a repeated list by its first words, so that a reader can tell which it is."""
    assert unit.listing
    wanted = [each for each in unit.statements[:1] if _is_wanted(each, refused)]
    claims = [quoted(each, beside="\n".join(said)) for each in wanted]
    return Block(claims, "- ", remarks.listed_above(len(unit.listing.entries), unit.listing.of))


def embedded_heading(heading: Placed) -> Claim:
    """Say whose section follows: the note's title, and the section's heading."""
    claim = Claim(heading_text(heading), [cite_heading(heading)], "quoted")
    return with_context(claim, not_repeated(heading.evidence.passage.headings[:1], claim.text))


def _is_link(unit: Unit) -> bool:
    """Whether it is a paragraph that only links to something, and is no picture."""
    return unit.is_paragraph and unit.is_links and "![" not in unit.blocks[0].raw


def _remark(units: Sequence[Unit], *, more_sentences: int = 0) -> str:
    line = None if units[0].embedded_under else units[0].line  # that one is another note's
    return remarks.not_quoted(counts_of(units) + Counter(sentences=more_sentences), line=line)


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
    """Return the Markdown bullet for a list's marker.

    Markdown numbers its items only as "1." or "1)". Any other mark is in the item's words.
    """
    return marker if marker[0].isdigit() else "-"

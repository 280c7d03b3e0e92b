"""Write a page without a model: the best statements, under their own headings."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from pathlib import PurePosixPath

from citevault.evidence.context import not_repeated, with_context, worth_showing
from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.passage import Evidence
from citevault.evidence.source import Claim, covers
from citevault.evidence.statements import Statement, statements_of
from citevault.wiki.compile import boilerplate
from citevault.wiki.compile.concept_evidence import Material
from citevault.wiki.compile.concepts_by_rule import bare
from citevault.wiki.compile.mentions import repeats, stands_alone
from citevault.wiki.text import names
from citevault.wiki.text.outline import Block, Heading

VERSION = "quotes 1"
# How much is quoted from the first document or section about the concept, and from each other.
PAGE_CHARS = 3200
FURTHER_CHARS = 900
PARAGRAPH_CHARS = 600
LIST_CHARS = 1000
SENTENCE_CHARS = 500
ROW_CHARS = 320
MOST_SECTIONS = 8
# A list of more items than this, all of them short, is an agenda or an index.
OUTLINE_ITEMS = 15
_OPEN_ENDED = FUNCTION_WORDS | {"include", "includes", "including", "like"}


@dataclass(frozen=True)
class _Unit:
    """What is quoted whole or not at all: the start of a paragraph, or a list with its opening."""

    headings: tuple[str, ...]
    lines: list[tuple[str, list[Statement]]]
    """Each with its bullet."""
    labels: tuple[Statement, ...] = ()
    """The labels and lead-ins above it, outermost first."""

    @property
    def statements(self) -> list[Statement]:
        return [statement for _, line in self.lines for statement in line]

    @property
    def size(self) -> int:
        return _size(self.statements)


def outline(material: Material, titles: Mapping[str, str], refused: str) -> list[Heading | Block]:
    """Lay out a definition, then each document or section about the concept, then mentions.

    `titles` has each source's title by its name. A sentence that `refused` quotes is left out.
    """
    parts: list[Heading | Block] = []
    said: list[str] = []

    def is_new(statement: Statement) -> bool:
        text = statement.text
        return text.rstrip(".") not in refused and not any(repeats(text, other) for other in said)

    subject = "\n".join(material.names)
    definition = material.definition
    if definition and is_new(definition) and not _is_unfinished(definition):
        parts.append(Block([quoted(definition, beside=subject)]))
        said.append(definition.text)

    for home in material.homes:
        is_first = home is material.homes[0]
        new_units = [unit for whole in _units(home) if (unit := _only(whole, is_new))]
        new_units = _with_labels(new_units, home)
        chosen = _chosen(new_units, PAGE_CHARS if is_first else FURTHER_CHARS)
        source = home[0].source
        title = titles.get(source, "")
        level = 2
        if chosen and not (is_first and material.has_own_source):
            parts.append(Heading(f"From {title if boilerplate.is_concept(title) else source}"))
            level = 3
        source_keys = {names.key(bare(name)) for name in (title, PurePosixPath(source).stem)}
        parts += _laid_out(chosen, {*material.keys, *source_keys}, level)
        said += [statement.text for unit in chosen for statement in unit.statements]

    mentions = [s for s in material.mentions if is_new(s) and not _is_unfinished(s)]
    if mentions and parts and material.homes:
        parts.append(Heading("From other sources"))
    parts += [Block([quoted(statement, beside=subject)], "- ") for statement in mentions]
    return parts


def quoted(statement: Statement, *, beside: str) -> Claim:
    """Make a claim of a statement, after whatever governs it and `beside` does not say.

    A table's row cites its header too.
    """
    citation = statement.citation
    header = [statement.lead] if statement.kind == "row" and statement.lead else []
    claim = Claim(statement.text, [citation, *header], "quoted")
    said = f"{beside}\n{statement.text}"
    # A file's name may be all that heads a list.
    if statement.kind == "item" and len(citation.context) == 1:
        return with_context(claim, not_repeated(citation.context, said))
    return with_context(claim, worth_showing(citation, said))


def _size(statements: Sequence[Statement]) -> int:
    return sum(len(statement.text) for statement in statements)


def _runs_into(statement: Statement, following: Statement) -> bool:
    """Whether the list or code after it finishes its sentence, though no colon says so."""
    text = statement.text
    if statement.kind != "paragraph" or following.kind not in ("item", "code"):
        return False
    goes_on = following.kind == "item" and following.text[0].islower() and text[-1].isalnum()
    return goes_on or text.endswith((",", "...", "…")) or text.split()[-1] in _OPEN_ENDED


def _is_unfinished(statement: Statement) -> bool:
    pairs = pairwise(statements_of(statement.evidence))
    return any(one == statement and _runs_into(one, following) for one, following in pairs)


def _units(home: list[Evidence]) -> Iterator[_Unit]:
    """Split a document or a section into what can be quoted."""
    for headings, section in groupby(home, lambda evidence: evidence.passage.headings):
        statements = [statement for evidence in section for statement in statements_of(evidence)]
        blocks = [list(block) for _, block in groupby(statements, lambda s: (s.evidence, s.part))]
        unfinished = [one for one, following in pairwise(statements) if _runs_into(one, following)]
        opening: list[Statement] = []  # the sentence that introduces the next list, if one does
        for is_list, run in groupby(blocks, lambda block: block[0].kind in ("item", "row")):
            if is_list:
                yield from _list(headings, opening, list(run))
                continue
            for block in run:
                opening = []
                if block[0].kind != "paragraph":
                    continue
                last = block[-1]
                if last in unfinished or boilerplate.announces(last.text):
                    opening = [last]
                start = _start_of([statement for statement in block if statement not in unfinished])
                if start:
                    yield _Unit(headings, [("", start)])


def _with_labels(units: list[_Unit], home: list[Evidence]) -> list[_Unit]:
    """Give each unit the statements that govern it. A label is no unit of its own."""
    last_by_line = {
        _first_line(statement): statement
        for evidence in home
        for statement in statements_of(evidence)
        if statement.kind == "paragraph"
    }
    labelled = []
    for unit in units:
        first = unit.statements[0]
        lines = [lead.line for lead in first.governors if lead.line < _first_line(first)]
        labels = tuple(last_by_line[line] for line in lines if line in last_by_line)
        labelled.append(replace(unit, labels=labels))
    used = {label for unit in labelled for label in unit.labels}
    return [unit for unit in labelled if not used.issuperset(unit.statements)]


def _first_line(statement: Statement) -> int:
    """The line on which a statement's block begins."""
    passage = statement.evidence.passage
    return passage.start_line + passage.text.count("\n", 0, statement.part.start)


def _start_of(paragraph: list[Statement]) -> list[Statement]:
    """Choose a paragraph's first sentences, without those that need something that is left out."""
    kept: list[Statement] = []
    previous_is_kept = False
    for statement in paragraph:
        text = statement.text
        if _size([*kept, statement]) > PARAGRAPH_CHARS or boilerplate.announces(text):
            break
        points_away = boilerplate.points_away(text) or boilerplate.is_link(statement.citation.quote)
        is_fragment = len(text) < 25 and text.isascii() and text[-1] not in ".!"
        if points_away or is_fragment or text.endswith("?"):
            previous_is_kept = False
        elif previous_is_kept or stands_alone(statement):
            kept.append(statement)
            previous_is_kept = True
    return kept


def _list(
    headings: tuple[str, ...], opening: list[Statement], items: list[list[Statement]]
) -> Iterator[_Unit]:
    """Yield a list whole, since half of some steps misleads. Only loose notes may stand apart."""
    lines = [(_bullet(item[0]), item) for item in items]
    if lines[0][0].startswith(" "):  # with no item above it, an indent would make it code
        lines = [(bullet.lstrip(), item) for bullet, item in lines]
    flat = [statement for item in items for statement in item]
    links = sum(item[0].citation.quote.startswith("[") and _size(item) < 80 for item in items)
    longest = ROW_CHARS if flat[0].kind == "row" else SENTENCE_CHARS
    if 2 * links > len(items) or any(len(s.text) > longest for s in flat):
        return
    if len(items) > OUTLINE_ITEMS and _size(flat) < 30 * len(items) and flat[0].kind == "item":
        return  # an agenda or an index, which names things and says nothing of them
    if flat[-1].text.endswith(":") or any(boilerplate.points_away(s.text) for s in opening):
        return
    lead = flat[0].lead
    if lead and flat[0].kind == "item" and not (opening and covers(opening[0].citation, lead)):
        return  # it goes on from something that is not here
    if _size(flat) <= LIST_CHARS:
        if opening:
            lines.insert(0, ("", opening))
        yield _Unit(headings, lines)
    elif not opening and all(bullet == "- " for bullet, _ in lines):
        for item in items:
            start = item if item[0].kind == "row" else _start_of(item)
            if start:
                yield _Unit(headings, [("- ", start)])


def _bullet(item: Statement) -> str:
    """Return an item's bullet. Its number, indent or ticked box is part of what it says."""
    text = item.evidence.passage.text
    marker = text[text.rfind("\n", 0, item.part.start) + 1 : item.part.start].lstrip(">")
    if item.kind == "row" or not marker.strip():
        return "- "
    indent = ""
    if len(marker.expandtabs(4)) - len(marker.lstrip()) > 1 and item.lead:
        indent = "    " * max(_depth(item), 1)
    mark, _, box = marker.strip().partition(" ")
    box = f"{box.strip()} " if box.strip() in ("[ ]", "[x]", "[X]") else ""
    return f"{indent}{mark if mark[0].isdigit() else '-'} {box}"


def _depth(item: Statement) -> int:
    """How many items of its passage an item is nested in."""
    parents = {lead.line for lead in item.governors}
    others = statements_of(item.evidence)
    return len(parents & {_first_line(other) for other in others if other.kind == "item"})


def _only(unit: _Unit, wanted: Callable[[Statement], bool]) -> _Unit | None:
    """Return a unit without its unwanted statements. A list is kept or dropped whole."""
    if len(unit.lines) > 1:
        return unit if any(map(wanted, unit.statements)) else None
    [(bullet, line)] = unit.lines
    kept = [statement for statement in line if wanted(statement)]
    return _Unit(unit.headings, [(bullet, kept)]) if kept and stands_alone(kept[0]) else None


def _chosen(units: list[_Unit], room: int) -> list[_Unit]:
    """Choose units up to `room` characters: the opening, then the top sections in turns."""
    if sum(unit.size for unit in units) <= room:
        return units
    sections = [[*run] for _, run in groupby(range(len(units)), lambda at: units[at].headings)]
    by_rank = sorted(sections[1:], key=lambda section: len(units[section[0]].headings))
    sections = [sections[0], *by_rank[:MOST_SECTIONS]]
    # In each turn every section offers its next unit, and the opening its next two.
    turns = {at: turn for section in sections for turn, at in enumerate(section)}
    turns |= {at: turn // 2 for turn, at in enumerate(sections[0])}
    kept = []
    for at in sorted(turns, key=turns.__getitem__):
        # A later unit may lean on an earlier one of its section.
        if units[at].size <= room and (at - 1 in kept or any(s[0] == at for s in sections)):
            kept.append(at)
            room -= units[at].size
    return [units[at] for at in sorted(kept)]


def _below(headings: tuple[str, ...], subject: set[str]) -> tuple[str, ...]:
    """Drop the headings that name the subject or the source, which the page already gives."""
    return tuple(heading for heading in headings if names.key(bare(heading)) not in subject)


def _laid_out(units: list[_Unit], subject: set[str], level: int) -> Iterator[Heading | Block]:
    """Yield the units' blocks under their headings, the highest of which gets `level`."""
    above: tuple[str, ...] = ()
    previous: _Unit | None = None
    paths = [_below(unit.headings, subject) for unit in units]
    has_one_top_heading = len({path[:1] for path in paths if path}) == 1
    for unit, path in zip(units, paths, strict=True):
        if (
            path
            and boilerplate.is_opening(path[0])
            and (has_one_top_heading or (not above and len(path) == 1))
        ):
            path = path[1:]
        for at, heading in enumerate(path):
            if path[: at + 1] != above[: at + 1]:
                yield Heading(heading, min(level + at, 6))
        above = path
        yield from _blocks(unit, previous)
        previous = unit


def _blocks(unit: _Unit, previous: _Unit | None) -> Iterator[Block]:
    """Yield a unit's blocks, after those of its labels that the page has not just given."""
    given: list[Statement] = []
    if previous and previous.headings == unit.headings:
        given = [*previous.labels, *previous.statements]
    said = list(unit.headings)
    for label in unit.labels:
        if label not in given:
            yield Block([quoted(label, beside="\n".join(said))])
        said += [label.text, *label.context]
    for bullet, line in unit.lines:
        claims = []
        for statement in line:
            claims.append(quoted(statement, beside="\n".join(said)))
            said += [statement.text, *statement.context]
        yield Block(claims, bullet)

"""Decide which lists, procedures, tables and sibling sections a question asks for as a whole.

A question asks for a list when its words name what governs the list, and for one item when they
are found in that item.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from citevault.ask.question_form import Form
from citevault.ask.surroundings import GAP_CHARS, size
from citevault.evidence.passage import Evidence
from citevault.evidence.statements import Statement
from citevault.evidence.terms import content_terms, term_set
from citevault.index.find_lists import lists_in
from citevault.index.listing import Entry, Listing, heading_text
from citevault.index.outline import Outlines
from citevault.regexes import lazy_regex

# Only this many of the best statements can bring a listing.
LEADING = 6
# A list this short is cheap to read, so less is needed to quote it whole.
SHORT_CHARS = 900
# If this many of a list's items are among the best statements, none of them stands out.
MANY_ITEMS = 3
# A list is looked for in this many passages of the subsections below a statement.
PASSAGES_BELOW = 30

_NUMBERED_HEADING = lazy_regex(r"(?:\w+ )?(\d+)\b")


@dataclass(frozen=True)
class Choice:
    listings: dict[Statement, list[Listing]]
    """The listings to quote, by the statement that brings them."""
    passed_over: list[Statement]
    """Statements that would only be mistaken for the answer, such as those of another list."""


def choose_listings(
    form: Form, ranked: Sequence[Statement], others: Sequence[Statement], outlines: Outlines
) -> Choice:
    """Find the listings that the best statements belong to, open or introduce.

    A list of bare names scores badly, so one is also looked for among the `others` that were read.
    """
    chooser = _Chooser(form, ranked, outlines)
    wanted = {statement: chooser.wanted_with(statement) for statement in ranked[:LEADING]}
    if ranked and not any(wanted.values()):
        wanted[ranked[0]] = chooser.headed_as_asked(others)
    every = [listing for listings in wanted.values() for listing in listings]
    outdone = [each for each in every if any(chooser.outdoes(other, each) for other in every)]
    chosen = [listing for listing in every if listing not in outdone]
    return Choice(
        listings={
            statement: [listing for listing in listings if listing in chosen]
            for statement, listings in wanted.items()
        },
        passed_over=[
            statement
            for statement in ranked
            if (chosen and chooser.is_stray(statement, chosen))
            or chooser.is_of_another_period(statement)
        ],
    )


class _Chooser:
    def __init__(self, form: Form, ranked: Sequence[Statement], outlines: Outlines) -> None:
        self._form = form
        self._ranked = ranked
        self._outlines = outlines
        self._lists: dict[Evidence, list[Listing]] = {}

    def wanted_with(self, statement: Statement) -> list[Listing]:
        """List what the question asks for among the listings of a statement's section."""
        if statement.kind in ("code", "data"):
            return []
        # The table is not even opened, since it may have very many rows.
        if statement.kind == "row" and (self._own_terms(statement) or self._picks_row(statement)):
            return []
        wanted: list[Listing] = []
        for listing in self._lists_near(statement):
            is_nested = any(outer.holds(s) for outer in wanted for s in listing.first.statements)
            if not is_nested and self._is_wanted(listing, statement):
                wanted.append(listing)
        return wanted or self._lists_below(statement) or self._sections(statement)

    def headed_as_asked(self, statements: Sequence[Statement]) -> list[Listing]:
        """Find the first list whose heading is just what the question asks to have named."""
        form = self._form
        for statement in {each.evidence: each for each in statements}.values():
            heading = "".join(statement.evidence.passage.headings[-1:])
            if form.members_in(heading) and set(content_terms(heading)) == form.terms:
                lists = [each for each in self._lists_near(statement) if len(each.entries) > 1]
                if found := lists[:1] or self._sections(statement):
                    return found
        return []

    def outdoes(self, one: Listing, other: Listing) -> bool:
        """Whether the question names one more exactly, as "on a phone" does of two procedures."""
        if self._named(one) != self._named(other):
            return self._named(one) > self._named(other)
        # Within one document, the list's own heading counts for more than the title.
        same_source = one.first.evidence.source == other.first.evidence.source
        return same_source and self._named_nearby(one) > self._named_nearby(other)

    def is_stray(self, statement: Statement, chosen: Sequence[Listing]) -> bool:
        """Whether it belongs to another list, and has nothing of the question that these lack."""
        if any(each.holds(statement) or each.is_opened_by(statement) for each in chosen):
            return False
        is_listed = statement.kind in ("item", "row", "data") or any(
            listing.is_opened_by(statement) for listing in self._lists.get(statement.evidence, [])
        )
        has = self._asked_in(statement.text, *statement.context)
        return is_listed and any(has <= self._named(listing) for listing in chosen)

    def is_of_another_period(self, statement: Statement) -> bool:
        """Whether its headings have another year or release than the one that the best has."""
        best = self._ranked[0]
        if self._form.sides or statement.evidence.source != best.evidence.source:
            return False
        asked = _numbers(self._asked_in(*best.context))
        own = _numbers(term_set(" ".join(statement.context)))
        return bool(asked and own) and asked.isdisjoint(own | term_set(statement.text))

    def _lists_near(self, statement: Statement) -> list[Listing]:
        evidence = statement.evidence
        if evidence not in self._lists:
            section = self._outlines.of(evidence).section(evidence)
            self._lists[evidence] = list(lists_in(section))
        return self._lists[evidence]

    def _lists_below(self, statement: Statement) -> list[Listing]:
        """Find a list that the question names in full, in a subsection of the statement's."""
        form = self._form
        if not form.members and not form.wants_steps:
            return []
        evidence = statement.evidence
        outline = self._outlines.of(evidence)
        below = outline.under(evidence, len(evidence.passage.headings))[:PASSAGES_BELOW]
        blocks = [block for passage in below for block in outline.blocks(passage)]
        for listing in lists_in(blocks):
            if form.members:
                is_of_the_kind = form.members_in(_nearby(listing))
            else:
                is_of_the_kind = listing.of == "steps"
            is_named = 2 * len(self._named_nearby(listing)) > len(form.terms)
            if is_of_the_kind and is_named and self._named(listing) == form.terms:
                return [listing]
        return []

    def _is_wanted(self, listing: Listing, statement: Statement) -> bool:
        if len(listing.entries) < 2:
            return False
        if listing.holds(statement):
            return self._is_wanted_for_item(listing, statement)
        if listing.is_opened_by(statement) and self._announces(statement, listing):
            is_asked_for = statement == self._ranked[0] or self._is_mostly_named(listing)
            return listing.size <= SHORT_CHARS or (is_asked_for and not self._form.wants_one_fact)
        if self._is_introduced(listing, statement):
            return True
        # The statement only stands in the same section, so the question has to name the list.
        if self._form.wants_one_fact or not self._named_nearby(listing):
            return False
        if self._form.wants_steps and listing.of == "steps":
            return self._is_mostly_named(listing)
        return self._named(listing) == self._form.terms and self._lists_members(listing)

    def _is_introduced(self, listing: Listing, statement: Statement) -> bool:
        """Whether the statement is part of the prose that leads up to a listing."""
        form = self._form
        if statement.kind != "paragraph":
            return False
        is_best = statement == self._ranked[0]
        if not is_best and (form.wants_one_fact or not self._is_mostly_named(listing)):
            return False
        section = self._outlines.of(statement.evidence).section(statement.evidence)
        between = listing.prose_after(statement, section)
        if between is None:
            return False
        if form.wants_steps and listing.of == "steps":
            return True
        if form.wants_one_fact:
            # A statement with a figure gives the fact itself, and a ranked item is that fact.
            has_fact = _numbers(term_set(statement.text)) or any(map(listing.holds, self._ranked))
            return not between and not has_fact and listing.size <= SHORT_CHARS
        is_near = size(between) <= GAP_CHARS
        return is_near and (listing.size <= SHORT_CHARS or self._is_mostly_named(listing))

    def _is_wanted_for_item(self, listing: Listing, item: Statement) -> bool:
        named = self._named(listing)
        own = self._asked_in(item.text, *item.context) - named
        is_short = listing.size <= SHORT_CHARS
        if self._form.wants_steps and listing.of == "steps":
            return is_short or len(named) >= len(own) or self._has_many_ranked(listing)
        # If the best item is the one asked for, then the others rank only by their neighbours.
        if listing.holds(self._ranked[0]):
            own |= self._asked_in(self._ranked[0].text) - named
        if any(not _is_in_most(term, listing) for term in own):
            return False
        if self._form.wants_one_fact:
            return is_short and named == self._form.terms and listing.of != "rows"
        return is_short or named == self._form.terms or self._has_many_ranked(listing)

    def _announces(self, statement: Statement, listing: Listing) -> bool:
        """Whether a statement that governs a listing means little without it."""
        is_sentence = statement.text.endswith((".", "!", "。"))
        return not is_sentence or (not self._form.wants_one_fact and self._is_mostly_named(listing))

    def _lists_members(self, listing: Listing) -> bool:
        """Whether the question asks for several things, or names the list's very heading."""
        heading = term_set(_heading(listing))
        is_below_title = len(listing.first.evidence.passage.headings) > 1
        return bool(self._form.members) or (is_below_title and heading <= self._form.terms)

    def _sections(self, statement: Statement) -> list[Listing]:
        """Find the sections under a heading that the question names, if it asks for them all."""
        form = self._form
        if not form.members and not form.wants_steps:
            return []
        headings = statement.evidence.passage.headings
        for depth in range(len(headings), 0, -1):
            # What the section says before its first subsection describes them all.
            introduction = statement.text if depth == len(headings) else ""
            named = self._asked_in(*headings[:depth], introduction)
            if self._asked_in(statement.text, *headings) - named and not form.wants_steps:
                continue
            if form.members:
                is_about = form.members_in(headings[depth - 1]) or (
                    form.members_in(introduction) and self._is_brief(statement)
                )
            else:
                is_about = bool(self._asked_in(headings[depth - 1]))
            if is_about and 2 * len(named) >= len(form.terms):
                entries = self._subsections(statement.evidence, depth)
                if not form.members:
                    entries = _counted(entries)
                if len(entries) > 1:
                    return [Listing(entries, "sections")]
        return []

    def _is_brief(self, statement: Statement) -> bool:
        """Whether the statement is most of what its section says for itself."""
        section = self._outlines.of(statement.evidence).section(statement.evidence)
        prose = sum(len(block.raw) for block in section if block.part.kind != "heading")
        return 2 * len(statement.text) >= prose

    def _subsections(self, evidence: Evidence, depth: int) -> list[Entry]:
        """List the headings one level below a passage's first `depth` headings."""
        outline = self._outlines.of(evidence)
        found: dict[str, Entry] = {}
        for passage in outline.under(evidence, depth):
            path = passage.passage.headings
            below = path[depth:] if path[:depth] == evidence.passage.headings[:depth] else path
            for name in below[:1]:
                for block in outline.blocks(passage):
                    if block.part.kind == "heading" and heading_text(block).startswith(name):
                        found.setdefault(name, [block])
        return list(found.values())

    def _asked_in(self, *texts: str) -> frozenset[str]:
        return self._form.terms & term_set(" ".join(texts))

    def _named(self, listing: Listing) -> frozenset[str]:
        """The question's terms that are found in what governs a listing."""
        return self._asked_in(*listing.context)

    def _named_nearby(self, listing: Listing) -> frozenset[str]:
        """The question's terms that are found in a listing's own heading, label or lead-in."""
        return self._asked_in(_nearby(listing))

    def _is_mostly_named(self, listing: Listing) -> bool:
        return 2 * len(self._named(listing)) >= len(self._form.terms)

    def _own_terms(self, statement: Statement) -> frozenset[str]:
        return self._asked_in(statement.text) - self._asked_in(*statement.context)

    def _picks_row(self, statement: Statement) -> bool:
        """Whether the question names the best statement, a row of this one's document."""
        best = self._ranked[0]
        same_source = best.evidence.source == statement.evidence.source
        return same_source and best.kind == "row" and bool(self._own_terms(best))

    def _has_many_ranked(self, listing: Listing) -> bool:
        return len({each.part for each in self._ranked if listing.holds(each)}) >= MANY_ITEMS


def _numbers(terms: Iterable[str]) -> set[str]:
    return {term for term in terms if term[0].isdigit()}


def _heading(listing: Listing) -> str:
    return "".join(listing.first.evidence.passage.headings[-1:])


def _nearby(listing: Listing) -> str:
    return " ".join([_heading(listing), *listing.context[-1:]])


def _is_in_most(term: str, listing: Listing) -> bool:
    """Whether most entries have a term, so that it picks out none of them."""
    having = sum(term in term_set(entry[0].raw) for entry in listing.entries)
    return 2 * having > len(listing.entries)


def _counted(headings: list[Entry]) -> list[Entry]:
    """Keep the headings that count steps, as "Step 1" and "2. Sign in" do."""
    steps: list[Entry] = []
    for entry in headings:
        match = _NUMBERED_HEADING.match(heading_text(entry[0]))
        if match and int(match[1]) == len(steps) + 1:
            steps.append(entry)
    return steps

"""Find the cell that each of a claim's figures speaks of, or say why a cell is not the one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from citevault.checker import periods
from citevault.checker.cells import Cell, cells_of
from citevault.checker.figures import Figure, figures
from citevault.checker.periods import Period
from citevault.evidence.scales import scale_noted, scale_word
from citevault.evidence.statements import Statement, statements_of
from citevault.evidence.terms import content_terms, term_set
from citevault.regexes import lazy_regex

# Not the comma of "December 31, 2031".
_CLAUSE_END = lazy_regex(
    r"[;(]|,(?! \d{4}\b)| (?:and|but|to|from|against|versus|vs|while|compared|than)\b"
)
# Prose gives a negative amount without its sign, as in "a loss of 17 million".
_MEANS_NEGATIVE = lazy_regex(
    r"\b(?:negative|minus|los[st]|deficit|expens|cost|charge|outflow|used|paid|spen[dt]|purchas"
    r"|repurchas|repay|impairment|depreciat|amorti[sz]|provision|fell|down|declin|decreas)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Mention:
    """A figure of a claim, with what the claim says about it."""

    figure: Figure
    claim: str
    clause: str
    period: Period

    def has_digits_of(self, cell: Cell) -> bool:
        """Whether the figure could have been taken from this cell, rightly or not."""
        return self.figure.digits == cell.digits or self.figure.stands_for(cell.size)


def mentions_in(claim: str) -> list[Mention]:
    """The claim's figures, each with its own clause and period."""
    found = [figure for figure in figures(claim) if not figure.is_year]
    # With the figures blanked, none is taken for a year, and positions still hold.
    words = claim
    for figure in found:
        words = words[: figure.start] + " " * len(figure.written) + words[figure.end :]
    clauses = _clauses(words, found)
    whole = periods.period_of(words)
    own_periods = [periods.period_of(clause) for clause in clauses]
    years = periods.years_in_order(words)
    if len(years) == len(found) and any(len(period.years) != 1 for period in own_periods):
        # As in "3 and 4 in 2030 and 2031 respectively".
        own_periods = [Period(years=frozenset([year])) for year in years]
    noted = scale_noted(claim)
    return [
        Mention(
            figure=replace(figure, scale=figure.scale or noted),
            claim=words,
            clause=clause,
            period=period.within(whole),
        )
        for figure, clause, period in zip(found, clauses, own_periods, strict=True)
    ]


def misfit(
    mention: Mention, cell: Cell, statement: Statement, others: Sequence[Mention]
) -> str | None:
    """Say why a figure does not hold for the cell with its digits. `others` are all the claim's."""
    return (
        _other_amount(mention, cell)
        or _other_period(mention, cell, statement)
        or _other_column(mention, cell, statement, others)
        or _other_row(mention, cell, statement, others)
    )


def _clauses(words: str, found: list[Figure]) -> list[str]:
    """Cut a claim at the first joint between each two of its figures."""
    if not found:
        return []
    words_only = periods.MONTH_RANGE.sub(lambda months: "_" * len(months[0]), words)
    cuts = [0]
    for figure, following in pairwise(found):
        joint = _CLAUSE_END.search(words_only, figure.end, following.start)
        cuts.append(joint.start() if joint else following.start)
    return [words[start:end] for start, end in zip(cuts, [*cuts[1:], len(words)], strict=True)]


def _other_amount(mention: Mention, cell: Cell) -> str | None:
    figure = mention.figure
    # A bare figure is only the cell as the table shows it.
    if not figure.is_bare and not figure.stands_for(cell.size):
        if cell.scale:
            return f"The table's {cell.written} is in {scale_word(cell.scale)}s."
        return f"The table has {cell.written}, not {figure.written}."
    if figure.unit and cell.unit and figure.unit != cell.unit:
        return f"The table has {cell.written} in another unit."
    if figure.is_negative and not cell.is_negative:
        return f"The table's {cell.written} is not negative."
    if cell.is_negative and not figure.is_negative and not _MEANS_NEGATIVE.search(mention.claim):
        return f"The table's {cell.written} is negative."
    return None


def _other_period(mention: Mention, cell: Cell, statement: Statement) -> str | None:
    if mention.period.differs_from(cell.period):
        period = cell.period_note or cell.column or cell.row
        return f"The table's {cell.written} is for another period: {period}."
    alike = [each for each in cells_of(statement) if each.column == cell.column]
    if mention.period.years and len(alike) > 1:
        return f"The evidence does not show which period {cell.written} is for."
    return None


def _other_column(
    mention: Mention, cell: Cell, statement: Statement, others: Sequence[Mention]
) -> str | None:
    for rival in cells_of(statement):
        if _prefers(mention, rival, cell, others, by="column"):
            return f"The table has {cell.written} under “{cell.column}”, not “{rival.column}”."
    return None


def _other_row(
    mention: Mention, cell: Cell, statement: Statement, others: Sequence[Mention]
) -> str | None:
    for row in statements_of(statement.evidence):
        for rival in cells_of(row):
            is_in_column = rival.column == cell.column and rival.period == cell.period
            if is_in_column and _prefers(mention, rival, cell, others, by="row"):
                return f"The table has {cell.written} for “{cell.row}”, not “{rival.row}”."
    return None


def _prefers(
    mention: Mention,
    rival: Cell,
    cell: Cell,
    others: Sequence[Mention],
    *,
    by: Literal["row", "column"],
) -> bool:
    """Whether the claim names the rival's row or column rather than the cell's."""
    if rival.digits == cell.digits:
        return False
    if by == "row":
        own, theirs = terms_of(cell.row), terms_of(rival.row)
    else:
        own, theirs = terms_of(cell.column), terms_of(rival.column)
    in_claim = term_set(mention.claim)
    said = term_set(mention.clause)
    if not said & (own ^ theirs):
        said = in_claim
    # In "5 seats for 10 euros" only the other figure's column is named, and rightly so.
    is_accounted_for = any(other != mention and other.has_digits_of(rival) for other in others)
    if is_accounted_for and not in_claim & (own - theirs):
        return False
    if said & own == said & theirs:
        return bool(theirs) and theirs <= said and not own <= said
    return said & own < said & theirs


def terms_of(name: str) -> set[str]:
    """The words of a row's or a column's name, without its period and what is in brackets."""
    words = periods.without_periods(re.sub(r"\([^()]*\)", " ", name))
    return {term for term in content_terms(words) if not term.isdigit()}

"""Compare a claim's numbers, bounds and dates with the evidence. The small model cannot."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from citevault.checker.cells import Cell, cells_of
from citevault.checker.figures import Figure, figures, names_with_digits
from citevault.checker.periods import period_of, period_words
from citevault.checker.quantities import calendar_names, quantities
from citevault.checker.table_claims import Mention, mentions_in, misfit, terms_of
from citevault.evidence.statements import Statement
from citevault.regexes import lazy_regex

# The 2 of "interleukin-2" is that of "IL-2" and "IL2".
_NAME_NUMBER = lazy_regex(r"(?:(?<=[^\W\d]{2}-)|(?<=[A-Z]{2}))\d+\b(?![.,]\d)")
# Not "above" or "under": "closed above 40" and "open below 40" agree.
_BOUND = lazy_regex(
    r"\b(?:(?P<upper>at most|up to|no more than)|at least|no (?:less|fewer) than) (?P<number>\w+)",
    re.IGNORECASE,
)
_DIRECTION = lazy_regex(
    r"\b(?:(?P<up>rose|risen|gr[eo]wn?|increased|climbed|up|(?:higher|more|larger|greater) than)"
    r"|fell|fallen|shrank|decreased|declined|dropped|down|(?:lower|less|fewer|smaller) than)\b"
)


def restated(claim: str, statements: Sequence[Statement]) -> list[Statement]:
    """Word the statements in the claim's own figures, wherever code shows them to be equal.

    The model cannot tell that 3,410 in a table of thousands is 3.4 million. Only a statement's
    `text` changes, so it is still cited as the source has it.
    """
    mentions = mentions_in(claim)
    if not mentions:
        return list(statements)
    found = []
    for statement in statements:
        reword = _row_text if cells_of(statement) else _prose_text
        found.append(replace(statement, text=reword(mentions, statement)))
    return found


def objection(claim: str, evidence: str, statements: Sequence[Statement]) -> str | None:
    """Say which of the claim's numbers, bounds or dates the evidence does not bear out.

    `evidence` is the text that the claim would rest on, and `statements` what it was made from.
    """
    return (
        _cells(claim, statements)
        or _names(claim, evidence)
        or _numbers(_without_names(claim), evidence)
        or _direction(claim, evidence)
        or _bounds(claim, evidence)
        or _dates(claim, evidence)
    )


def _row_text(mentions: Sequence[Mention], row: Statement) -> str:
    """Say in sentences the cells of a row that the claim gives rightly."""
    fitting = [
        (mention, cell)
        for cell in cells_of(row)
        for mention in mentions
        if mention.has_digits_of(cell) and not misfit(mention, cell, row, mentions)
    ]
    is_plain = row.kind == "row" and all(
        mention.figure.written == cell.written and not mention.period.years
        for mention, cell in fitting
    )
    if not fitting or is_plain:
        return row.text
    return " ".join(dict.fromkeys(_sentence(mention, cell) for mention, cell in fitting))


def _sentence(mention: Mention, cell: Cell) -> str:
    """As in "Sales of Millgate in January to June 2031 was 3.4 million euros"."""
    subject, when = cell.row, cell.period_note
    if terms_of(cell.column) and not period_of(cell.column).years:
        subject = f"{cell.column} of {cell.row}" if cell.row else cell.column
    elif cell.column:
        when = cell.column
    # Code has shown that the claim's "FY2031" or "first half" is the cell's period.
    if mention.period.is_implied_by(cell.period):
        other_words = [words for words in period_words(mention.clause) if words not in when]
        when = " ".join([*other_words, when]).strip()
    amount = mention.figure.qualified
    if cell.is_negative and not mention.figure.is_negative:
        amount = f"a loss or expense of {amount}"
    return f"{subject} in {when} was {amount}." if when else f"{subject} was {amount}."


def _prose_text(mentions: Sequence[Mention], statement: Statement) -> str:
    """Put the claim's figure in the place of each one that it rounds or rescales."""
    text = statement.text
    if statement.kind == "code":
        return text
    given = figures(text)
    wanted = [
        mention.figure
        for mention in mentions
        if all(mention.figure.digits != figure.digits for figure in given)
    ]
    for figure in reversed(given):
        if same := next((each for each in wanted if _is_same(each, figure)), None):
            written = same.written if figure.qualifier else same.qualified
            text = text[: figure.start] + written + text[figure.end :]
    return text


def _is_same(wanted: Figure, given: Figure) -> bool:
    """Whether a claim's figure is one of prose, rounded or at another scale."""
    if wanted.unit != given.unit or wanted.is_negative != given.is_negative or given.is_year:
        return False
    if wanted.size == given.size:
        return wanted.qualifier == given.qualifier
    # A bare number may be a version or a name, and a limit is not to be rounded.
    if (wanted.is_bare and not wanted.qualifier) or given.qualifier not in (None, "about"):
        return False
    return wanted.stands_for(given.size)


def _cells(claim: str, statements: Sequence[Statement]) -> str | None:
    """Object to a figure that only a table has, in another scale, period, column or row."""
    rows = [statement for statement in statements if cells_of(statement)]
    if not rows:
        return None
    in_prose = {
        figure.size
        for statement in statements
        if not cells_of(statement)
        for figure in figures(statement.text)
    }
    mentions = mentions_in(claim)
    for mention in mentions:
        reasons = [
            misfit(mention, cell, row, mentions)
            for row in rows
            for cell in cells_of(row)
            if mention.has_digits_of(cell)
        ]
        if reasons and all(reasons) and mention.figure.size not in in_prose:
            return reasons[0]
    return None


def _names(claim: str, evidence: str) -> str | None:
    """Object to a name such as "12Acres" if the evidence has it only with other digits."""
    given = names_with_digits(evidence)
    for name in names_with_digits(claim):
        digits = {each["digits"] for each in given if each["letters"] == name["letters"]}
        if digits and name["digits"] not in digits:
            return f"The name {name[0]} is not in the evidence."
    return None


def _without_names(claim: str) -> str:
    for name in names_with_digits(claim):
        claim = claim.replace(name[0], name["letters"])
    return claim


def _numbers(claim: str, evidence: str) -> str | None:
    given = quantities(evidence)
    in_names = set(_NAME_NUMBER.findall(evidence))
    claim = _NAME_NUMBER.sub(lambda number: "" if number[0] in in_names else number[0], claim)
    for wanted in quantities(claim):
        units = {quantity.unit for quantity in given if quantity.value == wanted.value}
        if not units and not wanted.loose:
            return f"The number {wanted.written.strip()} is not in the evidence."
        if wanted.unit and units - {None} and wanted.unit not in units:
            return f"The evidence has {wanted.written.strip()} in another unit."
    return None


def _direction(claim: str, evidence: str) -> str | None:
    """Object to "fell from 3 to 4" and "3 was higher than 4", which the model lets pass."""
    found = [figure for figure in figures(claim) if not figure.is_year]
    for first, second in pairwise(found):
        words = list(_DIRECTION.finditer(claim, 0, second.start))
        # The source may count the other way, as a ranking does.
        if not words or words[-1][0] in evidence or first.unit not in (None, second.unit):
            continue
        word = words[-1]
        between = claim[first.end : second.start]
        if word[0].endswith("than") and word.start() > first.end and not second.qualifier:
            old, new = second, first
        elif "from" in claim[word.end() : first.start].split() and " to " in between:
            old, new = first, second
        elif claim[: first.start].endswith(" to ") and between.endswith(" from "):
            old, new = second, first
        else:
            continue
        is_comparable = not (old.is_negative or new.is_negative or (first.is_bare and second.scale))
        if is_comparable and old.size != new.size and (new.size > old.size) != bool(word["up"]):
            return f"“{word[0]}” does not fit {first.written} and {second.written}."
    return None


def _bounds(claim: str, evidence: str) -> str | None:
    given = {(bound["number"], bool(bound["upper"])) for bound in _BOUND.finditer(evidence)}
    for bound in _BOUND.finditer(claim):
        number, upper = bound["number"], bool(bound["upper"])
        if (number, not upper) in given and (number, upper) not in given:
            return f"The evidence bounds {number} from the other side."
    return None


def _dates(claim: str, evidence: str) -> str | None:
    missing = calendar_names(claim) - calendar_names(evidence)
    return f"{min(missing)} is not in the evidence." if missing else None

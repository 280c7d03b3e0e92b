"""Read a table's row as cells, each with the column, period, unit and scale that apply to it."""

import re
from dataclasses import dataclass
from decimal import Decimal

from citevault.checker.figures import MONTH, Figure, figures
from citevault.checker.periods import Period, period_of
from citevault.checker.quantities import YEAR, unit_named
from citevault.evidence.context import COLUMNS
from citevault.evidence.markup import plain
from citevault.evidence.scales import CURRENCY, scale_noted
from citevault.evidence.statements import Statement
from citevault.evidence.syntax.tables import labelled
from citevault.regexes import lazy_regex

_UNIT_NOTE = lazy_regex(
    rf"({CURRENCY}|%)(?! ?[1-9])|\((°?[A-Za-z]{{2,}}|g)\)"
    r"|\b(?:[Ii]n|(?i:ands|ions) of) (?:\w+ )??(\w{2,})"
    r"(?=\W*$|[,;)])|\b([Dd]ollars|[Ee]uros)\b"
)
_PER_SHARE = lazy_regex(r"\bper (?:\w+ ){0,2}share\b|\bEPS\b", re.IGNORECASE)
_NO_VALUE = lazy_regex(r"[-–—]+ ?%?|n/?[am]", re.IGNORECASE)
_SIGN_ALONE = lazy_regex(rf"(?:{CURRENCY})|\)?%?")
_DATE = rf"(?:(?:{MONTH})\.? \d\d?, ?)?(?:19|20)\d\d"
_DATES = lazy_regex(rf"\b{_DATE}(?: {_DATE})+\b")
_FOOTNOTE = lazy_regex(r" ?(?:\([a-z]\)|\^\S+|\*+$)")


@dataclass(frozen=True)
class Cell:
    """An amount in a table."""

    written: str
    row: str
    """The words that name its row."""
    column: str
    """Its column's name, which is empty if the header is missing or cannot be lined up."""
    digits: Decimal
    scale: int
    unit: str | None
    is_negative: bool
    period: Period
    period_note: str
    """The title or heading that gives its year, if its row and column do not."""

    @property
    def size(self) -> Decimal:
        """Its value at the table's scale, with no sign."""
        return self.digits.scaleb(self.scale)


def cells_of(statement: Statement) -> tuple[Cell, ...]:
    """The amounts of a table's row. Any other statement has none."""
    if statement.kind == "row":
        named = _marked_row(statement)
    elif statement.kind == "paragraph" and COLUMNS in _as_written(statement):
        named = _unmarked_row(statement)
    else:
        return ()
    words = [
        value
        for at, (column, value) in enumerate(named)
        if _names_row(value, column, is_first=at == 0)
    ]
    row = _FOOTNOTE.sub("", " ".join(words))
    notes = _notes(statement, [column for column, _ in named])
    return tuple(
        _cell(value, amount, row, _FOOTNOTE.sub("", column), notes)
        for column, value in named
        if value not in words and (amount := _amount(value))
    )


def _as_written(statement: Statement) -> str:
    """The statement in its source, since its `text` may have been restated."""
    return statement.evidence.passage.text[statement.start : statement.end]


def _amount(value: str) -> Figure | None:
    """The figure that is all of a cell. Accounts put a negative one in brackets."""
    bare = re.sub(r"[()+]", "", _FOOTNOTE.sub("", value)).strip()
    found = figures(bare)
    return found[0] if found and found[0].written == bare else None


def _names_row(value: str, column: str, *, is_first: bool) -> bool:
    if YEAR.fullmatch(value):
        return is_first or unit_named(column) == "year"
    return not _amount(value) and not _NO_VALUE.fullmatch(value)


def _marked_row(statement: Statement) -> list[tuple[str, str]]:
    """The columns' names and the values of a row in Markdown, a spreadsheet or a CSV file."""
    passage, part = statement.evidence.passage, statement.part
    header = "" if part.lead is None else passage.leads[part.lead].text
    cells = labelled(passage.text[part.start : part.end], header, delimited=passage.syntax == "csv")
    return [(plain(name, passage.syntax), plain(value, passage.syntax)) for name, value in cells]


def _unmarked_row(statement: Statement) -> list[tuple[str, str]]:
    """The same for a PDF's row, which is only a line with bars between its cells."""
    line = plain(_as_written(statement), statement.evidence.passage.syntax)
    # A currency sign stands at the left of its column, and so may have joined the cell before.
    label, *rest = re.sub(r"(?<=[\d)]) ([$€£]) \|", r" | \1 |", line).split(COLUMNS)
    values: list[str] = []
    currency = ""
    for value in rest:
        if not _SIGN_ALONE.fullmatch(value):
            values.append(currency + value)
            currency = ""
        elif value.endswith(("%", ")")) and values:
            values[-1] += value
        else:
            currency = value
    if not values or _amount(label) or _SIGN_ALONE.fullmatch(label):  # a total with no name
        return []
    columns = _columns(statement.context, len(values))
    return [("", label), *zip(columns, values, strict=True)]


def _columns(context: list[str], count: int) -> list[str]:
    """Name a PDF row's columns by the nearest header line that has as many."""
    lines = [names for line in context if (names := _header_names(line))]
    for at in reversed(range(len(lines))):
        if len(lines[at]) not in (count, count + 1):
            continue
        columns = lines[at][-count:]
        above = lines[at - 1] if at else []
        # "Three months | Six months" spans "2031 | 2030 | 2031 | 2030".
        if above and count % len(above) == 0:
            width = count // len(above)
            columns = [f"{above[n // width]} {name}" for n, name in enumerate(columns)]
        return columns
    return [""] * count


def _header_names(line: str) -> list[str]:
    if COLUMNS not in line:
        dates = _DATES.search(line)
        return re.findall(_DATE, dates[0]) if dates else []
    names = line.split(COLUMNS)
    has_values = any(
        _NO_VALUE.fullmatch(name) or (_amount(name) and not YEAR.fullmatch(name)) for name in names
    )
    return [] if has_values else names


def _notes(statement: Statement, columns: list[str]) -> list[str]:
    """What is said of the whole table, nearest first. A header counts only by its corner."""
    notes = []
    for line in reversed(statement.context):
        names = line.split(COLUMNS)
        is_header = any(column.endswith(name) for column in columns for name in names[1:])
        if not is_header:
            notes += names
        elif not any(column.endswith(names[0]) for column in columns[1:]):
            notes.append(names[0])
    return notes


def _cell(written: str, amount: Figure, row: str, column: str, notes: list[str]) -> Cell:
    # A row named "Zone EUR" is not in euros, but "Sales (EUR)" is.
    row_note = re.search(r"(?:[(,%]| in ).*", row)
    own_unit = amount.unit or unit_named(column) or _unit_noted(column)
    if row_note and not own_unit:
        own_unit = _unit_noted(row_note[0])
    table_unit = next(filter(None, map(_unit_noted, notes)), None)
    scale = amount.scale or scale_noted(column) or scale_noted(row)
    has_other_unit = own_unit == "%" or (own_unit and table_unit and own_unit != table_unit)
    if not scale and not has_other_unit and not _is_per_share([row, column, *notes[:1]]):
        scale = next(filter(None, map(scale_noted, notes)), 0)

    period = period_of(f"{column}; {row}")
    period_note = ""
    for note in notes:
        noted = period_of(note)
        if noted.years and not period.years:
            period_note = note
        if not (noted.years and period.years and noted.years.isdisjoint(period.years)):
            period = period.within(noted)
    return Cell(
        written=written,
        row=row,
        column=column,
        digits=amount.digits,
        scale=scale,
        unit=own_unit or table_unit,
        is_negative=amount.is_negative or bool(re.search(r"\(\D?\d", written)),
        period=period,
        period_note=period_note,
    )


def _is_per_share(labels: list[str]) -> bool:
    """Whether the amounts are for one share. Accounts give those unscaled."""
    return any(_PER_SHARE.search(label) and not scale_noted(label) for label in labels)


def _unit_noted(text: str) -> str | None:
    for note in _UNIT_NOTE.finditer(re.sub(r"\d ?%", "", text)):
        if unit := unit_named(note[note.lastindex or 0].replace("US$", "$")):
            return unit
    return None

"""Find the tables on a page: lines whose runs stand in columns."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from citevault.sources.formats import writer
from citevault.sources.formats.layout import column_groups, headers, rows, sheets
from citevault.sources.formats.layout.columns import Columns, subheading
from citevault.sources.formats.layout.runs import (
    BULLET,
    NUMBER,
    NUMBERING,
    TICKS,
    UNIT,
    Line,
    Page,
    Run,
    joined,
)
from citevault.sources.formats.layout.wrapping import unwrap

_CLAUSE = re.compile(r"\d+(?:\.\d+)+")
_NOTE_MARK = re.compile(r"(?:\((?:\d|[a-z])\))+|[*†‡]+")
_TALLEST_ROW_LINES = 40
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_CURRENCIES = ("$", "€", "£", "¥")
_AMOUNT = re.compile(r"[-−(]?[\d.]|[-–—]+(?: |$)")


@dataclass(frozen=True)
class Table:
    rows: list[dict[int, str]]
    has_header: bool
    """The first row clearly names each column. A guess would put values under wrong names."""
    is_regular: bool
    """No cell stands across columns, or shares its column with another."""
    start: Run
    edges: list[tuple[float, float]]
    """Of its columns."""
    header: list[Line]
    """The lines of its first row."""
    last_row: list[Line]


def separate(lines: list[Line], page: Page) -> list[Table | Run]:
    """Return the tables, and every other line as one run."""
    found: list[Table | Run] = []
    last_table = 0
    for block in _blocks(lines, page):
        if isinstance(block, Table):
            first = found[last_table] if found else None
            titles = [each for each in found[last_table:] if isinstance(each, Run)]
            if isinstance(first, Table) and _goes_on(first, titles, block):
                between = [{0: title.text} for title in titles]
                all_rows = [*first.rows, *between, *block.rows]
                found[last_table:] = [replace(first, rows=all_rows, last_row=block.last_row)]
                continue
            last_table = len(found)
        found.append(block)
    return found


def _goes_on(first: Table, titles: list[Run], second: Table) -> bool:
    """Accounts leave a gap above the title of each section, and go on under the same header."""
    if second.has_header or not first.has_header or len(first.edges) != len(second.edges):
        return False
    has_amount = any(map(NUMBER.fullmatch, second.rows[0].values()))
    has_year = any(map(_YEAR.search, second.rows[0].values()))
    return (
        has_amount
        and not has_year
        and len(titles) <= 3
        and all(each.right < first.edges[1][0] for each in titles)
        and all(
            left < other_right and other_left < right
            for (left, right), (other_left, other_right) in zip(
                first.edges, second.edges, strict=True
            )
        )
    )


def _blocks(lines: list[Line], page: Page) -> Iterator[Table | Run]:
    group: list[Line] = []
    lines = column_groups.with_whole_first_names(lines)
    for runs, below in pairwise([*lines, []]):
        # Beneath a row of two cells, a number like 7.2 is a cell too.
        is_cell = group and _CLAUSE.fullmatch(runs[0].text) and _belongs(runs, group)
        line = runs if is_cell else _join_marker(_join_ticks(_join_currency(runs)))
        if group and not (
            _belongs(line, group)
            or _is_subheading(line, group, below)
            or (page.is_slide and _is_far_row(line, group))
        ):
            yield from _tables(group, is_sheet=page.is_sheet)
            group = []
        if group or len(line) > 1:
            group.append(line)
        else:
            yield line[0]
    yield from _tables(group, is_sheet=page.is_sheet)


def plain_rows(rows: list[dict[int, str]]) -> list[str]:
    """Write a table that has no header. Beneath a full row, an empty cell keeps its place."""
    values = [[at for at, text in row.items() if not UNIT.fullmatch(text)] for row in rows]
    width = max(map(len, values))
    # Indents and currency signs shift a value, so each place in a full row spans some columns.
    full = [columns for columns in values if len(columns) == width]
    spans = [range(min(columns), max(columns) + 1) for columns in zip(*full, strict=True)]
    written = []
    is_beneath_full_row = False
    for row, columns in zip(rows, values, strict=True):
        empty = [span for span in spans if not any(at in span for at in columns)]
        is_clear = len(columns) > 1 and len(columns) + len(empty) == width
        gaps = [span.start for span in empty if is_clear and span.start < columns[-1]]
        if gaps and is_beneath_full_row:
            cells = sorted([*((at, "") for at in gaps), *row.items()])
            written.append(writer.paragraph(" | ".join(text for _, text in cells)))
        else:
            written.append(writer.headerless_row(row.values()))
        is_beneath_full_row = is_beneath_full_row or len(columns) == width
    return written


def _join_currency(line: Line) -> Line:
    """Give each amount the sign that accounts set at the left edge of its column."""
    # A line that ends in a sign has them after their amounts.
    if line[-1].text.endswith(_CURRENCIES) or not any(run.text in _CURRENCIES for run in line):
        return line
    found = line[:1]
    for run in line[1:]:
        last = found[-1]
        # Where columns are narrow, the sign follows the amount before it.
        rest, _, sign = last.text.rpartition(" ")
        if sign in _CURRENCIES and _AMOUNT.match(run.text):
            found[-1:] = [replace(last, text=rest, right=last.right - last.size)] if rest else []
            found.append(replace(run, text=sign + run.text))
        else:
            found.append(run)
    return found


def _join_ticks(line: Line) -> Line:
    """Join a tick to the words that touch it. In a font of its own, it may be drawn apart."""
    if len(line) < 3:
        return line
    found = line[:1]
    for last, run in pairwise(line):
        has_tick = last.text in TICKS or run.text in TICKS
        if has_tick and run.left - last.right < run.size / 2 and run.cell == last.cell:
            found[-1] = replace(joined([found[-1], run]), cell=run.cell)
        else:
            found.append(run)
    return found


def _join_marker(line: Line) -> Line:
    """Join a bullet or an item's number to its text, so that it is not taken for a column."""
    marker = f"{line[0].text.removeprefix('• ')} "
    if len(line) != 2 or line[1].text in TICKS:
        return line
    number = NUMBERING.match(marker + line[1].text)
    is_sign = BULLET.fullmatch(marker) or line[0].text in (*TICKS, "□", "✓", "✗")
    return [joined(line)] if is_sign or (number and number[0] == marker) else line


def _join_note_marks(lines: list[Line]) -> list[Line]:
    """Join a mark like `(1)` to the figure before it, unless it is an amount in a column."""
    found = []
    for line in lines:
        cells = line[:1]
        for run in line[1:]:
            last = cells[-1]
            is_mark = run.left - last.right < 1.5 * run.size and _NOTE_MARK.fullmatch(run.text)
            if is_mark and NUMBER.fullmatch(last.text) and not _is_in_column(run, lines):
                cells[-1] = replace(last, text=f"{last.text} {run.text}")
            else:
                cells.append(run)
        found.append(cells)
    return found


def _is_in_column(mark: Run, lines: list[Line]) -> bool:
    """Whether a name or a value stands above or beneath the mark, in the rows near it."""
    at = bisect_left(lines, mark.baseline, key=lambda line: line[0].baseline)
    near = lines[max(1, at - _TALLEST_ROW_LINES) : at + _TALLEST_ROW_LINES]
    return any(
        run.left < mark.right and mark.left < run.right and not _NOTE_MARK.fullmatch(run.text)
        for line in (lines[0], *near)
        for run in line[1:]
    )


def _belongs(line: Line, group: list[Line]) -> bool:
    """Whether the line continues the table that `group` has begun."""
    drop = rows.drop(group[-1], line) / line[0].size
    if len(line) > 1:
        is_first_row = len(group) < 4 and all(len(each) == 1 for each in group[1:])
        if is_first_row and _is_sentence_with_gap(group[0], line):
            return False
        if len(group) == 1 and _is_header_beneath_addresses(group[0], line):
            return False
        if _is_prose_beneath_rules(line, group[-1]):
            return False
        if len(group) > 2 and _is_beside(line, group[-_TALLEST_ROW_LINES:]):
            return False
        return 0 < drop < 3.5 or (len(group) == 1 and _is_far_row(line, group))
    # A lone run is the rest of a wrapped cell if it stays within that cell's column.
    above = max(group[-_TALLEST_ROW_LINES:], key=len)
    run = line[0]
    if run.cell is None and all(cell.cell for cell in above):  # it is outside the rules
        return False
    touched = [cell for cell in above if cell.left < run.right and run.left < cell.right]
    if len(above) < 2 or len(touched) > 1:
        return False
    if not touched:  # it is a label or a further column, unless it is centred between two cells
        is_centred = abs(run.left + run.right - above[0].left - above[-1].right) < 6 * run.size
        return 0 < drop < 1.6 and not (is_centred and len(above) == 2)
    if touched[0] is above[0] and run.cell is None and BULLET.match(run.text):
        return False  # a list beneath a title with a date at its right
    # Beneath a header of years, the title of the first section may stand well apart.
    is_header_alone = above is group[0] and all(len(each) == 1 for each in group[1:])
    if (
        is_header_alone
        and touched[0] is above[0]
        and all(_YEAR.search(each.text) for each in above[1:])
    ):
        return 0 < drop < 2.5
    # The top of a tall cell may stand above the rest of its row.
    is_inner_cell = touched[0] is not above[0] and abs(touched[0].left - run.left) < 1
    return 0 < drop < (3.5 if is_inner_cell else 1.6)


def _is_subheading(line: Line, group: list[Line], below: Line) -> bool:
    """Whether the line is centred between the rows of one table, and no new header follows it."""
    if len(line) > 1 or len(group) < 2 or len(below) < 3 or joined(below).bold:
        return False
    spacings = (rows.drop(group[-1], line), rows.drop(line, below))
    if not all(0 < spacing < 2.5 * line[0].size for spacing in spacings):
        return False
    columns = Columns(group[-_TALLEST_ROW_LINES:])
    has_figures = [any(headers.is_amount(run.text) for run in row) for row in (group[-1], below)]
    return (
        has_figures != [True, False]
        and list(map(columns.first, below)) == list(range(len(columns.edges)))
        and all(map(columns.is_in_one, below))
        and bool(subheading(line[0], columns.edges))
    )


def _is_prose_beneath_rules(line: Line, above: Line) -> bool:
    """Whether the line is outside a ruled table, and its runs are as close as words."""
    if not all(run.cell for run in above) or any(run.cell for run in line):
        return False
    return all(run.left - last.right < run.size / 2 for last, run in pairwise(line))


def _is_header_beneath_addresses(above: Line, line: Line) -> bool:
    """Whether a table starts close beneath blocks of text that stand side by side, as in a bill."""
    is_header = all(run.bold and not any(map(str.isdigit, run.text)) for run in line)
    are_blocks = above[0].depth > 2 * above[0].size and not any(run.bold for run in above)
    return is_header and are_blocks and len(line) > len(above)


def _is_beside(line: Line, group: list[Line]) -> bool:
    """Whether the line lies wholly to the right of the rows above, and so starts another table."""
    return all(above[-1].right < line[0].left for above in group)


def _is_sentence_with_gap(above: Line, row: Line) -> bool:
    """Whether the line above a row is prose with a gap, as where words were struck out."""
    start = above[0]
    return start.text[0].islower() and start.text.count(" ") > 3 and start.right > row[1].left


def _is_far_row(line: Line, group: list[Line]) -> bool:
    drop = rows.drop(group[-1], line) / line[0].size
    return 0 < drop < 8 and _align(line, max(group, key=len))


def _align(line: Line, above: Line) -> bool:
    """Whether the runs stand beneath each other, as the text boxes of a slide are."""
    return len(line) == len(above) and all(
        abs(run.left + run.right - other.left - other.right) < run.size
        or abs(run.left - other.left) < 1
        for run, other in zip(line, above, strict=True)
    )


def _tables(lines: list[Line], *, is_sheet: bool) -> Iterator[Table | Run]:
    if lines:
        lines = _join_note_marks(lines)
        for part in sheets.side_by_side(lines, Columns(lines).edges, is_sheet=is_sheet):
            yield from _table(column_groups.with_group_names(part))


def _table(lines: list[Line]) -> Iterator[Table | Run]:
    columns = Columns(lines)
    width = len(columns.edges)
    if sum(len(line) > 1 for line in lines) < 2 or width < 2:
        # The gaps were only wide spaces, unless they part cells of several lines.
        yield from (joined(line, " | " if line[0].depth else " ") for line in lines)
        return
    found: list[dict[int, list[str]]] = []
    regular = True
    is_beneath_names = False
    grouped = rows.group(lines, columns)
    for row in grouped:
        if len(found) == 1:
            is_beneath_names = _names_all(found[0], width)
        if is_beneath_names and row is not grouped[-1] and (across := _across(row, columns)):
            found.append({column: [row[0][0].text] for column in across})
            continue
        found.append({})
        for line in row:
            cells: dict[int, list[str]] = {}
            may_span = line is not lines[0] and len(line) < width
            for run in line:
                first = columns.first(run)
                regular = regular and first not in cells and (may_span or columns.is_in_one(run))
                # Among the lines of a header, a cell's place says too little about its width.
                is_in_body = len(found) > 1 and (run.cell or is_beneath_names)
                for column in columns.spanned(run, line) if is_in_body else [first]:
                    cells.setdefault(column, []).append(run.text)
            for column, parts in cells.items():
                # Two figures are two cells, even where no column could be found for each.
                has_figure = len(parts) > 1 and NUMBER.fullmatch(parts[-1])
                is_apart = has_figure and not UNIT.fullmatch(parts[-2])
                found[-1].setdefault(column, []).append((" | " if is_apart else " ").join(parts))
    texts = [{column: unwrap(row[column]) for column in sorted(row)} for row in found]
    yield Table(
        rows=texts,
        has_header=regular and headers.is_header(texts, lines, width),
        is_regular=regular,
        start=joined(lines[0]),
        edges=columns.edges,
        header=grouped[0],
        last_row=grouped[-1],
    )


def _across(row: list[Line], columns: Columns) -> range:
    """Return the columns of a row that is only a centred subheading."""
    run = row[0][0]
    if len(row) > 1 or len(row[0]) > 1:
        return range(0)
    left, right = columns.edges[columns.first(run)]
    is_centred_in_one = abs(run.left + run.right - left - right) < run.size
    may_be_one_cell = len(columns.edges) < 4 or (is_centred_in_one and not run.bold)
    if columns.is_in_one(run) and may_be_one_cell:
        return range(0)
    return subheading(run, columns.edges)


def _names_all(header: dict[int, list[str]], width: int) -> bool:
    """Whether the row has a name for each column, though perhaps none for the first."""
    named = [parts for parts in header.values() if any(map(str.isalnum, parts[0]))]
    return len(named) == len(header) >= width - 1

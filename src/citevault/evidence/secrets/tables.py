"""Find secrets in tables: the cells below a heading such as "Password", or beside such a label."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from citevault.evidence.secrets import values
from citevault.evidence.secrets.found import NAMED, Found
from citevault.evidence.secrets.names import Name, Strength
from citevault.regexes import lazy_regex

_ENDS_CELL = lazy_regex(r"(?: \([^()\n]{1,20}\))?[\"*`_: ]{0,80}(?:[|,;\t\r\n]|\Z)")
_HEADING = lazy_regex(r"\ufeff?\"?(?:[\w()/#.*`:'>-]{1,40} ?){0,4}+\"?")
_RULE = lazy_regex(r"[>|:\s]*+-[-|:\s]*")
_ROW_CHARS = 4000
_SEPARATORS = "|\t,;"


class Cell(NamedTuple):
    start: int
    end: int
    text: str
    """Without the spaces, quotes or emphasis around it."""


class Column(NamedTuple):
    number: int
    strength: Strength


def find(text: str, named: list[Name]) -> Iterator[Found]:
    """The cells that those names head or label."""
    by_line: dict[int, list[Name]] = {}
    for name in named:
        if _ENDS_CELL.match(text, name.end):
            earliest = max(name.start - _ROW_CHARS, 0)
            start = text.rfind("\n", earliest, name.start) + 1
            if start or not earliest:
                by_line.setdefault(start, []).append(name)
    done = 0
    for start, names in by_line.items():
        line = text[start : start + _ROW_CHARS].partition("\n")[0]
        separator = "|" if line.lstrip("> ").startswith("|") else max(_SEPARATORS, key=line.count)
        cells, end = _row(text, start, separator, start + _ROW_CHARS)
        if separator != "|" and _is_code(line, cells):
            continue
        columns = _columns(cells, names)
        yield from _beside(cells, columns)
        if start >= done and columns and all(_HEADING.fullmatch(cell.text) for cell in cells):
            found, done = _below(text, end, separator, len(cells), columns)
            yield from found


def _columns(cells: list[Cell], names: list[Name]) -> list[Column]:
    """Find the columns whose cell in this row is just a secret's name."""
    columns = []
    number = 0
    for name in names:
        while number < len(cells) and cells[number].end < name.end:
            number += 1
        if number < len(cells) and _HEADING.fullmatch(cells[number].text):
            columns.append(Column(number, name.strength))
    return columns if len(cells) > 1 else []


def _is_code(line: str, cells: list[Cell]) -> bool:
    """Whether it is rather one line of a list of arguments, or of statements."""
    return line.startswith(" ") or sum(bool(cell.text) for cell in cells) < 2


def _beside(cells: list[Cell], columns: list[Column]) -> Iterator[Found]:
    """Find the secrets in the cells to the right of such names."""
    for number, strength in columns:
        if number + 1 == len(cells):
            continue
        cell = cells[number + 1]
        if _is_secret(cell.text, strength, is_literal=False) and not values.is_code(cell.text):
            yield Found(cell.start, cell.end, NAMED)


def _below(
    text: str, position: int, separator: str, width: int, columns: list[Column]
) -> tuple[list[Found], int]:
    """The secrets in the rows from `position` on, and where the table ends."""
    found = []
    if separator == "|":
        rule = text[position : position + _ROW_CHARS].partition("\n")[0]
        if not _RULE.fullmatch(rule):
            return [], position
    is_first = True
    while position < len(text):
        cells, end = _row(text, position, separator, len(text))
        # Lines of prose and code have commas too, but not as many in each, and with a space after.
        is_prose = separator in ",;" and f"{separator} " in text[position : cells[0].end + 2]
        if len(cells) < 2 or (is_first and len(cells) != width):
            break
        for number, strength in columns:
            if number < len(cells):
                cell = cells[number]
                if _is_secret(cell.text, strength, is_literal=not is_prose):
                    found.append(Found(cell.start, cell.end, NAMED))
        position = end
        is_first = False
    return found, position


def _is_secret(value: str, strength: Strength, *, is_literal: bool) -> bool:
    if "\n" in value or "\r" in value:
        return False
    if strength == "hint":
        return values.is_random(value) and not values.is_stand_in(value)
    if " " in value:
        return strength == "password" and is_literal and values.is_chosen(value)
    is_remark = value.lower() in ("required", "optional", "supported", "enabled", "disabled")
    return not is_remark and values.fits(value, strength, is_literal=is_literal)


def _row(text: str, position: int, separator: str, limit: int) -> tuple[list[Cell], int]:
    """The cells of the row that begins here, and where the next row begins."""
    if separator == "|":
        pattern = re.compile(r"(?:\\.|[^|\n])*+")
    else:  # a quoted cell may hold separators and line breaks
        pattern = re.compile(rf' ?"(?:[^"]|""){{0,{_ROW_CHARS}}}+"\r?|[^{separator}\n]*+')
    cells = []
    while True:
        match = pattern.match(text, position, limit)
        assert match
        cells.append(_cell(match))
        position = match.end() + 1
        if position > limit or text[match.end() : position] != separator:
            return cells, position


def _cell(match: re.Match[str]) -> Cell:
    content = match[0].strip()
    for mark in ('"', "**", "`"):
        if len(content) > 2 * len(mark) and content.startswith(mark) and content.endswith(mark):
            content = content[len(mark) : -len(mark)]
    start = match.start() + match[0].index(content)
    return Cell(start, start + len(content), content)

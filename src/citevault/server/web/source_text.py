"""Lay out a source's text for the viewer: as numbered lines and tables, or formatted."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from citevault.evidence import links
from citevault.evidence.blocks import Span
from citevault.evidence.syntax import tables
from citevault.server.web import markdown
from citevault.sources.viewing import Opened

FORMATTED_CHARS = 500_000
"""A longer text is shown only as lines, which come a window at a time."""
_RULE = re.compile(r"[\s|:>-]+")
_FRONT_MATTER = re.compile(r"\A---\n(.*?\n)---(?=\n)", re.DOTALL)


@dataclass(frozen=True)
class Line:
    number: int
    text: Markup
    is_cited: bool
    locator: str | None
    """The page, slide, sheet or time that begins here."""
    cells: list[str] = field(default_factory=list)
    """Of a table's row."""
    is_header: bool = False


def stretches(opened: Opened, window: range) -> list[list[Line]]:
    """Return these lines in stretches. Each is one table or has none, and is on one page."""
    found: list[list[Line]] = []
    for is_table, lines in groupby(_lines(opened, window), key=lambda line: bool(line.cells)):
        for at, line in enumerate(lines):
            if at == 0 or line.locator or (is_table and line.is_header):
                found.append([])
            found[-1].append(line)
    return found


def _distinct_locators(opened: Opened) -> list[tuple[int, str]]:
    """Leave out each that repeats the one before it, as a sender does throughout a mail."""
    runs = groupby(opened.source.locators, key=lambda locator: locator[1])
    return [next(run) for _, run in runs]


def _lines(opened: Opened, window: range) -> Iterator[Line]:
    source = opened.source
    first = opened.reading.start_line
    locators = dict(_distinct_locators(opened))
    rows, headers = _table_rows(opened, window)
    offset = sum(map(len, source.lines[: window.start - first]))
    # A window that begins inside a table still needs the table's header.
    for number in headers:
        if number < window.start:
            yield Line(number, Markup(), False, None, cells=rows[number], is_header=True)
    for number in window:
        line = source.lines[number - first]
        quote = opened.quote[0] - offset, opened.quote[1] - offset
        offset += len(line)
        if rows.get(number) == []:  # the rule under a header, or the rest of a cell
            continue
        yield Line(
            number=number,
            text=_with_mark(line.rstrip("\r\n"), quote),
            is_cited=number in opened.lines,
            locator=locators.get(number),
            cells=rows.get(number, []),
            is_header=number in headers,
        )


def _with_mark(line: str, quote: Span) -> Markup:
    start, end = max(quote[0], 0), min(quote[1], len(line))
    if start >= end:
        return escape(line)
    return Markup("{}<mark>{}</mark>{}").format(line[:start], line[start:end], line[end:])


def _table_rows(opened: Opened, window: range) -> tuple[dict[int, list[str]], set[int]]:
    """Return the cells of each line that is in a table, and which lines are headers."""
    rows: dict[int, list[str]] = {}
    headers: set[int] = set()
    if not opened.row or opened.syntax not in ("markdown", "csv"):
        return rows, headers
    layout = opened.layout
    delimiter = tables.delimiter_of(layout.text) if opened.syntax == "csv" else None

    def add(start: int, end: int) -> int:
        record = layout.text[start:end]
        number = layout.line_at(start)
        if delimiter:
            rows.update({line: [] for line in range(number, layout.line_at(end - 1) + 1)})
            rows[number] = tables.cells_of(record, delimiter)
        elif "|" in record.partition("\n")[0]:
            # `column_names` reads the first line, and takes the last pipe to begin a cell.
            rows[number] = _without_last_empty(tables.column_names(record, delimited=False))
        return number

    def add_header(start: int, end: int) -> None:
        number = add(start, end)
        if number in rows:
            headers.add(number)
            below = layout.text[slice(*layout.span_of_lines(number + 1, number + 1))]
            if not delimiter and _RULE.fullmatch(below):
                rows.setdefault(number + 1, [])

    start, end = layout.span_of_lines(window.start, window[-1])
    first = bisect_right(layout.blocks, start, key=lambda block: block.end)
    for block in layout.blocks[first:]:
        if block.start >= end:
            break
        if block.kind == "row":
            add(block.start, block.end)
            if block.lead and layout.line_at(block.lead[0]) not in headers:
                add_header(*block.lead)
    return rows, headers


def _without_last_empty(cells: list[str]) -> list[str]:
    return cells[:-1] if len(cells) > 1 and not cells[-1] else cells


def formatted(opened: Opened) -> Markup:
    """Render a Markdown source. The paragraphs, rows and headings that are cited are marked."""
    # Each replacement keeps the number of lines, by which the cited blocks are known.
    text = _FRONT_MATTER.sub(r"~~~~\n\1~~~~", opened.source.text)
    text = links.rewrite(text, lambda link: link.label)
    tokens = _PARSER.parse(text)
    locators = _distinct_locators(opened)[::-1]
    shown = []
    for token in tokens:
        lines = range(token.map[0] + 1, token.map[1] + 1) if token.map else range(0)
        while lines and token.level == 0 and locators and locators[-1][0] <= lines.start:
            label = Markup('<p class="locator">{}</p>').format(locators.pop()[1])
            shown.append(Token("html_block", "", 0, content=label))
        is_cited = lines.start < opened.lines.stop and opened.lines.start < lines.stop
        if is_cited and token.tag in ("p", "tr", "code", "h1", "h2", "h3", "h4", "h5", "h6"):
            token.attrSet("class", "marked")
            token.hidden = False  # as the paragraph of a list's item usually is
        shown.append(token)
    return Markup(_PARSER.renderer.render(shown, _PARSER.options, {"slots": []}))


def _link(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """Open a link. One that is relative to the file would lead nowhere here, so it is inert."""
    target = str(tokens[index].attrGet("href"))
    if not target.startswith(("https://", "http://", "mailto:")):
        return "<a>"
    return str(Markup('<a href="{}" rel="noreferrer">').format(target))


def _image(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    return str(Markup("<em>Image: {}</em>").format(tokens[index].content))


_PARSER = MarkdownIt("js-default").disable("reference")
for _name, _rule in (markdown.RULES | {"link_open": _link, "image": _image}).items():
    _PARSER.add_render_rule(_name, _rule)

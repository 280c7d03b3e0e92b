"""Find the words that a table is known by: its title, and the labels of its rows.

A table is mostly figures, and is often cut into several passages, of which one has the title.
"""

from collections.abc import Iterator, Sequence

from citevault.evidence.context import COLUMNS
from citevault.evidence.passage import Part, Passage
from citevault.evidence.source import locator_at

# A table's title is the short lines directly above its first row.
TITLE_LINES = 4
TITLE_LINE_CHARS = 160


def table_words(passages: Sequence[Passage]) -> Iterator[str]:
    """For each passage, yield the titles of the tables in it and the labels of its rows."""
    if not any(map(_may_have_rows, passages)):
        yield from [""] * len(passages)
        return
    above: list[str] = []
    title: list[str] | None = None  # None outside a table
    page = None
    for passage in passages:
        last_page, page = page, locator_at(passage.locators, passage.start_line)
        if page != last_page:
            above, title = [], None
        found = []
        for part in passage.parts:
            text = passage.text[part.start : part.end]
            if _is_row(passage, part):
                if title is None:
                    title = above[-TITLE_LINES:]
                above = []
                found += [*title, _label(text)]
            elif part.kind == "heading":
                above, title = [text], None
            elif len(text) > TITLE_LINE_CHARS:
                above, title = [], None
            else:
                above.append(text)
                # A line among the rows, such as "Current assets:", does not end the table.
                if len(above) > 2 or text.endswith("."):
                    title = None
        yield " ".join(dict.fromkeys(found))


def _may_have_rows(passage: Passage) -> bool:
    if "|" in passage.text:
        return True
    return "<" in passage.text and any(part.kind == "row" for part in passage.parts)


def _is_row(passage: Passage, part: Part) -> bool:
    """A PDF's table with no ruled lines is extracted as paragraphs, with bars between cells."""
    if passage.syntax != "markdown":
        return False
    return part.kind == "row" or (
        part.kind == "paragraph" and COLUMNS in passage.text[part.start : part.end]
    )


def _label(row: str) -> str:
    return row.lstrip("| ").partition("|")[0]

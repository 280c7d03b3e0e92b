"""Extract a Jupyter notebook: its prose, its code, and the results that were saved with it."""

import re

from citevault.errors import NotADocument
from citevault.sources.formats import json_text, markdown_html, writer
from citevault.sources.formats.decoding import decode
from citevault.sources.formats.json_text import Record, record, records, string
from citevault.sources.formats.nesting import from_html, nested
from citevault.sources.formats.types import Document, Extraction

_COLOUR = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")
_BELOW_ANY_HEADING = 5


def extract(document: Document) -> Extraction:
    notebook = record(json_text.parse(decode(document), "notebook"))
    if "cells" not in notebook and "worksheets" not in notebook:
        raise json_text.damaged("notebook", "it has no cells")
    sheets = records(notebook.get("worksheets")) or [notebook]  # only version 3 has them
    cells = [cell for sheet in sheets for cell in records(sheet.get("cells"))]
    return writer.assemble(
        ((f"cell {number}", _cell(cell)) for number, cell in enumerate(cells, start=1)),
        title=writer.stated_title(string(record(notebook.get("metadata")).get("title"))),
    )


def _cell(cell: Record) -> list[str]:
    source = _text(cell.get("source") or cell.get("input"))
    if cell.get("cell_type") == "markdown":
        source, _ = markdown_html.resolved(source, read_linked=None)
        return [nested(source, 0).strip("\n")]
    if cell.get("cell_type") == "heading":
        return [writer.heading(int(cell.get("level", 1)), source)]
    results = [block for output in records(cell.get("outputs")) if (block := _output(output))]
    blocks = [writer.code(source)]
    if results:
        blocks += ["Output:", *results]
    return blocks


def _output(output: Record) -> str:
    if "ename" in output:
        return _printed(f"{_text(output['ename'])}: {_text(output.get('evalue'))}")
    forms = record(output.get("data"))
    if "text/markdown" in forms:
        return nested(_text(forms["text/markdown"]), _BELOW_ANY_HEADING).strip("\n")
    if any(kind.startswith("image/") or kind == "png" for kind in [*forms, *output]):
        return writer.not_read("picture")
    if page := _text(forms.get("text/html") or output.get("html")):
        try:
            return nested(from_html(page).text, _BELOW_ANY_HEADING).strip("\n")
        except NotADocument:  # a script draws it
            return writer.not_read("interactive output")
    if "text" in output or "text/plain" in forms:
        return _printed(_text(output.get("text") or forms.get("text/plain")))
    return writer.not_read("interactive output")


def _printed(text: str) -> str:
    """Write what a terminal shows: a progress bar rewrites its line after each carriage return."""
    lines = _COLOUR.sub("", text).split("\n")
    return writer.code("\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines))


def _text(value: object) -> str:
    """A notebook keeps a text whole, or as a list of its lines."""
    return "".join(map(string, value)) if isinstance(value, list) else string(value)

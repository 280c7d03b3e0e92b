"""Fit Markdown that someone else wrote into a larger text, so that it governs nothing after it."""

import re

from citevault.evidence.lines import with_lf
from citevault.evidence.syntax.markdown import FRONT_MATTER, scan
from citevault.sources.formats import html, writer
from citevault.sources.formats.types import Document, Extraction

_DEEPEST = 6
_PROBE = "\n\n# end"
_OPENER = re.compile(r"^([ \t>]*(?:[-*+] )?)(?=```|~~~|\$\$|<!--|%%)", re.MULTILINE)
_RULE = re.compile(r"^---[ \t]*$", re.MULTILINE)


def nested(text: str, levels: int) -> str:
    """Lower the text's headings, and disarm a fence or comment that it leaves open.

    Each line keeps its number.
    """
    text = with_lf(text)
    if front := FRONT_MATTER.match(text):  # in the middle of a text, it would read as a heading
        text = _RULE.sub("", front[0]) + text[front.end() :]
    *blocks, last = scan(text + _PROBE)
    if last.kind != "heading":
        start = text.rfind("\n", 0, last.start) + 1
        text = text[:start] + _OPENER.sub(r"\1\\", text[start:])
        blocks = scan(text)
    pieces = []
    position = 0
    too_deep: dict[int, str] = {}
    for block in blocks:
        if block.kind != "heading":
            continue
        level = block.level + levels
        name = text[block.start : block.end].strip().lstrip("# ")
        too_deep = {above: words for above, words in too_deep.items() if above < level}
        if level >= _DEEPEST:  # they share the last level, so each names those above it
            too_deep[level] = name
            name = " › ".join(too_deep.values())
        pieces += [text[position : block.start], writer.heading(level, name)]
        position = block.end
        if not text[block.start : block.end].lstrip(" \t>").startswith("#"):  # it is underlined
            pieces.append("\n")
            end_of_rule = text.find("\n", block.end + 1)
            position = end_of_rule if end_of_rule >= 0 else len(text)
    return "".join([*pieces, text[position:]])


def has_heading(text: str) -> bool:
    return any(block.kind == "heading" for block in scan(text))


def from_html(page: str) -> Extraction:
    """Read HTML that is decoded already. The BOM outranks any encoding that it declares."""
    return html.extract(Document("page.html", page.encode("utf-8-sig")))

"""Find the blocks of a text with the scanner for its syntax."""

from collections.abc import Iterable

from citevault.evidence.blocks import Block, Syntax
from citevault.evidence.syntax import captions, markdown, outline, rst, tables, turns


def scan(text: str, syntax: Syntax) -> Iterable[Block]:
    match syntax:
        case "markdown" | "plain":
            return markdown.scan(text)
        case "rst":
            return rst.scan(text)
        case "code" | "data":
            return outline.scan(text, syntax)
        case "csv":
            return tables.scan(text)
        case "captions":
            return captions.scan(text)
        case "turns":
            return turns.scan(text)

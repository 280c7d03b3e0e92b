"""Work out what one of Word's fields shows when the file has no saved result for it."""

import re

from citevault.sources.formats import symbols, writer

ANY_PAGE = "#"
"""Stands for a page number in a header or footer, where it has no single value."""

# Fields that only mark a place or set a value, and those that show nothing when they are empty.
_MAY_BE_BLANK = {
    *("", "XE", "TC", "TA", "RD", "SET", "ASK", "ADVANCE", "PRIVATE", "PRINT", "ADDIN", "NEXT"),
    *("NEXTIF", "SKIPIF", "FORMTEXT", "MERGEFIELD", "IF", "HYPERLINK", "SHAPE", "TOC", "INDEX"),
}
_RUBY = re.compile(r"\s*EQ\b.{0,200}?\\o ?(?:\\a\w)?\(\\s ?\\(?:up|do) ?\d+\([^()]*\)[,;](.*)\)\s*")
_FRACTION = re.compile(r"\\[fF] ?\((\w+)[,;] ?(\w+)\)")
_SYMBOL_CODE = re.compile(r"0x[0-9a-fA-F]{1,4}\b|\d{1,5}\b")
_SYMBOL_FONT = re.compile(r'\\f\s*(?:"([^"]*)"|(\S+))')


def is_page_number(instruction: str) -> bool:
    return _split(instruction)[0] in ("PAGE", "NUMPAGES", "SECTIONPAGES")


def ruby_base(instruction: str) -> str | None:
    """Return the text under a pronunciation guide, if that is what the field draws."""
    found = _RUBY.fullmatch(instruction)
    return found[1] if found else None


def without_result(instruction: str) -> str:
    name, arguments = _split(instruction)
    if name in _MAY_BE_BLANK or (name == "SEQ" and "\\h" in arguments):
        return ""
    if name in ("MACROBUTTON", "GOTOBUTTON"):
        return arguments.partition(" ")[2].strip()
    if name == "SYMBOL" and (code := _SYMBOL_CODE.match(arguments)):
        font = _SYMBOL_FONT.search(arguments)
        character = chr(int(code[0], 16 if "x" in code[0] else 10))
        return symbols.decode(character, (font[1] or font[2] or "") if font else "")
    if name == "EQ":
        fraction = _FRACTION.fullmatch(arguments)
        # The space keeps 2½ from becoming 21/2.
        return f" {fraction[1]}/{fraction[2]}" if fraction else writer.not_read("equation")
    return writer.not_read("field")


def _split(instruction: str) -> tuple[str, str]:
    name, _, arguments = " ".join(instruction.replace("\\", " \\", 1).split()).partition(" ")
    return name.upper(), arguments

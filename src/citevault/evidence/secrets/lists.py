"""Find the secrets that are listed under a heading or a label, such as "## Passwords"."""

import re
from collections.abc import Iterator

from citevault.evidence.secrets import values
from citevault.evidence.secrets.found import NAMED, Found
from citevault.evidence.secrets.names import Name
from citevault.regexes import lazy_regex

_BEFORE_CHARS = 120
# What stands before and after the name in a heading, or in a short line that serves as one.
_HEADING_START = lazy_regex(r"[> \t]*(?:(?P<hashes>#{1,6}) [^\n]*|(?:\S+ ){0,4}\S*)")
_HEADING_END = lazy_regex(
    r"(?: \([^()\n]{1,40}\)| (?:for|of|to|on|at|and|&) [^\n.]{1,60}?)?[*_`: #]{0,10}\r?\n"
    r"(?P<underline>[=-]{3,80}\r?\n)?"
)
_LINE = lazy_regex(r"([^\r\n]*+)(?:\r\n?|\n|\Z)")
_HEADING = lazy_regex(r"[> \t]*(#{1,6}) ")
_FENCE = lazy_regex(r"[> \t]*(?:```|~~~)")
_ITEM = lazy_regex(r"[> \t]*(?:[-*+] |\d{1,3}[.)] |\|)")
_ENTRY = lazy_regex(
    r"[> \t]{0,40}(?:(?:[-*+]|\d{1,3}[.)]) +)?"
    r"(?:(?P<label>[^:=|\n]{1,60}?)(?:::?[*_]{0,2} | ?= ?| [-–—→] |\t)[ \t]{0,40})?"
    r"(?P<mark>`|\*\*|\"|'|)(?P<value>[^\s`\"]{4,200}?)(?P=mark)"
    r"(?: \([^()]{1,60}\)| [-–—#] .*)?[ \t]*"
)
_CELL = lazy_regex(r"\| *(?P<mark>`|\*\*|)(?P<value>[^\s`|]{4,200}?)(?P=mark) *(?=\|)")
# A list of logins also says whose they are, and where they are used.
_OTHER_LABEL = lazy_regex(r"(?i)\b(?:user ?(?:name)?|name|id|ssid|host(?:name)?|url)[*_`\"]*$")
_EMAIL = lazy_regex(r"@[\w-]+\.[a-z.]{2,}$")


def find(text: str, named: list[Name]) -> Iterator[Found]:
    """Find the values in the lines below each name that ends a heading or a label."""
    read_to: dict[tuple[str, bool], int] = {}  # so that nested headings read no line again
    for name in named:
        if text[name.start : name.end].lower() == "credentials":  # over a list, it has one meaning
            name = name._replace(is_vague=False)
        ending = _HEADING_END.match(text, name.end)
        if not ending or name.start < read_to.get((name.strength, name.is_vague), 0):
            continue
        before = text[max(name.start - _BEFORE_CHARS, 0) : name.start].rpartition("\n")[2]
        heading = _HEADING_START.fullmatch(before)
        if not heading:
            continue
        level = len(heading["hashes"] or "")
        if ending["underline"]:
            level = 1 if "=" in ending["underline"] else 2
        lines = _section(text, ending.end(), level) if level else _list(text, ending.end())
        for line in lines:
            read_to[name.strength, name.is_vague] = line.end()
            yield from _secrets_in(text, line, name, under_heading=bool(level))


def _section(text: str, start: int, level: int) -> Iterator[re.Match[str]]:
    """Yield the lines up to the next heading of this level or a higher one."""
    for line in _LINE.finditer(text, start):
        heading = _HEADING.match(line[1])
        if not heading:
            yield line
        elif len(heading[1]) <= level:
            return


def _list(text: str, start: int) -> Iterator[re.Match[str]]:
    """Yield the lines of the list, the table or the block of entries that follows a label."""
    has_begun = is_after_gap = False
    for line in _LINE.finditer(text, start):
        if not line[1].strip("> \t") or _FENCE.match(line[1]):
            is_after_gap = has_begun
            continue
        is_entry = not is_after_gap and _ENTRY.fullmatch(line[1])
        if not (is_entry or _ITEM.match(line[1])):
            return
        has_begun, is_after_gap = True, False
        yield line


def _secrets_in(
    text: str, line: re.Match[str], name: Name, *, under_heading: bool
) -> Iterator[Found]:
    """Find the value of an entry, or those in a table's row after its first cell."""
    if line[1].lstrip("> \t").startswith("|"):
        for cell in _CELL.finditer(text, text.index("|", line.start()) + 1, line.end(1)):
            if _is_secret(cell["value"], name):
                yield Found(*cell.span("value"), NAMED)
        return
    entry = _ENTRY.fullmatch(text, *line.span(1))
    if not entry or _OTHER_LABEL.search(entry["label"] or ""):
        return
    value = entry["value"]
    may_be_word = under_heading and entry["label"] and name.strength == "password"
    if _is_secret(value, name) or (may_be_word and values.is_chosen_word(value)):
        yield Found(*entry.span("value"), NAMED)


def _is_secret(value: str, name: Name) -> bool:
    if values.is_code(value) or values.is_markup(value) or _EMAIL.search(value):
        return False
    if name.is_vague:
        return values.is_random(value) and not (values.is_hex(value) or values.is_stand_in(value))
    if value.isdecimal() and name.strength != "pin" and len(value) < 6:
        return False  # a year or a count
    return values.fits(value, name.strength, is_literal=False)

"""Write a citation's context: what governs its quote, outermost first.

`governing` finds the structure when a text is split. This module words it, and `worth_showing`
shortens it for a reader who already sees the quote.
"""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from citevault.evidence.blocks import Syntax
from citevault.evidence.markup import plain
from citevault.evidence.sentences import sentence_spans
from citevault.evidence.source import Citation, Claim
from citevault.evidence.syntax.tables import column_names

SEPARATOR = " › "
COLUMNS = " | "
# One string of a context is cut to about this length.
LONGEST = 240
# A pronoun is followed back through this many sentences.
MOST_REFERENTS = 2

# Pronouns are a closed class, and nothing in the layout marks them.
_REFERS_BACK = re.compile(
    r"(?:It|Its|They|Their|He|His|She|Her|This(?! (?:doc|page|guide|section|note))|These|That|Those"
    r"|Such|However|But|Otherwise|Instead|Then|Therefore|Thus|So|Yes|No,)\b"
)
# What a paragraph opens with to name its speaker or subject: `Ann:` or `**Refunds.**`.
_RUN_IN = re.compile(
    r"(?:\*\*[^*\n]{1,80}(?:[.:]\*\*|\*\*(?::| [-–—]|\n))|<v[ .][^<>]+>"
    r"|[^\W\d_][\w'’.-]*(?: [\w'’.()-]+){0,3}:(?=\s))"
)
_WORD = re.compile(r"[^\W_]+")


def opens_with_reference(sentence: str) -> bool:
    """Whether a sentence opens with a word such as "It", which needs the sentence before."""
    return bool(_REFERS_BACK.match(sentence))


def of_lead(text: str, syntax: Syntax) -> list[str]:
    """Word something that governs later blocks. Of a paragraph, that is its last sentence."""
    if syntax in ("code", "data"):
        return [_cut(plain(text, syntax).rstrip(" {[("))]
    spans = sentence_spans(text)
    if not spans:
        return []
    start, end = spans[-1]
    return [*within_block(text, start, syntax), _cut(plain(text[start:end], syntax))]


def of_header(text: str, syntax: Syntax) -> str:
    """Word a table's header as its columns' names."""
    names = (plain(name, syntax) for name in column_names(text, delimited=syntax == "csv"))
    return _cut(COLUMNS.join(filter(None, names)))


def within_block(text: str, position: int, syntax: Syntax) -> list[str]:
    """What governs the sentence at a position of a paragraph, from earlier in that paragraph."""
    if not position:
        return []
    spans = [span for span in sentence_spans(text) if span[0] <= position]
    sentences = [plain(text[start:end], syntax) for start, end in spans]
    first = len(spans) - 1
    while first > max(len(spans) - 1 - MOST_REFERENTS, 0) and opens_with_reference(
        sentences[first]
    ):
        first -= 1
    found = sentences[first:-1]
    for start, end in reversed(spans[: first + 1]):
        begins_line = not text[text.rfind("\n", 0, start) + 1 : start].strip(" \t>")
        if begins_line and (label := _RUN_IN.match(text, start, end + 1)):
            if start < spans[first][0]:
                found.insert(0, plain(label[0], syntax).rstrip(" -–—"))
            break
    return [_cut(each) for each in found]


def worth_showing(citation: Citation, beside: str) -> list[str]:
    """A citation's context, without what the text beside it or the file's name already says."""
    context = citation.context
    path = PurePosixPath(citation.source)
    if context and _words(context[0]) in map(_words, (citation.source, path.name, path.stem)):
        context = context[1:]
    return not_repeated(context, beside)


def of_claim(claim: Claim) -> str:
    """The line to show above a quoted claim. It is empty if the claim says it all."""
    if claim.support != "quoted" or not claim.citations:
        return ""
    return as_line(worth_showing(claim.citations[0], claim.text))


def not_repeated(context: Sequence[str], beside: str) -> list[str]:
    """The strings of a context that the text beside it does not repeat word for word."""
    kept: list[str] = []
    said = _words(beside)
    for each in reversed(context):
        if _words(each) not in said and not _names_columns(each, beside):
            kept.insert(0, each)
            said += _words(each)
    return kept


def as_line(context: Sequence[str]) -> str:
    """Join a context into one line, as in `Allotment rules › Not allowed`."""
    return SEPARATOR.join(each.rstrip(":：") for each in context)


def _names_columns(header: str, row: str) -> bool:
    """Whether this is a table's header, and the row is written with its columns' names."""
    return COLUMNS in header and any(f"{name}: " in row for name in header.split(COLUMNS))


def _words(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.casefold()))} "


def _cut(text: str) -> str:
    """Shorten a long string in its middle: a lead-in's point is at its start or its end."""
    if len(text) <= LONGEST:
        return text
    half = LONGEST // 2
    return f"{text[:half].rsplit(' ', 1)[0]} … {text[-half:].split(' ', 1)[-1]}"

"""Mark words in a text for a template: those that a query matches, or that an edit changed."""

import re
from difflib import SequenceMatcher
from itertools import count

from markupsafe import Markup, escape

from citevault.evidence.lines import split_lines
from citevault.evidence.terms import content_terms, term_set

# Comparing takes quadratic time at worst, so longer texts are shown without marks.
_MOST_COMPARED = 2000


def highlighted(text: str, query: str) -> Markup:
    """Escape text, and mark the words that match the query."""
    wanted = set(content_terms(query))
    parts = re.split(r"(\w+)", text)
    parts[1::2] = [
        Markup("<mark>{}</mark>").format(word) if term_set(word) & wanted else word
        for word in parts[1::2]
    ]
    return Markup().join(parts)


def differing(text: str, other: str, tag: str) -> Markup:
    """Escape text, and put the words that the other text lacks into this element."""
    words, others = re.findall(r"\S+\s*", text), other.split()
    if max(len(words), len(others)) > _MOST_COMPARED:
        return escape(text)
    matcher = SequenceMatcher(a=[word.strip() for word in words], b=others, autojunk=False)
    parts = []
    for change, start, end, _, _ in matcher.get_opcodes():
        part = "".join(words[start:end])
        is_marked = change != "equal" and part
        parts.append(Markup("<{0}>{1}</{0}>").format(tag, part) if is_marked else part)
    return Markup().join(parts)


def changed_lines(text: str, other: str, first_line: int) -> list[tuple[int, Markup]]:
    """Number and escape the lines of a quote, and mark the words that the other quote lacks.

    One of the two may take in more of its paragraph, so what it has before or after all the
    other's words is not marked.
    """
    words, others = text.split(), other.split()
    changed: set[int] = set()
    if max(len(words), len(others)) <= _MOST_COMPARED:
        matcher = SequenceMatcher(a=words, b=others, autojunk=False)
        for change, start, end, _, _ in matcher.get_opcodes():
            if change == "replace" or (change == "delete" and start > 0 and end < len(words)):
                changed.update(range(start, end))
    positions = count()
    lines = []
    for number, line in enumerate(split_lines(text), first_line):
        parts = re.split(r"(\S+)", line.rstrip("\r\n"))
        parts[1::2] = [
            Markup("<mark>{}</mark>").format(word) if next(positions) in changed else word
            for word in parts[1::2]
        ]
        lines.append((number, Markup().join(parts)))
    return lines

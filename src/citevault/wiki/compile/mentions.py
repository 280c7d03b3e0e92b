"""Sentences that name a concept away from its own sources, ranked by how much they say of it."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from typing import NamedTuple

from citevault.checker.distinct_facts import differ
from citevault.evidence.language import is_english
from citevault.evidence.passage import Evidence
from citevault.evidence.statements import Statement, refers_back
from citevault.evidence.terms import shared, term_set
from citevault.wiki.compile import boilerplate
from citevault.wiki.text import names

# What a sentence is worth that has the concept near its start, as its subject, or defines it.
EARLY, SUBJECT, DEFINITION = 1.0, 3.5, 5.5
MOST, FROM_ONE_SOURCE = 8, 3
# With more than this many to choose from, a mention must be a sentence with the concept early on.
PLENTY = 12
# A sentence that this many sources have comes from a template.
COPIES = 3
SAME = 0.85
SENTENCE_CHARS = range(20, 401)
VERBS = ("is", "are", "has", "have", "must", "should", "may", "can", "will", "lets")

_ASIDE = r"\W*(?:\([^()]*\) )?"
_DEFINES = re.compile(rf"{_ASIDE}(?:is an?|is the|are an?|are the|refers? to|means|\w+ used to)\b")
_PURPOSE = re.compile(r"[^,]{0,60}\b(?:for \w+ing|that|which|used to)\b")
# A verb is told from a noun, as in "Release notes apply", by what follows it.
_PREDICATE = re.compile(
    rf"{_ASIDE}(?:(?:{'|'.join(VERBS)})\b|[a-z]{{2,}}(?<!ing)(?<!ed)"
    r" (?:(?:an?|the|you|your|their|its|all|every|to|as|that|on|at)\b|[A-Z\d`]))"
)
_ELSEWHERE = re.compile(r"\b(?:this|these|those|above|also)\b|, and [a-z]+ing")
_PERSONAL = re.compile(r"\b(?:I|[Ww]e|[Oo]ur|us|[Mm]y)\b|(?<!\w)@\w|https?://")
_OPENS_DEPENDENTLY = re.compile(
    r"(?:Also|And|Or|Additionally|Alternatively|Finally|Next|Now|Again|Similarly|Likewise"
    r"|For (?:example|instance)|In addition|Once done|If (?:so|not)|Both|(?:Each|All|Most) of)\b"
    r"|No[.!]|A: |The (?:document|corresponding|same|latter|former)\b"
)


class Mention(NamedTuple):
    worth: float
    statement: Statement


def ranked(statements: Sequence[Statement], keys: Container[str]) -> list[Mention]:
    named = [
        (statement, places[0][:2])
        for statement in statements
        if statement.kind in ("paragraph", "item", "row")
        and (places := [*names.occurrences(statement.text, keys)])
    ]
    copies = Counter(text for text, _ in {(s.text, s.evidence.source) for s, _ in named})
    usable = [(s, place) for s, place in named if copies[s.text] < COPIES and _is_usable(s)]
    if 4 * sum(not is_english(s.text) for s, _ in usable) < len(usable):  # stray translations
        usable = [(s, place) for s, place in usable if is_english(s.text)]
    # Where there are many of a thing, "the team" is one of them and not the concept.
    many = 5 * sum(s.text[end - 1] == "s" for s, (_, end) in named) > len(named)
    scored = [Mention(_worth(s, start, end, many), s) for s, (start, end) in usable]
    least = EARLY + 1 if len(scored) > PLENTY else -2
    if 2 * sum(mention.worth >= SUBJECT for mention in scored) >= MOST and least > 0:
        least = SUBJECT
    return sorted((m for m in scored if m.worth >= least), key=lambda mention: -mention.worth)


def varied(mentions: Sequence[Mention]) -> list[Statement]:
    kept: list[Statement] = []
    many = len({statement.evidence.source for _, statement in mentions}) > FROM_ONE_SOURCE
    for _, statement in mentions:
        own = sum(other.evidence.source == statement.evidence.source for other in kept)
        fits = len(kept) < MOST and not (many and own >= FROM_ONE_SOURCE)
        if fits and not any(repeats(statement.text, other.text) for other in kept):
            kept.append(statement)
    return kept


def is_record(evidence: Evidence) -> bool:
    """Minutes and reports say what was so on one day."""
    where = f"{evidence.source} {evidence.passage.headings[:1]}"
    return bool(re.search(r"\b(?:19|20)\d\d\b|archive", where))


def stands_alone(statement: Statement) -> bool:
    return not (refers_back(statement) or _OPENS_DEPENDENTLY.match(statement.text))


def repeats(text: str, earlier: str) -> bool:
    terms, others = term_set(text), term_set(earlier)
    close = terms == others or (len(terms) > 8 and shared(terms, others) >= SAME)
    return close and not differ(text, earlier)


def _is_sentence(text: str) -> bool:
    return bool(re.search(r"[.!。।][\"”')]?$", text)) and not text[0].islower()


def _is_usable(statement: Statement) -> bool:
    text = statement.text
    return (
        (len(text) in SENTENCE_CHARS or not text.isascii())
        and len(text) <= SENTENCE_CHARS.stop
        and (_is_sentence(text) or statement.kind == "row" or not statement.evidence.passage.leads)
        and not text.endswith("?")
        and stands_alone(statement)
        and not statement.opening
        and not (boilerplate.points_away(text) or boilerplate.announces(text))
    )


def _worth(statement: Statement, start: int, end: int, many: bool) -> float:
    text = statement.text
    before, after = text[:start].split(), text[end:]
    one_of_them = many and before[-1:] in (["The"], ["the"]) and text[end - 1] != "s"
    subject = not before or (len(before) == 1 and before[0] in ("A", "An", "The", "Each", "All"))
    worth = 0.0
    if subject and not one_of_them and _PREDICATE.match(after):
        purpose = 0.5 * bool(_PURPOSE.match(after))
        worth += DEFINITION + purpose if _DEFINES.match(after) else SUBJECT
    elif len(before) < 8 and not one_of_them and not re.match(r" [A-Z]", after):
        worth += EARLY
    worth += (statement.kind == "paragraph") if _is_sentence(text) else -1
    worth -= 3 * bool(_PERSONAL.search(text)) + (len(text) < 50)
    worth -= 1.5 * bool(_ELSEWHERE.search(text))
    return worth - 2 * is_record(statement.evidence)

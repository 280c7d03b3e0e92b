"""Rank the sentences that name a concept in other sources, by how much they say about it."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from itertools import islice
from typing import NamedTuple

from citevault.checker.distinct_facts import differ
from citevault.evidence.language import FUNCTION_WORDS, is_english
from citevault.evidence.passage import Evidence
from citevault.evidence.statements import Statement, refers_back
from citevault.evidence.terms import shared, term_set
from citevault.sources import formats
from citevault.wiki.compile import boilerplate
from citevault.wiki.text import names

# What a sentence is worth that has the concept near its start, as its subject, or defines it.
EARLY, SUBJECT, DEFINITION = 1.0, 3.5, 5.5
MOST = 8
FROM_ONE_SOURCE = 3
# Below this, a mention is never worth quoting.
LEAST_WORTH = -2.0
# With more than this many to choose from, a mention must be a sentence with the concept early on.
PLENTY = 12
# A sentence that this many sources have comes from a template.
COPIES = 3
SAME = 0.85
ALIKE = 0.6
SENTENCE_CHARS = range(20, 401)
VERBS = ("is", "are", "has", "have", "must", "should", "may", "can", "will", "lets")
DATED = re.compile(r"\b(?:19|20)\d\d\b")

_OPEN_ENDED = FUNCTION_WORDS | {"include", "includes", "including", "like"}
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


class _Named(NamedTuple):
    """A statement, and where the concept's name first stands in it."""

    statement: Statement
    start: int
    end: int


def ranked(statements: Sequence[Statement], keys: Container[str]) -> list[Mention]:
    """Return the usable statements that have one of these names, the best first."""
    named = []
    for statement in statements:
        if statement.kind in ("paragraph", "item", "row"):
            for start, end, _ in islice(names.occurrences(statement.text, keys), 1):
                named.append(_Named(statement, start, end))
    # Where there are many of a thing, "the team" is one of them and not the concept.
    plurals = sum(statement.text[end - 1] == "s" for statement, _, end in named)
    has_many = 5 * plurals > len(named)
    scored = [Mention(_worth(one, has_many=has_many), one.statement) for one in _usable(named)]
    least = _least_worth(scored)
    worthy = [mention for mention in scored if mention.worth >= least]
    return sorted(worthy, key=lambda mention: -mention.worth)


def varied(mentions: Sequence[Mention]) -> list[Statement]:
    """Choose the best few mentions, without repeats and without too many from one source."""
    kept: list[Statement] = []
    many = len({statement.evidence.source for _, statement in mentions}) > FROM_ONE_SOURCE
    for _, statement in mentions:
        own = sum(other.evidence.source == statement.evidence.source for other in kept)
        fits = len(kept) < MOST and not (many and own >= FROM_ONE_SOURCE)
        if fits and not any(repeats(statement.text, other.text) for other in kept):
            kept.append(statement)
    return kept


def is_record(evidence: Evidence) -> bool:
    """Whether it is from minutes or a report, which say what was so on one day."""
    where = f"{evidence.source} {evidence.passage.headings[:1]}"
    return bool(DATED.search(where)) or "archive" in where


def is_recipients(evidence: Evidence, text: str) -> bool:
    """Whether a text is the line under a message's heading that says who got it."""
    return formats.is_mail(evidence.source) and text.startswith(("To: ", "Cc: ", "Bcc: "))


def stands_alone(statement: Statement) -> bool:
    """Whether it can be understood without the sentence before it."""
    return not (refers_back(statement) or _OPENS_DEPENDENTLY.match(statement.text))


def repeats(text: str, earlier: str) -> bool:
    """Whether a text states the same fact as an earlier one."""
    terms, others = term_set(text), term_set(earlier)
    close = terms == others or (len(terms) > 8 and shared(terms, others) >= SAME)
    return close and not differ(text, earlier)


def disagrees(text: str, earlier: str) -> bool:
    """Whether a text has most of an earlier one's words, and another value in them."""
    return shared(term_set(text), term_set(earlier)) >= ALIKE and differ(text, earlier)


def runs_into(statement: Statement, following: Statement) -> bool:
    """Whether the list or code after it finishes its sentence."""
    text = statement.text
    if statement.kind != "paragraph" or following.kind not in ("item", "code"):
        return False
    goes_on = following.kind == "item" and following.text[0].islower() and text[-1].isalnum()
    return goes_on or text.endswith((":", ",", "...", "…")) or text.split()[-1] in _OPEN_ENDED


def _is_sentence(text: str) -> bool:
    return bool(re.search(r"[.!。।][\"”')]?$", text)) and not text[0].islower()


def _is_usable(statement: Statement) -> bool:
    text = statement.text
    return (
        (len(text) in SENTENCE_CHARS or not text.isascii())
        and len(text) <= SENTENCE_CHARS.stop
        and (_is_sentence(text) or statement.kind == "row" or not _has_leads(statement))
        and not text.endswith("?")
        and stands_alone(statement)
        and not statement.opening
        and not is_recipients(statement.evidence, text)
        and not (boilerplate.points_away(text) or boilerplate.announces(text))
    )


def _usable(named: list[_Named]) -> list[_Named]:
    """Drop what cannot be quoted alone, comes from a template, or is a stray translation."""
    distinct = {(one.statement.text, one.statement.evidence.source) for one in named}
    copies = Counter(text for text, _ in distinct)
    usable = [
        one for one in named if copies[one.statement.text] < COPIES and _is_usable(one.statement)
    ]
    english = [one for one in usable if is_english(one.statement.text)]
    others = len(usable) - len(english)
    return english if 4 * others < len(usable) else usable


def _least_worth(scored: list[Mention]) -> float:
    """Return what a mention must be worth to be used.

    The more good mentions there are, the more one must be worth.
    """
    if len(scored) <= PLENTY:
        return LEAST_WORTH
    as_subject = sum(mention.worth >= SUBJECT for mention in scored)
    return SUBJECT if 2 * as_subject >= MOST else EARLY + 1


def _worth(named: _Named, *, has_many: bool) -> float:
    statement = named.statement
    text = statement.text
    worth = _worth_of_position(named, has_many=has_many)
    if not _is_sentence(text):
        worth -= 1
    elif statement.kind == "paragraph":
        worth += 1
    if len(text) < 50:
        worth -= 1
    if _PERSONAL.search(text):
        worth -= 3
    if _ELSEWHERE.search(text):
        worth -= 1.5
    if is_record(statement.evidence):
        worth -= 2
    return worth


def _worth_of_position(named: _Named, *, has_many: bool) -> float:
    """Score whether the sentence defines the name, has it as its subject, or has it early on."""
    text = named.statement.text
    before = text[: named.start].split()
    after = text[named.end :]
    is_one_of_many = has_many and before[-1:] in (["The"], ["the"]) and text[named.end - 1] != "s"
    if is_one_of_many:
        return 0.0
    opens = not before or (len(before) == 1 and before[0] in ("A", "An", "The", "Each", "All"))
    if opens and _PREDICATE.match(after):
        if not _DEFINES.match(after):
            return SUBJECT
        return DEFINITION + 0.5 if _PURPOSE.match(after) else DEFINITION
    if len(before) < 8 and not re.match(r" [A-Z]", after):
        return EARLY
    return 0.0


def _has_leads(statement: Statement) -> bool:
    return any(part.lead is not None for part in statement.evidence.passage.parts)

"""Make a follow-up such as "and who approves that?" stand alone. No model takes part."""

import re
from typing import NamedTuple

from citevault.conversations.turns import Turn
from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.terms import content_terms, term_set

# A question with more terms than this says by itself what it is about.
MOST_TERMS = 4
SUBJECT_WORDS = 12
_OPENING = re.compile(r"\W*(?:(?:and|but|so|then|also|ok|okay)\b\W*)+", re.IGNORECASE)
_WHAT_ABOUT = re.compile(r"(?:what|how) about\b *", re.IGNORECASE)
_REFERS = re.compile(
    # Not "is it safe to", "the key that opens", "this week" or "is there".
    r"\b(?:(?P<person>he|she|him|his|hers?)|(?P<owner>its|their)|they|them"
    r"|it(?!(?<=is it) \w+ to\b)|(?<!is )(?<!are )there(?! is| are)"
    r"|(?:that|this|those|these)(?: ones?\b)?(?=\W*$| \w+\W*$)(?! (?:week|month|year)))\b",
    re.IGNORECASE,
)
_ASKING = FUNCTION_WORDS | {"long", "often", "tell", "please", "explain", "else", "exactly"}
_NAME = re.compile(r"\b[A-Z][^\W\dA-Z_]+(?: [A-Z][^\W\dA-Z_]+){0,2}")
_WORD = re.compile(r"\w+(?:[.'’/-]\w+)*\+*")


class Asked(NamedTuple):
    text: str
    """It stands alone."""
    subject: str
    own: frozenset[str] = frozenset()
    """Of a follow-up: the terms that it adds."""
    after: str | None = None
    """Of a follow-up: the answer before it."""


def resolve(question: str, last: Turn | None) -> Asked:
    opening = _OPENING.match(question)
    rest = question[opening.end() :] if opening else question.strip()
    added = _subject(rest)
    terms = content_terms(added)
    if not last or not last.subject or len(terms) > MOST_TERMS:
        return Asked(question, added)
    subject, bare = last.subject, rest.rstrip("?？. ")
    if about := _WHAT_ABOUT.match(bare):
        text = f"{bare[about.end() :]}: {_standing(last)}"
    elif reference := _REFERS.search(bare):
        subject = (reference["person"] and _person(last)) or subject
        owns = reference["owner"] or (reference[0].lower() in ("his", "her") and bare[-3:] != "her")
        meant = subject + "'s" * bool(owns)
        text = f"{bare[: reference.start()]}{meant}{bare[reference.end() :]}?"
    elif opening and not _asks(bare):  # "and on Sundays?"
        text = f"{bare}: {_standing(last)}"
    elif not terms or (len(terms) == 1 and opening):  # "why?", "and who pays?"
        text = f"{bare} {subject}?"
    else:
        return Asked(question, added)
    return Asked(text, subject, frozenset(terms) - term_set(subject), last.answer)


def _standing(last: Turn) -> str:
    """The last question, if it stood alone."""
    return last.question if last.subject in last.question else f"{last.subject}?"


def _asks(text: str) -> bool:
    return bool(re.match(r"(?:wh\w+|how|is|are|do|does|did|can|must|should)\b", text, re.I))


def _subject(question: str) -> str:
    """From its first telling word to its last."""
    words = [
        w for w in _WORD.finditer(question) if re.split("['’]", w[0].lower())[0] not in _ASKING
    ]
    return question[words[0].start() : words[:SUBJECT_WORDS][-1].end()] if words else ""


def _person(last: Turn) -> str | None:
    """The fullest name in the last answer, or else in the last question."""
    for text in (last.answer, last.question):
        names = [name for name in _NAME.findall(text) if name.split()[0].lower() not in _ASKING]
        if text is last.answer:
            names = [name for name in names if name.casefold() not in last.question.casefold()]
        if names:
            return str(max(names, key=lambda name: " " in name))
    return None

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
_ASKS = re.compile(r"(?:wh\w+|how|is|are|do|does|did|can|must|should)\b", re.IGNORECASE)
_LAST_VERB = re.compile(
    r"\b(?:do(?:es)? (?!I |we |you )(?:(?!the |an? )\S+ |(?<=\bdoes )the |(?<=\bdo )the ){1,5}?"
    r"([a-z]+)|(?:is|are|was|were) (?:\S+ ){1,6}?([a-z]+ed))(?: (?:up|on|in|out|to))?$"
)
_ASKING = FUNCTION_WORDS | {"long", "often", "tell", "please", "explain", "else", "exactly"}
_NAME = re.compile(r"\b[A-Z][^\W\dA-Z_]+(?: [A-Z][^\W\dA-Z_]+){0,2}")
_WORD = re.compile(r"\w+(?:[.'’/-]\w+)*\+*")


class ResolvedQuestion(NamedTuple):
    text: str
    """It stands alone."""
    subject: str
    topic: str
    own: frozenset[str] = frozenset()
    """Of a follow-up: the terms that it adds."""
    after: str | None = None
    """Of a follow-up: the answer before it."""


def resolve(question: str, last: Turn | None) -> ResolvedQuestion:
    opening = _OPENING.match(question)
    bare = question[opening.end() if opening else 0 :].strip("?？. \n")
    added = _telling(bare)
    terms, alone = (
        frozenset(content_terms(added)),
        ResolvedQuestion(question, _subject(bare), question),
    )
    if not last or not last.subject or len(terms) > MOST_TERMS:
        return alone
    subject, reference = last.subject, _REFERS.search(bare)
    if (about := _WHAT_ABOUT.match(bare)) or (opening and not reference and not _ASKS.match(bare)):
        text = _varied(last.topic, bare[about.end() if about else 0 :])
        # "And the comets?" after the planets changes the subject; after a fee, only narrows it.
        parallel = added and added.endswith("s") == subject.endswith("s")
        return ResolvedQuestion(
            text, added if parallel else subject, last.topic, terms, last.answer
        )
    if reference:
        subject = (reference["person"] and _person(last)) or subject
        owns = reference["owner"] or (reference[0].lower() in ("his", "her") and bare[-3:] != "her")
        meant = subject + "'s" * bool(owns)
        text = f"{bare[: reference.start()]}{meant}{bare[reference.end() :]}?"
    elif not terms or (len(terms) <= 2 and opening):  # "why?", "and who pays?"
        text = f"{bare} {subject if terms else _telling(last.topic)}?"
    else:
        return alone
    return ResolvedQuestion(text, subject, text, terms - term_set(subject), last.answer)


def _varied(topic: str, instead: str) -> str:
    """A name takes the place of the question's only name. Anything else goes before it."""
    names = _names(topic[1:])
    if len(names) == 1 and _NAME.fullmatch(instead):
        return topic.replace(names[0], instead)
    return f"{instead}: {topic}"


def _names(text: str) -> list[str]:
    return [name for name in _NAME.findall(text) if name.split()[0].lower() not in _ASKING]


def _telling(question: str) -> str:
    """From its first telling word to its last."""
    words = [
        w for w in _WORD.finditer(question) if re.split("['’]", w[0].lower())[0] not in _ASKING
    ]
    return question[words[0].start() : words[:SUBJECT_WORDS][-1].end()] if words else ""


def _subject(question: str) -> str:
    """Without the verb that ends "where does the job run" or "when are frames backed up"."""
    verb = _LAST_VERB.search(question)
    return (verb and _telling(question[: verb.start(verb.lastindex or 0)])) or _telling(question)


def _person(last: Turn) -> str | None:
    """The fullest name in the last answer, or else in the last question."""
    new = [name for name in _names(last.answer) if name.casefold() not in last.question.casefold()]
    return max(new or _names(last.question), key=lambda name: " " in name, default=None)

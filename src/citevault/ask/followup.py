"""Make a follow-up such as "and who approves that?" stand alone. No model takes part."""

from __future__ import annotations

import re
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.terms import content_terms, term_set
from citevault.regexes import lazy_regex

if TYPE_CHECKING:
    from citevault.conversations.turns import Turn

# A question with more terms than this says by itself what it is about.
MOST_TERMS = 4
SUBJECT_WORDS = 12
# A longer subject is probably a clause, which cannot stand in the place of "it".
MOST_NOUN_WORDS = 3
_OPENING = lazy_regex(r"\W*(?:(?:and|but|so|then|also|ok|okay)\b\W*)+", re.IGNORECASE)
_WHAT_ABOUT = lazy_regex(r"(?:what|how) about\b *", re.IGNORECASE)
_REFERS = lazy_regex(
    # Not "is it safe to", "the key that opens", "this week" or "is there".
    r"\b(?:(?P<person>he|she|him|his|hers?)|(?P<owner>its|their)|they|them"
    r"|it(?!(?<=is it) \w+ to\b)|(?<!is )(?<!are )there(?! is| are)"
    r"|(?:that|this|those|these)(?: ones?\b)?(?=\W*$| \w+\W*$)(?! (?:week|month|year)))\b",
    re.IGNORECASE,
)
_ASKS = lazy_regex(r"(?:wh\w+|how|is|are|do|does|did|can|must|should)\b", re.IGNORECASE)
_LAST_VERB = lazy_regex(
    r"\b(?:do(?:es)? (?!I |we |you )(?:(?!the |an? )\S+ |(?<=\bdoes )the |(?<=\bdo )the ){1,5}?"
    r"([a-z]+)|(?:is|are|was|were) (?:\S+ ){1,6}?([a-z]+ed)"
    r"|(?:must|should|can|may|will) (?!I |we |you )(?:\S+ ){1,5}?((?:be|stay|remain) [a-z]+))"
    r"(?: (?:up|on|in|out|to))?$"
)
_PREPOSITION = lazy_regex(
    r"(?:on|in|at|for|with|without|from|during|after|before|under|via)\b", re.IGNORECASE
)
# "How do I set up", which the thing that is asked about follows.
_OWN_ACTION = lazy_regex(
    r"\b(?:(?:do|can|could|should|must) (?:I|we|you)|how to) \w+(?: (?:up|on|off|out))? ",
    re.IGNORECASE,
)
_NAMED_ACTOR = lazy_regex(r"\b(?:[Dd]o|[Dd]oes|[Dd]id|[Cc]an|[Ww]ill) ((?:[A-Z]\w+ )+)[a-z]")
_MEANS_AN_ACTION = lazy_regex(r"that\b|this\b|it take\b", re.IGNORECASE)
_ARTICLE = lazy_regex(r"\b(?:an?|the|my|our|your) $", re.IGNORECASE)
_ASKING = FUNCTION_WORDS | {"long", "often", "tell", "please", "explain", "else", "exactly"}
_NAME = lazy_regex(r"\b[A-Z][^\W\dA-Z_]+(?: [A-Z][^\W\dA-Z_]+){0,2}")
_WORD = lazy_regex(r"\w+(?:[.'’/-]\w+)*\+*")


class ResolvedQuestion(NamedTuple):
    text: str
    """The question in words that need no earlier turn."""
    subject: str = ""
    """What "that" would mean in the next question."""
    topic: str = ""
    """The question that a later "what about" would vary."""
    added_terms: frozenset[str] = frozenset()
    """For a follow-up, the terms that it adds."""
    last_answer: str | None = None
    """For a follow-up, the answer before it."""

    @property
    def is_follow_up(self) -> bool:
        return self.last_answer is not None


def resolve(question: str, last: Turn | None) -> ResolvedQuestion:
    """Rewrite a question with the subject of the last turn, if it needs that to be understood."""
    opening = _OPENING.match(question)
    bare = question[opening.end() if opening else 0 :].strip("?？. \n")
    added = _content_span(bare)
    terms = frozenset(content_terms(added))
    unchanged = ResolvedQuestion(text=question, subject=_subject(bare), topic=question)
    if not last or not last.subject or len(terms) > MOST_TERMS:
        return unchanged

    subject = last.subject
    pronoun = _REFERS.search(bare)
    what_about = _WHAT_ABOUT.match(bare)
    is_circumstance = _PREPOSITION.match(bare) and not any(map(_ASKS.fullmatch, bare.split()))
    if what_about or (not pronoun and (is_circumstance or (opening and not _ASKS.match(bare)))):
        text, subject = _varied(last, bare[what_about.end() if what_about else 0 :])
        return ResolvedQuestion(
            text=text,
            subject=subject,
            topic=last.topic,
            added_terms=terms,
            last_answer=last.answer,
        )
    if pronoun:
        if pronoun["person"]:
            subject = _person(last) or subject
        text = _with_subject(pronoun, subject, last.topic)
    elif not terms:  # "why?"
        text = _with_aside(bare, _content_span(last.topic))
    elif len(terms) <= 2 and opening:  # "and who pays?"
        text = _with_aside(bare, subject)
    else:
        return unchanged
    text = text[0].upper() + text[1:]
    return ResolvedQuestion(
        text=text,
        subject=subject,
        topic=text,
        added_terms=terms - term_set(subject),
        last_answer=last.answer,
    )


def _with_subject(pronoun: re.Match[str], subject: str, topic: str) -> str:
    """Put the subject in a pronoun's place, or after the question if it would not fit there."""
    question = pronoun.string
    if _OWN_ACTION.search(topic) and _MEANS_AN_ACTION.match(question, pronoun.start()):
        return _with_aside(question, _content_span(topic))
    if not _is_noun(subject):
        return _with_aside(question, subject)
    noun = subject
    if _is_possessive(pronoun):
        noun += "'" if subject.endswith("s") else "'s"
    return f"{question[: pronoun.start()]}{noun}{question[pronoun.end() :]}?"


def _with_aside(question: str, aside: str) -> str:
    return f"{question} ({aside})?"


def _is_noun(subject: str) -> bool:
    """Whether it is short enough to be one, as each half of "the size of a vault" is."""
    return all(
        len(_content_span(part).split()) <= MOST_NOUN_WORDS for part in subject.split(" of ")
    )


def _is_possessive(pronoun: re.Match[str]) -> bool:
    if pronoun["owner"]:
        return True
    # A "her" that ends the question is an object, as in "who pays her".
    return pronoun[0].lower() in ("his", "her") and not pronoun.string.endswith("her")


def _varied(last: Turn, instead: str) -> tuple[str, str]:
    """Ask the last question again of something else. Returns it, and its subject."""
    topic, subject = last.topic.rstrip("?？. \n"), last.subject
    if not instead:
        return last.topic, subject
    if preposition := _PREPOSITION.match(instead):
        word = preposition[0].lower()
        before = topic.rpartition(f" {word} ")[0]
        # "On mobile" replaces "on Windows", but not the rest of "how do I turn on dark mode".
        if len(content_terms(_content_span(before))) >= 2:
            topic = before
        return f"{topic} {word}{instead[preposition.end() :]}?", subject
    names = _names(topic[1:])
    if len(names) > 1:  # of "install Atlas on Windows", it is the circumstance that varies
        names = [name for name in names if re.search(f" {_PREPOSITION.pattern} {name}", topic)]
    if len(names) == 1 and _NAME.fullmatch(instead):
        return f"{topic.replace(names[0], instead)}?", subject.replace(names[0], instead)
    # "And the comets?" after the planets changes the subject; after a fee, only narrows it.
    are_plural = instead.endswith("s") and subject.endswith("s")
    are_of_a_kind = instead.split()[-1] == subject.split()[-1]
    if (are_plural or are_of_a_kind) and subject in topic and _is_noun(subject):
        return f"{topic.replace(subject, instead, 1)}?", instead
    return _with_aside(topic, instead), instead if are_plural else subject


def _names(text: str) -> list[str]:
    return [name for name in _NAME.findall(text) if name.split()[0].lower() not in _ASKING]


def _content_span(question: str, *, with_article: bool = False) -> str:
    """Cut a question down to the text from its first content word to its last."""
    words = [
        word
        for word in _WORD.finditer(question)
        if re.split("['’]", word[0].lower())[0] not in _ASKING
    ][:SUBJECT_WORDS]
    if not words:
        return ""
    start = words[0].start()
    if with_article and (article := _ARTICLE.search(question, 0, start)):
        start = article.start()
    return question[start : words[-1].end()]


def _subject(question: str) -> str:
    """Find what a question is about, without its verb as in "where does the job run"."""
    part = question
    if action := _OWN_ACTION.search(question):
        words = question[action.end() :].split()
        part = " ".join(takewhile(lambda word: not _PREPOSITION.fullmatch(word), words))
    elif actor := _NAMED_ACTOR.search(question):
        part = actor[1]
    elif verb := _LAST_VERB.search(question):
        part = question[: verb.start(verb.lastindex or 0)]
    return _content_span(part, with_article=True) or _content_span(question)


def _person(last: Turn) -> str | None:
    """Find the fullest name in the last answer, or else in the last question."""
    new = [name for name in _names(last.answer) if name.casefold() not in last.question.casefold()]
    return max(new or _names(last.question), key=lambda name: " " in name, default=None)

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
    if what_about or (opening and not pronoun and not _ASKS.match(bare)):
        # "And the comets?" after the planets changes the subject; after a fee, only narrows it.
        if added and added.endswith("s") == subject.endswith("s"):
            subject = added
        return ResolvedQuestion(
            text=_varied(last.topic, bare[what_about.end() if what_about else 0 :]),
            subject=subject,
            topic=last.topic,
            added_terms=terms,
            last_answer=last.answer,
        )
    if pronoun:
        if pronoun["person"]:
            subject = _person(last) or subject
        noun = f"{subject}'s" if _is_possessive(pronoun) else subject
        text = f"{bare[: pronoun.start()]}{noun}{bare[pronoun.end() :]}?"
    elif not terms:  # "why?"
        text = f"{bare} {_content_span(last.topic)}?"
    elif len(terms) <= 2 and opening:  # "and who pays?"
        text = f"{bare} {subject}?"
    else:
        return unchanged
    return ResolvedQuestion(
        text=text,
        subject=subject,
        topic=text,
        added_terms=terms - term_set(subject),
        last_answer=last.answer,
    )


def _is_possessive(pronoun: re.Match[str]) -> bool:
    if pronoun["owner"]:
        return True
    # A "her" that ends the question is an object, as in "who pays her".
    return pronoun[0].lower() in ("his", "her") and not pronoun.string.endswith("her")


def _varied(topic: str, instead: str) -> str:
    """Vary a question: a name replaces its only name, and anything else goes before it."""
    names = _names(topic[1:])
    if len(names) == 1 and _NAME.fullmatch(instead):
        return topic.replace(names[0], instead)
    return f"{instead}: {topic}"


def _names(text: str) -> list[str]:
    return [name for name in _NAME.findall(text) if name.split()[0].lower() not in _ASKING]


def _content_span(question: str) -> str:
    """Cut a question down to the text from its first content word to its last."""
    words = [
        word
        for word in _WORD.finditer(question)
        if re.split("['’]", word[0].lower())[0] not in _ASKING
    ][:SUBJECT_WORDS]
    return question[words[0].start() : words[-1].end()] if words else ""


def _subject(question: str) -> str:
    """Find what a question is about, without a last verb as in "where does the job run"."""
    if verb := _LAST_VERB.search(question):
        before_verb = question[: verb.start(verb.lastindex or 0)]
        if subject := _content_span(before_verb):
            return subject
    return _content_span(question)


def _person(last: Turn) -> str | None:
    """Find the fullest name in the last answer, or else in the last question."""
    new = [name for name in _names(last.answer) if name.casefold() not in last.question.casefold()]
    return max(new or _names(last.question), key=lambda name: " " in name, default=None)

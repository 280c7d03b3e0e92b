"""Tell from a question's grammar what shape its answer has: a value, steps, a list or two sides."""

import re
from dataclasses import dataclass

from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.terms import content_terms, term_set
from citevault.regexes import lazy_regex

_STEPS = lazy_regex(
    r"\bhow (?:to|(?:do|does|can|should|would) (?:i|we|you|one|someone|an?))\b"
    r"|\b(?:steps|procedure|instructions|process (?:for|to|of))\b"
    r"|\bwhat (?:do|should|must) (?:i|we|you) do\b"
)
# What is left of these when a question is cut into words ("isn", "ll") is no part of its subject.
_CONTRACTION = lazy_regex(r"\b\w+n['’]t\b|['’](?:m|re|ve|ll|d)\b", re.IGNORECASE)
_ONE_FACT = lazy_regex(
    r"\bhow (?:many|much|long|old|often|far|big)\b|\bstep \d|\b(?:first|last|next) step\b"
    r"|^(?:when|where|why|is|are|was|were|do|does|did|can|may|must|should|will|has|have)\b"
    r"(?! you (?:list|tell|show|give|name)\b)"
)
# Not "What are callouts?", which asks for a definition.
_MEMBERS = lazy_regex(
    r"\b(?:(?:what|which|who) (?:are|were) (?:all|the|our|my|your|its|their|\w+['’]s)"
    r"|(?:what|which)(?! (?:is|are|was|were|do|does|did|can|should|must|will|happens)\b)"
    r"|^list|^name|you list) (?P<rest>.+)"
)
# These say what shape is wanted, and not what it is about.
_OF_THE_FORM = term_set("list name steps procedure instructions tell show give please available")

_COMPARES = r"compared?|compares|comparison|differs?|different|differences?"
_TWO_SIDES = [
    lazy_regex(pattern)
    for pattern in (
        rf"\b(?:{_COMPARES}|choose)\b.*\bbetween (?P<one>.+?) and (?P<other>.+)",
        rf"(?P<one>.+?) (?:vs\.?|versus|(?:{_COMPARES}) (?:with|to|from)) (?P<other>.+)",
        r"\bcompar(?:e|ison of) (?P<one>.+?) (?:and|with|to) (?P<other>.+)",
        rf"(?P<one>.+) and (?P<other>.+?) (?:{_COMPARES})\b",
        r"^(?:is|are|was|were|do|does|did) (?P<one>.+?) (?:\w+er|(?:more|less)(?! than))\b.*?"
        r"\bthan (?P<other>\D.*|(?:19|20)\d\d\b.*)",
        r"(?:\b(?:more|less|better|(?:is|are|was) \w+er)\b.*[,:]) (?P<one>.+?) or (?P<other>.+)",
    )
]


@dataclass(frozen=True, kw_only=True)
class Form:
    terms: frozenset[str]
    """The terms that say what the question is about."""
    wants_steps: bool
    wants_one_fact: bool
    """It asks for a number, a time or a place, or for yes or no."""
    members: str | None
    """The word for the things that it asks to have named, as in "What systems do we run?"."""
    sides: tuple[str, ...]
    """The words for the two things that it compares, or none."""

    def members_in(self, text: str) -> bool:
        """Whether a text speaks of those things: "Working groups" does, "A working group" not."""
        return self.members in re.findall(r"[^\W_]+", text.casefold())


def form_of(question: str) -> Form:
    """Read a question's form. One in another language has only its terms."""
    text = " ".join(question.casefold().split())
    terms = frozenset(content_terms(_CONTRACTION.sub("", question)))
    sides = _sides(text)
    if sides:
        terms -= term_set("compare comparison difference versus vs")
    wants_one_fact = bool(_ONE_FACT.search(text))
    return Form(
        terms=(terms - _OF_THE_FORM) or terms,
        wants_steps=bool(_STEPS.search(text)) and not wants_one_fact,
        wants_one_fact=wants_one_fact,
        members=None if wants_one_fact else _members(text),
        sides=sides,
    )


def _members(text: str) -> str | None:
    """Find the plural that is asked for, or a noun such as "software" in "What software do…?"."""
    if match := _MEMBERS.search(text):
        phrase = _first_phrase(match["rest"])
    elif _first_phrase(text) == text.strip("?").split():  # keywords, such as "file formats"
        phrase = _first_phrase(text)[-1:]
    else:
        return None
    plurals = [word for word in phrase if re.search(r"[^su]s$", word)]
    if plurals:
        return plurals[0]
    if phrase and re.search(rf"\b{re.escape(phrase[-1])} (?:do|are|can)\b", text):
        return phrase[-1]
    return None


def _sides(text: str) -> tuple[str, ...]:
    for pattern in _TWO_SIDES:
        if match := pattern.search(text):
            one, other = match["one"], match["other"]
            return (one, other) if _first_phrase(one) and _first_phrase(other) else ()
    return ()


def _first_phrase(text: str) -> list[str]:
    """The first words in a row that carry meaning."""
    phrase: list[str] = []
    for word in re.findall(r"[^\W_]+", text):
        if word not in FUNCTION_WORDS:
            phrase.append(word)
        elif phrase and word != "s":
            break
    return phrase

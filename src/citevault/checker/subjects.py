"""Set aside the evidence that is about another subject than the claim is.

"The club pays 60% of the premium" does not say of which plan. In the source its heading or its
paragraph does, and in the checked text the claim's own heading or an earlier sentence.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile

from citevault.checker.denials import labels_of
from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.statements import Statement
from citevault.evidence.terms import content_terms, term_set
from citevault.regexes import lazy_regex

# A subject carries over this many sentences.
MOST_SENTENCES = 4
# A sentence names its subject within this many terms, and a label that is a name has no more.
SUBJECT_TERMS = 2
NAME_TERMS = 3
# Not the "it" of "It is safe to swim", which stands for nothing.
_PRONOUN = lazy_regex(
    r"(?:\w+, )?(?:it(?!(?: is| was|['’]s)(?: \w+){1,3} (?:to|that)\b)|its|they|their|he|his|she"
    r"|her)\b",
    re.IGNORECASE,
)
_PRONOUNS = frozenset({"it", "its", "they", "their", "he", "his", "she", "her"})
_WORD = lazy_regex(r"[^\W_]+|:")


class _Place:
    """A paragraph, item or row of the evidence, and the words that say what it is about."""

    def __init__(self, statements: list[Statement]) -> None:
        self.statements = statements
        self.first = statements[0]
        self.labels = labels_of(self.first)
        self.label_terms = [content_terms(label) for label in self.labels]

    @cached_property
    def terms(self) -> set[str]:
        return term_set(" ".join([*self.first.context, *(s.text for s in self.statements)]))

    @cached_property
    def subject(self) -> list[str]:
        """The first terms of a paragraph, which say what its later sentences are about."""
        if self.first.kind != "paragraph" or len(self.statements) == 1:
            return []
        return content_terms(self.first.text)[:SUBJECT_TERMS]

    def is_named(self, terms: set[str], other: "_Place") -> bool:
        """Whether the terms name this place by what sets it apart from the other."""
        for label in self.label_terms:
            own = set(label) - other.terms
            if own and len(own & terms) > len(own) / 2:
                return True
        own = set(self.subject[:1]) - other.terms
        return bool(own & terms)

    def is_sibling(self, other: "_Place") -> bool:
        """Whether their labels name two of a kind, as "Dental plan" and "Travel plan" do."""
        return any(
            mine != theirs and mine[-1] == theirs[-1]
            for mine, theirs in zip(self.label_terms, other.label_terms, strict=False)
            if 1 < len(mine) <= NAME_TERMS and 1 < len(theirs) <= NAME_TERMS
        )


def elsewhere(
    claim: str, headings: Sequence[str], before: Sequence[str], statements: Sequence[Statement]
) -> list[Statement]:
    """The statements that resemble the claim, but stand under another subject than it does."""
    nearest_first = [claim, *reversed(before[-MOST_SENTENCES:]), *reversed(headings)]
    if len(nearest_first) == 1:
        return []
    said = [term_set(text) for text in nearest_first]
    wanted = set(content_terms(claim))
    has_pronoun = bool(_PRONOUN.match(claim))
    places = _places(statements)
    found = []
    for place in places:
        alike = [s for s in place.statements if len(wanted & term_set(s.text)) >= len(wanted) / 3]
        if not alike:
            continue
        for rival in places:
            if rival is place or not _is_meant(rival, place, said):
                continue
            if place.is_sibling(rival) or (has_pronoun and _is_antecedent(rival, place, before)):
                found += alike
            else:
                found += [s for s in alike if any(_are_twins(s, t) for t in rival.statements)]
    return list(dict.fromkeys(found))


def _places(statements: Sequence[Statement]) -> list[_Place]:
    blocks: dict[tuple[str, int, int], list[Statement]] = {}
    for statement in statements:
        evidence = statement.evidence
        key = evidence.source, evidence.passage.start_line, statement.part.start
        blocks.setdefault(key, []).append(statement)
    return [_Place(block) for block in blocks.values()]


def _is_meant(rival: _Place, place: _Place, said: list[set[str]]) -> bool:
    """Whether the nearest text that names either place names only the rival."""
    for terms in said:
        if place.is_named(terms, rival):
            return False
        if rival.is_named(terms, place):
            return True
    return False


def _is_antecedent(rival: _Place, place: _Place, before: Sequence[str]) -> bool:
    """Whether a pronoun stands for the rival's subject, which the place never mentions."""
    named = [sentence for sentence in before if not _PRONOUN.match(sentence)]
    if not named:
        return True  # only a heading can have named it
    subject = set(content_terms(named[-1])[:1]) - place.terms
    names = [label for label in rival.label_terms if len(label) <= NAME_TERMS]
    if rival.first.evidence.source == place.first.evidence.source:
        names.append(rival.subject[:1])
    return any(subject.intersection(name) for name in names)


def _are_twins(one: Statement, other: Statement) -> bool:
    """Whether they differ, but share their subject and verb, or all that follows the subject."""
    words, others = _WORD.findall(one.text.lower()), _WORD.findall(other.text.lower())
    if words == others:
        return False
    opening = _shared_opening(words, others)
    while opening and opening[0] in FUNCTION_WORDS - _PRONOUNS:
        del opening[0]
    ending = _shared_opening(words[::-1], others[::-1])
    says_the_same = len(set(ending) - FUNCTION_WORDS) >= 2 and len(ending) >= len(words) / 3
    return len(opening) >= 2 or says_the_same


def _shared_opening(words: list[str], others: list[str]) -> list[str]:
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(words, others, strict=False))
    return [word for word, _ in pairs]

"""Tell whether two statements with different values are simply about different things.

Two years, branches, plans or releases may have two prices. What sets them apart shows in the
statements' form: a name, a date, or one word exchanged for another in the same place.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePosixPath

from citevault.checker.likeness import Likeness
from citevault.checker.quantities import is_calendar_name, quantities
from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.statements import Statement
from citevault.evidence.terms import indexed, term_set
from citevault.regexes import lazy_regex

# Two words are taken to mean the same above this likeness. Opposites reach almost as much.
SYNONYMS = 0.68
# Two titles are taken for two of a kind, as towns are, above this one.
OF_A_KIND = 0.43
# Two counts are of the same thing if their nouns are this alike, as "people" and "guests" are.
ALIKE_NOUNS = 0.4

_WORD = lazy_regex(r"[^\W_]+(?:\.\d+)*|[.,;:!?|\n]")
_YEAR_OR_RELEASE = lazy_regex(r"\b(?:1\d{3}|20\d\d|v?\d+(?:\.\d+){2}|v\d+\.\d+)\b")
# A place in an order, as in "2.md", "03-leave.md" and "4.1 Leave", says nothing of the subject.
_POSITION = lazy_regex(r"\d{1,2}$|\d{1,3}(?:\.\d{1,2})?[.)]?[ _-]+(?=[^\W\d])")
_PERIODS = term_set("weekday weekend spring summer autumn winter")
# The word after one of these says to whom, where or when a statement applies.
_RESTRICTING = frozenset({"for", "in", "at", "on", "by", "to", "during"})
_ARTICLES = frozenset({"a", "an", "the", "our", "your", "all", "each", "every"})
# These only say that a value is a price, so any may stand for another.
_OF_PRICE = term_set("cost charge price pay fee")
_FUNCTION_TERMS = term_set(" ".join(FUNCTION_WORDS))


class Topic:
    """What a statement is about: its words and labels, without the value that it gives."""

    def __init__(self, statement: Statement, value: str) -> None:
        passage = statement.evidence.passage
        self.text = statement.text.replace(value, ",") if value else statement.text
        self.title = "".join(passage.headings[:1])
        # The first folder is the one that was added, which says nothing about one file.
        path = PurePosixPath(statement.evidence.source)
        labels = [*statement.context, *path.parent.parts[1:], path.stem]
        self.labels = [_unnumbered(label) for label in labels]
        self.path = path
        self.section = passage.headings[-1] if len(passage.headings) > 1 else None
        self.terms = term_set(" ".join([self.text, *self.labels]))
        self.own_terms = term_set(self.text) - _FUNCTION_TERMS
        self._names_nearby = set(inner_capitals(passage.prose.removeprefix(passage.context)))

    def qualifiers(self) -> set[str]:
        """The terms of the names, dates and periods in the statement's own text."""
        marked = [*inner_capitals(self.text), *_YEAR_OR_RELEASE.findall(self.text)]
        return (term_set(" ".join(marked)) | (self.own_terms & _PERIODS)) - _FUNCTION_TERMS

    def marks(self, likeness: Likeness) -> set[str]:
        """The terms of the names, numbers and periods in its labels, or in its first word."""
        words = [*_WORD.findall(" ".join(self.labels)), *_WORD.findall(self.text)[:1]]
        marked = [
            word
            for word in words
            if is_dating(word)
            or word in self._names_nearby
            or (word[0].isupper() and likeness.is_rare(word))
        ]
        return term_set(" ".join(marked)) - _FUNCTION_TERMS

    def places(self, other: "Topic", *, in_labels: bool = True) -> Iterator[tuple[str, str]]:
        """Yield each word that the other lacks, after a description of where it stands."""
        for text in [self.text, *self.labels] if in_labels else [self.text]:
            written = _WORD.findall(text.lower())
            # In "replace the filter" the article shows that "replace" is no kind of filter.
            adjacent = set(pairwise(written))
            words = [word for word in written if word not in _ARTICLES]
            for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
                if not _is_content(word) or term_set(word) <= other.terms | _OF_PRICE:
                    continue
                if _is_content(after) and (word, after) in adjacent:
                    yield f"before {indexed(after)}", word
                if before in _RESTRICTING:
                    yield f"after {before}", word
                if text == self.text and before != "per":
                    yield f"between {indexed(before)} and {indexed(after)}", word


def are_apart(one: Topic, other: Topic, asked: set[str], likeness: Likeness) -> bool:
    """Whether anything but their values sets two statements apart."""
    if _name_other_things(one, other) or narrows(one, other) or narrows(other, one):
        return True
    # If only one is dated, as minutes are and a handbook is not, they may well disagree.
    mine = one.marks(likeness) - other.terms
    theirs = other.marks(likeness) - one.terms
    if (mine and theirs) or (mine | theirs) & asked:
        return True
    if one.own_terms == other.own_terms and are_two_of_a_kind(one.title, other.title, likeness):
        return True
    their_places = list(other.places(one))
    return any(
        not _mean_the_same(word, their_word, asked, likeness)
        for place, word in one.places(other)
        for their_place, their_word in their_places
        if place == their_place
    )


def _name_other_things(one: Topic, other: Topic) -> bool:
    return bool(one.qualifiers() - other.terms or other.qualifiers() - one.terms)


def _unnumbered(label: str) -> str:
    position = _POSITION.match(label)
    if not position or any(map(is_dating, _WORD.findall(label[position.end() :]))):
        return label
    return label[position.end() :]


def is_dating(word: str) -> bool:
    return any(map(str.isdigit, word)) or is_calendar_name(word) or indexed(word) in _PERIODS


def _mean_the_same(word: str, other: str, asked: set[str], likeness: Likeness) -> bool:
    """Whether one is a word of the question, and the other puts it differently."""
    return bool(term_set(f"{word} {other}") & asked) and likeness.between(word, other) >= SYNONYMS


def narrows(one: Topic, other: Topic) -> bool:
    """Whether one only adds a qualifier to the other's words, as "family membership" does."""
    added = one.own_terms - other.terms
    if not added or not other.own_terms < one.own_terms:
        return False
    beside_shared = {f"before {term}" for term in other.own_terms}
    beside_shared |= {f"after {word}" for word in _RESTRICTING}
    qualifying = [word for place, word in one.places(other) if place in beside_shared]
    return added <= term_set(" ".join(qualifying))


def are_two_of_a_kind(title: str, other: str, likeness: Likeness) -> bool:
    are_words = title.isalpha() and other.isalpha() and min(len(title), len(other)) > 1
    return are_words and OF_A_KIND <= likeness.between(title, other) < SYNONYMS


def _is_content(word: str) -> bool:
    return word.isalpha() and word not in FUNCTION_WORDS and not quantities(word)


def inner_capitals(text: str) -> list[str]:
    """The capitalised words that open no sentence or cell, and so are names."""
    pairs = pairwise(re.findall(r"[^\W_]+|[.!?;\n]", text))
    return [word for before, word in pairs if word[0].isupper() and before[0].isalnum()]

"""A short claim's subject and verb, found by a list of common verbs rather than by a parser."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.terms import indexed, term_set

# One can own this and own that, but live in only one place.
_OF_SEVERAL = term_set(
    """like love hate enjoy own speak play has have had know support depend need require include
    contain use visit fix add maintain want read wrote met bought attend learn"""
)
_OF_ONE = term_set(
    """is are was were be must should can will does do did prefer live work run listen start end
    begin happen meet cost take expire close open lead manage report change last go goes"""
)
_PAST = re.compile(r"was|were|had|met|wrote|bought|\w+[^e]ed")
_NOUN_FOLLOWS = {"the", "a", "an", "my", "our", "their", "of", "to", "for"}
_IGNORED = term_set(" ".join(FUNCTION_WORDS - {"i", "we", "you", "my", "our", "your"}))


class Clause(NamedTuple):
    subject: set[str]
    """Its terms."""
    verb: int
    """Its position among the words."""
    several: bool
    """Whether it can hold of several things at once."""
    past: bool


def clause_of(words: Sequence[str]) -> Clause | None:
    lower = [word.casefold() for word in words]
    for at in range(1, len(words)):
        stem, following = indexed(lower[at]), " ".join(lower[at + 1 : at + 2])
        if lower[at - 1] not in _NOUN_FOLLOWS and (stem in _OF_ONE or stem in _OF_SEVERAL):
            one_of = stem in ("is", "was") and following in ("a", "an")
            past = bool(_PAST.fullmatch(lower[at]))
            subject = term_set(" ".join(words[:at])) - _IGNORED
            return Clause(subject, at, one_of or stem in _OF_SEVERAL, past)
    return None


def without_verbs(terms: set[str]) -> set[str]:
    return terms - _OF_ONE

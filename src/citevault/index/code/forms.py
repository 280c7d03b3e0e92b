"""The other ways in which code may write a term of a question."""

from collections.abc import Collection

from citevault.evidence.terms import term_set
from citevault.index.code.question import CodeQuestion

# Code shortens words, as in `environ` and `max`. Such a term counts for this much.
SHORTENED = 0.5
# What a constant's name says where a question says "limit" or "size".
_IN_CONSTANTS = [
    (term_set("limit cap maximum largest longest"), term_set("max most limit cap")),
    (term_set("minimum smallest shortest"), term_set("min least")),
    (term_set("number"), term_set("many count")),
    (term_set("size"), term_set("bytes chars length")),
]


def forms_of(term: str, question: CodeQuestion, vocabulary: Collection[str]) -> dict[str, float]:
    """Weigh a term, and the other ways in which code may write it."""
    forms = {term: 1.0}
    for other in vocabulary:
        is_shorter = 3 <= len(other) <= len(term) - 2 and term.startswith(other)
        is_longer = len(other) > len(term) >= 4 and other.startswith(term)
        if (is_shorter or is_longer) and other.isalpha():
            forms[other] = SHORTENED
    for asked, written in _IN_CONSTANTS:
        if term in asked:
            forms |= dict.fromkeys(written, 1.0)
    if (compound := question.compounds.get(term)) and compound in vocabulary:
        forms |= {compound: 1.0, term: SHORTENED}
    return forms

"""Read what the name of a constant or a function says."""

import re

from citevault.checker.code_literals import name_words
from citevault.checker.quantities import quantities, unit_named
from citevault.evidence.terms import term_set

# A name begins so to say what kind of value it is. A statement says that in other words.
UPPER = frozenset({"max", "maximum", "most", "limit"})
LOWER = frozenset({"min", "minimum", "least"})
KINDS = UPPER | LOWER | {"default", "num", "count"}
_NEGATIONS = frozenset({"no", "non", "not", "never", "skip", "disable", "disabled", "without"})


def is_same_thing(old: str, new: str, statement: str) -> bool:
    """Whether the new name only adds words to the old one, or drops some that are not stated.

    Its unit and its bound must stay, and the statement must not give the old name itself.
    """
    if re.search(rf"`[^`]*\b{old}\b[^`]*`", statement) or (
        len(name_words(old)) > 1 and old in statement
    ):
        return False
    before, after = set(name_words(old)), set(name_words(new))
    if (before ^ after) & (LOWER | _NEGATIONS):
        return False
    old_units, new_units = _units(before), _units(after)
    stated_units = {figure.unit for figure in quantities(statement) if figure.unit}
    if old_units != new_units and (old_units or (stated_units and not new_units <= stated_units)):
        return False
    old_terms, new_terms = (term_set(" ".join(words - KINDS)) for words in (before, after))
    if not old_terms & new_terms:
        return False
    dropped = old_terms - new_terms
    return not dropped or (new_terms < old_terms and dropped.isdisjoint(term_set(statement)))


def _units(words: set[str]) -> set[str]:
    return {unit for word in words - KINDS if (unit := unit_named(word))}

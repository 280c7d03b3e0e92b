"""Tell whether two statements give two facts, however alike their words."""

import re

from citevault.checker.quantities import amounts
from citevault.evidence.terms import term_set

_NAME_OR_NUMBER = re.compile(r"(?<!^)\b[A-Z]\w*|\d[\w.]*")
_NEGATIONS = frozenset({"not", "no", "never", "t"})


def differ(text: str, other: str) -> bool:
    """Whether they differ in a number, a name or a negation."""
    decisive = term_set(" ".join(_NAME_OR_NUMBER.findall(f"{text}\n{other}"))) | _NEGATIONS
    return bool((term_set(text) ^ term_set(other)) & decisive) or amounts(text) != amounts(other)

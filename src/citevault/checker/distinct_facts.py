"""Whether two statements are two facts, however alike their words."""

import re

from citevault.checker.quantities import amounts
from citevault.evidence.terms import term_set

_TELLING = re.compile(r"(?<!^)\b[A-Z]\w*|\d[\w.]*")
_NEGATIONS = frozenset({"not", "no", "never", "t"})


def differ(text: str, other: str) -> bool:
    """In a number, a name or a negation."""
    telling = term_set(" ".join(_TELLING.findall(f"{text}\n{other}"))) | _NEGATIONS
    return bool((term_set(text) ^ term_set(other)) & telling) or amounts(text) != amounts(other)

"""Tell whether two statements give two facts, however alike their words."""

from citevault.checker.quantities import amounts
from citevault.evidence.terms import term_set
from citevault.regexes import lazy_regex

_NAME_OR_NUMBER = lazy_regex(r"(?<!^)\b[A-Z]\w*|\d[\w.]*")
_NEGATIONS = frozenset({"not", "no", "never", "t"})


def differ(text: str, other: str) -> bool:
    """Whether they differ in a number, a name or a negation."""
    decisive = term_set(" ".join(_NAME_OR_NUMBER.findall(f"{text}\n{other}"))) | _NEGATIONS
    return bool((term_set(text) ^ term_set(other)) & decisive) or amounts(text) != amounts(other)

"""Whether a claim is, word for word, what the evidence says."""

import re
import unicodedata
from collections.abc import Sequence

from citevault.checker.guards import negates
from citevault.checker.premises import Premise, premise_of
from citevault.evidence.statements import Statement

_TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--", "`")


def exact(claim: str, statements: Sequence[Statement]) -> Premise | None:
    """Only a whole statement counts: "it is safe" also stands in "nobody says it is safe"."""
    wanted = _bare(claim)
    for statement in statements:
        forms = [f"{statement.opening} {statement.text}"]
        if not negates(statement.opening):  # as under "Never do these:"
            forms.append(statement.text)
        if wanted in map(_bare, forms):
            return premise_of([statement])
    return None


def _bare(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).casefold()
    return re.sub(r"\s+", " ", text).strip(' ".!;。')

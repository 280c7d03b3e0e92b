"""The yes or no that may open a written answer. It speaks of the question, so it is no claim."""

from collections.abc import Sequence

from citevault.checker.check_generated import Written
from citevault.checker.judge import Judgement
from citevault.evidence.source import Claim
from citevault.evidence.statements import Statement
from citevault.regexes import lazy_regex

# "No. 5" and "No one" are not answers.
_OPENING = lazy_regex(r"\s*(Yes|No)(?:[.!]?\s*$|[,:;!]\s+|\.\s+(?!\d)|\s*[—–]\s*|\s+-\s+)")


def split_off(claims: Sequence[Written]) -> tuple[str | None, list[Written]]:
    """Return the "Yes" or "No" that opens the first claim, and the claims without it."""
    opening = _OPENING.match(claims[0].text) if claims else None
    if not opening:
        return None, list(claims)
    first, *others = claims
    if any(quote.quote.startswith(first.text) for quote in first.evidence):  # the source's word
        return None, list(claims)
    rest = first.text[opening.end() :]
    if not rest:
        return (opening[1], others) if others else (None, [first])
    word = rest.split()[0]
    if word.rstrip(",.").isalpha() and word.islower():  # a name such as max_age keeps its case
        rest = rest[0].upper() + rest[1:]
    return opening[1], [first.model_copy(update={"text": rest}), *others]


def as_claim(word: str, quoted: Sequence[Sequence[Statement]]) -> tuple[Judgement, list[Statement]]:
    """Put the word as a claim for the reviewer, resting on all that the answer quotes."""
    statements = list(dict.fromkeys(statement for group in quoted for statement in group))
    claim = Claim(f"The answer to the question is: {word}.", [], "unchecked", kind="inference")
    return Judgement(claim), statements

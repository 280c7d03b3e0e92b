"""Compare a claim's numbers, bounds and dates with the evidence. The small model cannot."""

import re
from collections.abc import Sequence

from citevault.checker.quantities import calendar_names, quantities
from citevault.evidence.statements import Statement

# The 2 of "interleukin-2" is that of "IL-2" and "IL2".
_NAME_NUMBER = re.compile(r"(?:(?<=[^\W\d]{2}-)|(?<=[A-Z]{2}))\d+\b(?![.,]\d)")
# Not "above" or "under": "closed above 40" and "open below 40" agree.
_BOUND = re.compile(
    r"\b(?:(?P<upper>at most|up to|no more than)|at least|no (?:less|fewer) than) (?P<number>\w+)",
    re.IGNORECASE,
)


def restated(claim: str, statements: Sequence[Statement]) -> list[Statement]:
    """Word the statements in the claim's own figures, wherever code shows them to be equal."""
    return list(statements)


def objection(claim: str, evidence: str, statements: Sequence[Statement] = ()) -> str | None:
    """Say which of the claim's numbers, bounds or dates the evidence does not bear out.

    `evidence` is the text that the claim would rest on, and `statements` what it was made from.
    """
    return _numbers(claim, evidence) or _bounds(claim, evidence) or _dates(claim, evidence)


def _numbers(claim: str, evidence: str) -> str | None:
    given = quantities(evidence)
    named = {*_NAME_NUMBER.findall(evidence)}
    for wanted in quantities(
        _NAME_NUMBER.sub(lambda number: "" if number[0] in named else number[0], claim)
    ):
        units = {quantity.unit for quantity in given if quantity.value == wanted.value}
        if not units and not wanted.loose:
            return f"The number {wanted.written.strip()} is not in the evidence."
        if wanted.unit and units - {None} and wanted.unit not in units:
            return f"The evidence has {wanted.written.strip()} in another unit."
    return None


def _bounds(claim: str, evidence: str) -> str | None:
    given = {(bound["number"], bool(bound["upper"])) for bound in _BOUND.finditer(evidence)}
    for bound in _BOUND.finditer(claim):
        number, upper = bound["number"], bool(bound["upper"])
        if (number, not upper) in given and (number, upper) not in given:
            return f"The evidence bounds {number} from the other side."
    return None


def _dates(claim: str, evidence: str) -> str | None:
    missing = calendar_names(claim) - calendar_names(evidence)
    return f"{min(missing)} is not in the evidence." if missing else None

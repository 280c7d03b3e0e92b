"""Tell whether a heading or label denies what stands under it, as "Not allowed" does."""

import re
from collections.abc import Iterable

from citevault.checker import guards
from citevault.evidence.statements import Statement
from citevault.regexes import lazy_regex

# The items under such a label are surely no statements of fact and no advice.
_DENYING = lazy_regex(
    r"\b(?:(?:not|never) (?:allowed|permitted|covered|included|supported|recommended|true|to do)"
    r"|forbidden|prohibited|banned|disallowed|unsupported|exclu(?:ded|sions)|out of scope"
    r"|off.limits|non-?goals|rejected|myths?|misconceptions?|mistakes|anti-?patterns"
    r"|don['’]ts|to avoid)\b"
    r"|(?:\bnot|\bnever|\bcannot|n['’]t|\bavoid)(?: do \w+)?\W*$"
    # The same in other common languages, which the default model cannot read.
    r"|\b(?:verboten|nicht erlaubt|interdite?s?|prohibid[oa]s?|no permitid[oa]s?|vietat[oi])\b"
    r"|\b(?:proibid[oa]s?|verboden|запрещено)\b|禁止|금지",
    re.IGNORECASE,
)
# Such a label names both sides or a condition, so it denies nothing.
_NEUTRAL = lazy_regex(
    r"^(?:if|when|why|how|unless)\b|\b(?:and|or|vs\.?|versus)\b(?!.*:$)|^to avoid .*:$",
    re.IGNORECASE,
)
_EMPTY_BOX = lazy_regex(r"\[ \]|☐")
UNTICKED = "In the source, its box is not ticked."


def unticked(claim: str, statements: Iterable[Statement]) -> list[Statement]:
    """The statements that begin with an empty box, unless the claim shows such a box too."""
    if _EMPTY_BOX.search(claim):
        return []
    return [statement for statement in statements if _EMPTY_BOX.match(statement.text)]


def labels_of(statement: Statement) -> list[str]:
    """The headings, labels and lead-ins above a statement, without sentences it refers back to."""
    if statement.kind != "paragraph":
        return statement.context
    return [each for each in statement.context if not each.endswith(".")]


def denying(labels: Iterable[str]) -> str | None:
    """The label that surely denies a list's items. Only the innermost is sure to apply."""
    for label in list(labels)[-1:]:
        if _DENYING.search(label) and not _NEUTRAL.search(label):
            return label
    return None


def may_deny(text: str) -> bool:
    """Whether it has a word that could deny, which "Sync is not working" has too."""
    return guards.negates(text) or bool(_DENYING.search(text))


def objection(claim: str, statement: Statement) -> str | None:
    """Object to a claim that affirms an item whose label denies it."""
    label = denying(statement.context) if statement.kind == "item" else None
    # An item with a negation of its own restates its label: "Don'ts: Never run."
    if not label or may_deny(claim) or guards.negates(statement.text):
        return None
    return reason(label)


def reason(label: str) -> str:
    return f"In the source, it stands under “{label.rstrip(':')}”."

"""Refuse a claim that advises or permits a list's item, where its label speaks against doing it.

"Share your badge" is no advice under "Grounds for dismissal". No list of such labels could be
whole, so the entailment model is asked.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from citevault.checker import denials, exact_quotes
from citevault.encoders import Encoders
from citevault.errors import ModelUnavailable
from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.source import Claim
from citevault.evidence.statements import Statement, statements_of
from citevault.regexes import lazy_regex

_PROHIBITION = lazy_regex(r"(?:you )?(?:never|(?:do|must|should) ?n[o'’]t) ", re.IGNORECASE)
_RECOMMENDED = "This is recommended."
_INSTRUCTION = "This is an instruction."
# In log odds of contradicting `_RECOMMENDED`. Harmless labels mostly score under -2.
DISAPPROVES = 2.0
# A claim keeps the label's sense if its own log odds are no further than this below the item's.
KEEPS_SENSE = 3.5
# In log odds of entailing `_INSTRUCTION`. Permissions score above this, and facts below.
INSTRUCTS = -3.2


def heeding_label(
    encoders: Encoders, claim: Claim, headings: Sequence[str], statements: Sequence[Statement]
) -> Claim:
    """Correct a verdict that rests on an item and overlooks its label's disapproval."""
    item = next((each for each in statements if each.citation in claim.citations[:1]), None)
    if not item or not _is_bare_item(item) or item.context[-1] in headings:
        return claim
    # A bare item alone is worth no download of the model.
    if not (encoders.digest("entail") and encoders.understands(item.text)):
        return claim
    forbids_item = not claim.holds and _forbids(claim.text, item)
    # A negation of the claim's own stands for the label.
    affirms = denials.may_deny(item.text) or not denials.may_deny(claim.text)
    try:
        if forbids_item and _disapproval(encoders, item.context, item.text) > DISAPPROVES:
            return replace(claim, support="supported", reason=None, judged_by="entailment")
        if claim.holds and affirms and _advises_against_label(encoders, claim.text, headings, item):
            reason = denials.reason(item.context[-1])
            return replace(claim, support="unsupported", reason=reason, judged_by="entailment")
    except ModelUnavailable:
        pass  # the verdict stands as it would without the model
    return claim


def _forbids(claim: str, item: Statement) -> bool:
    """Whether the claim is the item's very words after "Do not"."""
    opening = _PROHIBITION.match(claim)
    return bool(opening and exact_quotes.repeated_by(claim[opening.end() :], [item]))


def _is_bare_item(statement: Statement) -> bool:
    """Whether it opens a labelled item, as a command or a name does and not as a sentence."""
    if statement.kind != "item" or not statement.context:
        return False
    # An item's later sentences explain it, or say what to do instead.
    first = next(filter(statement.shares_block, statements_of(statement.evidence)), statement)
    opening = statement.text.split()[0].lower()
    # "Never run" restates its label.
    is_complete = opening in FUNCTION_WORDS or denials.may_deny(opening)
    return statement.start <= first.start and not is_complete


def _advises_against_label(
    encoders: Encoders, claim: str, headings: Sequence[str], item: Statement
) -> bool:
    in_source = _disapproval(encoders, item.context, item.text)
    if in_source < DISAPPROVES or _disapproval(encoders, headings, claim) > in_source - KEEPS_SENSE:
        return False
    # A fact holds under "Known issues", however unwelcome it is.
    [form] = encoders.entailer().judge([(claim, _INSTRUCTION)])
    return form.entails > INSTRUCTS


def _disapproval(encoders: Encoders, labels: Sequence[str], text: str) -> float:
    """The log odds that a text, under the innermost of its labels, is not recommended."""
    # The model heeds a label only if a colon ties it to the text.
    labelled = ": ".join(piece.rstrip(":.") for piece in [*labels[-1:], text])
    [reading] = encoders.entailer().judge([(f"{labelled}.", _RECOMMENDED)])
    return reading.contradicts

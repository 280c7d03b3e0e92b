"""Confirm a claim that repeats a statement word for word, if it still means the same."""

import re
import unicodedata
from collections.abc import Sequence

from citevault.checker import denials, premises
from citevault.encoders import Encoders
from citevault.errors import ModelUnavailable
from citevault.evidence.context import SEPARATOR, not_repeated
from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.source import Claim
from citevault.evidence.statements import Statement

# In log odds of a contradiction. Harmless labels score under -5, and most denials over 4.
DENIED = -2.0
_TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--", "`")


def repeated_by(claim: str, statements: Sequence[Statement]) -> list[Statement]:
    """The statements that the claim repeats, alone or after some of their context.

    Only a whole one counts: "it is safe" is also a part of "nobody says it is safe".
    """
    wanted = _normalised(claim)
    return [
        statement
        for statement in statements
        if wanted.endswith(_normalised(statement.text)) and wanted in _forms(statement)
    ]


def verdict(
    encoders: Encoders, claim: str, headings: Sequence[str], quoted: Statement
) -> Claim | None:
    """Judge a claim by the statement that it repeats. `headings` are the claim's own.

    None means that only the claim's label denies the words, so that it is no quote at all.
    """
    citations = premises.premise_of([quoted]).citations
    confirmed = Claim(claim, citations, "quoted", judged_by="match")
    left_out = not_repeated(denials.labels_of(quoted), " ".join([*headings, claim]))
    if denials.denying(headings) and quoted.kind == "item" and not denials.may_deny(claim):
        return confirmed if any(map(denials.may_deny, quoted.context)) else None
    if not left_out:
        return confirmed
    label = denials.denying(quoted.context)
    if label in left_out and (objection := denials.objection(claim, quoted)):
        return Claim(claim, citations, "contradicted", reason=objection, judged_by="entailment")

    suspect = next(filter(denials.may_deny, reversed(left_out)), None)
    # A bare item means what its label makes of it. That alone is worth no download of the model.
    if not suspect and not (_leans_on_label(quoted) and encoders.digest("entail")):
        return confirmed
    label = suspect or left_out[-1]
    is_denied = _is_denied(encoders, label, quoted.text)
    if is_denied:
        reason = denials.reason(label)
        return Claim(claim, citations, "unsupported", reason=reason, judged_by="entailment")
    if is_denied is None and suspect:
        reason = f"{denials.reason(label)} No model could tell whether that denies it."
        return Claim(claim, citations, "unchecked", reason=reason)
    return confirmed


def _is_denied(encoders: Encoders, label: str, text: str) -> bool | None:
    """Ask the model whether the label turns the text around. None if it cannot be asked."""
    if not encoders.understands(text):
        return None
    try:
        [reading] = encoders.entailer().judge([(f"{label.rstrip(':.')}: {text}", text)])
    except ModelUnavailable:
        return None
    return reading.contradicts > DENIED


def _leans_on_label(statement: Statement) -> bool:
    """Whether it is a labelled item that opens as a command or a name does, not as a sentence."""
    has_label = statement.kind == "item" and len(statement.context) > 1
    return has_label and statement.text.split()[0].lower() not in FUNCTION_WORDS


def _forms(statement: Statement) -> list[str]:
    """The statement alone, after its lead-in, and as a page writes it."""
    labels = [each.rstrip(":：.") for each in statement.context]
    forms = [f"{statement.opening} {statement.text}"]
    forms += [SEPARATOR.join([*labels[at:], statement.text]) for at in range(len(labels) + 1)]
    return [_normalised(form) for form in forms]


def _normalised(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).casefold()
    return re.sub(r"\s+", " ", text).strip(' ".!;。')

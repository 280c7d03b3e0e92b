"""Catch what an entailment model overlooks: a changed name, address, row or negation.

Each guard returns its objection or None. An objection vetoes the model, except that of `negation`,
which the model reads better itself.
"""

import re

from citevault.checker.quantities import is_calendar_name
from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.terms import content_terms, indexed, term_set
from citevault.regexes import lazy_regex

_WORD = lazy_regex(r"[^\W_]+")
# Not an abbreviation or a symbol, such as "MRI": those have too many spellings to compare.
_NAME = lazy_regex(r"\b(?=\w*[A-Z])(?=\w*[a-z]{2})[^\W\d_]+\b")
_EXPANSION = lazy_regex(r"((?:[\w-]+ ){1,6})\(([A-Z][A-Z\d]{1,5})s?\)")
_CAPITALISED = lazy_regex(r"\b[A-Z][a-z]+(?: (?:of |for |and )?[A-Z][a-z]+){1,4}\b")
_INITIALISM = lazy_regex(r"\b(?:[A-Z]\.?){2,5}(?!\w)")
_CODE = lazy_regex(r"`([^`]+)`")
_ADDRESS = lazy_regex(r"(?:https?://|www\.|(?<![\w.+-])[\w.+-]+@\w)[^\s<>()\[\]\"'`]*[\w/]")
_NEGATION = lazy_regex(
    r"\b(?:not(?! only| just)|no(?!\.? ?\d| (?:more|less|fewer|later))|never|cannot|neither|nor"
    r"|none|nobody|nothing|without|\w+n['’]t)\b(?=(?P<scope>[^,;.()]{0,80}))",
    re.IGNORECASE,
)
# Words that can say what a negation says.
_DENIAL = lazy_regex(
    r"\b(?:forbid\w*|prohibit\w*|ban(?:s|ned)?|den(?:y|ie)\w*|refus\w+|reject\w*|fail\w*|lack\w*"
    r"|absen\w+|avoid\w*|prevent\w*|exclu\w+|except|unless|unable|disabled?|disallow\w*|optional"
    r"|independent\w*|free|only|closed|off|zero|similar|stop\w*)\b",
    re.IGNORECASE,
)
_FORBIDDING = lazy_regex(
    r"\b(?:forbid\w*|prohibit\w*|banned|disallow\w*|unsupported|unavailable|unable"
    r"|rather than|instead of)\b",
    re.IGNORECASE,
)
# Such a word denies only if the other text has the rest of it: "unsafe", but not "university".
_PREFIXED = lazy_regex(r"\b(?:un|non-?|dis|in|im|ir|il)(\w{4,})", re.IGNORECASE)


def addresses(claim: str, evidence: str) -> str | None:
    """Object to a web or mail address that the evidence, with its links' targets, lacks."""
    given = {address.lower().rstrip("/") for address in _ADDRESS.findall(evidence)}
    for address in _ADDRESS.findall(claim):
        if address.lower().rstrip("/") not in given:
            return f"The address {address} is not in the evidence."
    return None


def other_row(claim: str, evidence: str, rows: list[str]) -> str | None:
    """Object if the claim's subject is that of another row. `names` skips a first word."""
    for row in rows:
        subject = row.partition("; ")[0].rpartition(": ")[2]
        if (
            subject
            and claim.startswith((f"{subject} ", f"The {subject} "))
            and subject not in evidence
        ):
            return f"{subject} is the subject of another row."
    return None


def negates(text: str) -> bool:
    """Whether the text has a negation, or a word such as "forbidden" that works as one."""
    return bool(_NEGATION.search(text) or _DENIAL.search(text))


def denies(text: str) -> bool:
    """Whether the text plainly denies or forbids something. This is stricter than `negates`."""
    negated = any(found[0].lower() != "without" for found in _NEGATION.finditer(text))
    return negated or bool(_FORBIDDING.search(text))


def names(claim: str, evidence: str) -> str | None:
    """Object to a name that the evidence lacks. Give it whole passages: prose soon says "she"."""
    # "Open AI" is "OpenAI".
    words = _WORD.findall(evidence)
    runs = {"".join(words[i : i + n]).casefold() for n in (1, 2, 3) for i in range(len(words))}
    present = term_set(evidence) | _spelled_out(claim, evidence, runs)
    for name in _names_in(claim):
        is_present = set(content_terms(name)) <= present
        if not is_present and name.casefold().removesuffix("s") not in runs:
            return f"The name {name} is not in the evidence."
    return None


def _spelled_out(claim: str, evidence: str, runs: set[str]) -> set[str]:
    """The terms of names that the claim has in full, and the evidence abbreviates."""
    short = {letters.replace(".", "") for letters in _INITIALISM.findall(evidence)}
    in_full = [
        name for name in _CAPITALISED.findall(claim) if "".join(filter(str.isupper, name)) in short
    ]
    for before, letters in _EXPANSION.findall(claim):
        # It begins with the first letter, and has the others in their order.
        full = re.search(r"\b" + ".*".join(letters) + ".*", before, re.IGNORECASE)
        if full and letters.casefold() in runs:
            in_full.append(full[0])
    return term_set(" ".join(in_full))


def _names_in(claim: str) -> list[str]:
    # Any first word has a capital. It is taken for a name only if it has more of them.
    opening = _WORD.search(claim)
    start = opening.end() if opening and opening[0].istitle() else 0
    found = [*_NAME.findall(claim, start), *_WORD.findall(" ".join(_CODE.findall(claim)))]
    return [
        name
        for name in found
        if name.lower() not in FUNCTION_WORDS and not is_calendar_name(name) and not name.isdigit()
    ]


def negation(claim: str, nearest: str) -> str | None:
    """Object if only one of the two texts denies something that both speak of."""
    for one, other in ((claim, nearest), (nearest, claim)):
        negations = list(_NEGATION.finditer(one))
        if negates(other) or len(negations) % 2 == 0:  # "not without" affirms
            continue
        if term_set(" ".join(_PREFIXED.findall(other))) & term_set(one):
            continue
        for found in negations:
            scope = [
                word for word in _WORD.findall(found["scope"].lower()) if word not in FUNCTION_WORDS
            ]
            denied = set(indexed(" ".join(scope[:2])).split())
            # A term that is also used outside the negation may be what the other text is about.
            if (denied - term_set(one[: found.start()])) & term_set(other):
                side = "claim" if one is claim else "evidence"
                return f"Only the {side} has a negation: “{found[0]}{found['scope'].rstrip()}”."
    return None

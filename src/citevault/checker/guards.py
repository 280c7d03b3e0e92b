"""Catch what an entailment model overlooks: a changed number, date, name, address or negation.

Each guard returns its objection or None, and an objection vetoes the model.
"""

import re

from citevault.checker.quantities import calendar_names, is_calendar_name, quantities
from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.terms import content_terms, indexed, term_set

_WORD = re.compile(r"[^\W_]+")
_NAME = re.compile(r"[A-Z]{2,}-\d+\b|[^\W_]+")
_FULL_NAME = re.compile(r"\w+ [A-Z][a-z]+\b")
_AMOUNT = re.compile(r"\d+[^\W\d]*")
# In "a pull request (PR)" the letters only repeat what the claim has said.
_ABBREVIATION = re.compile(r"(?<=\w) \([A-Z][A-Z\d]{1,5}s?\)")
_EXPANSION = re.compile(r"((?:[\w-]+ ){1,6})\(([A-Z][A-Z\d]{1,5})s?\)")
_CAPITALISED = re.compile(r"\b[A-Z][a-z]+(?: (?:of |for |and )?[A-Z][a-z]+){1,4}\b")
_INITIALISM = re.compile(r"\b(?:[A-Z]\.?){2,5}(?!\w)")
# The 2 of "interleukin-2" is that of "IL-2" and "IL2".
_NAME_NUMBER = re.compile(r"(?:(?<=[^\W\d]{2}-)|(?<=[A-Z]{2}))\d+\b(?![.,]\d)")
_GREEK = str.maketrans("αβγκ", "abgk")
_CODE = re.compile(r"`([^`]+)`")
_ADDRESS = re.compile(r"(?:https?://|www\.|(?<![\w.+-])[\w.+-]+@\w)[^\s<>()\[\]\"'`]*[\w/]")
# Not "above" or "under": "closed above 40" and "open below 40" agree.
_BOUND = re.compile(
    r"\b(?:(?P<upper>at most|up to|no more than)|at least|no (?:less|fewer) than) (?P<number>\w+)",
    re.IGNORECASE,
)
_NEGATION = re.compile(
    r"\b(?:not(?! only| just)|no(?!\.? ?\d| (?:more|less|fewer|later))|never|cannot|neither|nor"
    r"|none|nobody|nothing|without|\w+n['’]t)\b(?=(?P<scope>[^,;.()]{0,80}))",
    re.IGNORECASE,
)
# Words that can say what a negation says.
_DENIAL = re.compile(
    r"\b(?:un\w{4,}|non\w*|dis\w{4,}|in(?:depend|effect|suffic|activ|valid|compat|elig)\w+|forbid\w*"
    r"|prohibit\w*|ban(?:s|ned)?|den(?:y|ie)\w*|refus\w+|reject\w*|fail\w*|lack\w*|absen\w+|avoid\w*"
    r"|prevent\w*|exclu\w+|except|optional|impossible|free|only|closed|off|zero|similar|stop\w*)\b",
    re.IGNORECASE,
)


def objection(claim: str, evidence: str, nearest: str, around: str) -> str | None:
    """Run the guards, and return the first objection.

    `evidence` is what the claim would rest on, and `nearest` the statement most like it. A name may
    be anywhere in the passages `around` them, since prose soon says "she" or "it".
    """
    return (
        _numbers(claim, evidence)
        or _bounds(claim, evidence)
        or _dates(claim, evidence)
        or _names(claim, around)
        or negation(claim, nearest)
    )


def addresses(claim: str, evidence: str) -> str | None:
    """Object to a web or mail address that the evidence, with its links' targets, lacks."""
    given = {address.lower().rstrip("/") for address in _ADDRESS.findall(evidence)}
    for address in _ADDRESS.findall(claim):
        if address.lower().rstrip("/") not in given:
            return f"The address {address} is not in the evidence."
    return None


def other_row(claim: str, evidence: str, rows: list[str]) -> str | None:
    """Object if the claim's subject is that of another row. `_names` skips a first word."""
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


def _names(claim: str, evidence: str) -> str | None:
    evidence = evidence.translate(_GREEK)
    present = term_set(evidence)
    # "SHA-256" is "SHA256", and "World Health Organization" gives "WHO".
    words = _WORD.findall(evidence)
    runs = {"".join(words[i : i + n]).casefold() for n in (1, 2, 3) for i in range(len(words))}
    initials = "".join(word[0] for word in words if word not in FUNCTION_WORDS).upper()
    present |= _spelled_out(claim, evidence, runs)
    for name in _names_in(claim.translate(_GREEK)):
        bare = name.replace("-", "")
        spelled = set(content_terms(name)) <= present or bare.casefold().removesuffix("s") in runs
        if not spelled and not (bare.isupper() and len(bare) > 1 and bare in initials):
            return f"The name {name} is not in the evidence."
    return None


def _spelled_out(claim: str, evidence: str, runs: set[str]) -> set[str]:
    """The terms of names that the claim has in full, and the evidence abbreviates."""
    short = {letters.replace(".", "") for letters in _INITIALISM.findall(evidence)}
    names = [
        name for name in _CAPITALISED.findall(claim) if "".join(filter(str.isupper, name)) in short
    ]
    for before, letters in _EXPANSION.findall(claim):
        # It begins with the first letter, and has the others in their order.
        full = re.search(r"\b" + ".*".join(letters) + ".*", before, re.IGNORECASE)
        if full and letters.casefold() in runs:
            names.append(full[0])
    return term_set(" ".join(names))


def _names_in(claim: str) -> list[str]:
    words = _NAME.findall(_ABBREVIATION.sub("", claim))
    # Any first word has a capital. It is a name if it has more of them, or if a surname follows.
    if words and words[0].istitle() and words[0].isalpha() and not _FULL_NAME.match(claim):
        words = words[1:]
    names = [word for word in words if word != word.lower()]
    names += _WORD.findall(" ".join(_CODE.findall(claim)))
    return [
        name
        for name in names
        if name.lower() not in FUNCTION_WORDS
        and not is_calendar_name(name)
        and not _AMOUNT.fullmatch(name)
    ]


def negation(claim: str, nearest: str) -> str | None:
    """Object if only one of the two texts denies something that both speak of."""
    for one, other in ((claim, nearest), (nearest, claim)):
        negations = list(_NEGATION.finditer(one))
        if negates(other) or len(negations) % 2 == 0:  # "not without" affirms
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

"""Compare a claim that only gives a name its value with the values in the code.

Every word of the claim must be accounted for: as the name, the value, a place that the name is in,
or a word that joins those. So a claim that says anything more is never confirmed here.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import PurePosixPath

from citevault.checker.code_reading import CONFIGURATION, STRING, Value
from citevault.evidence.source import Citation, Claim
from citevault.regexes import lazy_regex

_TOKEN = lazy_regex(
    rf"`[^`]+`|“[^”]*”|(?<!\w)(?:{STRING})|-?\w(?:[\w./:-]*\w|(?<=\d),\d{{3}})*(?:\(\))?|\S"
)
_NAME_WORD = lazy_regex(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_NUMBER = lazy_regex(
    r"(-?(?:0|[1-9]\d*)(?:\.\d+)?)(?:[uU]?[lL]{0,2}|[fF]|[iuf](?:8|16|32|64|size))"
)
_SMALL_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_KEYWORDS = {"true": "true", "false": "false", "none": "null", "null": "null", "nil": "null"}
_GIVES = frozenset({"is", "equals", "=", "defaults", "default", "sets", "has", "defines"})
_DEFAULT = frozenset({"default", "defaults"})
# A word that is missing here only leaves a claim unchecked.
_JOINS = frozenset(
    """the a of in for to as by with set defined equal value constant variable setting key
    option parameter argument field function method class section file config configuration
    . , :""".split()  # noqa: SIM905
)

# Only these may stand just before the value. Another word would change it, as in "is in 3".
_BEFORE_VALUE = frozenset({"", "is", "equals", "=", ":", "to", "as", "of", "value"})

Literal = tuple[str, str | Decimal]
"""Its kind, which is `number`, `keyword` or `text`, and its value."""


@dataclass(frozen=True)
class _Comparison:
    value: Value
    citations: list[Citation]
    agrees: bool | None
    """None if the two cannot be compared."""


def compare(claim: str, values: Sequence[Value]) -> Claim | None:
    """Confirm or contradict a claim about a literal value. None if the values do not decide it."""
    tokens = _tokens(claim)
    compared = [found for value in values if (found := _compare(tokens, value, values))]
    outcomes = {each.agrees for each in compared}
    if outcomes not in ({True}, {False}):
        return None
    first = compared[0]
    # What else is done to the name, in a function or under a condition, may change it.
    if any(_may_change(first.value, other) for other in values):
        return None
    if first.agrees:
        return Claim(claim, first.citations, "supported", judged_by="match")
    reason = f"The code has {first.value.name} = {first.value.written}."
    return Claim(claim, first.citations, "contradicted", reason=reason, judged_by="match")


def _may_change(value: Value, other: Value) -> bool:
    if value.is_parameter or other.is_parameter or other.is_certain:
        return False
    is_same_file = other.citation.source == value.citation.source
    return is_same_file and other.name == value.name and other.written != value.written


def _tokens(claim: str) -> list[str]:
    """Split a claim into words. Code such as `a = 1` gives its own, and a possessive goes."""
    claim = re.sub(r"(?<=[\w`)])['’]s\b", "", claim)
    claim = re.sub(r"`([\w.-]+)(?: ?= ?|: )([^`=]+)`", r"`\1` = `\2`", claim)
    return _TOKEN.findall(claim)


def _compare(tokens: list[str], value: Value, values: Sequence[Value]) -> _Comparison | None:
    """Compare the claim with one value. None if it is not simply a claim about that one."""
    named = _without_name(tokens, value)
    if not named:
        return None
    rest, is_exact = named
    words = {token.lower() for token in rest}
    stated = _stated_value(rest, value)
    if stated is None or words.isdisjoint(_GIVES):
        return None
    mentioned = {name for token in tokens for name in _path(token)}
    names_scope = any(name.lower() in mentioned for name in value.scope)
    # "The port" may be any port, unless the claim says whose.
    if not is_exact and len(name_words(value.name)) == 1 and not names_scope:
        return None
    citations = [value.citation]
    says_default = not words.isdisjoint(_DEFAULT)
    # A setting or an example shows a value that someone chose, which need not be the default.
    is_chosen = value.language in CONFIGURATION or _is_in_document(value)
    if (
        not value.is_certain
        or (says_default and is_chosen)
        or (value.is_parameter and not says_default)
    ):
        return _Comparison(value, citations, agrees=None)
    written = value.written
    if constant := _constant_named(value, values):
        written = constant.written
        citations.append(constant.citation)
    actual = _literal(written, bare=value.may_be_bare)
    agrees = _agrees(stated, actual, values)
    if written.startswith("0x") and stated.strip("`") == written[2:] and not agrees:
        agrees = None  # the same digits, perhaps meant in the same base
    is_surely_meant = names_scope or (is_exact and not value.scope) or value.name.isupper()
    if agrees is False and not is_surely_meant and len(name_words(value.name)) == 1:
        agrees = None
    return _Comparison(value, citations, agrees)


def _is_in_document(value: Value) -> bool:
    return value.statement.evidence.passage.syntax not in ("code", "data")


def _without_name(tokens: list[str], value: Value) -> tuple[list[str], bool] | None:
    """Take the value's name out of the claim, and tell whether it was written as code."""
    for at, token in enumerate(tokens):
        *owners, name = token.strip("`$").split(".")
        if name == value.name and _is_in_order(owners, [_file(value).stem, *value.scope]):
            return [*tokens[:at], *tokens[at + 1 :]], not token.isalpha() or token.isupper()
    # As in "the default max restarts". A name in backticks must be exact, so it never matches here.
    words = name_words(value.name)
    lowered = [token.lower() for token in tokens]
    for at in range(len(tokens)):
        if words and lowered[at : at + len(words)] == words:
            return [*tokens[:at], *tokens[at + len(words) :]], False
    return None


def _stated_value(rest: list[str], value: Value) -> str | None:
    """The one token that is neither a joining word, a place of the value, nor its unit."""
    file = _file(value)
    places = [file.stem.lower(), *(name.lower() for name in value.scope)]
    unit = name_words(value.name)[-1:]
    left: list[str] = []
    previous = ""
    for token in rest:
        is_file = f"/{file}".endswith(f"/{token.strip('`')}")
        is_unit = [token.lower()] == unit and left == [previous]
        is_joining = token.lower() in _JOINS or token.lower() in _GIVES
        if not (is_joining or is_file or is_unit or _is_in_order(_path(token), places)):
            if previous.lower() not in _BEFORE_VALUE:
                return None
            left.append(token)
        previous = token
    return left[0] if len(left) == 1 else None


def _file(value: Value) -> PurePosixPath:
    return PurePosixPath(value.citation.source)


def _path(token: str) -> list[str]:
    """The names in a token such as `Pool.open()` or `[server]`."""
    return re.split(r"\.|::", token.lower().strip("`[]()"))


def _is_in_order(names: list[str], scope: list[str]) -> bool:
    remaining = iter(scope)
    return all(name in remaining for name in names)


def name_words(name: str) -> list[str]:
    return [word.lower() for word in _NAME_WORD.findall(name)]


def _constant_named(value: Value, values: Sequence[Value]) -> Value | None:
    """The constant of the same file that stands in the place of a literal, if there is just one."""
    found = [
        other
        for other in values
        if other.name == value.written and other.citation.source == value.citation.source
    ]
    if len(found) == 1 and found[0].is_certain and not found[0].scope and not value.may_be_bare:
        return found[0]
    return None


def _literal(written: str, *, bare: bool) -> Literal | None:
    """Parse a literal. With `bare`, a plain word is text."""
    if re.fullmatch(rf"{STRING}|“[^”]*”", written):
        is_computed = re.search(r"[\\$]|#\{", written)
        return None if is_computed else ("text", written[1:-1])
    if number := _NUMBER.fullmatch(re.sub(r"(?<=\d)(?:_|,(?=\d{3}\b))", "", written)):
        return "number", Decimal(number[1])
    if re.fullmatch(r"0x[\da-fA-F]{1,16}", written):
        return "number", Decimal(int(written, 16))
    if written.lower() in _KEYWORDS:
        return "keyword", _KEYWORDS[written.lower()]
    if re.fullmatch(r"0[ob]?[\d_]+", written) or (bare and re.fullmatch(r"[\w./:@-]+", written)):
        return "text", written
    return None


def _agrees(stated: str, actual: Literal | None, values: Sequence[Value]) -> bool | None:
    """Whether the claim's value is the code's. False only if they plainly differ."""
    written = stated.strip("`")
    if stated in _SMALL_NUMBERS:
        written = str(_SMALL_NUMBERS.index(stated))
    claimed = _literal(written, bare=True)
    if not claimed or not actual:
        return None
    if actual[0] == "text" and written == actual[1]:
        return True
    if claimed[0] != actual[0]:
        return None
    if claimed == actual:
        # As a version, 1.10 is not 1.1.
        return None if "." in written and str(claimed[1]) != str(actual[1]) else True
    if claimed[0] != "text":
        return False
    # A bare word may describe the value ("is empty") or be another name for it.
    is_marked = stated[0] in "`\"'“"
    is_name = any(written == value.name for value in values)
    is_respelt = str(claimed[1]).lower() == str(actual[1]).lower() or written[0] == "0"
    return False if is_marked and not is_name and not is_respelt else None

"""Describe and check the parameters of a read operation."""

from dataclasses import dataclass
from datetime import date
from typing import Any, Literal, get_args

from citevault.regexes import lazy_regex

Kind = Literal["text", "path", "integer", "boolean", "choice", "date"]
Scalar = str | int | bool
# No read operation may return more rows, or take longer.
MOST_ROWS = 200
MOST_SECONDS = 60
_CONTROL_OR_SURROGATE = lazy_regex(r"[\x00-\x1f\ud800-\udfff]")


@dataclass(frozen=True)
class Parameter:
    kind: Kind
    """What values it takes."""
    description: str = ""
    """What it means, for people and models."""
    required: bool = False
    """Whether a read must be given it."""
    default: Any = None
    """Its value when none is given."""
    minimum: int = 0
    """The lowest value of an integer."""
    maximum: int = 200
    """The highest value of an integer, or the most characters of a text or a path."""
    choices: tuple[str, ...] = ()
    """The values of a choice."""


def expected(parameter: Parameter) -> str:
    """Say in words which values the parameter takes."""
    return {
        "integer": f"a whole number from {parameter.minimum:,} to {parameter.maximum:,}",
        "boolean": "true or false",
        "choice": f"one of: {', '.join(parameter.choices)}",
        "date": "a date such as 2031-04-12",
    }.get(parameter.kind, f"one line of 1 to {parameter.maximum:,} characters")


def flaw_of(parameter: Parameter) -> str | None:
    """Say what is wrong with the parameter's own definition, if anything."""
    if parameter.kind not in get_args(Kind):
        return f"has the unknown kind {parameter.kind!r}"
    if (parameter.kind == "choice") != bool(parameter.choices):
        return "must have choices if, and only if, its kind is choice"
    if parameter.minimum > parameter.maximum:
        return "has a minimum above its maximum"
    if parameter.default is not None and not takes(parameter, parameter.default):
        return f"has a default that is not {expected(parameter)}"
    return None


def takes(parameter: Parameter, value: object) -> bool:
    """Whether the value is valid for the parameter."""
    # By exact type, since Python counts a boolean as an integer.
    if parameter.kind == "integer":
        return type(value) is int and parameter.minimum <= value <= parameter.maximum
    if parameter.kind == "boolean":
        return type(value) is bool
    if type(value) is not str:
        return False
    if parameter.kind == "choice":
        return value in parameter.choices
    if parameter.kind == "date":
        return _is_date(value)
    if not value.strip() or len(value) > parameter.maximum:
        return False
    return not _CONTROL_OR_SURROGATE.search(value)


def value_of(parameter: Parameter, typed: str) -> Scalar:
    """Convert text from a command line or a model. What does not fit stays text, to be refused."""
    if parameter.kind == "integer" and typed.removeprefix("-").isdecimal() and len(typed) < 20:
        return int(typed)
    if parameter.kind == "boolean":
        return {"true": True, "false": False}.get(typed, typed)
    return typed


def _is_date(text: str) -> bool:
    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False

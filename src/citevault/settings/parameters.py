"""A bounded scalar that an operation takes."""

from dataclasses import dataclass
from datetime import date
from typing import Any, Literal, get_args

Kind = Literal["text", "path", "integer", "boolean", "choice", "date"]
Scalar = str | int | bool


@dataclass(frozen=True)
class Parameter:
    kind: Kind
    description: str = ""
    required: bool = False
    default: Any = None
    minimum: int = 0
    maximum: int = 200
    """Of an integer; or the most characters of a text or a path."""
    choices: tuple[str, ...] = ()

    @property
    def expected(self) -> str:
        return {
            "integer": f"a whole number from {self.minimum:,} to {self.maximum:,}",
            "boolean": "true or false",
            "choice": f"one of: {', '.join(self.choices)}",
            "date": "a date such as 2031-04-12",
        }.get(self.kind, f"one line of 1 to {self.maximum:,} characters")

    @property
    def flaw(self) -> str | None:
        if self.kind not in get_args(Kind):
            return f"has the unknown kind {self.kind!r}"
        if (self.kind == "choice") != bool(self.choices):
            return "must have choices if, and only if, its kind is choice"
        if self.minimum > self.maximum:
            return "has a minimum above its maximum"
        if self.default is not None and not self.takes(self.default):
            return f"has a default that is not {self.expected}"
        return None

    def takes(self, value: object) -> bool:
        """By exact type, since Python counts a boolean as an integer."""
        if self.kind == "integer":
            return type(value) is int and self.minimum <= value <= self.maximum
        if self.kind == "boolean" or type(value) is not str:
            return self.kind == "boolean" and type(value) is bool
        if self.kind == "choice":
            return value in self.choices
        if self.kind == "date":
            return _is_date(value)
        one_line = not any(c < " " or "\ud800" <= c <= "\udfff" for c in value[: self.maximum])
        return one_line and bool(value.strip()) and len(value) <= self.maximum

    def parsed(self, typed: str) -> Scalar:
        """From a command line or a model. What is not of its kind stays text, to be refused."""
        if self.kind == "integer" and typed.removeprefix("-").isdecimal() and len(typed) < 20:
            return int(typed)
        return {"true": True, "false": False}.get(typed, typed) if self.kind == "boolean" else typed


def _is_date(text: str) -> bool:
    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False

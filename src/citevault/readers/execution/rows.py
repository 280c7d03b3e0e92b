"""A reader's rows as lines of text. What is too large is left out whole, and counted."""

from collections.abc import Mapping, Sequence
from itertools import islice

from citevault.evidence.secrets import REMOVED
from citevault.readers.execution.redact import Sanitiser, is_secret_field

VALUE_CHARS = 500
LINE_CHARS = 2000
DEPTH = 3
ITEMS = 20
"""Of a list, and of the fields of an object."""


class Rows:
    def __init__(self, sanitiser: Sanitiser) -> None:
        self._sanitiser = sanitiser
        self.omissions = 0

    def fields(self, row: Mapping[str, object], depth: int = 0) -> dict[str, str]:
        given = {name: value for name, value in row.items() if value not in (None, "")}
        shown = {
            self._value(name, 0): REMOVED if is_secret_field(str(name)) else self._value(v, depth)
            for name, v in islice(given.items(), ITEMS)
        }
        if len(given) > ITEMS:
            shown["…"] = self._omitted(f"{len(given) - ITEMS:,} more fields")
        return shown

    def file(self, text: str, start_line: int, end_line: int) -> str:
        """Only omissions within those lines are counted."""
        lines = text.split("\n")
        for at, line in enumerate(lines):
            if len(line) > LINE_CHARS:
                lines[at] = f"[omitted: a line of {len(line):,} characters]"
                self.omissions += start_line <= at + 1 <= end_line
        return self._sanitiser.text("\n".join(lines))

    def _value(self, value: object, depth: int) -> str:
        if isinstance(value, bytes | memoryview):
            return self._omitted(f"{len(value):,} bytes")
        if isinstance(value, Mapping | list | tuple):
            text = self._nested(value, depth + 1)
        else:
            text = str(value).lower() if isinstance(value, bool) else str(value)
            if len(text) <= VALUE_CHARS:
                clean = self._sanitiser.line(text)
                # Unquoted, the rest of it would pass for another field.
                return '"' + clean.replace('"', '\\"') + '"' if ";" in clean else clean
        return text if len(text) <= VALUE_CHARS else self._omitted(f"{len(text):,} characters")

    def _nested(self, value: Mapping[str, object] | Sequence[object], depth: int) -> str:
        if depth > DEPTH:
            return self._omitted("nested too deeply")
        if isinstance(value, Mapping):
            return "{" + line_of(self.fields(value, depth), ", ") + "}"
        items = [self._value(item, depth) for item in value[:ITEMS]]
        if len(value) > ITEMS:
            items.append(self._omitted(f"{len(value) - ITEMS:,} more items"))
        return f"[{', '.join(items)}]"

    def _omitted(self, what: str) -> str:
        self.omissions += 1
        return f"[omitted: {what}]"


def line_of(fields: Mapping[str, str], between: str = "; ") -> str:
    return between.join(f"{name}: {value}" for name, value in fields.items())

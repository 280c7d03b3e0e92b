"""Write a reader's rows as text. A value that is too large is left out whole, and counted."""

from collections.abc import Mapping, Sequence
from itertools import islice

from citevault.evidence.secrets import REMOVED
from citevault.readers.execution.redact import Sanitiser, is_secret_field

VALUE_CHARS = 500
LINE_CHARS = 2000
DEPTH = 3
ITEMS = 20
"""The most items of a list, and the most fields of an object."""


class RowFormatter:
    """Formats the values of one read, and counts those that it omits."""

    def __init__(self, sanitiser: Sanitiser) -> None:
        self._sanitiser = sanitiser
        self.omissions = 0

    def fields(self, row: Mapping[str, object], depth: int = 0) -> dict[str, str]:
        """Turn a row's values into redacted text. Empty ones are dropped."""
        given = {name: value for name, value in row.items() if value not in (None, "")}
        shown = {}
        for name, value in islice(given.items(), ITEMS):
            label = self._value(name, 0)
            shown[label] = REMOVED if is_secret_field(str(name)) else self._value(value, depth)
        if len(given) > ITEMS:
            shown["…"] = self._omitted(f"{len(given) - ITEMS:,} more fields")
        return shown

    def file(self, text: str, start_line: int, end_line: int) -> str:
        """Redact a file and omit its long lines. Only omissions in the given range are counted."""
        lines = text.split("\n")
        for at, line in enumerate(lines):
            if len(line) > LINE_CHARS:
                lines[at] = f"[omitted: a line of {len(line):,} characters]"
                if start_line <= at + 1 <= end_line:
                    self.omissions += 1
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

"""A transcript in JSON Lines: who said what, and when, one turn a line."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from citevault.evidence.blocks import Block, lines_of
from citevault.regexes import lazy_regex

_SPEAKER = ("speaker", "role", "author", "user")
_DATE = ("date", "timestamp", "time", "ts")
_TEXT = ("text", "content")
CONVERSATION_TITLE = "conversation_title"
"""The field that says which conversation a turn is of, in a file that has several."""
LABEL_CHARS = 80
# Another field with this many words, such as a picture's caption, was part of what was said.
PROSE_WORDS = 4
_EPOCH = lazy_regex(r"[0-9]{9,10}(?:\.[0-9]+)?|[0-9]{13}")  # since 1970, in seconds or in ms
_STRING = lazy_regex(r'"((?:[^"\\]++|\\.)*+)"(\s*:)?')
_PARAGRAPH = lazy_regex(r"\\[nr]|((?:[^\\]++|\\[^nr])++)")


class Turn(NamedTuple):
    speaker: str
    date: str
    said: set[str]
    conversation: str = ""

    @property
    def label(self) -> str:
        return ", ".join(filter(None, [self.speaker, self.date]))

    @property
    def headings(self) -> tuple[str, ...]:
        """Its conversation, date and speaker. The month is spelled out, as people ask for it."""
        date = self.date
        with suppress(ValueError):
            day = datetime.fromisoformat(date)
            date = f"{day.day} {day:%B %Y} ({day.date()})"
        return (*filter(None, [self.conversation, date]), self.speaker)


def turn_in(line: str) -> Turn | None:
    """Parse a line as a turn. None if it has no speaker or no text."""
    try:
        return turn_of(json.loads(line))
    except (ValueError, RecursionError):
        return None


def turn_of(record: object) -> Turn | None:
    if not isinstance(record, dict):
        return None
    if isinstance(record.get("message"), dict):
        record = record | record["message"]
    fields = {key.lower(): value for key, value in record.items()}
    speaker = _pop_first(fields, _SPEAKER)
    date = _pop_first(fields, _DATE)
    text = _pop_first(fields, _TEXT)
    conversation = _label(fields.pop(CONVERSATION_TITLE, ""))
    if not isinstance(speaker, str | int) or not isinstance(text, str | list):
        return None
    pieces = [text] if isinstance(text, str) else [p.get("text") for p in text if type(p) is dict]
    pieces += [v for v in fields.values() if isinstance(v, str) and len(v.split()) >= PROSE_WORDS]
    said = {piece for piece in pieces if isinstance(piece, str)}
    return Turn(_label(speaker), date_of(date), said, conversation)


def scan(text: str) -> Iterator[Block]:
    """Yield a block for each paragraph inside a turn's strings. Any other line is data."""
    for start, end, line in lines_of(text):
        turn = turn_in(line)
        if turn and turn.said:
            yield from _paragraphs(turn, line, start)
        elif line.strip():
            yield Block("data", start, end)


def _paragraphs(turn: Turn, line: str, offset: int) -> Iterator[Block]:
    for string in _STRING.finditer(line):
        is_key = bool(string[2])
        if is_key or json.loads(f'"{string[1]}"') not in turn.said:
            continue
        for found in _PARAGRAPH.finditer(line, *string.span(1)):
            if found[1] and found[1].strip():
                yield Block("paragraph", offset + found.start(), offset + found.end())


def _pop_first(fields: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((fields.pop(key) for key in keys if key in fields), None)


def _label(value: object) -> str:
    return " ".join(str(value).encode(errors="replace").decode().split())[:LABEL_CHARS]


def date_of(value: Any) -> str:
    """Return a date as it is written, or in ISO form if it is given as a time since 1970."""
    if _EPOCH.fullmatch(str(value)):
        seconds = float(value) / 1000 if float(value) > 1e11 else float(value)
        return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
    return _label(value) if value else ""

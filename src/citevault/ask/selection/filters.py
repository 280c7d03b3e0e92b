"""Fill an operation's parameters from a clause's words, by their kinds and a few usual names."""

import re
from collections.abc import Set
from dataclasses import dataclass, field
from datetime import date, timedelta

from citevault.ask.operation import Arguments, Operation
from citevault.ask.selection.clauses import QUOTED, Clause
from citevault.ask.selection.vocabulary import GENERIC
from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.terms import term_set
from citevault.settings.parameters import Scalar

_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_NUMBER = rf"(\d{{1,9}}|{'|'.join(_NUMBERS)})"
_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_PERIOD = re.compile(
    rf"(?i)\b(?:(?:last|past) (?:{_NUMBER} )?(day|week|month|year)s?|this (week|month|year)"
    rf"|(today|this morning|yesterday)|since (\d{{4}}-\d\d-\d\d|{'|'.join(_WEEKDAYS)}))\b"
)
_OTHER_TIME = re.compile(
    r"(?i)\b(?:(?:before|after|until|since|older than|newer than) [\w-]+|(?:in|on) \d{4}[\d-]*"
    r"|(?:last|past) (?:\w+ )?(?:hour|night)s?|(?:over|under|above|below|\w+er than) \d+\S*)"
)
_LINES = re.compile(
    rf"(?i)\blines? (\d{{1,9}})(?: ?(?:-|–|to|through) ?(\d{{1,9}}))?"
    rf"|\b(?:first|top) {_NUMBER} lines"
    r"|(?<=\w):(\d{1,9})(?:-(\d{1,9}))?\b"
)
_LIMIT = re.compile(rf"(?i)\b(?:last|latest|first|top|recent) {_NUMBER}\b|\b{_NUMBER} (?:most|la)")
_OFFSET = re.compile(r"(?i)\b(?:offset|skip(?:ping)?|after the first) (\d{1,9})\b")
_FILE = r"(?:[\w.-]+/)*(?:[\w-][\w.-]*\.[A-Za-z]\w{0,5}|README|Makefile|Dockerfile|LICENSE)"
_PATH = re.compile(
    rf"(?<![\w/.])({_FILE}|[\w.-]+/(?:[\w.-]+/?)*)(?![\w/(])"
    r"|(?:the|in|under) ([\w.-]+) (?:folder|directory|dir)\b"
)
_AUTHOR = re.compile(r"\b(?:by|from) ([^\W\d][\w.@-]*(?: [A-Z]\w+)?)")
_NAMED = re.compile(
    r"(?i)\b(?:called|named|titled|matching|containing|mention(?:s|ing)?(?: of)?|about"
    r"|(?:search|grep|look)(?: [\w ]{1,30}?)? for|grep|(?:uses|occurrences) of)"
    r" (?:the (?:word|string|text) )?([\w.-]*\w)"
)
_IDENTIFIER = re.compile(r"\b(\w+_\w+|[a-z]+[A-Z]\w+|[A-Z][a-z]+[A-Z]\w+|\w+(?=\(\))|TODO|FIXME)")
_PROPER = re.compile(r"(?<= )([A-Z][\w-]+(?: (?:(?:of|the) )*[A-Z\d][\w-]*)*)")
_EXCLUDES = re.compile(r"(?i)(?:\bnot|n't|\bexcept|\bother than|\bnon|\ball\b.*) ?(?:yet |been )?$")


@dataclass
class Filters:
    rest: str
    """The clause without the words that were taken for filters."""
    arguments: Arguments = field(default_factory=dict)
    unapplied: list[str] = field(default_factory=list)
    guessed: list[str] = field(default_factory=list)
    """The values that were only taken from a name that stands in the clause."""


def filters_for(operation: Operation, clause: Clause, known: Set[str]) -> Filters:
    """`known` are the terms that describe the operation, which are therefore no values."""
    return _Filling(operation, clause, known).filled()


class _Filling:
    def __init__(self, operation: Operation, clause: Clause, known: Set[str]) -> None:
        self._parameters, self._quotes, self._known = operation.parameters, clause.quotes, known
        self._found = Filters(clause.text)

    def filled(self) -> Filters:
        self._times()
        self._numbers()
        self._texts()
        self._choices()
        return self._found

    def _times(self) -> None:
        if period := self._take(_PERIOD):
            self._give(self._free("date", "since"), _start_of(period), period[0])
        if other := self._take(_OTHER_TIME):
            self._found.unapplied.append(other[0])

    def _numbers(self) -> None:
        if "start_line" in self._parameters and (lines := self._take(_LINES)):
            start = int(lines[1] or lines[4] or 1)
            self._give(self._free("integer", "start_line"), start, lines[0])
            end = _number(lines[2] or lines[3] or lines[5] or str(start))
            self._give(self._free("integer", "end_line"), end, lines[0])
        for name, pattern in (("offset", _OFFSET), ("limit", _LIMIT)):
            if count := self._take(pattern):
                self._give(self._free("integer", name), _number(count[1] or count[2]), count[0])

    def _texts(self) -> None:
        while quoted := self._take(QUOTED):
            value = self._quotes[int(quoted[1])]
            is_path = _PATH.fullmatch(value) and self._free("path")
            self._give(self._free("path" if is_path else "text"), value, value)
        if (name := self._free("path")) and (path := self._take(_PATH, values=2)):
            self._give(name, path[1] or path[2], path[0])
        if (name := self._free("text", "author")) and (author := self._take(_AUTHOR, values=1)):
            self._give(name, author[1], author[0])
        for pattern in (_IDENTIFIER, _NAMED, _PROPER):
            name = self._free("text")
            if not name or (pattern is _PROPER and self._parameters[name].required):
                return
            if named := self._take(pattern, values=1):
                self._give(name, named[1], named[1])
                if pattern is _PROPER or named[0].startswith("about"):
                    self._found.guessed.append(named[1])

    def _choices(self) -> None:
        for name, parameter in self._parameters.items():
            named = {
                choice: word
                for choice in parameter.choices
                for word in re.finditer(r"[\w-]+", self._found.rest)
                if term_set(word[0]) == term_set(choice)
            }
            # "Are all done?" and "which are not done?" need the other rows.
            if len(named) == 1:
                [(choice, word)] = named.items()
                if not _EXCLUDES.search(self._found.rest[: word.start()]):
                    self._found.arguments[name] = choice

    def _take(self, pattern: re.Pattern[str], values: int = 0) -> re.Match[str] | None:
        """With `values`, those groups must hold something besides the operation's own words."""
        text = self._found.rest
        for found in pattern.finditer(text):
            value = next(filter(None, found.groups()[:values]), "")
            plain = value.lower() in FUNCTION_WORDS or not term_set(value) - self._known - GENERIC
            if not values or not plain or re.search("[_/.]", value):
                start, end = found.span(found.lastindex or 0) if values else found.span()
                self._found.rest = f"{text[:start]} {text[end:]}"
                return found
        return None

    def _free(self, kind: str, name: str | None = None) -> str | None:
        """The first parameter of the kind that has no value yet."""
        for own, parameter in self._parameters.items():
            wanted = own == name if name else own != "author"
            if wanted and parameter.kind == kind and own not in self._found.arguments:
                return own
        return None

    def _give(self, name: str | None, value: Scalar, words: str) -> None:
        if name and self._parameters[name].takes(value):
            self._found.arguments[name] = value
        else:
            self._found.unapplied.append(words)


def _number(word: str) -> int:
    return int(word) if word.isdecimal() else _NUMBERS.index(word.casefold()) + 1


def _start_of(period: re.Match[str]) -> str:
    count, unit, current, named, since = (word and word.casefold() for word in period.groups())
    today = date.today()
    if since and since not in _WEEKDAYS:
        return since
    if unit:
        days = min(_number(count or "1") * _DAYS[unit], 36_500)
    elif current:
        passed = {"week": today.weekday(), "month": today.day - 1}
        days = passed.get(current, today.timetuple().tm_yday - 1)
    else:
        days = (today.weekday() - _WEEKDAYS.index(since)) % 7 if since else named == "yesterday"
    return (today - timedelta(days)).isoformat()

"""Fill an operation's parameters from a clause's words, by their kinds and a few usual names."""

import re
from collections.abc import Set
from dataclasses import dataclass, field
from datetime import date, timedelta

from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.terms import term_set
from citevault.readers.operation import Arguments, Operation
from citevault.readers.routing.clauses import QUOTED, Clause
from citevault.readers.routing.vocabulary import FILE_NAME, GENERIC, PATH_PART
from citevault.settings.parameters import Scalar, takes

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
_THE_LATEST = re.compile(r"(?i)\b(?:last|latest|newest|most recent)(?= (\w+))")
_EARLIEST = re.compile(rf"(?i)\b(?:first|oldest|earliest)\b(?: {_NUMBER}\b)?")
_OFFSET = re.compile(r"(?i)\b(?:offset|skip(?:ping)?|after the first) (\d{1,9})\b")
_FILE = rf"(?:{PATH_PART}+/)*(?:{FILE_NAME})"
_PATH = re.compile(
    rf"(?<![\w/.])({_FILE}|{PATH_PART}+/(?:{PATH_PART}+/?)*)(?![\w/(])"
    r"|(?:the|in|under) ([\w.-]+) (?:folder|directory|dir)\b"
    r"|(?<=files )(?:are )?(?:in|under) ([\w-]+)(?=\W*$)"
)
_SPACED_PATH = re.compile(r".+(?:/.*|\.[A-Za-z]\w{0,5})")
_PERSON = r"([^\W\d][\w.@-]*(?: [A-Z]\w+)?|\ue000\d+\ue001)"
_MADE = re.compile(
    rf"\b(?:(?:by|from|author) {_PERSON}|(?:did|has) {_PERSON}(?= (?:commit|chang|push|do)))"
)
# A parameter of one of these names is find only where the clause speaks of that part.
_PEOPLE = dict.fromkeys(("author", "creator", "reporter"), _MADE) | {
    "assignee": re.compile(rf"\b(?:assigned to|assignee(?: is)?|for) {_PERSON}"),
    "owner": re.compile(rf"\b(?:owned by|owner(?: is)?) {_PERSON}"),
}
_NAMED = re.compile(
    r"(?i)\b(?:called|named|titled|matching|containing|mention(?:s|ing)?(?: of)?|about"
    r"|(?:search|grep|look)(?: [\w ]{1,30}?)? for|grep|(?:uses|occurrences) of)"
    r" (?:the (?:word|string|text) )?([\w.-]*\w)"
)
_IDENTIFIER = re.compile(r"\b(\w+_\w+|[a-z]+[A-Z]\w+|[A-Z][a-z]+[A-Z]\w+|\w+(?=\(\))|TODO|FIXME)")
_PROPER = re.compile(r"(?<= )([A-Z][\w-]+(?: (?:(?:of|the) )*[A-Z\d][\w-]*)*)")
_EXCLUDES = re.compile(
    r"(?i)(?:\bnot|\w+n't|\bexcept|\bexcluding|\bother than|\bwithout|\bnon)[ -]?"
    r"(?:(?:yet|been|those|ones|the|for|in|from|by|made|written|named|called) )*$"
)
_ALL = re.compile(r"(?i)^(?:are|is|were|have) all\b")


@dataclass
class Filters:
    rest: str
    """The clause without the words that were taken for filters."""
    arguments: Arguments = field(default_factory=dict)
    unapplied: list[str] = field(default_factory=list)
    guessed: list[str] = field(default_factory=list)
    """The values that were only taken from a name that stands in the clause."""


def filters_for(operation: Operation, clause: Clause, known: Set[str]) -> Filters:
    """Find an operation's arguments in a clause.

    `known` are the terms that describe the operation, which are therefore not values.
    """
    return _ArgumentFinder(operation, clause, known).find()


class _ArgumentFinder:
    """Takes each kind of filter out of one clause in turn, so that no word is used twice."""

    def __init__(self, operation: Operation, clause: Clause, known: Set[str]) -> None:
        self._parameters = operation.parameters
        self._quotes = clause.quotes
        self._known = known
        self._description = operation.description.lower()
        self._found = Filters(clause.text)

    def find(self) -> Filters:
        self._times()
        self._numbers()
        self._people()
        self._quoted()
        self._texts()
        self._choices()
        return self._found

    def _times(self) -> None:
        if period := self._take(_PERIOD):
            self._assign(self._free_parameter("date", "since"), _start_of(period), period)
            if period[0].lower() == "yesterday" and "since" in self._found.arguments:
                self._assign(
                    self._free_parameter("date", "until"), _start_of(period), "until yesterday"
                )
        if other := self._take(_OTHER_TIME):
            self._found.unapplied.append(other[0])

    def _numbers(self) -> None:
        if "start_line" in self._parameters and (lines := self._take(_LINES)):
            start = int(lines[1] or lines[4] or 1)
            self._assign(self._free_parameter("integer", "start_line"), start, lines)
            end = _number(lines[2] or lines[3] or lines[5] or str(start))
            self._assign(self._free_parameter("integer", "end_line"), end, lines)
        # What can be limited to a period lists its newest first.
        if "since" in self._parameters and (earliest := self._take(_EARLIEST)):
            self._found.unapplied.append(earliest[0])
        for name, pattern in (("offset", _OFFSET), ("limit", _LIMIT)):
            if count := self._take(pattern):
                self._assign(
                    self._free_parameter("integer", name), _number(count[1] or count[2]), count
                )
        latest = _THE_LATEST.search(self._found.rest)
        limit = self._free_parameter("integer", "limit")
        if latest and limit and re.search(rf"\b{latest[1].lower()}s\b", self._description):
            self._assign(limit, 1, latest)

    def _people(self) -> None:
        for name, pattern in _PEOPLE.items():
            if self._free_parameter("text", name) and (person := self._take(pattern, values=2)):
                typed = person[person.lastindex or 0]
                self._assign(name, self._unquoted(typed), person)

    def _quoted(self) -> None:
        while quoted := self._take(QUOTED):
            value = self._unquoted(quoted[0])
            name = self._free_parameter("text")
            offering = [
                key
                for key, parameter in self._parameters.items()
                if value.lower() in parameter.choices
            ]
            is_path = _PATH.fullmatch(value) or _SPACED_PATH.fullmatch(value)
            if offering and offering[0] not in self._found.arguments:
                name = offering[0]
                value = value.lower()
            elif is_path and not (name and self._parameters[name].required):
                name = self._free_parameter("path") or name
            self._assign(name, value, quoted)

    def _texts(self) -> None:
        while self._has("path") and (path := self._take(_PATH, values=3)):
            self._assign(self._free_parameter("path"), path[path.lastindex or 0], path)
        for pattern in (_IDENTIFIER, _NAMED, _PROPER):
            name = self._free_parameter("text")
            if not name or (pattern is _PROPER and self._parameters[name].required):
                return
            if named := self._take(pattern, values=1):
                self._assign(name, named[1], named)
                if pattern is _PROPER or named[0].startswith("about"):
                    self._found.guessed.append(named[1])

    def _choices(self) -> None:
        rest = self._found.rest
        for name, parameter in self._parameters.items():
            if not parameter.choices:
                continue
            named = {
                choice: word
                for word in re.finditer(r"[\w-]+", rest)
                for choice in parameter.choices
                if term_set(word[0]) == term_set(choice)
                and choice.endswith("ing") == word[0].endswith("ing")
            }
            if len(named) > 1 and " or " in rest:
                self._found.unapplied.append(" or ".join(named))
            elif len(named) == 1 and not _ALL.match(rest):  # "are all done?" needs the other rows
                [(choice, word)] = named.items()
                self._assign(self._free_parameter("choice", name), choice, word)

    def _take(self, pattern: re.Pattern[str], values: int = 0) -> re.Match[str] | None:
        """Find a pattern in the words that are still unused, and remove it from them.

        If its first `values` groups capture a value, only the value is removed, and one that is
        just a common word or one of the operation's own does not count.
        """
        text = self._found.rest
        for found in pattern.finditer(text):
            value = next(filter(None, found.groups()[:values]), "")
            plain = value.lower() in FUNCTION_WORDS or not term_set(value) - self._known - GENERIC
            if not values or not plain or re.search("[_/.\ue000]", value):
                start, end = found.span(found.lastindex or 0) if values else found.span()
                self._found.rest = f"{text[:start]} {text[end:]}"
                return found
        return None

    def _has(self, kind: str) -> bool:
        return any(parameter.kind == kind for parameter in self._parameters.values())

    def _free_parameter(self, kind: str, name: str | None = None) -> str | None:
        """The first parameter of the kind that has no value yet."""
        for own, parameter in self._parameters.items():
            wanted = own == name if name else own not in _PEOPLE
            if wanted and parameter.kind == kind and own not in self._found.arguments:
                return own
        return None

    def _assign(self, name: str | None, value: Scalar, words: re.Match[str] | str) -> None:
        """Set a parameter, or else list the `words` that asked for it as an unapplied filter."""
        excluded = None
        if not isinstance(words, str):
            excluded = _EXCLUDES.search(words.string[: words.start()][-80:])
            words = words[0]
        if excluded:  # no parameter can say "all but"
            self._found.unapplied.append(self._unquoted(excluded[0] + words))
        elif name and takes(self._parameters[name], value):
            self._found.arguments[name] = value
        else:
            self._found.unapplied.append(self._unquoted(words))

    def _unquoted(self, text: str) -> str:
        return QUOTED.sub(lambda quoted: self._quotes[int(quoted[1])], text)


def _number(word: str) -> int:
    return int(word) if word.isdecimal() else _NUMBERS.index(word.casefold()) + 1


def _start_of(period: re.Match[str]) -> str:
    """Give the first day of a period such as "last week", as an ISO date."""
    count, unit, current, named, since = (word and word.casefold() for word in period.groups())
    today = date.today()
    if since and since not in _WEEKDAYS:
        return since
    if unit:
        days = min(_number(count or "1") * _DAYS[unit], 36_500)
    elif current == "week":
        days = today.weekday()
    elif current == "month":
        days = today.day - 1
    elif current:
        days = today.timetuple().tm_yday - 1
    elif since:
        days = (today.weekday() - _WEEKDAYS.index(since)) % 7
    else:
        days = 1 if named == "yesterday" else 0
    return (today - timedelta(days)).isoformat()

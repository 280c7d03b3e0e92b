"""Spell names, numbers and dates one way, so that a question and a file name can be compared.

"Best Buy" and `BESTBUY` share a key. So do "FY2019" and `2019`, "X-200" and `x200`, and
"3rd March 2024" and `2024-03-03`.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from citevault.evidence.language import FUNCTION_WORDS
from citevault.regexes import lazy_regex

# The most words that are tried as one name.
JOINED = 4
LONGEST_KEY = 60
# A shorter number, such as the 3 of "3 years", names nothing without the word beside it.
FEWEST_DIGITS = 3

# An accent may be a character of its own, as in file names from macOS.
_WORD = lazy_regex(r"[^\W_]++(?:[\u0300-\u036f]++[^\W_]*+)*+")
_YEAR = r"(?:19|20)\d\d"
_YEAR_IN_WORD = lazy_regex(rf"(?<!\d)({_YEAR})(?!\d)")
_SHORT_YEAR = lazy_regex(r"[a-z]{2}(\d\d)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_GAP = r"[\s,._/-]{1,3}"
_DATES = (
    rf"(?P<year>{_YEAR})[._/-](?P<month>\d\d?)(?:[._/-](?P<day>\d\d?))?",
    rf"(?P<year>{_YEAR})(?P<month>\d\d)(?P<day>\d\d)",
    rf"(?P<day>\d\d?)[._/-](?P<month>\d\d?)[._/-](?P<year>{_YEAR})",
    rf"(?P<month>\d\d?)[._/-](?P<day>\d\d?)[._/-](?P<year>{_YEAR})",
    rf"{_DAY}{_GAP}(?:of )?{_MONTH}(?:{_GAP}(?P<year>{_YEAR}))?",
    rf"{_MONTH}{_GAP}{_DAY}(?:{_GAP}(?P<year>{_YEAR}))?",
    rf"{_MONTH}{_GAP}(?P<year>{_YEAR})",
)


class Spelling(NamedTuple):
    """A key, and the stretch of the text that it stands for."""

    key: str
    start: int
    end: int


def spellings(text: str, joined: int = JOINED, *, lower_case: bool = True) -> list[Spelling]:
    """List the keys of a text's words, of its runs of words, and of its dates.

    Without `lower_case`, words and runs that begin with a small letter are left out.
    """
    found = [*_of_words(text, joined, lower_case), *dates(text)]
    return [spelling for spelling in found if len(spelling.key) <= LONGEST_KEY]


def dates(text: str) -> Iterator[Spelling]:
    """Yield the keys of each date: "2024.3" for its month, and ".3.31" for its day.

    A date such as 03/04/2024 is read both ways.
    """
    # The patterns are slow to compile and to run, so each is tried only if it has a chance.
    if not re.search(r"\d(?<![^\W_]\d)", text):  # every date has a number of its own
        return
    has_figures = re.search(_YEAR, text) and re.search(r"\d(?:[._/-]\d|\d{7})", text)
    has_month = re.search(rf"{_MONTH}(?![a-z])", text.casefold())
    for pattern in _DATES:
        if not (has_month if _MONTH in pattern else has_figures):
            continue
        for match in re.finditer(rf"(?<![^\W_]){pattern}(?![^\W_])", text, re.IGNORECASE):
            for key in _date_keys(**match.groupdict()):
                yield Spelling(key, match.start(), match.end())


def words(text: str) -> list[Spelling]:
    """List a text's words, without case or accents."""
    return [Spelling(_folded(match[0]), *match.span()) for match in _WORD.finditer(text)]


def is_date(key: str) -> bool:
    return "." in key


def is_year(key: str) -> bool:
    return bool(_YEAR_IN_WORD.fullmatch(key))


def with_years_apart(text: str) -> str:
    """Put spaces around each year that is part of a word, as in "FY2019"."""
    return " ".join(_YEAR_IN_WORD.sub(r" \1 ", text).split())


def _of_words(text: str, joined: int, lower_case: bool) -> Iterator[Spelling]:
    all_words = list(_WORD.finditer(text))
    for position, word in enumerate(all_words):
        start = word.start()
        if not lower_case and "a" <= text[start] <= "z":
            continue
        run = [_folded(word[0])]
        for part in _parts(run[0]):
            yield Spelling(part, start, word.end())
        for following in all_words[position + 1 : position + joined]:
            run.append(_folded(following[0]))
            if _may_be_one_name(run):
                yield Spelling("".join(run), start, following.end())


def _parts(word: str) -> list[str]:
    """The word, and the year in it with what is on either side: "2023q1" has "2023" and "q1"."""
    if word.isalpha():
        return [word] if len(word) > 1 and word not in FUNCTION_WORDS else []
    parts = dict.fromkeys([word, *_YEAR_IN_WORD.split(word)])
    if short_year := _SHORT_YEAR.fullmatch(word):
        parts[f"20{short_year[1]}"] = None
    return [
        part
        for part in parts
        if len(part) >= (FEWEST_DIGITS if part.isdigit() else 2) and part not in FUNCTION_WORDS
    ]


def _may_be_one_name(keys: Sequence[str]) -> bool:
    """A year is a name by itself, and "of the" is none. A single letter may be a model's."""
    for key in (keys[0], keys[-1]):
        if len(key) > 1 and key in FUNCTION_WORDS:
            return False
    if keys[-1] == "s":  # as in "Acme's"
        return False
    name = "".join(keys)
    return name.isalpha() or not (name.isdigit() or _YEAR_IN_WORD.search(" ".join(keys)))


def _date_keys(month: str, year: str | None, day: str | None = None) -> list[str]:
    number = int(month) if month.isdigit() else _MONTHS.index(_folded(month)[:3]) + 1
    if not 1 <= number <= 12 or not 1 <= int(day or 1) <= 31:
        return []
    keys = []
    if year:
        keys.append(f"{year}.{number}")
    if day:
        keys.append(f".{number}.{int(day)}")
    return keys


def _folded(word: str) -> str:
    if word.isascii():
        return word.lower()
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word.casefold())))

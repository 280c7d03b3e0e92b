"""Tell a record of one day or year from a document that says how things are.

Minutes and old reports have the words of almost any question, and seldom its present answer.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

from citevault.checker.quantities import calendar_names
from citevault.evidence.passage import Evidence
from citevault.regexes import lazy_regex

_PRESENT_TENSE = lazy_regex(
    r"\b(?:is|are|do|does|can|may|must|should|will|how to)\b|\b(?:what|who|where)['’]s\b",
    re.IGNORECASE,
)
_DATE_IN_DIGITS = lazy_regex(r"\b\d\d?/\d\d?/\d\d|\b\d{4}[-/]\d\d[-/]\d\d")
_RECENT_YEAR = lazy_regex(r"(?<!\d)(?:19|20)\d\d(?!\d)")


def asks_about_now(question: str) -> bool:
    """Whether a question is in the present tense, and names no other time."""
    names_a_time = _RECENT_YEAR.search(question) or calendar_names(question)
    return bool(_PRESENT_TENSE.search(question)) and not names_a_time


def records_among(passages: Sequence[Evidence]) -> set[Evidence]:
    """Find the passages that are under a dated heading, in a year's folder, or one of a series.

    A year in a file's name is not enough, since "Handbook 2024" may be the only handbook.
    """
    files = [passage for passage in passages if passage.kind == "file"]
    series = defaultdict(set)
    for passage in files:
        series[_series_of(passage.source)].add(passage.source)
    records = set()
    for passage in files:
        folder, _, name = passage.source.rpartition("/")
        is_one_of_several = len(series[_series_of(passage.source)]) > 1
        if (
            _RECENT_YEAR.search(folder)
            or (_RECENT_YEAR.search(name) and is_one_of_several)
            or any(_has_date(title) for title in [name, *passage.passage.headings])
        ):
            records.add(passage)
    return records


def _series_of(source: str) -> str:
    return _RECENT_YEAR.sub("*", source.rpartition("/")[2])


def _has_date(title: str) -> bool:
    in_words = re.search(r"\d", title) and calendar_names(title)
    return bool(in_words or _DATE_IN_DIGITS.search(title))

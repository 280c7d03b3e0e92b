"""Find the words that narrow a question, among those that no argument took."""

import re

from citevault.readers.routing.filters import english
from citevault.readers.routing.filters.values import PEOPLE
from citevault.readers.routing.filters.wording import Wording, stem_of, stems_of
from citevault.regexes import lazy_regex

_END_OF_OPENING = lazy_regex(r"[:,.;(]|\b(?:whether|and|or|with|by)\b")
_INDEFINITE = ("anything", "something", "everything", "ones")


def unapplied(wording: Wording) -> list[str]:
    """List the narrowing words as they were typed. Neighbours make one filter."""
    filters: list[list[int]] = []
    for position in range(len(wording.words)):
        if not _narrows(wording, position):
            continue
        if filters and _belongs(wording, filters[-1][1], position):
            filters[-1][1] = position
            continue
        start = position
        while wording.at(start - 1).lower in english.LINKS and not wording.at(start - 1).taken:
            start -= 1
        while start < position and wording.at(start).lower == "the":
            start += 1
        filters.append([start, position])
    return [
        wording.question[wording.at(first).start : wording.at(last).end] for first, last in filters
    ]


def _belongs(wording: Wording, last: int, position: int) -> bool:
    """Whether a word continues the filter that ends at `last`, as in "older than a week"."""
    between = [word.lower for word in wording.words[last + 1 : position]]
    if wording.at(last).negates:
        return len(between) <= 3 and all(word.isalpha() for word in between)
    return english.LINKS.issuperset(between) or (between[0] == "than" and len(between) <= 2)


def _narrows(wording: Wording, position: int) -> bool:
    word = wording.at(position)
    if word.taken:
        return False
    if word.refused or word.quoted or word.in_name or word.negates:
        return word.lower not in ("not", "no") or wording.at(position - 1).lower != "or"
    if word.lower in ("i", "my", "mine", "me"):
        return _names_the_caller(wording, position)
    if f"{wording.at(position - 1).lower} {word.lower}" in english.NARROWING_PAIRS:
        return True
    if not word.is_content:
        return False
    if word.lower in english.RECENT or word.lower == "most":
        is_recent = word.lower != "most" or wording.at(position + 1).lower in english.RECENT
        gives_newest = english.RECENT & set(wording.operation.description.lower().split())
        return not (is_recent and (gives_newest or word.stem in wording.known))
    if wording.at(position - 1).lower == "how":  # "how big" asks for a measure
        return False
    if word.stem in wording.own_name or word.stem in _subject(wording.operation.description):
        return _is_other_form(wording, position)
    if word.stem in english.ORDINARY:
        return _is_ordinary_word_a_filter(wording, position)
    if word.stem in wording.known:
        return _picks_rows(wording, position)
    return True


def _is_ordinary_word_a_filter(wording: Wording, position: int) -> bool:
    """Whether a word such as "search" picks rows here, as in "the search container"."""
    word = wording.at(position).lower
    before = wording.at(position - 1).lower
    following = wording.at(position + 1)
    if word in english.NEVER_NARROW or word in wording.operation.description.lower():
        return False
    if word.endswith("ed") and english.describes(word):
        return True
    is_subject = following.stem in _subject(wording.operation.description)
    return is_subject and following.is_content and before in (*english.DETERMINERS, "many")


def _subject(description: str) -> frozenset[str]:
    """The stems of a description's opening phrase, which is true of every row."""
    opening, *_ = _END_OF_OPENING.split(description, maxsplit=1)
    words = opening.lower().split()
    # In "Open and closed tickets" the first word is only one of the possibilities.
    is_whole = description[len(opening) :].startswith((".", ":", ", and"))
    if words and english.describes(words[-1]) and not is_whole:
        words.pop()
    return stems_of(" ".join(words))


def _is_other_form(wording: Wording, position: int) -> bool:
    """Whether a word with the subject's stem is a state of it, as "approved" is of "approvals"."""
    word = wording.at(position).lower
    opening, _, states = wording.operation.description.lower().partition(":")
    if not english.describes(word) or word in opening or wording.asks_whether(position):
        return False
    return word in states or (word.endswith("ed") and word not in wording.operation.words.split())


def _picks_rows(wording: Wording, position: int) -> bool:
    """Whether a word that the operation knows picks some rows, rather than naming them all.

    Its place decides: "my tickets" names them, and "urgent tickets" or "which are urgent" picks.
    """
    word = wording.at(position).lower
    before = wording.at(position - 1)
    following = wording.at(position + 1)
    description = wording.operation.description.lower()
    if following.is_content and f"{word} {following.lower}" in description:
        return False
    is_asked = wording.opening(position)[:1] == ["when"]
    is_told = wording.at(position).stem in stems_of(description)
    if is_asked or (is_told and wording.asks_whether(position)):
        return False
    if english.is_plural(following.lower) and following.is_content:
        return True
    earlier = [each for each in wording.opening(position) if each not in ("still", "now", "very")]
    if not earlier and following.is_content:  # a command, as in "open a.py"
        return False
    # A noun that the operation knows only as a participle picks too: "merges" and "merged".
    own_words = re.findall(r"\w+", f"{description} {wording.operation.words}".lower())
    forms = [each for each in own_words if stem_of(each) == wording.at(position).stem]
    if english.describes(word) or (forms and all(map(english.describes, forms))):
        return True
    link = earlier[-1] if earlier else ""
    follows_subject = any(map(english.is_plural, earlier[:-1]))
    if follows_subject and (link in ("with", "have", "has") or link in english.BE):
        return True
    is_subject = len(earlier) == 1 and link in english.AUXILIARIES
    if is_subject or english.is_plural(word) or word in wording.operation.parameters:
        return False
    follows_noun = english.is_plural(link) and before.is_content
    return follows_noun or link in english.BE or link in _INDEFINITE


def _names_the_caller(wording: Wording, position: int) -> bool:
    """Whether "my" or "I" picks the caller's rows from among other people's."""
    operation = wording.operation
    if operation.policy == "owner" or not PEOPLE.keys() & operation.parameters.keys():
        return False
    word = wording.at(position).lower
    before = wording.at(position - 1).lower
    if word == "my":
        owned = wording.words[position + 1 : position + 4]
        return any(f"{each.stem}s" in operation.description for each in owned if each.is_content)
    if word == "i":
        return before in ("did", "have") or english.is_plural(before)
    return word == "mine" or before in ("by", "from", "to")

"""A document's card lists what it is called, so that a query can be seen to name it.

The card is stored as marked terms of one of the document's passages. So it is filtered, copied and
purged with that passage, and a look-up reads one posting for each document that has the key.
"""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import filterfalse
from typing import Literal

from citevault.evidence.passage import Passage
from citevault.evidence.spellings import dates, is_date, spellings, words
from citevault.evidence.terms import term_set
from citevault.index import bm25, keywords
from citevault.index.filters import Filter
from citevault.index.passages import count_in
from citevault.regexes import lazy_regex
from citevault.store import Transaction

Role = Literal["name", "word", "opening"]
"""Why a key is on a card.

name: a proper name, a number or a date in the path or the title.
word: an ordinary word there.
opening: a proper name, a number or a date at the start of the text.
"""
Card = dict[str, Role]
"""By key, as `spellings` makes them."""

# A document with fewer passages is found well enough by the path and title that each of them has.
LONG = 4
OPENING_CHARS = 1000
# This many passages, spread over a document, show which words it writes as names.
SAMPLED = 100
# A word of a path or title is ordinary if the text has it in lower case this much of the time.
ORDINARY = 1 / 3
# An opening has many capitals that mark no name, so less is enough there.
ORDINARY_IN_OPENING = 0.05
# A key that this many documents have tells none of them apart.
MOST_CARDS = 200
# Nor does a word that is in this many times as many passages as those documents have.
WIDESPREAD = 2

# No ordinary term begins with "#".
_MARKS: dict[Role, str] = {"name": "#n", "word": "#w", "opening": "#o"}
# One or two words that each begin with a capital or a digit: "Acme", "Best Buy" or "X-200".
_WITH_CAPITALS = lazy_regex(r"[^\W_a-z]\w*(?:(?:-|[^\S\n]+)[^\W_a-z]\w*)?")
_LETTERS = lazy_regex(r"[^\W\d_]+")
_ASCII_BREAKS = bytes(
    byte if byte >= 128 or chr(byte).isalpha() else ord(" ") for byte in range(256)
)


def card_of(where: str, title: str, passages: Sequence[Passage]) -> Card:
    """Make a document's card. `where` has the words of its path."""
    if len(passages) < LONG or passages[0].syntax in ("turns", "code", "data"):
        # Only a date is written in too many ways for a passage's own terms to find it.
        return {date.key: "name" for label in (where, title) for date in dates(label)}
    sample = passages[:: 1 + len(passages) // SAMPLED]
    case = _LetterCase(" ".join(passage.text for passage in sample))
    # A file name may run together words that the opening has apart, as in NORTHWINDTRADERS.
    file_words = "".join(f" {word.key}" for word in words(where))
    card: Card = {}
    for key in _opening_keys(passages, case):
        begins_file_word = len(key) > 2 and f" {key}" in file_words
        card[key] = "name" if key.isalpha() and begins_file_word else "opening"
    for label in (where, title):
        for key, start, end in spellings(label):
            written = label[start:end]
            # A file name's case says nothing, but a title would give a name its capital.
            is_marked = label == where or not written.islower() or not key.isalpha()
            is_name = is_marked and _is_proper(key, written, case, ORDINARY)
            if is_name or card.get(key) == "name":
                card[key] = "name"
            else:
                card[key] = "word"
    return card


def as_terms(card: Card) -> str:
    return " ".join(_MARKS[role] + key for key, role in card.items())


def having(tx: Transaction, keys: Collection[str], within: Filter) -> dict[int, Card]:
    """Find the cards that have any of these keys, by source id. Each is cut down to those keys."""
    meanings = {mark + key: (key, role) for key in keys for role, mark in _MARKS.items()}
    cards: dict[int, Card] = {}
    holders: dict[str, list[int]] = {}
    for term, sources in keywords.sources_having(tx, list(meanings), within, MOST_CARDS).items():
        key, role = meanings[term]
        for source in sources:
            cards.setdefault(source, {})[key] = role
            holders.setdefault(key, []).append(source)
    topics = {key for key, sources in holders.items() if _is_topic(tx, key, sources)}
    return {
        source: {key: role for key, role in card.items() if key not in topics}
        for source, card in cards.items()
        if not topics.issuperset(card)
    }


def _is_topic(tx: Transaction, key: str, sources: Sequence[int]) -> bool:
    """Whether a word is used far beyond the documents whose cards have it, as "DNA" may be."""
    if not key.isalpha():
        return False
    most = WIDESPREAD * count_in(tx, sources)
    return all(bm25.is_in_more_than(tx, term, most) for term in term_set(key))


def _opening_keys(passages: Sequence[Passage], case: "_LetterCase") -> Iterator[str]:
    """Yield the keys of the dates, numbers and proper names at the start of a document."""
    opening = ""
    for passage in passages:
        opening = f"{opening}\n{passage.text}"[:OPENING_CHARS]
        if len(opening) == OPENING_CHARS:
            break
    opening = unicodedata.normalize("NFC", opening)
    found = spellings(opening, joined=2, lower_case=False)
    for key, written in dict.fromkeys((key, opening[start:end]) for key, start, end in found):
        is_marked = is_date(key) or _WITH_CAPITALS.fullmatch(written)
        if is_marked and _is_proper(key, written, case, ORDINARY_IN_OPENING):
            yield key


class _LetterCase:
    """Counts how a text writes each of its words."""

    def __init__(self, text: str) -> None:
        # Cutting at what is plainly no letter leaves few pieces that need the slower pattern.
        pieces = text.encode(errors="replace").translate(_ASCII_BREAKS).decode().split()
        self._as_written = Counter(pieces)
        for piece in list(filterfalse(str.isascii, self._as_written)):
            count = self._as_written.pop(piece)
            for word in _LETTERS.findall(piece):
                self._as_written[word] += count
        self._with_capitals: dict[str, int] = {}
        for word in filterfalse(str.islower, self._as_written):
            lower = word.lower()
            self._with_capitals[lower] = self._with_capitals.get(lower, 0) + self._as_written[word]

    def lower_share(self, word: str) -> float:
        """The share of a word's uses that are in lower case, as it is given."""
        lower = self._as_written.get(word) if word.islower() else 0
        return lower / (lower + self._with_capitals.get(word, 0)) if lower else 0


def _is_proper(key: str, written: str, case: _LetterCase, ordinary: float) -> bool:
    """Whether a key has a number in it, or else only words that are seldom in lower case."""
    if not key.isalpha():
        return True
    lower = written.lower()
    if lower.isalpha():  # one word, as most are
        return case.lower_share(lower) < ordinary
    return all(case.lower_share(word) < ordinary for word in _LETTERS.findall(lower))

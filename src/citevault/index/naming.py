"""Find the documents that a query names, and what it asks of them.

In "What were Best Buy's inventories in FY2019?", the company and the year choose a report. Inside
it they only bring up the passages that repeat them, so the search is for the rest of the query.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.spellings import (
    Spelling,
    is_date,
    is_year,
    spellings,
    with_years_apart,
    words,
)
from citevault.evidence.terms import term_set
from citevault.index import cards, passages
from citevault.index.cards import Card, Role
from citevault.index.filters import Filter
from citevault.store import Transaction

# Worth is counted in names: 1 is a name in the path or title of just one document.
WORTH: dict[Role, float] = {"name": 1.0, "word": 0.5, "opening": 0.5}
# A report covers the years before its own, and not those after. So of the years that a query
# gives, all but the last have only this share of their worth.
EARLIER_YEAR = 0.5
# With less than this, the best document is not named. A name that 40 share is just enough.
ENOUGH = 0.3
# With this much, a query may be surely about it. A name that 14 share is just enough.
SURE = 0.5
# A document of fewer passages is called by its topic, which the query needs: "What does Sync cost?"
VERY_LONG = 30
# Other documents are searched too if they are at most this far behind it.
MARGIN = 0.6
# Those that are at most this far behind are as likely to be meant.
LEVEL = 0.25
# A passage's score is multiplied by this for each name that it and its document lack.
LACKING = 0.5

Credit = dict[str, float]
"""What each word or date of the query is worth to a document or a passage."""

_YEARS = "the years"
"""In a `Credit`, all years count as this one word, since a document is of one year."""


@dataclass(frozen=True)
class Named:
    """What a query names."""

    sources: list[int]
    """The documents, best first."""
    rest: str
    """What to search them for. If `is_sure`, the query without their name."""
    is_sure: bool
    """Whether the name is that of a very long document, or has a number or a date in it."""
    credits: Mapping[int, Credit]
    """By source id, for each document whose card has any of the query's words."""
    rivals: Collection[int]
    """The documents that are called by any of the query's names."""
    terms: Mapping[str, set[str]]
    """For each word of the best document's credit, the terms of a passage that says it."""

    def weights(self, tx: Transaction, ids: Sequence[int]) -> dict[int, float]:
        """Weigh passages by how much of the name they have, on their card or in their own text."""
        best = self.credits[self.sources[0]]
        weights = {}
        wanted = {term for terms in self.terms.values() for term in terms}
        for passage, (source, own) in passages.having_terms(tx, ids, wanted).items():
            credit = dict(self.credits.get(source, {}))
            for word, terms in self.terms.items():
                # The manual of one model mentions others, and is still not their manual.
                is_in_passing = source in self.rivals and not word.isalpha()
                if not is_in_passing and terms <= own:
                    credit[word] = max(credit.get(word, 0), best[word])
            weights[passage] = LACKING ** max(sum(best.values()) - sum(credit.values()), 0)
        return weights


def named_by(tx: Transaction, query: str, within: Filter) -> Named | None:
    """Find the documents that a query names, among those that the filter allows."""
    keys = spellings(query)
    found = _with_capitals(cards.having(tx, {each.key for each in keys}, within), query, keys)
    uses = Counter(key for card in found.values() for key in card)
    keys = [each for each in keys if each.key in uses]
    worths = _worths(query, keys, uses)
    credits = {source: _credit(card, worths) for source, card in found.items()}
    totals = {
        source: sum(credits[source].values())
        for source, card in found.items()
        if set(card.values()) != {"word"}  # ordinary words alone give a topic, not a name
    }
    sources = _near_best(totals, MARGIN)
    if not sources:
        return None
    likeliest = [found[source] for source in _near_best(totals, LEVEL)]
    own_keys = [each for each in keys if each.key in likeliest[0]]
    is_sure = totals[sources[0]] >= SURE and _is_more_than_a_topic(tx, sources[0], likeliest[0])
    return Named(
        sources=sources,
        rest=_without_name(query, own_keys, likeliest) if is_sure else query,
        is_sure=is_sure,
        credits=credits,
        rivals={source for source, card in found.items() if "name" in card.values()},
        terms={word: _terms(word, each, query) for each in own_keys for word in worths[each.key]},
    )


def _is_more_than_a_topic(tx: Transaction, source: int, card: Card) -> bool:
    names = [key for key, role in card.items() if role == "name"]
    if not all(map(str.isalpha, names)):
        return True
    return bool(names) and passages.count_in(tx, [source]) >= VERY_LONG


def _with_capitals(found: dict[int, Card], query: str, keys: Sequence[Spelling]) -> dict[int, Card]:
    """Take an ordinary word of a title for a name if the query gives it a capital: "the Lease"."""
    if not any(word.islower() and word not in FUNCTION_WORDS for word in query.split()):
        return found  # where all words have capitals, they mark nothing
    capitalised = {key for key, start, _ in keys if start > 0 and query[start].isupper()}
    return {
        source: card | {key: "name" for key in capitalised if card.get(key) == "word"}
        for source, card in found.items()
    }


def _worths(query: str, keys: Sequence[Spelling], uses: Counter[str]) -> dict[str, Credit]:
    """Give each key a worth by how few cards have it, and give that to each of its words."""
    last_year = max(filter(is_year, uses), default=None)
    worths = {}
    for key, start, end in keys:
        worth = max(1 - math.log(uses[key], cards.MOST_CARDS), 0)
        if is_year(key):
            worths[key] = {_YEARS: worth if key == last_year else EARLIER_YEAR * worth}
        elif is_date(key):
            worths[key] = {key: worth}
        else:
            # `BESTBUY` is worth as much as `Best Buy`.
            worths[key] = {word.key: worth for word in words(query[start:end])}
    return worths


def _credit(card: Card, worths: Mapping[str, Credit]) -> Credit:
    """Credit each word once, by the best of the keys that it is part of."""
    credit: Credit = {}
    for key, role in card.items():
        for word, worth in worths[key].items():
            credit[word] = max(credit.get(word, 0), WORTH[role] * worth)
    return credit


def _near_best(totals: Mapping[int, float], margin: float) -> list[int]:
    least = max(max(totals.values(), default=0) - margin, ENOUGH)
    near = [source for source, total in totals.items() if total >= least]
    # Rounded, so that the order in which a sum was added up decides no tie.
    return sorted(near, key=lambda source: (-round(totals[source], 6), source))[: cards.MOST_CARDS]


def _terms(word: str, spelling: Spelling, query: str) -> set[str]:
    """The terms of a passage that says a word of a `Credit`."""
    if word == _YEARS:
        return {spelling.key}
    if is_date(word):
        # "3rd of March" is also written "March 3".
        written = re.sub(r"(?<=\d)[a-z]{2}\b| of\b", "", query[spelling.start : spelling.end])
        return term_set(written)
    return term_set(word)


def _without_name(query: str, keys: Sequence[Spelling], likeliest: Sequence[Card]) -> str:
    """Take out the name that all these documents have. What tells them apart stays.

    So does a name that is only in an opening, since few of the document's passages are about it.
    """
    kept = list(query)
    for key, start, end in keys:
        if all(card.get(key) == "name" for card in likeliest):
            if re.match(r"['’]s\b", query[end:]):
                end += 2
            kept[start:end] = " " * (end - start)
    rest = "".join(kept)
    if all(word.key in FUNCTION_WORDS for word in words(rest)):
        rest = query
    return with_years_apart(rest)

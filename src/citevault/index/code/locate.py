"""Find the lines that answer a question: look up its names, and else give the best places."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from citevault.encoders import Encoders
from citevault.errors import ModelUnavailable
from citevault.evidence.code.places import Place
from citevault.evidence.terms import term_set
from citevault.index.code import ranking
from citevault.index.code.files import likely_files
from citevault.index.code.lookup import Lookup
from citevault.index.code.question import BOUNDS, CodeQuestion
from citevault.index.code.stretches import (
    DEFINITION_LINES,
    SCREEN_LINES,
    Stretch,
    Texts,
    distinct,
    share_of_screen,
    size,
)

MOST_NAMES = 3
# The best three places are given. More follow only while all have fewer lines than this.
LEAST_PLACES = 3
MOST_PLACES = 5
ENOUGH_LINES = 30
LISTED = 20
# Of this many places, those with only a few lines between them are read as one.
JOINED = 10
GAP_LINES = 6


@dataclass(frozen=True, kw_only=True)
class Located:
    stretches: list[Stretch]
    """The answer, best first. Together they are about a screenful."""
    further: list[Stretch] = field(default_factory=list)
    is_exact: bool = False
    """Whether they are all that the question asks for, and not only the likeliest."""
    is_doubtful: bool = False
    """Whether they are only the closest, with no good sign that they answer."""
    notes: list[str] = field(default_factory=list)


class Locator:
    """Looks for one question's answer in LF texts, by file name.

    `prepare` is applied to a text before it is parsed, which most never are.
    """

    def __init__(
        self, question: CodeQuestion, files: Mapping[str, str], prepare: Callable[[str], str] = str
    ) -> None:
        self._question = question
        self._texts = Texts(files, prepare, keeps_signatures=question.asks_for_value)
        self._lookup = Lookup(question, self._texts)
        self._notes = self._lookup.notes

    def text(self, file: str) -> str:
        return self._texts.text(file)

    def locate(self, encoders: Encoders, *, only_lookups: bool = False) -> Located:
        """Look up the names that the question gives, and else rank every place against it."""
        question = self._question
        looked_up = {name: self._lookup.find(name) for name in question.names[:MOST_NAMES]}
        found = {name: each for name, each in looked_up.items() if each.stretches}
        named = distinct([stretch for each in found.values() for stretch in each.stretches])
        lacks_name = any(
            each.is_namesake or (question.is_surely_code(name) and not each.stretches)
            for name, each in looked_up.items()
        )
        is_whole = bool(found) and all(each.is_whole for each in found.values())
        wants_lines = question.asks_where_set or question.asks_for_uses
        has_terms = question.conditions <= self._texts.terms_of(named)
        if is_whole and (wants_lines or has_terms):
            return Located(
                stretches=named, is_exact=not lacks_name, is_doubtful=lacks_name, notes=self._notes
            )
        if named and wants_lines:
            return Located(stretches=named, is_doubtful=True, notes=self._notes)
        if only_lookups and not wants_lines:
            return Located(stretches=named[:1], notes=self._notes)

        likely = likely_files(question, self._texts.files)
        files = {file: self.text(file) for file in [*likely, *(each.file for each in named)]}
        ranked = ranking.Ranking(question, files, names=found.keys(), lead=named[:1])
        order = self._in_order(ranked, encoders)
        places = list(order)
        is_doubtful = lacks_name or not ranked.is_convincing(order)
        name = self._described(places[0]) if wants_lines and places else None
        # If other constants fit almost as well, they are shown beside it.
        if name and (only_lookups or question.asks_for_uses or not is_doubtful):
            described = self._lookup.find(name, home=places[0].file).stretches
            return Located(stretches=distinct(described), is_exact=True, notes=self._notes)
        if only_lookups:
            return Located(stretches=[])
        whole = [Stretch(place.file, place.first, place.last) for place in places]
        return self._screenful([*named[:1], *whole], ranked.rarity, is_doubtful=is_doubtful)

    def _screenful(
        self, ranked: list[Stretch], rarity: Mapping[str, float], *, is_doubtful: bool
    ) -> Located:
        whole = self._joined(distinct(ranked)[:LISTED])
        most = share_of_screen(whole[:LEAST_PLACES])
        found = [self._texts.part_of(each, most, rarity) for each in whole]
        count = LEAST_PLACES
        while count < MOST_PLACES and size(found[: count + 1]) <= ENOUGH_LINES:
            count += 1
        return Located(
            stretches=found[:count],
            further=found[count:],
            is_doubtful=is_doubtful,
            notes=self._notes,
        )

    def _joined(self, ranked: list[Stretch]) -> list[Stretch]:
        """Join each of the best stretches to a better one right beside it, while all still fit."""
        joined: list[Stretch] = []
        for position, each in enumerate(ranked[:JOINED]):
            # Those still to come need their room too, or what was joined would be cut again.
            shown = [*joined, *ranked[position + 1 :]][:LEAST_PLACES]
            for at, better in enumerate(joined[:LEAST_PLACES]):
                both = Stretch(
                    each.file, min(each.first, better.first), max(each.last, better.last)
                )
                added = size([both]) - size([better])
                is_beside = each.file == better.file and added - size([each]) <= GAP_LINES
                fits = size(shown) + added <= SCREEN_LINES
                if is_beside and fits and size([both]) <= DEFINITION_LINES:
                    joined[at] = both
                    break
            else:
                joined.append(each)
        return distinct([*joined, *ranked[JOINED:]])

    def _in_order(self, ranked: ranking.Ranking, encoders: Encoders) -> dict[Place, float]:
        if encoders.understands(self._question.text):
            try:
                return ranked.by_models(encoders)
            except ModelUnavailable as error:
                self._notes.append(f"Code was ranked by keywords alone. {error}")
        return ranked.by_keywords()

    def _described(self, place: Place) -> str | None:
        """Give the name in a place that the question describes, as "the restart limit" does."""
        if place.kind != "value" and not self._question.asks_for_uses:
            return None
        terms = set(self._question.terms)
        name = max(place.names, key=lambda name: len(terms & term_set(name)), default="")
        said = term_set(f"{name} {place.file} {place.remarks}")
        return name if terms & term_set(name) and terms - BOUNDS <= said else None

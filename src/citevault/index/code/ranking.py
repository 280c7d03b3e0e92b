"""Rank definitions against a question in plain words: by keywords, then with the small models."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from citevault.encoders import Encoders
from citevault.evidence.code.places import Place
from citevault.index.code.candidates import Candidate, candidates_in, uses
from citevault.index.code.files import ASIDE_KEYWORDS, is_aside
from citevault.index.code.forms import forms_of
from citevault.index.code.names import gains_by_name
from citevault.index.code.question import CodeQuestion
from citevault.index.code.stretches import Stretch

# How many places are embedded, and how many reranked.
EMBEDDED = 80
RERANKED = 24
# If the question asks for a constant, this many more constants are embedded.
VALUES = 80
# The constants that this many of the best places use are ranked too.
FOLLOWED = 10

# How soon more uses of a term stop counting in BM25.
SATURATION = 1.2

# The weights of the final score. They were chosen on benchmarks/code_questions.jsonl.
KEYWORDS = 0.35
SUMMARY = 2.0
HEADLINE = 0.5
MODULE = 0.7
LOGIT = 0.09
LOWEST_LOGIT = -12.0
LENGTH = 0.08
WANTED_VALUE = 0.6
NO_LOGIC = -0.2
# A place gains this share of the score of the best place that uses it, since a
# function often matches the question's words and leaves the decision to a constant or a helper.
FROM_USER = 0.2
# Only places within this much of the best pass anything on.
CONTENDS = 1.2
# For a test or a document.
ASIDE = -0.9

# The best place counts as an answer if it leads the fourth, which may not be shown, by this
# much, and has this share of the question's terms, weighed by their rarity.
CLEAR_LEAD = 0.5
COVERED = 0.5

_NUMBER = re.compile(r"=\s*-?\d|#define \w+ +\(?-?\d")
_GIVEN_LITERAL = re.compile(r"\b(\w+)(?:: \w+)? ?= ?-?\d")


class Ranking:
    """The places of some files, scored against one question.

    `names` are those of its identifiers that were found, and `lead` has the best lines for them.
    """

    def __init__(
        self,
        question: CodeQuestion,
        files: Mapping[str, str],
        *,
        names: Collection[str],
        lead: Sequence[Stretch],
    ) -> None:
        self._question = question
        self._aside = {file for file in files if is_aside(file, question)}
        candidates = candidates_in(files)
        places = [each.place for each in candidates]
        self._naming = gains_by_name(places, names, lead)
        self.rarity: dict[str, float] = {}
        self._matched: dict[Place, set[str]] = defaultdict(set)
        scores = self._bm25(candidates)
        best = sorted(scores, key=lambda each: -scores[each])[:EMBEDDED]
        self._homes = Counter(name for each in candidates for name in each.place.names)
        # A constant has few words of its own, so it may be found only through what uses it.
        constants = [
            each
            for each in candidates
            if each.place.kind == "value"
            and any(uses(user.place, each.place, self._homes) for user in best[:FOLLOWED])
        ]
        wanted = [each for each in scores if self._is_wanted_value(each.place)]
        wanted.sort(key=lambda each: -scores[each])
        naming = [each for each in scores if each.place in self._naming]
        naming.sort(key=lambda each: -scores[each])
        self._best = list(
            dict.fromkeys([*best, *constants[:RERANKED], *wanted[:VALUES], *naming[:RERANKED]])
        )
        self._keywords = {each: scores.get(each, 0) / scores[best[0]] for each in self._best}

    def by_keywords(self) -> dict[Place, float]:
        return self._in_order(
            {each: self._keywords[each] + self._prior(each) for each in self._best}
        )

    def by_models(self, encoders: Encoders) -> dict[Place, float]:
        """Rank with the embedder and the reranker. Raises `ModelUnavailable`."""
        question = self._question
        if len(self._best) < 2:
            return self.by_keywords()
        views = {each: (each.summary(), each.headline(), each.module()) for each in self._best}
        distinct = list(dict.fromkeys(text for texts in views.values() for text in texts))
        asked, *vectors = encoders.embedder().embed([question.text, *distinct])
        cosines = {text: float(v @ asked) for text, v in zip(distinct, vectors, strict=True)}
        scores = {}
        for each, (summary, headline, module) in views.items():
            scores[each] = (
                SUMMARY * cosines[summary]
                + HEADLINE * cosines[headline]
                + MODULE * cosines[module]
                + self._prior(each)
            )
        leading = sorted(scores, key=lambda each: -scores[each] - self._keywords[each])[:RERANKED]
        texts = [each.prose(set(question.terms)) for each in leading]
        for each, logit in zip(
            leading, encoders.reranker().score(question.text, texts), strict=True
        ):
            scores[each] += LOGIT * max(logit - LOWEST_LOGIT, 0)
        for each in scores:
            scores[each] += KEYWORDS * self._keywords[each] + LENGTH * math.log(1 + each.length)
        return self._in_order(scores)

    def is_convincing(self, ranked: Mapping[Place, float]) -> bool:
        """Whether the first of the ranked places is clearly ahead, and has the rare terms."""
        if not ranked:
            return False
        best, *others = ranked
        if len(others) >= 3 and ranked[best] - ranked[others[2]] < CLEAR_LEAD:
            return False
        matched = sum(self.rarity[term] for term in self._matched[best])
        return matched >= COVERED * sum(self.rarity.values())

    def _bm25(self, candidates: list[Candidate]) -> dict[Candidate, float]:
        usual_length = sum(each.length for each in candidates) / (len(candidates) or 1) or 1
        having = defaultdict(list)
        for each in candidates:
            for term in each.terms:
                having[term].append(each)

        def rarity(term: str) -> float:
            return math.log(1 + len(candidates) / (1 + len(having.get(term, ()))))

        scores: dict[Candidate, float] = defaultdict(float)
        for term in self._question.terms:
            self.rarity[term] = rarity(term)
            best: dict[Candidate, float] = defaultdict(float)
            for form, share in forms_of(term, self._question, having).items():
                weight = share * min(rarity(term), rarity(form))
                if form == self._question.compounds.get(term):
                    weight = rarity(form)
                for each in having.get(form, ()):
                    frequency = each.frequency(form, usual_length)
                    best[each] = max(best[each], weight * frequency / (SATURATION + frequency))
            for each, score in best.items():
                self._matched[each.place].add(term)
                scores[each] += score * (ASIDE_KEYWORDS if each.place.file in self._aside else 1)
        return scores

    def _prior(self, candidate: Candidate) -> float:
        """Score a place by its kind, and by whether it has the question's names."""
        place = candidate.place
        score = ASIDE if place.file in self._aside else 0.0
        score += self._naming.get(place, 0)
        if place.kind in ("type", "other"):
            score += NO_LOGIC
        if self._is_wanted_value(place):
            score += WANTED_VALUE
        elif place.kind == "value" and self._question.asks_for_behaviour:
            score += NO_LOGIC
        return score

    def _is_wanted_value(self, place: Place) -> bool:
        """Whether the question asks for a constant, and this is one: a number, for an amount."""
        if not self._question.asks_for_value:
            return False
        if place.kind != "value":
            # An argument or a parameter's default counts if two of the terms make its name.
            names = [name.lower() for name in _GIVEN_LITERAL.findall(place.text)]
            return any(sum(term in name for term in self._question.terms) > 1 for name in names)
        return not self._question.asks_for_amount or bool(_NUMBER.search(place.text))

    def _in_order(self, scores: Mapping[Candidate, float]) -> dict[Place, float]:
        floor = max(scores.values(), default=0) - CONTENDS
        final = {}
        for each, score in scores.items():
            place = each.place
            of_users = [
                scores[user] - floor for user in scores if uses(user.place, place, self._homes)
            ]
            final[place] = score + FROM_USER * max([0, *of_users])
        return dict(sorted(final.items(), key=lambda item: -item[1]))

"""Rank definitions against a question in plain words: by keywords, then with the small models."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import PurePosixPath

from citevault.encoders import Encoders
from citevault.evidence.code.places import Place, module_name, places_in, without_remarks
from citevault.evidence.code.trees import grammar_of
from citevault.evidence.terms import indexed, term_set
from citevault.index.code.question import CodeQuestion
from citevault.index.code.stretches import Stretch

# How many files are parsed, how many of their places are embedded, and how many reranked.
FILES = 200
EMBEDDED = 80
RERANKED = 24
# If the question asks for a constant, this many more constants are embedded.
VALUES = 80
# The constants that this many of the best places use are ranked too.
FOLLOWED = 10
# A constant is described by this many places that name it in its file, and as many elsewhere.
USERS = 8

# BM25's two constants.
SATURATION = 1.2
LENGTH_SHARE = 0.6
# What a term counts for, against once in the text: in a name or path, and in what is only near.
IN_NAME = 1.5
NEARBY = 0.5
# Code shortens words, as in `environ` and `max`. Such a term counts for this much.
SHORTENED = 0.5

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
# A place gains this if its code has a name that the question gives, and again if it tests it.
HAS_NAME = 0.5
# A function gains this if the one that was asked about calls it, within this many calls.
HELPER = 0.7
HELPER_DEPTH = 2
# A place gains this share of the score of the best place that uses it, since a
# function often matches the question's words and leaves the decision to a constant or a helper.
FROM_USER = 0.2
# Only places within this much of the best pass anything on.
CONTENDS = 1.2
# Tests and documents repeat a question's words more than the code that decides it.
ASIDE_KEYWORDS = 0.5
ASIDE = -0.9

# The best place counts as an answer if it leads the fourth, which may not be shown, by this
# much, and has this share of the question's terms, weighed by their rarity.
CLEAR_LEAD = 0.5
COVERED = 0.5

# What a constant's name says where a question says "limit" or "size".
_IN_CONSTANTS = [
    (term_set("limit cap maximum largest longest"), term_set("max most limit cap")),
    (term_set("minimum smallest shortest"), term_set("min least")),
    (term_set("number"), term_set("many count")),
    (term_set("size"), term_set("bytes chars length")),
]
_ASIDE_FOLDER = re.compile(r"(?:^|/)_*(test|spec|bench|example|fixture|vendor|doc)\w{0,5}/")
_TEST_FILE = re.compile(r"(?:^|/)test_|[._](?:test|spec)\.|[a-z]Tests?\.")
_NOT_CODE = (".md", ".rst", ".txt", ".jsonl", ".csv", ".tsv", ".lock", ".log", ".svg")
_IMPORT = re.compile(r"(?:from|import|use|package|#include|if TYPE_CHECKING)\b")
_NUMBER = re.compile(r"=\s*-?\d|#define \w+ +\(?-?\d")
_GIVEN_LITERAL = re.compile(r"\b(\w+)(?:: \w+)? ?= ?-?\d")
CONDITION = re.compile(r"\b(?:if|elif|while|switch|match|case)\b")
_WORD = re.compile(r"[^\W_]+")


def is_aside(file: str, question: CodeQuestion) -> bool:
    """Whether a file is a test, an example or a document, and the question is not about those."""
    if folder := _ASIDE_FOLDER.search(file):
        kind = folder[1]
        return not re.search(rf"\b{kind}(?:s|marks?|umentation)?\b", question.text.lower())
    if _TEST_FILE.search(file):
        return "test" not in question.terms
    return file.lower().endswith(_NOT_CODE)


def likely_files(question: CodeQuestion, files: Mapping[str, str]) -> list[str]:
    """Choose the files that are worth parsing, by the rare terms that they have."""
    present = {file: term_set(f"{file} {text}") for file, text in files.items()}
    vocabulary = set().union(*present.values())
    scores: dict[str, float] = defaultdict(float)
    for term in question.terms:
        forms = _forms(term, question, vocabulary)
        having = [file for file, terms in present.items() if not terms.isdisjoint(forms)]
        for file in having:
            share = 1 if term in present[file] else SHORTENED
            scores[file] += share * math.log(1 + len(files) / len(having))
    for file in scores:
        scores[file] *= ASIDE_KEYWORDS if is_aside(file, question) else 1
        scores[file] /= math.log(2000 + len(files[file]))  # a long file has every word somewhere
    return sorted(scores, key=lambda file: -scores[file])[:FILES]


def _forms(term: str, question: CodeQuestion, vocabulary: Collection[str]) -> dict[str, float]:
    """Weigh a term, and the other ways in which code may write it."""
    forms = {term: 1.0}
    for other in vocabulary:
        is_shorter = 3 <= len(other) <= len(term) - 2 and term.startswith(other)
        is_longer = len(other) > len(term) >= 4 and other.startswith(term)
        if (is_shorter or is_longer) and other.isalpha():
            forms[other] = SHORTENED
    for asked, written in _IN_CONSTANTS:
        if term in asked:
            forms |= dict.fromkeys(written, 1.0)
    if (compound := question.compounds.get(term)) and compound in vocabulary:
        forms |= {compound: 1.0, term: SHORTENED}
    return forms


class _Candidate:
    """A place, with what else describes it: its file's opening comment, and a constant's uses."""

    def __init__(self, place: Place, about: str, users: Sequence[Place]) -> None:
        self.place = place
        self._about = about
        lines = (line for user in users for line in user.text.split("\n"))
        self._uses = "\n".join([line for line in lines if any(n in line for n in place.names)][:4])
        self.counts = Counter(indexed(f"{place.text} {self._uses}").split())
        self.length = self.counts.total()
        self.named = term_set(" ".join(place.names))
        self.in_path = term_set(" ".join([place.file, *place.owners]))
        self._purpose = " ".join(
            f"{_words(' '.join(user.names))}: {user.remarks[:150]}" for user in users[:2]
        )
        self.nearby = term_set(f"{about} {self._purpose}")
        self.terms = {*self.counts, *self.in_path, *self.nearby}

    def frequency(self, term: str, usual_length: float) -> float:
        length = max(self.length / usual_length, 0.5)
        frequency = self.counts[term] / (1 - LENGTH_SHARE + LENGTH_SHARE * length)
        for terms, weight in (
            (self.named, IN_NAME),
            (self.in_path, IN_NAME),
            (self.nearby, NEARBY),
        ):
            if term in terms:
                frequency += weight
        return frequency

    def summary(self) -> str:
        """Put it into a few words, for the embedder."""
        code = dict.fromkeys(_words(f"{without_remarks(self.place.text)} {self._uses}").split())
        summary = f"{self._title()}: {self.place.remarks[:200]} {' '.join(code)}"[:300]
        if self.place.kind == "value":
            return f"{summary} {self._about} {self._purpose}"[:400]
        return summary

    def headline(self) -> str:
        """Give its name and how its comment begins, which say what it does itself."""
        return f"{_words(' '.join(self.place.names))}: {self.place.remarks[:160]}"

    def module(self) -> str:
        """Give its file's name and opening comment."""
        path = PurePosixPath(self.place.file)
        return f"{_words(f'{path.parent.name} {path.stem}')}: {self._about[:120]}"

    def prose(self, terms: set[str]) -> str:
        """Put it into words for the reranker. Of a long one, take the lines with most terms."""
        code = f"{without_remarks(self.place.text)}\n{self._uses}"
        lines = [line for line in code.split("\n") if _WORD.search(line)]
        if sum(map(len, lines)) > 500:
            best = sorted(lines, key=lambda line: -len(terms & term_set(line)))[:8]
            lines = [line for line in lines if line in best]
        opening = f"{self._about.split('. ')[0][:120]} {self._title()}: {self.place.remarks[:400]}"
        return f"{opening} {'. '.join(map(_words, lines))[:500]} {self._purpose}".strip()

    def _title(self) -> str:
        path = PurePosixPath(self.place.file)
        name = " ".join([*self.place.owners, *self.place.names])
        return f"{_words(f'{path.parent.name} {path.stem}')}, {_words(name)}"


def _words(code: str) -> str:
    return " ".join(_WORD.findall(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", code))).lower()


def _candidates(files: Mapping[str, str]) -> list[_Candidate]:
    """List the places of the files, and give each constant the places that use it."""
    read = {file: _read(file, text) for file, text in files.items()}
    places = [place for _, in_file in read.values() for place in in_file]
    homes = Counter(name for place in places for name in place.names)
    constants = {name for place in places if place.kind == "value" for name in place.names}
    mentions = defaultdict(list)
    nearby = defaultdict(list)
    for place in places:
        for name in place.identifiers & constants:
            mentions[name].append(place)
            nearby[name, place.file].append(place)
    candidates = []
    for place in places:
        users = []
        for name in place.names if place.kind == "value" else ():
            users += [*nearby[name, place.file][:USERS], *mentions[name][:USERS]]
        others = [user for user in dict.fromkeys(users) if _uses(user, place, homes)]
        candidates.append(_Candidate(place, read[place.file][0], others))
    return candidates


def _uses(user: Place, used: Place, homes: Counter[str]) -> bool:
    """Whether one place names another. `homes` counts the definitions of each name.

    From another file, only a constant counts, if it is unique or is written after its module.
    """
    names = user.identifiers.intersection(used.names)
    if user is used or not names:
        return False
    if user.file == used.file:
        return True
    if used.kind != "value" or _TEST_FILE.search(user.file):
        return False
    module = module_name(used.file)
    return any(
        name.isupper() and (homes[name] == 1 or f"{module}.{name}" in user.text) for name in names
    )


def _naming(places: list[Place], names: Collection[str]) -> dict[Place, float]:
    """Give each place that has one of the names in its code what it gains by that.

    A name is also known by the private field that keeps it.
    """
    known = {*names, *(f"_{name}" for name in names)}
    gains = {}
    for place in places:
        if not known or known.isdisjoint(place.identifiers) or not grammar_of(place.file):
            continue
        code = without_remarks(place.text).split("\n")
        if lines := [line for line in code if known.intersection(re.findall(r"\w+", line))]:
            gains[place] = HAS_NAME * (2 if any(map(CONDITION.search, lines)) else 1)
    return gains


def _function_named(
    places: list[Place], names: Collection[str], lead: Sequence[Stretch]
) -> Place | None:
    for place in places:
        is_lead = any(
            file == place.file and place.first <= last <= place.last for file, _, last in lead
        )
        if is_lead and place.kind == "function" and set(place.names).intersection(names):
            return place
    return None


def _helpers(function: Place, places: list[Place]) -> dict[Place, float]:
    """Give a function, and those of its file that it leaves its work to, what they gain by that."""
    beside = [each for each in places if each.file == function.file and each.kind == "function"]
    reached = [function]
    for _ in range(HELPER_DEPTH):
        code = without_remarks("\n".join(each.text for each in reached))
        called = set(re.findall(r"(\w+)\(", code))
        reached += [each for each in beside if called.intersection(each.names)]
    return dict.fromkeys(reached, HELPER)


def _read(file: str, text: str) -> tuple[str, list[Place]]:
    """Give a file's opening comment, and those of its places that may decide something."""
    places = places_in(file, text)
    if not places or not grammar_of(file):
        return "", places
    about = places[0].remarks[:200] if places[0].kind == "other" else ""
    # Imports and bare comments decide nothing.
    return about, [each for each in places if each.kind != "other" or _has_logic(each)] or places


def _has_logic(place: Place) -> bool:
    code = without_remarks(place.text).strip()
    return bool(code) and not _IMPORT.match(code)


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
        candidates = _candidates(files)
        places = [each.place for each in candidates]
        function = _function_named(places, names, lead)
        # What a function does is decided by what it calls, and not by its callers.
        self._naming = _helpers(function, places) if function else _naming(places, names)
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
            and any(_uses(user.place, each.place, self._homes) for user in best[:FOLLOWED])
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

    def _bm25(self, candidates: list[_Candidate]) -> dict[_Candidate, float]:
        usual_length = sum(each.length for each in candidates) / (len(candidates) or 1) or 1
        having = defaultdict(list)
        for each in candidates:
            for term in each.terms:
                having[term].append(each)

        def rarity(term: str) -> float:
            return math.log(1 + len(candidates) / (1 + len(having.get(term, ()))))

        scores: dict[_Candidate, float] = defaultdict(float)
        for term in self._question.terms:
            self.rarity[term] = rarity(term)
            best: dict[_Candidate, float] = defaultdict(float)
            for form, share in _forms(term, self._question, having).items():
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

    def _prior(self, candidate: _Candidate) -> float:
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

    def _in_order(self, scores: Mapping[_Candidate, float]) -> dict[Place, float]:
        floor = max(scores.values(), default=0) - CONTENDS
        final = {}
        for each, score in scores.items():
            place = each.place
            of_users = [
                scores[user] - floor for user in scores if _uses(user.place, place, self._homes)
            ]
            final[place] = score + FROM_USER * max([0, *of_users])
        return dict(sorted(final.items(), key=lambda item: -item[1]))

"""Tell which sentences of a draft state nothing: greetings, thanks, transitions and sign-offs.

Skipping a real statement would let it pass unchecked, so every clause of a sentence must pass two
tests. It must have few words that the examples in `small_talk.toml` lack. And a classifier, fitted
to the meaning and the wording of those examples, must put it clearly on their side.
"""

from __future__ import annotations

import math
import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import TYPE_CHECKING

from citevault.encoders import Encoders
from citevault.errors import ModelUnavailable
from citevault.evidence.language import FUNCTION_WORDS
from citevault.regexes import lazy_regex

if TYPE_CHECKING:
    from citevault.encoders.runtime import Embedder, Floats

MOST_WORDS = 25
MOST_NEW_WORDS = 2
# Small talk scores about 1, and statements about -1. A clause needs more for each word that no
# example has, and if none opens with the same two words.
NEEDED_SCORE = 0.3
FOR_NEW_WORD = 0.1
FOR_NEW_OPENING = 0.2
_RIDGE = 0.3
_WORD = lazy_regex(r"[^\W\d_]+(?:'[a-z]+)?")
_CLAUSE_END = lazy_regex(r"[,;:.!()…–—]| - | (?=(?:and|but|because|since|while|although) )")
_LINK = lazy_regex(r"^\s*(?:and|but|so|now) (?=\w)", re.IGNORECASE)
# A figure, code, a quotation or an address can be checked.
_CHECKABLE = lazy_regex(r"[\d`\"“@/$€£%]")
# A wish or a change of topic, which any word may complete.
_FORMULA = lazy_regex(r"[Hh]appy [a-z]+ing|(?:[Aa]s for|[Oo]n to) (?:the |your )?[a-z]+")
_NAME = r"(?:(?:Mr|Mrs|Ms|Dr|Prof)\.? )?[^\W\d_a-z][\w'-]*(?: (?:and |or )?[^\W\d_a-z][\w'-]*){0,2}"


@dataclass(frozen=True)
class _Examples:
    nothing: list[str]
    something: list[str]
    phrases: frozenset[str]
    """Those that state nothing, in lower case."""
    words: frozenset[str]
    openings: frozenset[tuple[str, ...]]
    """Their first word, and their first two."""
    addressed: re.Pattern[str]
    """A greeting with the name of whom it greets."""


def is_small_talk(encoders: Encoders, sentence: str) -> bool:
    """Whether a sentence states nothing. With no embedding model, only the examples count."""
    examples = _examples()
    sentence = examples.addressed.sub(r"\1", sentence.replace("’", "'"))
    if _CHECKABLE.search(sentence) or len(sentence.split()) > MOST_WORDS:
        return False
    parts = (_LINK.sub("", part) for part in _CLAUSE_END.split(sentence))
    clauses = [words for part in parts if (words := _WORD.findall(part))]
    unknown = [words for words in clauses if not _is_set_phrase(" ".join(words))]
    needed = [_needed_score(words) for words in unknown]
    if not clauses or math.inf in needed:
        return False
    if not unknown:
        return True
    try:
        embedder = encoders.embedder()
    except ModelUnavailable:
        return False  # the sentence is then judged, which is the safe side
    scores = _classifier(embedder).scores([" ".join(words) for words in unknown])
    return all(score > least for score, least in zip(scores, needed, strict=True))


def _is_set_phrase(clause: str) -> bool:
    return clause.lower() in _examples().phrases or bool(_FORMULA.fullmatch(clause))


def _needed_score(words: list[str]) -> float:
    """The score that a clause must reach, which is infinite if its words rule it out."""
    examples = _examples()
    lowered = [word.lower() for word in words]
    new = [word for word in words if word.lower() not in examples.words]
    has_name = any(word[0].isupper() and word != words[0] for word in new)
    if has_name or len(new) > MOST_NEW_WORDS or (lowered[0],) not in examples.openings:
        return math.inf
    needed = NEEDED_SCORE + FOR_NEW_WORD * len(new)
    return needed if tuple(lowered[:2]) in examples.openings else needed + FOR_NEW_OPENING


@cache
def _examples() -> _Examples:
    listed = tomllib.loads(files(__package__).joinpath("small_talk.toml").read_text("utf-8"))
    nothing = [*listed["greetings"], *listed["states_nothing"]]
    split = [_WORD.findall(_LINK.sub("", phrase).lower()) for phrase in nothing]
    greetings = "|".join(sorted(listed["greetings"], key=len, reverse=True))
    return _Examples(
        nothing=nothing,
        something=listed["states_something"],
        phrases=frozenset(" ".join(words) for words in split),
        words=FUNCTION_WORDS.union(*split),
        openings=frozenset(tuple(words[:count]) for words in split for count in (1, 2)),
        addressed=re.compile(rf"^((?i:{greetings})),? {_NAME}(?=[,!:]|\.?$)"),
    )


class _Classifier:
    """Kernel ridge regression on the examples. It is fitted here, to suit any embedding model."""

    def __init__(self, embedder: Embedder) -> None:
        import numpy as np

        examples = _examples()
        texts = [*examples.nothing, *examples.something]
        labels = [1.0] * len(examples.nothing) + [-1.0] * len(examples.something)
        self._embedder = embedder
        self._vectors = embedder.embed_examples(texts)
        self._wordings = [_wording(text) for text in texts]
        likeness = np.array(list(map(self._likeness, texts, self._vectors)))
        self._weights = np.linalg.solve(likeness + _RIDGE * np.eye(len(texts)), labels)

    def scores(self, clauses: list[str]) -> list[float]:
        rows = map(self._likeness, clauses, self._embedder.embed(clauses))
        return [float(row @ self._weights) for row in rows]

    def _likeness(self, text: str, vector: Floats) -> Floats:
        """How like each example a text is. Embeddings tell its topic, and its words its form."""
        own = _wording(text)
        shared = [len(own & other) / math.sqrt(len(own) * len(other)) for other in self._wordings]
        likeness: Floats = (self._vectors @ vector).clip(min=0) ** 2 + [each / 2 for each in shared]
        return likeness


def _wording(text: str) -> set[str | tuple[str, str]]:
    """The words of a text, its pairs of neighbouring words, and how it opens."""
    words = text.lower().split()
    return {*words, *pairwise(["", *words])}


@lru_cache(maxsize=1)
def _classifier(embedder: Embedder) -> _Classifier:
    return _Classifier(embedder)

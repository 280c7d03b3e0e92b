"""Rank passages by keywords, then by meaning, then with the reranker, as far as each is ready."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, get_args

from citevault.encoders import Encoders
from citevault.errors import InvalidInput, ModelUnavailable, validate_text
from citevault.evidence.passage import Evidence
from citevault.evidence.terms import content_terms
from citevault.index import copies, dialogue, embedding, keywords, naming, passages, quoted_mail
from citevault.index.filters import Filter, Shortlist
from citevault.index.naming import Named
from citevault.store import Database, Transaction

if TYPE_CHECKING:
    from citevault.index.missing_vectors import MissingVectors
    from citevault.index.vectors import VectorSearch

Mode = Literal["auto", "keyword", "hybrid", "best"]
State = Literal["current", "changed", "unavailable", "stale", "archived"]

QUERY_CHARS = 4000
MOST_HITS = 1000
CANDIDATES = 100
RERANKED = 20
# Each signal is scaled by its best score before they are mixed.
VECTOR_SHARE = 0.6
RERANK_SHARE = 0.4
FEEDBACK_PASSAGES = 5
FEEDBACK_SHARE = 0.5
LIFT_NEIGHBOURS = 3
LIFT_SHARE = 0.5
# Something is always nearest. Below this cosine, and with no word in common, it is unrelated.
RELATED = 0.2
# The score of a passage that has the name that a query gives, and nothing of what it asks.
NAME_ONLY = 0.1
# This many passages at the start of a named document are such hits, whatever their words.
OPENING_PASSAGES = 3


@dataclass(frozen=True)
class Match:
    evidence: Evidence
    score: float
    state: State = "current"
    """The state of its file. For a page or a memory, that of the sources which it cites."""
    stale: Sequence[str] = ()
    unchecked: Sequence[str] = ()
    lead_in: str = ""
    """For a turn of a transcript: the end of the turn that it replies to."""
    weight: float = 1.0
    """Less than 1 if it lacks part of a name that the query gives, or repeats better passages."""


Matches = dict[int, Match]
"""By passage id."""
_ByWords = Callable[[Filter, int], dict[int, float]]
"""Gives so many of the best keyword scores within a filter."""


@dataclass(frozen=True)
class Found:
    matches: list[Match]
    mode: Mode
    """The mode that was really used."""
    warnings: list[str]
    named: Named | None = None
    """The documents that the query names. Only `candidates` tells."""

    def has(self, kind: str) -> bool:
        return any(match.evidence.kind == kind for match in self.matches)

    @property
    def quotable(self) -> list[Evidence]:
        """The passages that may be quoted: all but those of files that have changed."""
        return [match.evidence for match in self.matches if match.state != "changed"]


@dataclass(frozen=True)
class _Query:
    whole: str
    within: Filter
    named: Named | None

    @property
    def text(self) -> str:
        """What passages are compared with."""
        return self.named.rest if self.named else self.whole


class Index:
    def __init__(self, db: Database, encoders: Encoders) -> None:
        self._db = db
        self._encoders = encoders
        self._vectors: VectorSearch | None = None
        self._unembedded: dict[tuple[str, int], int] = {}  # by model and generation

    def search(self, query: str, within: Filter, mode: Mode, top_k: int) -> Found:
        """Find the best passages. A stage whose model is not ready is left out."""
        _validate(query, mode, top_k)
        asked = self._read(query, within)
        if mode == "keyword" or not self._encoders.understands(query):
            warnings = []
            if mode in ("hybrid", "best"):
                warnings.append("The small models know English only, so keywords alone were used.")
            return _found(self._matches(asked, None, top_k), top_k, "keyword", warnings)
        vector, warnings = self._embed(asked.text, asked=mode != "auto")
        used: Mode = "keyword" if vector is None else "hybrid"
        is_all_ready = mode == "auto" and used == "hybrid" and self._encoders.digest("rerank")
        if mode != "best" and not is_all_ready:
            return _found(self._matches(asked, vector, top_k), top_k, used, warnings)
        matches = self._matches(asked, vector, max(top_k, RERANKED))
        try:
            matches = self._reranked(asked.text, matches)
        except ModelUnavailable as error:
            return _found(matches, top_k, used, [*warnings, f"Not reranked. {error}"])
        if used == "hybrid":
            matches = self._lifted(matches)
        return _found(matches, top_k, "best", warnings)

    def candidates(self, query: str, within: Filter, limit: int) -> Found:
        """Search by keywords and any vectors that are ready, for a caller that reranks."""
        asked = self._read(query, within)
        understood = self._encoders.understands(query)
        vector, warnings = self._embed(asked.text, asked=False) if understood else (None, [])
        mode: Mode = "keyword" if vector is None else "hybrid"
        found = _found(self._matches(asked, vector, limit), limit, mode, warnings)
        return replace(found, named=asked.named)

    def rarity(self, terms: list[str]) -> dict[str, float]:
        with self._db.read() as tx:
            return keywords.rarity(tx, terms)

    def size(self) -> int:
        """Count the passages."""
        with self._db.read() as tx:
            return keywords.count_passages(tx)

    def _embed(self, query: str, *, asked: bool) -> tuple[Any, list[str]]:
        """Return the query's vector, or None if vectors are not ready, and warnings.

        Only a user who `asked` for vectors is told of the passages that have none.
        """
        model = embedding.model_key(self._encoders)
        with self._db.read() as tx:
            has_vectors = tx.value("SELECT 1 FROM vectors WHERE model = ? LIMIT 1", model)
            waiting = self._count_unembedded(tx, model) if asked else 0
        warnings = []
        if waiting:
            warnings.append(
                f"Passages with no vector yet, found only by keywords: {waiting}."
                " `citevault sync` computes them, as does a running server."
            )
        if not has_vectors:
            return None, warnings
        try:
            return self._encoders.embedder().embed([query])[0], warnings
        except ModelUnavailable as error:
            return None, [f"Keywords alone were used. {error}"]

    def _count_unembedded(self, tx: Transaction, model: str) -> int:
        """Counting reads the passages that were added lately, so it is done once per change."""
        key = (model, tx.value("SELECT generation FROM index_state"))
        count = self._unembedded.get(key)
        if count is None:
            count = embedding.pending(tx, model)
            self._unembedded = {key: count}
        return count

    def _read(self, query: str, within: Filter) -> _Query:
        with self._db.read() as tx:
            return _Query(whole=query, within=within, named=naming.named_by(tx, query, within))

    def _matches(self, query: _Query, vector: Any, limit: int) -> Matches:
        terms = content_terms(query.text)
        with self._db.read() as tx:
            if query.named:
                scores, weights = self._scored_by_name(tx, query, query.named, vector, limit)
            else:
                by_words = partial(keywords.Ranker(tx, terms).ranked, terms)
                scores, weights = self._scored(tx, by_words, vector, query.within, limit), {}
            scores = dialogue.in_context(tx, scores, terms)
            scores = quoted_mail.without_repeats(tx, scores)
            for passage in copies.surplus(tx, _best(scores, len(scores)), terms, limit):
                scores[passage] *= copies.WEIGHT
                weights[passage] = weights.get(passage, 1) * copies.WEIGHT
            best = _best(scores, limit)
            evidence = passages.load(tx, best)
            lead_ins = dialogue.lead_ins(tx, best)
        return {
            passage: Match(
                evidence=evidence[passage],
                score=scores[passage],
                lead_in=lead_ins.get(passage, ""),
                weight=weights.get(passage, 1),
            )
            for passage in best
        }

    def _scored(
        self, tx: Transaction, by_words: _ByWords, vector: Any, within: Filter, limit: int
    ) -> dict[int, float]:
        """Score enough passages to choose `limit` from."""
        depth = max(limit, CANDIDATES)
        if vector is None:
            return _scaled(by_words(within, depth))
        return self._mixed(tx, by_words, vector, within, depth)

    def _scored_by_name(
        self, tx: Transaction, query: _Query, named: Named, vector: Any, limit: int
    ) -> tuple[dict[int, float], dict[int, float]]:
        """Score passages for a query that names documents. Returns scores and the weights in them.

        What other sources say of the named thing competes too, so it is found first.
        """
        whole, rest = content_terms(query.whole), content_terms(named.rest)
        ranker = keywords.Ranker(tx, whole, rest)
        anywhere = self._scored(tx, partial(ranker.ranked, whole), None, query.within, limit)
        within = replace(query.within, shortlist=Shortlist(named.sources, list(anywhere)))
        opening = passages.first_ids(tx, named.sources[0], OPENING_PASSAGES)
        name_only = anywhere | dict.fromkeys(opening, 1.0)
        scores = {passage: NAME_ONLY * score for passage, score in name_only.items()}
        depth = limit + len(anywhere)  # so that those cannot take every place
        scores |= self._scored(tx, partial(ranker.ranked, rest), vector, within, depth)
        weights = named.weights(tx, list(scores))
        return _scaled({passage: scores[passage] * weights[passage] for passage in scores}), weights

    def _mixed(
        self, tx: Transaction, by_words: _ByWords, vector: Any, within: Filter, limit: int
    ) -> dict[int, float]:
        """Score passages by keywords and meaning together."""
        from citevault.index.vectors import Vectors

        # Deep enough that most of the nearest passages have their keyword score too.
        words = _scaled(by_words(within, 10 * limit))
        model = embedding.model_key(self._encoders)
        nearest = self._vector_search(tx).nearest(tx, model, vector, within, limit)
        # One that is far down in both rankings cannot come out well, so its vector is not read.
        contenders = {*nearest, *islice(words, 3 * limit)}
        words = {passage: score for passage, score in words.items() if passage in contenders}
        near = Vectors.of(tx, model, [*contenders])
        near = self._missing_vectors.added_to(tx, near, _best(words, limit))
        cosines = near.cosines(vector)
        first = _mix(
            words,
            {
                passage: cosine
                for passage, cosine in cosines.items()
                if cosine >= RELATED or passage in words
            },
        )
        # The best passages say what the query is about in more words than it has.
        best = near.only(_best(first, FEEDBACK_PASSAGES))
        vector = best.moved_towards_these(vector, FEEDBACK_SHARE)
        return _mix(words, near.only(first).cosines(vector))

    def _vector_search(self, tx: Transaction) -> VectorSearch:
        from citevault.index import (  # keyword search must not import numpy
            vectors_postgres,
            vectors_sqlite,
        )

        if not self._vectors:
            self._vectors = (
                vectors_postgres.Indexed() if tx.is_postgres else vectors_sqlite.InMemory()
            )
        return self._vectors

    @cached_property
    def _missing_vectors(self) -> MissingVectors:
        from citevault.index.missing_vectors import MissingVectors

        return MissingVectors(self._encoders)

    def _reranked(self, query: str, matches: Matches) -> Matches:
        """Mix the reranker's scores in. Alone, it ranks worse than the mix that it is given."""
        head = [*matches.values()][:RERANKED]
        if not head:
            return {}
        texts = [match.lead_in + match.evidence.passage.prose for match in head]
        logits = self._encoders.reranker().score(query, texts)
        # Logits run from about -12 to 12.
        gains = [max(logit + 12, 0) / 24 for logit in logits] + [0.0] * (len(matches) - len(head))
        return {
            passage: replace(
                match, score=(1 - RERANK_SHARE) * match.score + RERANK_SHARE * gain * match.weight
            )
            for (passage, match), gain in zip(matches.items(), gains, strict=True)
        }

    def _lifted(self, matches: Matches) -> Matches:
        """Raise each passage that is much like better ones towards them. `dialogue` does turns."""
        from citevault.index.vectors import Vectors

        scores = {
            passage: match.score
            for passage, match in matches.items()
            if match.evidence.passage.syntax != "turns"
        }
        with self._db.read() as tx:
            vectors = Vectors.of(tx, embedding.model_key(self._encoders), [*scores])
            vectors = self._missing_vectors.added_to(tx, vectors, _best(scores, len(scores)))
        return matches | {
            passage: replace(
                matches[passage],
                score=scores[passage]
                + LIFT_SHARE * max(around * matches[passage].weight - scores[passage], 0),
            )
            for passage, around in vectors.around(scores, LIFT_NEIGHBOURS).items()
        }


def _validate(query: str, mode: str, top_k: int) -> None:
    validate_text(query, "query", QUERY_CHARS)
    if mode not in get_args(Mode):
        raise InvalidInput(f"There is no mode {mode!r}.", "Use auto, keyword, hybrid or best.")
    if not 1 <= top_k <= MOST_HITS:
        raise InvalidInput(f"top_k is {top_k}.", f"It must be from 1 to {MOST_HITS}.")


def _found(matches: Matches, limit: int, mode: Mode, warnings: list[str]) -> Found:
    return Found(sorted(matches.values(), key=lambda match: -match.score)[:limit], mode, warnings)


def _mix(words: dict[int, float], cosines: dict[int, float]) -> dict[int, float]:
    meaning = _scaled({passage: max(cosine, 0) for passage, cosine in cosines.items()})
    return {
        # With no vector, the keyword score stands for both, so the passage loses nothing.
        passage: VECTOR_SHARE * meaning.get(passage, words.get(passage, 0))
        + (1 - VECTOR_SHARE) * words.get(passage, 0)
        for passage in words | meaning
    }


def _best(scores: dict[int, float], limit: int) -> list[int]:
    return sorted(scores, key=lambda passage: -scores[passage])[:limit]


def _scaled(scores: dict[int, float]) -> dict[int, float]:
    """Divide the scores by the best of them."""
    best = max(scores.values(), default=0) or 1
    return {passage: score / best for passage, score in scores.items()}

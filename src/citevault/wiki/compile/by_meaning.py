"""Find the passages that are about a concept, whether or not they have its name."""

from collections.abc import Sequence

from citevault.context import Context
from citevault.errors import ModelUnavailable
from citevault.evidence.passage import Evidence
from citevault.evidence.terms import content_terms, term_set
from citevault.index.filters import Filter
from citevault.index.search import RERANKED, Index

# In the reranker's logits. A passage that is added to others must surely be about the subject.
SURE = 4.0
# If nothing has the name, the best passage must reach this, and the others come this near to it.
RELATED = -8.0
NEAR_BEST = 3.0
# Two passages with a word in common, and a lower cosine than this, mean different things by it.
SAME_SENSE = 0.3


class MeaningSearch:
    """Searches as `citevault search` does. It runs the small models, so outside a transaction."""

    def __init__(self, context: Context) -> None:
        self._encoders = context.encoders
        self._index = Index(context.db, context.encoders)

    def beside_name(self, namespace: str, title: str) -> list[Evidence]:
        """Find what to add to a subject that was found by name. It fetches no model for that."""
        if not self._encoders.digest("rerank"):
            return []
        scored = self._scored(title, self._candidates(namespace, title)) or []
        return [evidence for score, evidence in scored if score >= SURE]

    def instead_of_name(self, namespace: str, title: str) -> list[Evidence]:
        """Find the best passages for a subject that no heading names, the best first."""
        candidates = self._candidates(namespace, title)
        terms = set(content_terms(title))
        scored = self._scored(title, candidates)
        if scored and scored[0][0] >= RELATED:
            least = max(min(scored[0][0] - NEAR_BEST, SURE), RELATED)
            return [evidence for score, evidence in scored if score >= least]
        # With no model to tell, a passage must have most of the words.
        return [
            evidence
            for evidence in candidates
            if 2 * len(terms & term_set(evidence.passage.prose)) > len(terms)
        ]

    def unlike(self, anchor: Evidence, passages: Sequence[Evidence]) -> list[Evidence]:
        """Find the passages that are about something else than the anchor. It fetches no model."""
        is_understood = self._encoders.understands(anchor.passage.text)
        if not self._encoders.digest("embed") or not is_understood:
            return []
        texts = [evidence.passage.prose for evidence in (anchor, *passages)]
        try:
            own, *vectors = self._encoders.embedder().embed(texts)
        except ModelUnavailable:
            return []
        cosines = (float(own @ vector) for vector in vectors)
        return [each for each, cosine in zip(passages, cosines, strict=True) if cosine < SAME_SENSE]

    def _candidates(self, namespace: str, title: str) -> list[Evidence]:
        within = Filter(("shared",), namespace, kind="file")
        return self._index.candidates(title, within, RERANKED).quotable

    def _scored(self, title: str, found: list[Evidence]) -> list[tuple[float, Evidence]] | None:
        """Rerank passages, the best first. None if the reranker cannot."""
        if not found or not self._encoders.understands(title):
            return None
        try:
            scores = self._encoders.reranker().score(title, [e.passage.prose for e in found])
        except ModelUnavailable:
            return None
        return sorted(zip(scores, found, strict=True), key=lambda pair: -pair[0])

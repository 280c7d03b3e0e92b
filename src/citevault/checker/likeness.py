"""Compare words and sentences by their meaning, with the two quick small models."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from citevault.encoders import Encoders
from citevault.evidence.terms import term_set

if TYPE_CHECKING:
    from citevault.encoders.runtime import Floats

# How much a subject's vector weighs beside that of a sentence.
SUBJECT_SHARE = 0.5


class Likeness:
    """Each method raises `ModelUnavailable` if its model cannot be had."""

    def __init__(self, encoders: Encoders) -> None:
        self._encoders = encoders
        self._vectors: dict[str, Floats] = {}

    def prepare(self, texts: Sequence[str]) -> None:
        """Embed these texts at once, which is faster than in pairs."""
        if new := [text for text in texts if text not in self._vectors]:
            self._vectors.update(zip(new, self._encoders.embedder().embed(new), strict=True))

    def between(self, one: str, other: str) -> float:
        """Give the cosine of two texts' vectors: 1 if they are the same, near 0 if unrelated."""
        self.prepare([one, other])
        return float(self._vectors[one] @ self._vectors[other])

    def vectors(self, texts: Sequence[str]) -> "Floats":
        """Give a row for each text."""
        import numpy as np  # it is slow to import

        self.prepare(texts)
        return np.array([self._vectors[text] for text in texts])

    def to_each(self, one: str, others: Sequence[str], subjects: Sequence[str]) -> list[float]:
        """Give a text's cosine with each of the others, as read under its subject.

        A sentence often leaves its subject to its headings: "The servers are in Dublin."
        """
        if not others:
            return []
        mixed = self.vectors(others) + SUBJECT_SHARE * self.vectors(subjects)
        cosines = mixed @ self.vectors([one])[0] / (mixed * mixed).sum(axis=1) ** 0.5
        return [float(cosine) for cosine in cosines]

    def relevance(self, question: str, texts: Sequence[str]) -> list[float]:
        """Give the reranker's logit for each text as an answer to the question."""
        return self._encoders.reranker().score(question, texts)

    def is_rare(self, word: str) -> bool:
        """Whether the model knows the word only in pieces, as it does most names."""
        reranker = self._encoders.reranker()
        forms = {word.lower(), word.lower().removesuffix("s"), word.lower().removesuffix("ing")}
        return not any(map(reranker.knows, forms))


class SameWords(Likeness):
    """Stands in where no model can be had: texts are alike only if their words are the same."""

    def between(self, one: str, other: str) -> float:
        return float(term_set(one) == term_set(other))

    def is_rare(self, word: str) -> bool:
        return False

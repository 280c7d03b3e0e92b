"""Compare words and sentences by their meaning, with the two quick small models."""

from collections.abc import Sequence

from citevault.encoders import Encoders


class Likeness:
    """Each method raises `ModelUnavailable` if its model cannot be had."""

    def __init__(self, encoders: Encoders) -> None:
        self._encoders = encoders

    def between(self, one: str, other: str) -> float:
        """Give the cosine of two texts' vectors: 1 if they are the same, near 0 if unrelated."""
        first, second = self._encoders.embedder().embed([one, other])
        return float(first @ second)

    def relevance(self, question: str, texts: Sequence[str]) -> list[float]:
        """Give the reranker's logit for each text as an answer to the question."""
        return self._encoders.reranker().score(question, texts)

    def is_rare(self, word: str) -> bool:
        """Whether the model knows the word only in pieces, as it does most names."""
        reranker = self._encoders.reranker()
        forms = {word.lower(), word.lower().removesuffix("s"), word.lower().removesuffix("ing")}
        return not any(map(reranker.knows, forms))

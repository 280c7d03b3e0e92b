"""Measure how like a question is to an operation's description and examples, with the embedder."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from citevault.encoders import Encoders
from citevault.errors import ModelUnavailable
from citevault.readers.operation import Operation

if TYPE_CHECKING:
    from citevault.encoders.runtime import Embedder, Floats


def likeness(encoders: Encoders, question: str, operation: Operation) -> float | None:
    """Give the cosine of the two, or None if the embedder cannot be used."""
    # The thresholds were measured with the default model, and planning starts no download.
    if not encoders.is_default("embed") or not encoders.digest("embed"):
        return None
    try:
        embedder = encoders.embedder()
    except ModelUnavailable:
        return None
    return float(_centre(embedder, (question,)) @ _centre(embedder, _texts(operation)))


def _texts(operation: Operation) -> tuple[str, ...]:
    name = operation.name.replace(".", " ").replace("_", " ")
    everything = f"{name}: {operation.description} {operation.words}"
    return (everything, operation.description, *operation.examples)


@lru_cache(512)
def _centre(embedder: Embedder, texts: tuple[str, ...]) -> Floats:
    """Give the unit vector in the middle of some texts."""
    import numpy as np

    mean = np.mean(embedder.embed(texts), axis=0)
    centre: Floats = mean / np.linalg.norm(mean)
    return centre

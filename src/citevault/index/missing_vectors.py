"""Embed a search's best passages on the spot, if their vectors have not been computed yet.

Most passages score higher by meaning than by keywords. So while a vault is being embedded, those
that came first would crowd out the rest.
"""

import numpy as np

from citevault.encoders import Encoders
from citevault.index import passages
from citevault.index.vectors import Floats, Vectors
from citevault.store import Transaction, marks

# A search embeds only among this many of its best passages. With half as many, some bias is left.
BEST = 40
REMEMBERED = 1000


class MissingVectors:
    """A search stores nothing, so what it embeds is only remembered here for a while."""

    def __init__(self, encoders: Encoders) -> None:
        self._encoders = encoders
        self._by_text: dict[str, Floats] = {}

    def added_to(self, tx: Transaction, stored: Vectors, ranked: list[int]) -> Vectors:
        """Add the vectors that the best of the `ranked` passages lack."""
        having = set(stored.ids.tolist())
        lacking = [passage for passage in ranked[:BEST] if passage not in having]
        if not lacking:
            return stored
        texts = self._texts(tx, lacking)
        if not texts:
            return stored
        ids = np.array(list(texts), np.int64)
        rows = np.array(self._embed(list(texts.values())))
        return Vectors(
            ids=np.concatenate([stored.ids, ids]),
            rows=np.concatenate([stored.rows.reshape(-1, rows.shape[1]), rows]),
        )

    def _texts(self, tx: Transaction, ids: list[int]) -> dict[int, str]:
        rows = tx.rows(f"SELECT * FROM passages WHERE id IN ({marks(ids)})", *ids)
        texts = {row["id"]: passages.passage_of(row).prose for row in rows}
        return {key: text for key, text in texts.items() if self._encoders.understands(text)}

    def _embed(self, texts: list[str]) -> list[Floats]:
        # Replaced and not cleared, since another thread may be reading it.
        if len(self._by_text) > REMEMBERED:
            self._by_text = {}
        known = self._by_text
        new = [text for text in texts if text not in known]
        known.update(zip(new, self._encoders.embedder().embed(new), strict=True))
        return [known[text] for text in texts]

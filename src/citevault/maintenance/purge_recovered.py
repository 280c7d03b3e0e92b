"""Decide which citations that came back from files, as in a clone, are of a purged source.

The vault never had the versions that they cite, so they are tied to sources by name at best.
A purge goes by their words instead, since the name may be another file's by now.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from citevault.evidence.anchors import says_the_like
from citevault.evidence.source import Citation
from citevault.store import Transaction, marks, versions
from citevault.store.database import Row


@dataclass(frozen=True)
class _Cited:
    holder: str
    citation: Citation
    words: str
    """Its quote, or for want of one the words of the memory that cites."""


def tie_by_words(tx: Transaction, source_ids: Collection[int]) -> list[str]:
    """Tie the sources to the unseen versions that are theirs, and to no others.

    Returns what is left because nothing but a name connects it with them.
    """
    texts = tx.rows(
        "SELECT source_id, v.digest, text FROM versions v JOIN sources s ON s.id = source_id"
        f" WHERE source_id IN ({marks(source_ids)}) AND kind = 'file' AND text IS NOT NULL",
        *source_ids,
    )
    if not texts:
        return []
    left = []
    for (name, digest), cited in _unseen_versions(tx).items():
        owner = next((row for row in texts if _is_version_of(row, digest, cited)), None)
        if owner:
            _tie(tx, owner["source_id"], name, digest, cited)
            continue
        # Each file that has had the name may have been taken for it.
        for (guessed,) in tx.rows(
            "SELECT source_id FROM source_names JOIN versions USING (source_id)"
            f" WHERE name = ? AND digest = ? AND source_id IN ({marks(source_ids)})",
            name,
            digest,
            *source_ids,
        ):
            own = [row["text"] for row in texts if row["source_id"] == guessed]
            if not any(says_the_like(text, [one.words for one in cited]) for text in own):
                for table in ("citations", "versions"):
                    untie = f"DELETE FROM {table} WHERE source_id = ? AND digest = ?"
                    tx.run(untie, guessed, digest)
                left += [_described(tx, one.holder, name) for one in cited]
    return left


def _unseen_versions(tx: Transaction) -> dict[tuple[str, str], list[_Cited]]:
    """What cites each version whose text the vault lacks, by the version's name and digest."""
    found = defaultdict(list)
    for cited in _citations(tx):
        found[cited.citation.source, cited.citation.digest].append(cited)
    retained = (
        "SELECT 1 FROM source_names JOIN versions USING (source_id)"
        " WHERE name = ? AND digest = ? AND text IS NOT NULL"
    )
    return {version: cited for version, cited in found.items() if not tx.value(retained, *version)}


def _citations(tx: Transaction) -> Iterator[_Cited]:
    for memory, content, citations in tx.rows("SELECT id, content, citations FROM memories"):
        for fields in json.loads(citations):
            yield _Cited(f"memory:{memory}", Citation(**fields), fields["quote"] or content)
    contents = [
        (f"history:{page}", json.loads(content))
        for page, content in tx.rows("SELECT page_id, content FROM revisions")
    ]
    contents += [
        (f"draft:{item}", json.loads(payload)["content"])
        for item, payload in tx.rows("SELECT id, payload FROM items WHERE kind = 'page'")
    ]
    for holder, content in contents:
        for fields in content["notes"].values():
            if fields["quote"]:  # an earlier purge leaves none
                yield _Cited(holder, Citation(**fields), fields["quote"])


def _is_version_of(version: Row, digest: str, cited: list[_Cited]) -> bool:
    """Whether this version has the cited digest, or half of the cited words.

    A page's footnote has only the start of a digest.
    """
    if version["digest"].startswith(digest):
        return True
    spaced = " ".join(version["text"].split())
    return 2 * sum(" ".join(one.words.split()) in spaced for one in cited) >= len(cited)


def _tie(tx: Transaction, source_id: int, name: str, digest: str, cited: list[_Cited]) -> None:
    versions.add_placeholder(tx, source_id, digest)
    tx.run(
        "INSERT INTO source_names (name, source_id) VALUES (?, ?) ON CONFLICT DO NOTHING",
        name,
        source_id,
    )
    for one in cited:
        versions.bind(tx, one.holder, [one.citation])


def _described(tx: Transaction, holder: str, name: str) -> str:
    kind, _, own_id = holder.partition(":")
    path = tx.value("SELECT path FROM pages WHERE id = ?", own_id)
    what = f"page {path}" if kind == "history" else f"{kind} {own_id}"
    return f"The {what}, which cites a text called {name} that this database never had."

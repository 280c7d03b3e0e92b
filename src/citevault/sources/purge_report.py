"""Name what a purge leaves among the files and the other sources."""

import os

from citevault.sources import fingerprints
from citevault.sources.removal_target import Target
from citevault.store import Row, Transaction, under, versions


def left_among_sources(tx: Transaction, target: Target) -> list[str]:
    """The files, and the other sources that have their text or once had their name."""
    going = {source["id"] for source in target.sources}
    places = target.folders or [source["path"] for source in target.sources if source["path"]]
    left = [f"{path}, which citevault never changes." for path in places if os.path.lexists(path)]
    causes = {}
    for source in target.sources:
        for twin in tx.rows(
            "SELECT other.source_id FROM versions own JOIN versions other USING (digest)"
            " WHERE own.source_id = ? AND other.text IS NOT NULL",
            source["id"],
        ):
            causes[twin["source_id"]] = "has the same text"
    texts = (versions.text_of(tx, source["id"], source["digest"]) for source in target.sources)
    own = [fingerprints.of_text(text) for text in texts if text]
    same_name, values = under("s.name", target.name)
    for earlier in tx.rows(
        f"SELECT s.id, {same_name} AS is_namesake, text FROM sources s JOIN versions v"
        " ON v.source_id = s.id AND v.digest = s.digest WHERE state = 'removed' AND kind = 'file'",
        *values,
    ):
        if earlier["id"] in going or earlier["id"] in causes:
            continue
        other = fingerprints.of_text(earlier["text"] or "")
        if any(fingerprints.likeness(one, other) >= fingerprints.MOSTLY_SAME for one in own):
            causes[earlier["id"]] = "has much of the same text"
        elif earlier["is_namesake"]:
            causes[earlier["id"]] = "had the same name"
    for source_id in sorted(causes.keys() - going):
        [other_source] = tx.rows("SELECT * FROM sources WHERE id = ?", source_id)
        if other_source["kind"] == "file":
            left.append(_described(other_source, causes[source_id]))
    return left


def _described(source: Row, cause: str) -> str:
    if source["state"] == "current":
        return f"The source {source['name']}, which {cause}."
    return (
        f"The former source {source['name']}, which {cause}."
        f" Purge that name with --digest {source['digest']}."
    )

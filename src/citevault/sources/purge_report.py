"""Name what a purge leaves among the files and the other sources."""

import os
from collections.abc import Iterator

from citevault.evidence.repeats import bare_letters
from citevault.sources import attachments, fingerprints, formats
from citevault.sources.removal_target import Target
from citevault.store import Row, Transaction, under, versions

_LINES_COMPARED = 6
_FEWEST_LETTERS = 15


def left_among_sources(tx: Transaction, target: Target) -> list[str]:
    """The files, and the other sources that have their text or once had their name."""
    going = {source["id"] for source in target.sources}
    places = target.folders or [source["path"] for source in target.sources if source["path"]]
    places = list(dict.fromkeys(map(attachments.file_of, places)))
    left = [f"{path}, which citevault never changes." for path in places if os.path.lexists(path)]
    causes = {}
    for source in target.sources:
        for twin in tx.rows(
            "SELECT other.source_id FROM versions own JOIN versions other USING (digest)"
            " WHERE own.source_id = ? AND other.text IS NOT NULL",
            source["id"],
        ):
            causes[twin["source_id"]] = "has the same text"
    retained = (versions.text_of(tx, source["id"], source["digest"]) for source in target.sources)
    texts = list(filter(None, retained))
    for source_id in _enclosing(tx, texts):
        causes.setdefault(source_id, "has much of its text, attached or quoted")
    own = [fingerprints.of_text(text) for text in texts]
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


def _enclosing(tx: Transaction, texts: list[str]) -> Iterator[int]:
    """The ids of the mail and archives that have at least half of the lines of one of the texts."""
    wanted = [lines for text in texts if (lines := _telling_lines(text))]
    for source in tx.rows("SELECT * FROM sources WHERE kind = 'file' AND state != 'purged'"):
        if wanted and formats.encloses_files(source["name"]):
            held = bare_letters(versions.text_of(tx, source["id"], source["digest"]) or "")
            if any(2 * sum(line in held for line in lines) >= len(lines) for lines in wanted):
                yield source["id"]


def _telling_lines(text: str) -> list[str]:
    """A few of the longest lines, but for a message's heading and recipients."""
    lines = (line for line in text.split("\n") if not line.startswith(("#", "To: ", "Cc: ")))
    longest = sorted(map(bare_letters, lines), key=len, reverse=True)[:_LINES_COMPARED]
    return [line for line in longest if len(line) >= _FEWEST_LETTERS]


def _described(source: Row, cause: str) -> str:
    if source["state"] == "current":
        return f"The source {source['name']}, which {cause}."
    return (
        f"The former source {source['name']}, which {cause}."
        f" Purge that name with --digest {source['digest']}."
    )

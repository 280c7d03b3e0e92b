"""Open a retained version of a source."""

import json
from dataclasses import dataclass
from itertools import accumulate, takewhile
from typing import Literal

from citevault.errors import NotFound, Purged, TooLarge
from citevault.evidence.source import Source, locator_at
from citevault.settings import Settings
from citevault.sources import freshness, naming
from citevault.sources.roots import printable
from citevault.store import Database, Row, Transaction, marks, reads

State = Literal["current", "changed", "removed", "unavailable", "archived", "retained"]
_WARNINGS = {"retained": "This is a retained copy. Its original may have changed since."}


@dataclass(frozen=True)
class Reading:
    source: str
    digest: str
    text: str
    start_line: int
    end_line: int
    total_lines: int
    state: State
    """`changed` if the source has a newer version than this."""
    locator: str | None
    path: str | None
    warnings: list[str]


def read(
    db: Database,
    settings: Settings,
    visibilities: tuple[str, ...],
    typed: str,
    lines: tuple[int, int | None] | None,
    digest: str | None,
    max_chars: int | None,
) -> Reading:
    with db.read() as tx:
        name = naming.resolve(tx, typed, visibilities)
        paths = [row[0] for row in tx.rows("SELECT path FROM files WHERE name = ?", name)]
    checked = freshness.refresh(db, settings, paths)
    with db.read() as tx:
        row = _version(tx, name, digest, visibilities)
    locators = tuple((line, label) for line, label in json.loads(row["locators"]))
    source = Source(row["name"], row["text"], row["kind"], row["visibility"], locators, row["path"])
    start, last = lines or (1, None)
    end = len(source.lines) if last is None else last
    text = source.between(start, end)
    state = _state(row, unchecked=row["path"] in paths and row["path"] not in checked)
    warning = _WARNINGS.get(state, f"This is retained text; the source is {state}.")
    warnings = [] if state == "current" else [warning]
    if max_chars is not None and len(text) > max_chars:
        end = _last_fitting(source, start, max_chars)
        text = source.between(start, end)
        warnings.append(
            f"Only lines {start}-{end} fit in {max_chars:,} characters; read on from there."
        )
    return Reading(
        *(source.name, source.digest, text, start, end, len(source.lines), state),
        *(locator_at(locators, start), source.path, warnings),
    )


def _version(tx: Transaction, name: str, digest: str | None, visibilities: tuple[str, ...]) -> Row:
    wanted = digest and "sha256:" + printable(digest).lower().removeprefix("sha256:")
    row = tx.row(
        "SELECT s.*, v.digest AS version, locators, text, f.state AS file_state"
        " FROM source_names n JOIN sources s ON s.id = n.source_id"
        " JOIN versions v ON v.source_id = s.id AND v.digest = coalesce(?, s.digest)"
        " LEFT JOIN files f ON f.source_id = s.id"
        f" WHERE n.name = ? AND visibility IN ({marks(visibilities)})"
        " ORDER BY text IS NULL, s.state != 'current', s.name != n.name, s.id DESC LIMIT 1",
        *(wanted, name, *visibilities),
    )
    if row and row["text"] is None:
        raise Purged(f"{name} was purged.", "Its text was erased on purpose and cannot be shown.")
    if row and (wanted or row["state"] != "removed"):
        return row
    if wanted:
        hint = "Give the whole digest. Old versions that nothing cites are pruned in time."
        raise NotFound(f"{name} has no version {wanted}.", hint)
    reason = tx.value("SELECT reason FROM files WHERE name = ?", name)
    last = f"Its last version opens with --digest {row['version']}." if row else ""
    if reason or row:
        raise NotFound(f"{name} is not indexed. {reason or 'It was removed.'}", last)
    raise NotFound(f"{name} is not one current source.", f"Try `citevault status {name}`.")


def _state(row: Row, *, unchecked: bool) -> State:
    if row["kind"] in (reads.KIND, "case"):
        return "retained"
    if row["state"] == "removed":
        return "removed"
    if row["state"] == "archived":
        return "archived"
    if row["version"] != row["digest"] or unchecked:
        return "changed"
    return "unavailable" if row["file_state"] == "unavailable" else "current"


def _last_fitting(source: Source, start: int, max_chars: int) -> int:
    totals = accumulate(map(len, source.lines[start - 1 :]))
    count = sum(1 for _ in takewhile(lambda total: total <= max_chars, totals))
    if not count:
        raise TooLarge(
            f"Line {start} alone is longer than {max_chars:,} characters.",
            "Search within this source to get parts of it.",
        )
    return start + count - 1

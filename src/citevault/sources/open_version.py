"""Open a retained version of a source."""

import json
from dataclasses import dataclass, replace
from itertools import accumulate, takewhile
from typing import Literal

from citevault.errors import NotFound, Purged, TooLarge
from citevault.evidence.source import SHORT_DIGEST, Source, locator_at
from citevault.settings import Settings
from citevault.sources import resolve_name
from citevault.sources.visibility import Hidden, shown_files
from citevault.store import Database, Row, Transaction, clock, live_reads, marks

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
    address: str | None = None
    """Of a web page."""
    fetched_at: str | None = None
    """When this version of a web page was last fetched, in UTC."""


def read(
    db: Database,
    settings: Settings,
    visibilities: tuple[str, ...],
    typed: str,
    lines: tuple[int, int | None] | None,
    digest: str | None,
    max_chars: int | None,
) -> Reading:
    """Open a source's current text, or the version with `digest`: whole, or some lines."""
    unchecked = resolve_name.refresh(db, settings, typed)
    wanted = resolve_name.typed_digest(digest) if digest else None
    with db.read() as tx:
        excerpt = _hidden_but_cited(tx, typed, wanted, lines, visibilities)
        row = excerpt or _version(
            tx, resolve_name.resolve(tx, typed, visibilities), wanted, visibilities
        )
        shown_path = row["path"] and Hidden(tx, visibilities).masked_path(row["path"])
    locators = tuple((line, label) for line, label in json.loads(row["locators"]))
    source = Source(
        name=row["name"],
        text=row["text"],
        kind=row["kind"],
        visibility=row["visibility"],
        locators=locators,
        path=row["path"],
    )
    start, last = lines or (1, None)
    end = len(source.lines) if last is None else last
    text = source.between(start, end)
    state = _state(row, unchecked=row["path"] in unchecked)
    warning = _WARNINGS.get(state, f"This is retained text; the source is {state}.")
    warnings = [] if state == "current" else [warning]
    if max_chars is not None and len(text) > max_chars:
        end = _last_fitting(source, start, max_chars)
        text = source.between(start, end)
        warnings.append(
            f"Only lines {start}-{end} fit in {max_chars:,} characters; read on from there."
        )
    reading = Reading(
        source=source.name,
        digest=source.digest,
        text=text,
        start_line=start,
        end_line=end,
        total_lines=len(source.lines),
        state=state,
        locator=locator_at(locators, start),
        path=shown_path,
        warnings=warnings,
    )
    if not excerpt and row["address"]:
        return replace(
            reading, address=row["address"], fetched_at=clock.timestamp(row["fetched_at"])
        )
    if excerpt:  # its length and its last name and place are no part of a citation
        return replace(reading, source=excerpt["named"], total_lines=last or end, path=None)
    return reading


def _versions(
    tx: Transaction, name: str, digest: str | None, visibilities: tuple[str, ...]
) -> list[Row]:
    """That version, or else the last, of each source that has had the name. The likeliest first."""
    is_wanted = "v.digest = s.digest"
    if digest:  # whole, or as short as a page's footnote gives it
        is_wanted = f"substr(v.digest, 1, {max(len(digest), SHORT_DIGEST)}) = ?"
    return tx.rows(
        "SELECT s.*, n.name AS named, v.digest AS version, locators, text, f.state AS file_state,"
        " address, fetched_at FROM source_names n JOIN sources s ON s.id = n.source_id"
        f" JOIN versions v ON v.source_id = s.id AND {is_wanted}"
        " LEFT JOIN files f ON f.source_id = s.id"
        f" WHERE n.name = ? AND visibility IN ({marks(visibilities)})"
        " ORDER BY text IS NULL, s.state != 'current', s.name != n.name, s.id DESC",
        *([digest] if digest else []),
        name,
        *visibilities,
    )


def _hidden_but_cited(
    tx: Transaction,
    typed: str,
    digest: str | None,
    lines: tuple[int, int | None] | None,
    visibilities: tuple[str, ...],
) -> Row | None:
    """The version, if it is hidden from the reader but for these very lines."""
    hidden = Hidden(tx, visibilities)
    if not (hidden.applies and digest and lines and lines[1]):
        return None
    for name in resolve_name.candidates(tx, typed):
        for row in _versions(tx, name, digest, visibilities):
            version = row["version"]
            if not hidden.version(row, version):
                return None
            if row["text"] is not None and not hidden.lines(row, version, lines[0], lines[1]):
                return row
    return None


def _version(tx: Transaction, name: str, digest: str | None, visibilities: tuple[str, ...]) -> Row:
    hidden = Hidden(tx, visibilities)
    found = _versions(tx, name, digest, visibilities)
    row = next((row for row in found if not hidden.version(row, row["version"])), None)
    if row and row["text"] is None:
        raise Purged(f"{name} was purged.", "Its text was erased on purpose and cannot be shown.")
    if row and (digest or row["state"] != "removed"):
        return row
    if digest:
        hint = (
            "Give at least its first 12 digits. Old versions that nothing cites are pruned in time,"
            " and masking a credential changes a digest."
        )
        raise NotFound(f"{name} has no version {digest}.", hint)
    shown = shown_files(visibilities)
    reason = tx.value(f"SELECT reason FROM files f WHERE name = ? AND {shown}", name)
    last = f"Its last version opens with --digest {row['version']}." if row else ""
    if reason or row:
        raise NotFound(f"{name} is not indexed. {reason or 'It was removed.'}", last)
    raise NotFound(f"{name} is not one current source.", f"Try `citevault status {name}`.")


def _state(row: Row, *, unchecked: bool) -> State:
    if row["kind"] in (live_reads.KIND, "case"):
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

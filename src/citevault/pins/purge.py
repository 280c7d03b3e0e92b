"""Take a purged source's name and words out of the lock, and out of proposed pins."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from citevault.errors import CitevaultError
from citevault.evidence.quotations import Quotations
from citevault.pins import lock_file, proposals
from citevault.pins.checkout import Checkout
from citevault.pins.lock import Lines, Lock, Pin
from citevault.sources.skips import LOCK_FILE
from citevault.store import Transaction, marks


def erase(
    tx: Transaction, folder: Path, source_ids: Sequence[int], quotations: Quotations
) -> list[str]:
    """Returns what is left."""
    proposals.erase(tx, source_ids, quotations)
    if not lock_file.exists(folder):
        return []
    purged = _Purged(tx, Checkout(folder), source_ids)
    try:
        with lock_file.changing(folder) as lock:
            pins = [pin for pin in lock.pins if pin.file not in purged.paths]
            quoting = [pin for pin in pins if quotations.are_in_json([pin.statement, *pin.under])]
            kept = [purged.without(pin) for pin in pins if pin not in quoting]
            lock_file.write(folder, Lock(whole_files=lock.whole_files - purged.paths, pins=kept))
    except CitevaultError as error:
        return [f"{folder / LOCK_FILE}, which could not be changed. {error.message}"]
    files = dict.fromkeys(pin.file for pin in quoting)
    return [f"Your own file {folder / file}, which quotes it." for file in files]


class _Purged:
    def __init__(self, tx: Transaction, checkout: Checkout, source_ids: Sequence[int]) -> None:
        among = f"IN ({marks(source_ids)})"
        rows = tx.rows(f"SELECT path, name FROM sources WHERE id {among}", *source_ids)
        self.paths = {path for row in rows if (path := checkout.relative(row["path"]))}
        self._names = {row["name"] for row in rows}
        # A file that was renamed since it was pinned is known by the version that was cited.
        versions = tx.rows(f"SELECT digest FROM versions WHERE source_id {among}", *source_ids)
        self._digests = {digest for (digest,) in versions}

    def without(self, pin: Pin) -> Pin:
        kept = tuple(lines for lines in pin.evidence if not self._has(lines))
        return pin if kept == pin.evidence else replace(pin, evidence=kept, was_purged=True)

    def _has(self, lines: Lines) -> bool:
        is_named = lines.path in self.paths or lines.source in self._names
        return is_named or lines.digest in self._digests

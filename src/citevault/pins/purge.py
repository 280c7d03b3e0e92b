"""Take a purged source's name and words out of the lock, and out of proposed pins."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from citevault.errors import CitevaultError
from citevault.evidence.quotations import Quotations
from citevault.pins import lock_file, proposals, statements
from citevault.pins.checkout import Checkout
from citevault.pins.lock import Lines, Lock, Pin
from citevault.sources.skips import LOCK_FILE, has_lock
from citevault.store import Transaction, marks, whole_files


def erase(
    tx: Transaction, folder: Path, source_ids: Sequence[int], quotations: Quotations
) -> list[str]:
    """Erase the sources from the lock and from proposed pins. Returns what is left."""
    proposals.erase(tx, source_ids, quotations)
    if not has_lock(folder) and not whole_files.unfinished_copy(folder / LOCK_FILE).exists():
        return []
    checkout = Checkout(folder)
    purged = _Purged(tx, checkout, source_ids, quotations)
    try:
        with lock_file.changing(folder) as present:
            # The lock may still have a purged file under the name that it had when it was pinned.
            lock = statements.following_renames(checkout, purged.without_files(present))
            lock = purged.without_files(lock)
            pins = lock.pins
            quoting = [pin for pin in pins if quotations.are_in_json([pin.statement, *pin.under])]
            kept = [purged.without(pin) for pin in pins if pin not in quoting]
            lock_file.write(folder, replace(lock, pins=kept))
    except CitevaultError as error:
        return [f"{folder / LOCK_FILE}, which could not be changed. {error.message}"]
    files = dict.fromkeys(pin.file for pin in quoting)
    return [f"Your own file {folder / file}, which quotes it." for file in files]


class _Purged:
    def __init__(
        self, tx: Transaction, checkout: Checkout, source_ids: Sequence[int], quotations: Quotations
    ) -> None:
        self._checkout = checkout
        self._quotations = quotations
        among = f"IN ({marks(source_ids)})"
        # Where another file has taken a purged one's name, the name stands for that file.
        rows = tx.rows(
            f"SELECT path, name FROM sources s WHERE id {among} AND NOT EXISTS (SELECT 1"
            f" FROM sources o WHERE o.name = s.name AND o.state = 'current' AND o.id NOT {among})",
            *source_ids,
            *source_ids,
        )
        self._paths = {path for row in rows if (path := checkout.relative(row["path"]))}
        self._names = {row["name"] for row in rows}
        # A file that was renamed since it was pinned is known by the version that was cited.
        versions = tx.rows(f"SELECT digest FROM versions WHERE source_id {among}", *source_ids)
        self._digests = {digest for (digest,) in versions}

    def without_files(self, lock: Lock) -> Lock:
        pins = [pin for pin in lock.pins if pin.file not in self._paths]
        return Lock(whole_files=lock.whole_files - self._paths, pins=pins)

    def without(self, pin: Pin) -> Pin:
        kept = tuple(lines for lines in pin.evidence if not self._has(lines))
        return pin if kept == pin.evidence else replace(pin, evidence=kept, was_purged=True)

    def _has(self, lines: Lines) -> bool:
        is_named = lines.path in self._paths or lines.source in self._names
        return is_named or lines.digest in self._digests or self._moved_in(lines)

    def _moved_in(self, lines: Lines) -> bool:
        """Whether the lines have the purged words, which their own file has no longer."""
        if not lines.path or not self._quotations.are_in(lines.quote):
            return False
        if not self._checkout.has(lines.path):
            return True
        try:
            text = self._checkout.version(lines.path).source.text
        except CitevaultError:
            return True
        return statements.squeezed(lines.quote) not in statements.squeezed(text)

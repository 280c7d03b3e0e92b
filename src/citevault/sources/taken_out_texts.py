"""Recognise a copy of a removed or purged source among the files that a live reader shows."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

from citevault.sources import exclusions, fingerprints
from citevault.sources.exclusions import Exclusion
from citevault.sources.roots import below
from citevault.store import Transaction


class Imprint(NamedTuple):
    """What a read's record keeps of a file, to know it by later. It has none of its words."""

    path: str
    file_hash: str
    fingerprint: int


def imprint_of(path: str, data: bytes, text: str) -> Imprint:
    return Imprint(path, hashlib.sha256(data).hexdigest(), fingerprints.of_text(text))


class TakenOutTexts:
    """It is loaded at once, and outlasts the transaction."""

    def __init__(self, tx: Transaction, taken_out: Iterable[Exclusion], *, likeness: float) -> None:
        self._taken_out = [one for one in taken_out if one.bars_copies]
        self._likeness = likeness
        current = "SELECT path FROM sources WHERE kind = 'file' AND state = 'current'"
        self._kept = {path for (path,) in tx.rows(current)} if self._taken_out else set()

    @classmethod
    def for_reader(cls, tx: Transaction, folder: str | None, *, is_owner: bool) -> "TakenOutTexts":
        """Those that a caller may not read in a reader's folder.

        A read is retained, so even the owner's would bring a purged text back into the vault.
        """
        if is_owner:
            purged = [one for one in exclusions.load(tx) if one.purged]
            return cls(tx, purged, likeness=fingerprints.NEARLY_IDENTICAL)
        # A reader goes on working when its own folder is taken out.
        taken_out = [
            one
            for one in exclusions.load(tx)
            if not (one.with_folder and folder and below(one.path or "", folder))
        ]
        return cls(tx, taken_out, likeness=fingerprints.MOSTLY_SAME)

    def __bool__(self) -> bool:
        return bool(self._taken_out)

    def has(self, imprint: Imprint) -> bool:
        """Whether a file is such a copy. A source that the owner kept may resemble one."""
        if any(one.file_hash == imprint.file_hash for one in self._taken_out):
            return True
        return imprint.path not in self._kept and any(
            fingerprints.likeness(one.fingerprint, imprint.fingerprint) >= self._likeness
            for one in self._taken_out
            if one.fingerprint is not None
        )

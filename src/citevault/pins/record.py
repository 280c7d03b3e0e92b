"""Turn a citation into what the lock keeps of it."""

from dataclasses import replace

from citevault.errors import CitevaultError, Conflict, InvalidInput
from citevault.evidence.markers import REMOVED_IN_NAME
from citevault.evidence.quote_checksums import checksums_of
from citevault.evidence.source import Citation
from citevault.evidence.version import Version
from citevault.pins.checkout import Checkout, short_hash
from citevault.pins.follow import Follower
from citevault.pins.lock import Lines
from citevault.pins.vault_sources import VaultSources


class Recorder:
    def __init__(self, checkout: Checkout, vault: VaultSources, follower: Follower) -> None:
        self._checkout = checkout
        self._vault = vault
        self._follower = follower

    def lines_of(self, cited: Citation) -> Lines:
        """Record a citation of a current version, widened to whole sentences, rows or lines."""
        path = self._shared_path(cited)
        version = self._version(path) if path else self._vault.current(cited.source)
        if not version or version.source.digest != cited.digest:
            raise Conflict(f"{cited.source} changed while it was read.", "Pin it again.")
        units = version.layout.units_cited(cited)
        if not units:
            raise InvalidInput(f"{cited.reference} has no words.", "Name other lines.")
        whole = version.cite(units)
        lines = Lines(
            source=cited.source,
            first=whole.start_line,
            last=whole.end_line,
            digest=cited.digest,
            checksums=checksums_of(version.layout, units),
        )
        if not path:
            return lines
        lines = replace(
            lines,
            path=path,
            source=None,
            locator=whole.locator,
            context=tuple(whole.context),
            quote=whole.quote,
            file_hash=self._checkout.file_hash(path),
        )
        return replace(lines, also_in=tuple(sorted(map(short_hash, self._follower.copies(lines)))))

    def _shared_path(self, cited: Citation) -> str | None:
        """The path of a cited file that every checkout has. Only its words may go into the lock."""
        path = self._checkout.relative(cited.path)
        if not path or REMOVED_IN_NAME in cited.source or not self._checkout.has(path):
            return None
        return None if self._checkout.is_ignored(path) else path

    def _version(self, path: str) -> Version | None:
        try:
            return self._checkout.version(path)
        except CitevaultError:
            return None

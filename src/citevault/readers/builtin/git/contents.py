"""Decide whether a file's text may be shown, and mask it.

Git is asked only for the numbers of lines. Their text comes from here, where each version is
masked whole: a few lines alone may not show that they hold a secret.
"""

from collections.abc import Collection
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

from citevault.errors import NotADocument, TooLarge
from citevault.evidence.secrets import Masked, mask
from citevault.readers.builtin import barred_files
from citevault.readers.builtin.git.checkout import Checkout
from citevault.sources import credential_files, exclusions, mask_secrets, skips
from citevault.sources.links import open_unfollowed
from citevault.sources.taken_out_files import TakenOutFiles
from citevault.sources.taken_out_texts import TakenOutTexts, imprint_of
from citevault.store import index_page

_INDEX_NAME = PurePosixPath(index_page.PATH).name


class Version(NamedTuple):
    """One version of a file, masked."""

    lines: list[str]
    masked: Masked


NO_FILE = Version([], Masked(""))


class Contents:
    """Its methods raise `NotADocument`, with the reason, for a file that is not shown."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._folder = checkout.path
        settings = checkout.context.settings
        self._barred = skips.vault_paths(settings)
        self._barred[str(settings.file)] = barred_files.OF_THE_VAULT
        self._barred[str(settings.vault / ".citevault")] = barred_files.OF_THE_VAULT
        # A read is retained, so even the owner's would bring a purged text back into the vault.
        taken_out = barred_files.taken_out(
            checkout.tx, checkout.folder, purged_only=checkout.is_owner
        )
        # Also if it is gone from the disk, since git still has it.
        self._barred |= {one.path: one.reason for one in taken_out if one.path}
        # It knows the names that a file had in the vault, even if git saw no rename.
        self._purged = TakenOutFiles(checkout.tx, checkout.folder, purged_only=True)
        self._copies = TakenOutTexts.for_reader(
            checkout.tx, checkout.folder, is_owner=checkout.is_owner
        )

    def require_shown(self, names: Collection[str]) -> None:
        """Check all the names that a file has had."""
        for name in names:
            path = self._folder / name
            if skips.by_name(path.name, is_folder=False, named=True):
                raise NotADocument(skips.SECRET)
            if self._purged.has(name):
                raise NotADocument(exclusions.PURGED)
            for place in (path, *path.parents):
                if reason := self._barred.get(str(place)):
                    raise NotADocument(reason)
            # The early versions of a copy have its words too, though they may not resemble it.
            data = None
            with suppress(NotADocument, TooLarge, OSError):
                data = self.on_disk(name)
            if data:
                self._require_no_copy(names, data)

    def on_disk(self, name: str) -> bytes | None:
        """Read a file in the worktree. None if it is not there."""
        path = self._folder / name
        if path.resolve() != self._folder.resolve() / name:
            raise NotADocument(barred_files.LINK)
        if not path.is_file():
            return None
        most = self._checkout.max_bytes
        with open_unfollowed(path) as file:
            data = file.read(most + 1)
        if len(data) > most:
            raise TooLarge(f"{name} is over {most:,} bytes.")
        return data

    def version(self, names: Collection[str], data: bytes) -> Version:
        """Decode and mask one version of a file that has had these names."""
        self._require_no_copy(names, data)
        if barred_files.is_binary(data):
            raise NotADocument(barred_files.BINARY)
        text = mask_secrets.as_text(data).removeprefix("\ufeff")
        if text.count("\n") != data.count(b"\n"):  # in UTF-16, git would number other lines
            raise NotADocument(barred_files.BINARY)
        # Its old versions sum up pages that were purged since. A person's own index is shown.
        if index_page.has_note(text) and any(name.endswith(_INDEX_NAME) for name in names):
            raise NotADocument(barred_files.OF_THE_VAULT)
        masked = mask(text)
        if any(credential_files.is_one(PurePosixPath(name).name, text, masked) for name in names):
            raise NotADocument(skips.SECRET)
        lines = masked.text.removesuffix("\n").split("\n") if text else []
        return Version([line.removesuffix("\r") for line in lines], masked)

    def _require_no_copy(self, names: Collection[str], data: bytes) -> None:
        """Refuse a copy of what was taken out, and note the imprint in case that comes later."""
        text = mask_secrets.as_text(data)
        imprints = [imprint_of(str(self._folder / name), data, text) for name in names]
        if all(map(self._copies.has, imprints)):
            raise NotADocument(exclusions.COPY)
        self._checkout.imprints += imprints

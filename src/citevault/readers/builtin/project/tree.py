"""The files that a project reader may see: those that `add` would take, by the same walk."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from citevault.access.principal import TAKEN_OUT
from citevault.context import Context
from citevault.errors import NotADocument, TooLarge, UnreadableFile
from citevault.readers.builtin import barred_files
from citevault.readers.operation import ReadFailed, Request
from citevault.settings.readers import Project
from citevault.sources import credential_files, exclusions, mask_secrets, skips
from citevault.sources.formats.decoding import decode
from citevault.sources.formats.types import Document
from citevault.sources.links import open_unfollowed
from citevault.sources.roots import Options, Root, all_roots, below
from citevault.sources.taken_out_texts import Imprint, TakenOutTexts, imprint_of
from citevault.sources.walk import EXCLUDED, Seen, Walk
from citevault.store import Transaction

FILE_BYTES = 1_000_000
IGNORE_FILES = (".gitignore", ".ignore")


class Tree:
    """The part of a project that one request names. It raises `ReadFailed` if that is barred."""

    def __init__(self, context: Context, name: str, reader: Project, request: Request) -> None:
        self.name = name
        self.encoders = context.encoders
        self.root = str(reader.path)
        self._encoding = Options(encoding=reader.encoding).encoding
        if not reader.path.is_dir():
            raise ReadFailed("unavailable", f"{reader.path} is not a folder.")
        relative = PurePosixPath(request.arguments.get("path", "."))
        if relative.is_absolute() or ".." in relative.parts:
            raise ReadFailed("forbidden", "The path must lie below the root, with no “..” in it.")
        self.within = str(reader.path / relative)
        own_files = skips.vault_paths(context.settings)
        own_files[str(context.settings.file)] = barred_files.OF_THE_VAULT
        is_owner = TAKEN_OUT in context.principal.visibilities
        with context.db.read() as tx:
            taken_out = barred_files.taken_out(tx, self.root, purged_only=is_owner)
            added = [] if is_owner else all_roots(tx)
            excluded = [] if is_owner else _excluded(tx)
            self._copies = TakenOutTexts.for_reader(tx, self.root, is_owner=is_owner)
        self._read: dict[str, bytes] = {}
        barred = {one.path: one.reason for one in taken_out if one.path and not one.missing}
        root = Root(self.root, name)
        holders = [one for one in added if below(self.root, one.path)]
        barred |= dict.fromkeys(excluded, EXCLUDED)
        self._walk = Walk(root, holders, own_files | barred, IGNORE_FILES)

        why = self._walk.obstacle(self.within)
        # To anyone else, what the owner took out or ignores is as if it did not exist.
        if why and not is_owner and not Walk(root, [], own_files, ()).obstacle(self.within):
            raise ReadFailed("unavailable", f"The project has no {relative}.")
        if why:
            if "is a link" in why:
                why = barred_files.LINK
            raise ReadFailed("forbidden", f"{relative} is not read. {why}")
        if not os.path.lexists(self.within):
            raise ReadFailed("unavailable", f"The project has no {relative}.")

    def files(self, missing: list[str]) -> Iterator[Seen]:
        """Yield the files, and append to `missing` a message for each that cannot be read."""
        for seen in self._walk.seen(self.within):
            if seen.status:
                yield seen
            elif seen.unavailable:
                missing.append(f"{self.relative(seen)} cannot be read.")

    def relative(self, seen: Seen) -> str:
        return Path(seen.path).relative_to(self.root).as_posix()

    def text(self, seen: Seen) -> str:
        """Read and decode a file, unless it is secret, binary, too large or was taken out."""
        try:
            with open_unfollowed(seen.path) as file:
                # A link may have taken the place of a folder since the walk.
                same = seen.status and os.path.samestat(os.fstat(file.fileno()), seen.status)
                if not same or not below(os.path.realpath(seen.path), self.root):
                    raise UnreadableFile("It changed while it was read.")
                data = file.read(FILE_BYTES + 1)
        except OSError as error:
            raise UnreadableFile(f"It cannot be read: {error.strerror}.") from error
        if credential_files.is_text_of_one(seen.path, mask_secrets.as_text(data)):
            raise NotADocument(skips.SECRET)
        if barred_files.is_binary(data):
            raise NotADocument(barred_files.BINARY)
        if len(data) > FILE_BYTES:
            raise TooLarge(f"It is over {FILE_BYTES:,} bytes.")
        self._read[self.relative(seen)] = data
        if self._copies and self._copies.has(self.imprint(self.relative(seen))):
            raise NotADocument(exclusions.COPY)
        try:
            return decode(Document(Path(seen.path).name, data, self._encoding))
        except UnreadableFile as error:
            raise UnreadableFile(error.message, "Set encoding for the reader.") from error

    def imprint(self, name: str) -> Imprint:
        """The imprint of a file as `text` read it."""
        data = self._read[name]
        return imprint_of(str(Path(self.root, name)), data, mask_secrets.as_text(data))


def _excluded(tx: Transaction) -> list[str]:
    """List the paths that the last sync left out for `add --exclude`."""
    return [path for (path,) in tx.rows("SELECT path FROM files WHERE reason = ?", EXCLUDED)]

"""The files that a project reader may see: those that `add` would take, by the same walk."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from citevault.ask.operation import ReadFailed, Request
from citevault.context import Context
from citevault.errors import NotADocument, TooLarge, UnreadableFile
from citevault.settings.readers import Project
from citevault.sources import credential_files, masking, skips
from citevault.sources.formats.decoding import decode
from citevault.sources.formats.seam import Document
from citevault.sources.roots import Options, Root, below
from citevault.sources.walk import Seen, Walk

FILE_BYTES = 1_000_000
IGNORE_FILES = (".git/info/exclude", ".gitignore", ".ignore")


class Tree:
    def __init__(self, context: Context, name: str, reader: Project, request: Request) -> None:
        self.name, self._root = name, str(reader.path)
        self._encoding = Options(encoding=reader.encoding).encoding
        if not reader.path.is_dir():
            raise ReadFailed("unavailable", f"{reader.path} is not a folder.")
        relative = PurePosixPath(request.arguments.get("path", "."))
        if relative.is_absolute() or ".." in relative.parts:
            raise ReadFailed("forbidden", "The path must lie below the root, with no “..” in it.")
        self.within = str(reader.path / relative)
        barred = skips.vault_paths(context.settings)
        barred[str(context.settings.file)] = "It belongs to the vault itself."
        with context.db.read() as tx:
            purged = tx.rows("SELECT path FROM exclusions WHERE purged")
        barred |= {path: "It was purged." for (path,) in purged}
        self._walk = Walk(Root(self._root, name), [], barred, IGNORE_FILES)
        if why := self._walk.obstacle(self.within):
            why = "It is a link, which is never followed." if "is a link" in why else why
            raise ReadFailed("forbidden", f"{relative} is not read. {why}")
        if not os.path.lexists(self.within):
            raise ReadFailed("unavailable", f"The project has no {relative}.")

    def files(self, missing: list[str]) -> Iterator[Seen]:
        for seen in self._walk.seen(self.within):
            if seen.status:
                yield seen
            elif seen.unavailable:
                missing.append(f"{self.relative(seen)} cannot be read.")

    def relative(self, seen: Seen) -> str:
        return Path(seen.path).relative_to(self._root).as_posix()

    def text(self, seen: Seen) -> str:
        try:
            flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
            with os.fdopen(os.open(seen.path, flags), "rb") as file:
                # A link may have taken the place of a folder since the walk.
                same = seen.status and os.path.samestat(os.fstat(file.fileno()), seen.status)
                if not same or not below(os.path.realpath(seen.path), self._root):
                    raise UnreadableFile("It changed while it was read.")
                data = file.read(FILE_BYTES + 1)
        except OSError as error:
            raise UnreadableFile(f"It cannot be read: {error.strerror}.") from error
        if credential_files.is_text_of_one(seen.path, masking.as_text(data)):
            raise NotADocument(skips.SECRET)
        if b"\0" in data and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise NotADocument("It is a binary file.")
        if len(data) > FILE_BYTES:
            raise TooLarge(f"It is over {FILE_BYTES:,} bytes.")
        try:
            return decode(Document(Path(seen.path).name, data, self._encoding))
        except UnreadableFile as error:
            raise UnreadableFile(error.message, "Set encoding for the reader.") from error

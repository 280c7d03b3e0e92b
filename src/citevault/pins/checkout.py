"""Read the files in the vault's folder as `add` would, with no database."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

from citevault.errors import CitevaultError, NotADocument, TooLarge, UnreadableFile
from citevault.evidence.source import Source
from citevault.evidence.version import Version
from citevault.settings import EncoderSettings
from citevault.sources import formats, ignore_rules, mask_secrets, skips, sources_file_lines
from citevault.sources.attachments import Attachments
from citevault.sources.enclosed_files import EnclosedFiles
from citevault.sources.formats.types import Document
from citevault.sources.linked_sheets import LinkedSheets
from citevault.sources.roots import Root
from citevault.sources.walk import Walk

HASH_DIGITS = 16
# A larger file is searched for moved words only if it has the suffix of the file that had them.
SEARCHED_BYTES = 1_000_000
# A file is parsed for moved words only if it has this many of their longest.
SOUGHT_WORDS = 3
_PRIVATE_FOLDERS = {".git", ".citevault"}
_IGNORE_FILES = (ignore_rules.GITIGNORE,)


class Checkout:
    """The files in the vault's folder.

    Paths are relative to the folder. It lasts for one command, and reads each file once.
    """

    def __init__(self, folder: Path, encoders: EncoderSettings | None = None) -> None:
        self.folder = folder
        self._encoders = encoders or EncoderSettings()
        self.version = cache(self._version)
        self._bytes = cache(self._read)
        self._rules_in = cache(self._rules)

    def relative(self, path: str | Path | None) -> str | None:
        """The path of a file in this folder. None for any other."""
        if not path or not Path(path).is_relative_to(self.folder):
            return None
        return Path(path).relative_to(self.folder).as_posix()

    def has(self, path: str) -> bool:
        """Whether it is a file that may be read. No link is followed."""
        file = self.folder / path
        is_private = not _PRIVATE_FOLDERS.isdisjoint(PurePosixPath(path.lower()).parts)
        # Unlike pathlib's, this test does not raise on a name that is too long.
        is_file = os.path.isfile(file)  # noqa: PTH113
        return is_file and not is_private and os.path.realpath(file) == str(file)

    def file_hash(self, path: str) -> str:
        data = self._bytes(path)
        if formats.links_to_sheets(path):  # its text may change though its bytes do not
            with suppress(CitevaultError):
                data += self.version(path).source.text.encode()
        return hashlib.sha256(data).hexdigest()[:HASH_DIGITS]

    def is_ignored(self, path: str) -> bool:
        """Whether git leaves it out, so that its words must not reach git through the lock."""
        file = self.folder / path
        rules = list(ignore_rules.above(str(self.folder), _IGNORE_FILES))
        place = self.folder
        for part in PurePosixPath(path).parts:
            rules += self._rules_in(place)
            place /= part
            if ignore_rules.reason_to_ignore(rules, str(place), is_folder=place != file):
                return True
        return False

    def others_with(self, words: str, *, like: str) -> Iterator[str]:
        """Yield the other files that may have these words, of the same kind as the file `like`."""
        original = PurePosixPath(like)
        sought = sorted(
            set(re.findall(rb"\w+", words.encode())), key=lambda word: (-len(word), word)
        )
        by_likeness = sorted(
            self._sizes, key=lambda path: PurePosixPath(path).name != original.name
        )
        for path in by_likeness:
            has_suffix = PurePosixPath(path).suffix.lower() == original.suffix.lower()
            if path == like:
                continue
            if formats.is_converted(like) or formats.is_converted(path):
                if has_suffix:
                    yield path
            elif has_suffix or self._sizes[path] <= SEARCHED_BYTES:
                data = self._searchable(path)
                if all(word in data for word in sought[:SOUGHT_WORDS]):
                    yield path

    def may_have_code(self, path: str, name: str, quote: str) -> bool:
        """Whether a file has this name of the quote's, with one of the quote's numbers near it.

        A common name is in hundreds of files, and parsing them all would take seconds.
        """
        data = self._searchable(path)
        numbers = _numbers(quote.encode())
        reach = 2 * len(quote) + 40
        for found in re.finditer(rb"\b%b\b" % re.escape(name.encode()), data):
            near = data[max(found.start() - reach, 0) : found.end() + reach]
            if not numbers or numbers & _numbers(near):
                return True
        return False

    def _searchable(self, path: str) -> bytes:
        try:
            return self._bytes(path)
        except (NotADocument, UnreadableFile, TooLarge):
            return b""

    def _version(self, path: str) -> Version:
        """A file's text with its credentials masked. Raises a `CitevaultError` if it has none."""
        name = PurePosixPath(path).name
        added = self._added_around(path)
        sheets = LinkedSheets(self.folder / path, self._place(added) if added else self.folder)
        document = Document(
            name,
            self._bytes(path),
            added.encoding if added else None,
            self._encoders,
            _read_enclosed=EnclosedFiles().read,
            _set_apart=Attachments().add,
            _read_linked=sheets.read,
        )
        extraction = mask_secrets.masked(name, formats.extract(document))
        source = Source(
            name=path,
            text=extraction.text,
            locators=extraction.locators,
            path=str(self.folder / path),
        )
        return Version(source, extraction.syntax)

    def _read(self, path: str) -> bytes:
        file = self.folder / path
        if reason := skips.by_name(file.name, is_folder=False, named=True):
            raise NotADocument(reason)
        try:
            with file.open("rb") as stream:
                formats.validate(file.name, file.stat().st_size, stream.read(formats.HEAD_BYTES))
                stream.seek(0)
                return stream.read()
        except OSError as error:
            raise UnreadableFile(f"It cannot be read: {error.strerror}.") from error

    def _added_around(self, path: str) -> sources_file_lines.Added | None:
        """The innermost added folder that has the file, if that can matter to its text."""
        # Parsing the list would take longer than the whole check.
        if b'"encoding"' not in self._sources_file and not formats.links_to_sheets(path):
            return None
        around = [
            added
            for added in self._added
            if (self.folder / path).is_relative_to(self._place(added))
        ]
        return max(around, key=lambda added: len(self._place(added).parts), default=None)

    def _place(self, added: sources_file_lines.Added) -> Path:
        return Path(os.path.normpath(self.folder / added.added))

    @cached_property
    def _sources_file(self) -> bytes:
        file = self.folder / skips.SOURCES_FILE
        return file.read_bytes() if file.is_file() else b""

    @cached_property
    def _added(self) -> list[sources_file_lines.Added]:
        entries = sources_file_lines.parse(self.folder / skips.SOURCES_FILE, self._sources_file)
        return [entry for entry in entries if isinstance(entry, sources_file_lines.Added)]

    @cached_property
    def _sizes(self) -> dict[str, int]:
        """Every file that adding the folder would read."""
        root = Root(path=str(self.folder), name=self.folder.name)
        return {
            Path(seen.path).relative_to(self.folder).as_posix(): seen.status.st_size
            for seen in Walk(root, [root], {}).seen(root.path)
            if seen.status
        }

    def _rules(self, folder: Path) -> list[ignore_rules.Rule]:
        return ignore_rules.in_folder(str(folder), _IGNORE_FILES)


def _numbers(data: bytes) -> set[bytes]:
    return {number.replace(b"_", b"") for number in re.findall(rb"\b\d[\d_]*", data)}


def short_hash(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:8]

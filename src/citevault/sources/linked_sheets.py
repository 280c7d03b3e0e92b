"""Read the style sheets that a page on disk links to, and tell later whether one has changed."""

import json
import os
import stat
import time
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from citevault.errors import UnreadableFile
from citevault.sources import limits, skips
from citevault.sources.links import open_unfollowed
from citevault.store.file_stamp import FRESH_SECONDS, signature


@dataclass
class LinkedSheets:
    page: Path
    added: Path
    """The folder that was added, or the page itself."""
    _signatures: dict[str, str] = field(default_factory=dict)
    """Of each place that was tried, by its path from the page's folder."""

    def read(self, reference: str) -> bytes:
        """Return the sheet at an address that is relative to the page."""
        address = urlsplit(reference)
        if address.scheme or address.netloc:
            raise UnreadableFile("It is not in the added folder.")
        for place in self._places(address.path, address.query):
            self._remember(place)
            target = Path(os.path.realpath(place))
            if not target.is_relative_to(os.path.realpath(self._folder)):
                raise UnreadableFile("It is a link that leads out of the added folder.")
            if os.path.lexists(target):
                self._remember(target)
                return _read(target)
        if self.page == self.added:
            raise UnreadableFile("It is not beside the page. Add the folder that holds both.")
        raise UnreadableFile("It is not in the added folder.")

    def stamp(self) -> str | None:
        """What `have_changed` takes."""
        return json.dumps(self._signatures) if self._signatures else None

    def _places(self, path: str, query: str) -> list[Path]:
        # A site's top, where "/" leads, may be any folder above the page.
        tops = self.page.parents if path.startswith("/") else [self.page.parent]
        name = unquote(path).lstrip("/").replace("\0", "")
        names = [name, f"{name}?{query}"] if query else [name]  # wget keeps a query in the name
        places = (Path(os.path.normpath(top / name)) for top in tops for name in names)
        return [place for place in places if self._may_open(place)]

    @property
    def _folder(self) -> Path:
        return self.page.parent if self.page == self.added else self.added

    def _may_open(self, place: Path) -> bool:
        if not place.is_relative_to(self._folder):
            return False
        if self.page != self.added:
            return True
        # The rest of the folder was not added. A browser saves the parts of "Fees.html" under
        # any names, in a folder such as "Fees_files" or "Fees-Dateien".
        folders = place.relative_to(self._folder).parts[:-1]
        is_saved_part = bool(folders) and folders[0].startswith(self.page.stem)
        return is_saved_part or place.suffix.lower() == ".css"

    def _remember(self, place: Path) -> None:
        self._signatures[os.path.relpath(place, self.page.parent)] = _signature(place) or "fresh"


def have_changed(page: str, stamp: str | None) -> bool:
    """Whether a sheet has been changed, deleted or put in place since the page was read."""
    if not stamp:
        return False
    folder = Path(page).parent
    return any(
        _signature(Path(os.path.normpath(folder / name))) != known
        for name, known in json.loads(stamp).items()
    )


def _signature(place: Path) -> str | None:
    try:
        status = place.lstat()
    except OSError:
        return "missing"
    return signature(status) if time.time() - status.st_ctime > FRESH_SECONDS else None


def _read(sheet: Path) -> bytes:
    if secret := skips.by_name(sheet.name, is_folder=False, named=True):
        raise UnreadableFile(secret)
    try:
        with open_unfollowed(sheet) as stream:
            if not stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
                raise UnreadableFile("It is not a regular file.")
            return stream.read(limits.STYLE_BYTES + 1)  # enough to tell that it is too large
    except OSError as error:
        raise UnreadableFile(f"It cannot be read: {error.strerror}.") from error

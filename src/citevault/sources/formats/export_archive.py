"""Extract the ZIP file that Notion, ChatGPT or Claude gives as an export. No other is read."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from citevault.errors import NotADocument, TooLarge
from citevault.sources import limits
from citevault.sources.formats import archive, json_text, writer
from citevault.sources.formats.chats import conversation, json_file
from citevault.sources.formats.decoding import decode
from citevault.sources.formats.enclosed import Sections
from citevault.sources.formats.notion_names import ID, without_ids
from citevault.sources.formats.types import Document, Extraction

OTHER_FILES = "Only its conversations were read, and not the files beside them."
_NOTION = re.compile(rf"{ID}(?:_all)?\.(?:md|csv|html)|Export-[\da-f-]{{36}}[\w-]*\.zip")
_CHATS = re.compile(r"(?:[^/]+/)?conversations(?:-\d+)?\.json")
_HEAD_BYTES = 2000
_DEEPEST = 2
_NAMES_ARE_UTF8 = 0x800
# A link to another page, or a database's relation, has that page's file name.
_LINK = re.compile(r"\[([^\[\]\n]*)\]\((?:[^()\s]|\([^()\s]*\))*\)| \([^()\s]*\)")
_LINKED_ID = re.compile(r"%20[\da-f]{32}")


def extract(document: Document) -> Extraction:
    if not any(_NOTION.search(name) or _CHATS.fullmatch(name) for name in _names(document.data)):
        raise _no_export()
    with archive.opened(document.data, "ZIP") as members:
        if any(map(_CHATS.fullmatch, members.namelist())):
            return _chats(members)
    return _Notion(document).read()


def _no_export() -> NotADocument:
    return NotADocument("It is an archive, and no export of Notion or a chat.", "Unpack it.")


def _names(data: bytes) -> list[str]:
    """The names in an archive. Of a damaged one, what may be the first."""
    try:
        with ZipFile(io.BytesIO(data)) as members:
            return members.namelist()
    except (BadZipFile, ValueError, OSError, NotImplementedError):
        head = data[:_HEAD_BYTES].decode("latin-1")
        return [head, *re.findall(r"conversations\.json", data.decode("latin-1"))[:1]]


def _chats(members: ZipFile) -> Extraction:
    names = sorted(filter(_CHATS.fullmatch, members.namelist()))
    size = sum(members.getinfo(name).file_size for name in names)
    if size > limits.DOCUMENT_BYTES:
        raise TooLarge(f"Its chats are {size:,} bytes; the limit is {limits.DOCUMENT_BYTES:,}.")
    texts = (decode(Document(name, members.read(name))) for name in names)
    chats = [c for text in texts for c in json_file.exported(json_text.parse(text, "chat export"))]
    if not chats:
        raise _no_export()
    if len(members.namelist()) > len(names):
        chats[0].warnings.append(OTHER_FILES)
    return conversation.write(chats)


class _Notion:
    def __init__(self, document: Document) -> None:
        self._sections = Sections(document)
        self._unpacked_bytes = 0

    def read(self) -> Extraction:
        for path, data in self._files(self._sections.outer.data, depth=0):
            self._add(PurePosixPath(without_ids(path)), data)
        return self._sections.assemble("Notion")

    def _files(self, data: bytes, depth: int) -> Iterator[tuple[str, bytes]]:
        """Yield each file with its path. A large export is an archive of archives."""
        with archive.opened(data, "ZIP") as members:
            self._count(members)
            files = {_path(member): member for member in members.infolist() if not member.is_dir()}
            for path in sorted(files):
                # A database comes twice: as its current view, and with all its rows.
                is_view = path.endswith(".csv") and f"{path[: -len('.csv')]}_all.csv" in files
                if is_view or any(part.startswith((".", "__MACOSX")) for part in path.split("/")):
                    continue
                if path.endswith(".zip") and _NOTION.search(path) and depth < _DEEPEST:
                    yield from self._files(members.read(files[path]), depth + 1)
                else:
                    yield path, members.read(files[path])

    def _count(self, members: ZipFile) -> None:
        self._unpacked_bytes += sum(member.file_size for member in members.infolist())
        if self._unpacked_bytes > limits.UNPACKED_BYTES:
            limit = f"{limits.UNPACKED_BYTES:,}"
            raise TooLarge(f"It unpacks to more than {limit} bytes.", "Unpack it, and add that.")

    def _add(self, path: PurePosixPath, data: bytes) -> None:
        file = self._sections.read(path.name, data)
        text = _LINK.sub(_without_target, file.text)
        title = path.stem if path.suffix in (".md", ".csv", ".html") else path.name
        # A page's first line has its whole title, which is cut short in its file's name.
        if path.suffix in (".md", ".html") and text.startswith("# "):
            first_line = text.partition("\n")[0]
            title, text = first_line.removeprefix("# "), text.removeprefix(first_line)
        heading = writer.clean(" › ".join([*path.parts[:-1], title]))
        self._sections.add_file(str(path), heading, replace(file, text=text), level=1)


def _without_target(link: re.Match[str]) -> str:
    return link[1] or "" if _LINKED_ID.search(link[0]) else link[0]


def _path(member: ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _NAMES_ARE_UTF8:  # macOS writes UTF-8 and does not say so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return "/".join(part for part in name.replace("\\", "/").split("/") if part.strip("."))

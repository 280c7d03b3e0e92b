"""Open the ZIP container of a DOCX, PPTX, XLSX or EPUB file, checking it before it is unpacked."""

import io
import posixpath
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from lxml import etree

from citevault.errors import TooLarge, UnreadableFile
from citevault.sources import limits

# How older Office files begin, and also newer ones that are encrypted.
_OLE = bytes.fromhex("d0cf11e0a1b11ae1")
_ENCRYPTED_FLAG = 1
_UNLOCK = "Save a copy without the password and add that."
# What the readers raise for a missing, cut-off or malformed member. XML errors are SyntaxErrors.
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, KeyError, ValueError, SyntaxError, ExpatError)


class Relationship(NamedTuple):
    kind: str
    """The last word of its type, such as "chart"."""
    target: str
    """The name of a member."""


@contextmanager
def opened(data: bytes, kind: str) -> Iterator[ZipFile]:
    """Open the archive. Damage found inside the `with` block also raises `UnreadableFile`."""
    if data.startswith(_OLE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise UnreadableFile("It is encrypted with a password.", _UNLOCK)
        raise UnreadableFile(
            f"It is in an older Office format, not {kind}.", f"Open it and save it as {kind}."
        )
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            _validate(archive)
            yield archive
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0].strip("\"'. ") or type(error).__name__
        raise UnreadableFile(
            f"It is damaged or is no {kind} file: {cause}.",
            "Check that it opens in the program that made it, and save it again.",
        ) from error


def xml(archive: ZipFile, name: str) -> Any:
    """Parse a member of the archive, and return its root element."""
    return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))


def elements(archive: ZipFile, name: str, *tags: str) -> Iterator[Any]:
    """Yield the elements with these names from a large member. Each is emptied after its turn."""
    with archive.open(name) as member:
        wanted = [f"{{*}}{tag}" for tag in tags]
        for _, element in etree.iterparse(member, tag=wanted, resolve_entities=False):
            yield element
            element.clear()


def relationships(archive: ZipFile, part: str) -> dict[str, Relationship]:
    """Return the links from a part of an Office file to its other parts, by their ids."""
    folder, name = posixpath.split(part)
    try:
        root = xml(archive, posixpath.join(folder, "_rels", f"{name}.rels"))
    except KeyError:
        return {}
    return {
        link.get("Id"): Relationship(
            kind=link.get("Type", "").rpartition("/")[2],
            target=posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"),
        )
        for link in root.iterfind("{*}Relationship")
        if link.get("TargetMode") != "External"
    }


def link_id(element: Any, attribute: str = "id") -> str:
    """Return an attribute such as `r:id`, whose namespace differs in Strict Open XML."""
    found = (value for key, value in element.items() if key.endswith(f"relationships}}{attribute}"))
    return next(found, "")


def main_part(archive: ZipFile) -> str:
    """Return the name of an Office file's document, workbook or presentation."""
    for link in relationships(archive, "").values():
        if link.kind == "officeDocument":
            return link.target
    raise ValueError("it has no main part")


def office_title(archive: ZipFile) -> str | None:
    name = "docProps/core.xml"
    return xml(archive, name).findtext("{*}title") if name in archive.namelist() else None


def _validate(archive: ZipFile) -> None:
    members = archive.infolist()
    # The declared sizes can be trusted: zipfile never returns more of a member than they say.
    size = sum(member.file_size for member in members)
    if size > limits.UNPACKED_BYTES:
        raise TooLarge(
            f"It unpacks to {size:,} bytes, and the limit is {limits.UNPACKED_BYTES:,}.",
            "Split it, or save a copy without its embedded media.",
        )
    if any(member.flag_bits & _ENCRYPTED_FLAG for member in members):
        raise UnreadableFile("It is encrypted with a password.", _UNLOCK)

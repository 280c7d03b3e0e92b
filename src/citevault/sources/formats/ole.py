"""Open the container of an older Office file, such as XLS or PPT, which holds named streams."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import olefile

from citevault.errors import UnreadableFile

# What olefile and the readers raise for a stream that is missing, cut off or malformed.
_DAMAGE = (OSError, ValueError, LookupError, struct.error, OverflowError, RecursionError)
_SUMMARY = "\x05SummaryInformation"
_CODE_PAGE, _TITLE = 1, 2


def is_ole(data: bytes) -> bool:
    return data.startswith(olefile.MAGIC)


def encrypted() -> UnreadableFile:
    return UnreadableFile(
        "It is encrypted with a password.", "Save a copy without the password and add that."
    )


@contextmanager
def opened(data: bytes, kind: str) -> Iterator[Any]:
    """Give an `OleFileIO`. Damage found inside the `with` block also raises `UnreadableFile`."""
    # A newer Office file that is encrypted is wrapped in this container too.
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise encrypted()
    try:
        with olefile.OleFileIO(io.BytesIO(data)) as streams:
            yield streams
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0].strip("\"'. ")[:200] or type(error).__name__
        raise UnreadableFile(
            f"It is damaged or is no {kind} file: {cause}.",
            "Check that it opens in the program that made it, and save it again.",
        ) from error


def title(streams: Any) -> str | None:
    """Return the title in the file's properties."""
    properties = streams.getproperties(_SUMMARY) if streams.exists(_SUMMARY) else {}
    text = properties.get(_TITLE)
    if not isinstance(text, bytes):
        return text if isinstance(text, str) else None
    code_page = (properties.get(_CODE_PAGE) or 1252) & 0xFFFF
    try:
        return text.decode({10000: "mac-roman", 65001: "utf-8"}.get(code_page, f"cp{code_page}"))
    except (LookupError, UnicodeDecodeError):  # the file's name serves as its title then
        return None

"""Know a file on disk again, whatever its name and text are by then.

A file's id is kept after its signature in the table of files. The same id proves that a file is
the same. Another id proves nothing, since many editors and git replace a file to change it.
"""

import os
import struct
import sys
from functools import cache
from typing import Any

_MARK = " id "
# From Linux's statx(2).
_AT_EMPTY_PATH = 0x1000
_STATX_BTIME = 0x800
_STATX_BYTES = 256
_BTIME_OFFSET = 80


def of_open_file(descriptor: int) -> str | None:
    """Its inode and time of birth, or None where the file system keeps no such time.

    The inode alone will not do: a deleted file's is given to the very next one.
    """
    status = os.fstat(descriptor)
    born = getattr(status, "st_birthtime", None) or _birth_on_linux(descriptor)
    return f"{status.st_ino}:{born}" if born else None


def stamp(signature: str | None, file_id: str | None) -> str | None:
    """Join the two, as the table of files stores them."""
    return f"{signature or ''}{_MARK}{file_id}" if file_id else signature


def signature_in(stored: str | None) -> str:
    return (stored or "").partition(_MARK)[0]


def id_in(stored: str | None) -> str | None:
    return (stored or "").partition(_MARK)[2] or None


def _birth_on_linux(descriptor: int) -> str | None:
    import ctypes

    statx = _statx()
    result = ctypes.create_string_buffer(_STATX_BYTES)
    if not statx or statx(descriptor, b"", _AT_EMPTY_PATH, _STATX_BTIME, result) != 0:
        return None
    [given] = struct.unpack_from("I", result)
    seconds, nanoseconds = struct.unpack_from("qI", result, _BTIME_OFFSET)
    return f"{seconds}.{nanoseconds:09}" if given & _STATX_BTIME else None


@cache
def _statx() -> Any:
    """Python's own `stat` does not give the time of birth on Linux."""
    import ctypes

    return getattr(ctypes.CDLL(None), "statx", None) if sys.platform == "linux" else None

"""Recognise links, and open a file without following one, on any system."""

import os
import stat
from pathlib import Path
from typing import BinaryIO

# Windows sets this bit in the tag of whatever stands for another path, such as a junction.
_STANDS_FOR_ANOTHER = 0x20000000


def is_link(status: os.stat_result) -> bool:
    """`status` is from `lstat`. A cloud drive's placeholder has a tag too, but is no link."""
    tag: int = getattr(status, "st_reparse_tag", 0)
    return stat.S_ISLNK(status.st_mode) or bool(tag & _STANDS_FOR_ANOTHER)


def open_unfollowed(path: str | Path) -> BinaryIO:
    """Open a file to read. It may have been swapped for a link or a pipe since it was listed."""
    return open(path, "rb", opener=_open)


def _open(path: str, flags: int) -> int:
    """Windows has neither flag."""
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0))

"""Tell the wiki's index page from a person's file at its path, by the file alone.

The page ends with a checksum of its text. Once a person changes it, it is theirs.
"""

import hashlib
from pathlib import Path

PATH = "wiki/index.md"
_NOTE = "<!-- citevault keeps this page up to date, unless you change it. "


def signed(text: str) -> str:
    return f"{text}{_NOTE}{hashlib.sha256(text.encode()).hexdigest()[:12]} -->\n"


def is_generated(file: Path) -> bool:
    """Whether a file is an index page as it was written, whatever git did to its line ends."""
    text = _read(file)
    return text == signed(text.rpartition(_NOTE)[0])


def was_generated(file: Path) -> bool:
    """Whether a file began as an index page, even if a person has changed it since."""
    return has_note(_read(file))


def has_note(text: str) -> bool:
    """Whether a text began as an index page."""
    return _NOTE in text


def is_taken(vault: Path) -> bool:
    """Whether a person has something of their own at the index page's path."""
    file = vault / PATH
    return (file.is_symlink() or file.exists()) and not is_generated(file)


def _read(file: Path) -> str:
    if file.is_symlink() or not file.is_file():
        return ""
    try:
        return file.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""

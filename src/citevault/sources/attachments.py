"""The attachments of a mail on disk, each of which is a file of its own to the rest of a sync.

An attachment's path is its mail's, two separators and its name: `/notes/a.eml//tools.xlsx`. So it
lies below its mail, as in a folder, and no file on disk can have it. The mail's row in `files`
lists the names, and an attachment is a source only while its mail is one.
"""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from citevault.evidence.escaping import printable
from citevault.store import Transaction

if TYPE_CHECKING:
    from citevault.sources.formats.types import Attachment

SEPARATOR = f"{os.sep}/"
_NAME_CHARS = 120
_DEEPEST = 3  # the message in a mailbox, a number, and the name


def path_of(mail: str, name: str) -> str:
    return f"{mail}{SEPARATOR}{name}"


def file_of(path: str) -> str:
    """The file on disk: an attachment's mail, or else the path itself."""
    return path.rpartition(SEPARATOR)[0] or path


def is_attached(path: str) -> bool:
    return file_of(path) != path


def name_in(path: str) -> str:
    return path.rpartition(SEPARATOR)[2]


def known_at(tx: Transaction, place: Path) -> str | None:
    """The path of the attachment that a person means by `a.eml/tools.xlsx`."""
    for mail in place.parents[:_DEEPEST]:
        path = path_of(str(mail), place.relative_to(mail).as_posix())
        if tx.value("SELECT 1 FROM files WHERE path = ?", path):
            return path
    return None


@dataclass
class Attachments:
    """Collects those of one mail or mailbox, while that is read."""

    by_name: "dict[str, Attachment]" = field(default_factory=dict)
    _numbers: dict[str, dict[bytes, int]] = field(default_factory=dict)
    """Of the different files that were sent under one name."""

    def add(self, attachment: "Attachment") -> str:
        """Returns its name within the mail. That ends in its own, which may tell of a secret."""
        from citevault.evidence.secrets.typed import masked_path

        own = masked_path(printable(attachment.name).replace("/", "_").replace("\\", "_"))
        own = own[-_NAME_CHARS:].strip() if own.strip(". ") else "unnamed"
        folder = f"{attachment.folder}/" if attachment.folder else ""
        namesakes = self._numbers.setdefault(folder + own, {})
        number = namesakes.setdefault(attachment.data, len(namesakes) + 1)
        name = f"{folder}{number}/{own}" if number > 1 else folder + own
        self.by_name.setdefault(name, attachment)
        return name

"""A message, whichever kind of file it was saved in."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

import webencodings

from citevault.sources.formats.types import Attachment

# Of messages that are attached to one another.
DEEPEST = 8
INLINE_PICTURES = "Pictures in the body of a message were not read."
BAD_BYTES = "Some bytes are not valid in their encoding, and stand as \ufffd. See --encoding."


class Person(NamedTuple):
    name: str
    address: str

    def __str__(self) -> str:
        if self.name and self.address and self.name != self.address:
            return f"{self.name} ({self.address})"
        return self.name or self.address


@dataclass
class Message:
    subject: str = ""
    senders: list[Person] = field(default_factory=list)
    date: datetime | str = ""
    """A string if it is not written as a date should be."""
    recipients: dict[str, list[Person]] = field(default_factory=dict)
    """By "To", "Cc" and "Bcc"."""
    body: list[str] = field(default_factory=list)
    """Lines of Markdown. Those that are quoted from another message begin with `>`."""
    attachments: "list[Attachment | Message]" = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    is_deleted: bool = False

    def decode(self, data: bytes, charset: str) -> str:
        """Decode some of its text. One bad byte must not cost a whole mailbox, so it only warns."""
        # Programs mean a wider character set than they name, just as web pages do.
        known = webencodings.lookup(charset)
        codec = known.codec_info.name if known and known.name != "replacement" else charset
        if charset.lower() == "utf-16":  # which has a BOM, whereas the web's has one byte order
            codec = charset
        try:
            text = data.decode(codec, "replace")
        except (LookupError, ValueError):
            self.warnings.append(f"The encoding {charset[:40]!r} is unknown; UTF-8 was used.")
            text = data.decode("utf-8", "replace")
        if "\ufffd" in text:
            self.warnings.append(BAD_BYTES)
        return text.encode(errors="replace").decode().lstrip("\ufeff").replace("\0", "")

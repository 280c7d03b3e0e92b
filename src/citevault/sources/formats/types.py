"""What an extractor takes and returns, whether it is built in or a plug-in."""

from collections.abc import Callable
from dataclasses import dataclass, field

from citevault.evidence.blocks import Syntax
from citevault.settings import EncoderSettings

ReadLinked = Callable[[str], bytes]
"""Returns the file at an address that is relative to a page, or raises a `CitevaultError`."""


@dataclass(frozen=True)
class Attachment:
    name: str
    data: bytes
    encoding: str | None = None
    message: str = ""
    """The subject, sender and date of the message that it came with."""
    folder: str = ""
    """What tells that message from the others in its mailbox."""


@dataclass(frozen=True)
class Document:
    name: str
    """The file's name, without its folder."""
    data: bytes
    encoding: str | None = None
    """What the user named with `--encoding`."""
    _encoders: EncoderSettings = field(default_factory=EncoderSettings)
    _read_enclosed: "Extractor | None" = None
    """Reads a file that lies inside this one, such as an attachment, by the vault's rules."""
    _set_apart: Callable[[Attachment], str] | None = None
    """Takes an attachment that is to be a source of its own, and returns its name."""
    _read_linked: ReadLinked | None = None


@dataclass(frozen=True)
class Extraction:
    text: str
    """Its lines end in LF. Citations point into this text."""
    syntax: Syntax = "markdown"
    locators: tuple[tuple[int, str], ...] = ()
    """The first line of each page, slide, sheet or cue, with its label, in order."""
    title: str | None = None
    tags: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


Extractor = Callable[[Document], Extraction]

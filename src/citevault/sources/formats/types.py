"""What an extractor takes and returns, whether it is built in or a plug-in."""

from collections.abc import Callable
from dataclasses import dataclass, field

from citevault.evidence.blocks import Syntax
from citevault.settings import EncoderSettings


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

"""Read the text that a command is given in a file or on standard input."""

from pathlib import Path
from typing import Any

import click

from citevault.errors import TooLarge
from citevault.evidence import strict_json
from citevault.sources.formats.decoding import decode, literal
from citevault.sources.formats.types import Document
from citevault.sources.roots import Options


def read_text(
    file: str, most_bytes: int, encoding: str | None = None, *, literally: bool = False
) -> str:
    """Read a file, or standard input for "-". `literally` keeps a BOM and the line endings."""
    data = _read(file, most_bytes)
    if literally:
        return literal(Path(file).name, data)
    return decode(Document(Path(file).name, data, Options(encoding=encoding).encoding))


def read_json(file: str, most_bytes: int) -> Any:
    return strict_json.parsed(read_text(file, most_bytes).encode(), file)


def _read(file: str, most_bytes: int) -> bytes:
    with click.open_file(file, "rb") as stream:
        data: bytes = stream.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise TooLarge(f"The text has over {most_bytes:,} bytes.", "Split it.")
    return data

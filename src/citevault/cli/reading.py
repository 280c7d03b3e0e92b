"""Read the text that a command is given in a file or on standard input."""

from pathlib import Path

import click

from citevault.errors import TooLarge
from citevault.sources.formats.decoding import decode
from citevault.sources.formats.seam import Document
from citevault.sources.roots import Options


def read_text(file: str, most_bytes: int, encoding: str | None = None) -> str:
    with click.open_file(file, "rb") as stream:
        data = stream.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise TooLarge(f"The text has over {most_bytes:,} bytes.", "Split it.")
    return decode(Document(Path(file).name, data, Options(encoding=encoding).encoding))

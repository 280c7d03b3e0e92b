from collections import Counter
from pathlib import Path

import click

from citevault.checker.verify import TEXT_CHARS, Verification
from citevault.cli.options import complete_source, open_vault, reviewer, shared_options
from citevault.cli.terminal import (
    counted,
    finish,
    progress_bars,
    say,
    say_quote,
    say_reference,
    say_wrapped,
    styled,
)
from citevault.errors import TooLarge
from citevault.sources.formats.decoding import decode
from citevault.sources.formats.seam import Document
from citevault.sources.roots import Options

_COLOURS = {"quoted": "green", "supported": "green", "contradicted": "red"}
_MOST_BYTES = 4 * TEXT_CHARS


@click.command("verify")
@click.argument("text", required=False)
@click.option("--file", type=click.Path(exists=True, dir_okay=False), help="Verify this text file.")
@click.option("--encoding", help="Of the file or standard input, if it is not UTF-8.")
@click.option(
    "--against",
    metavar="SOURCE",
    shell_complete=complete_source,
    help="Use only this source, or folder of sources, as evidence.",
)
@reviewer
@shared_options
def command(
    text: str | None,
    file: str | None,
    encoding: str | None,
    against: str | None,
    reviewer: bool | None,
) -> int:
    """Check each claim in a text against the vault.

    With - for TEXT, it is read from standard input.
    """
    if (text is None) == (file is None):
        raise click.UsageError("Give either a text, or - for standard input, or --file.")
    if text is None or text == "-":
        with click.open_file(file or "-", "rb") as stream:
            data = stream.read(_MOST_BYTES + 1)
        if len(data) > _MOST_BYTES:
            raise TooLarge(f"The text has over {TEXT_CHARS:,} characters.", "Verify it in parts.")
        text = decode(Document(Path(file or "-").name, data, Options(encoding=encoding).encoding))
    with open_vault() as vault, progress_bars() as progress:
        result = vault.verify(
            text, against=against, origin=file, reviewer=reviewer, progress=progress
        )
    return finish(result, _show, ok=all(claim.holds for claim in result.claims))


def _show(result: Verification) -> None:
    for claim in result.claims:
        click.echo(styled(claim.support, fg=_COLOURS.get(claim.support, "yellow"), bold=True))
        say_wrapped(claim.text, "  ")
        if claim.reason:
            say_wrapped(claim.reason, "  ", fg="yellow")
        for citation in claim.citations:
            say_reference(citation, "    ")
            if claim.support != "quoted":
                say_quote(citation, "    ")
        say()
    say(counted(Counter(claim.support for claim in result.claims).most_common()) + ".", bold=True)

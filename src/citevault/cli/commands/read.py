"""`citevault read`: show a source's text."""

from functools import partial

import click

from citevault.ask import references
from citevault.cli.options import complete_source, open_vault, shared_options
from citevault.cli.terminal import finish, say, styled
from citevault.evidence.lines import split_lines
from citevault.sources.open_version import Reading


@click.command("read")
@click.argument("source", shell_complete=complete_source)
@click.option("--lines", metavar="A-B", help="Only these lines.")
@click.option("--digest", help="The version that a citation names.")
@click.option(
    "--from", "from_path", type=click.Path(), help="The path that `ask --from` was given."
)
@shared_options
def command(source: str, lines: str | None, digest: str | None, from_path: str | None) -> int:
    """Show a source's text, now or as it was cited.

    SOURCE may be a reference as printed, such as notes/tea.md:3-5.
    """
    with open_vault() as vault:
        read = partial(vault.read, digest=digest, from_path=from_path)
        return finish(references.opened(read, source, lines), _show)


def _show(reading: Reading) -> None:
    say(f"{reading.source}  {reading.digest}", dim=True)
    if reading.address:
        say(f"Fetched from {reading.address} at {reading.fetched_at}", dim=True)
    width = len(str(reading.end_line))
    for number, line in enumerate(split_lines(reading.text), reading.start_line):
        click.echo(styled(f"{number:>{width}}  ", dim=True) + styled(line.rstrip("\r\n")))

import re

import click

from citevault.cli.options import complete_source, open_vault, shared_options
from citevault.cli.terminal import finish, say, styled
from citevault.evidence.lines import parse_range, split_lines
from citevault.sources.reading import Reading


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
    if not lines and (reference := re.fullmatch(r"(.+\.[\w-]+|live:.+):(\d+(?:-\d+)?)", source)):
        source, lines = reference[1], reference[2]
    wanted = parse_range(lines) if lines else None
    with open_vault() as vault:
        reading = vault.read(source, lines=wanted, digest=digest, from_path=from_path)
    return finish(reading, _show)


def _show(reading: Reading) -> None:
    say(f"{reading.source}  {reading.digest}", dim=True)
    width = len(str(reading.end_line))
    for number, line in enumerate(split_lines(reading.text), reading.start_line):
        click.echo(styled(f"{number:>{width}}  ", dim=True) + styled(line.rstrip("\r\n")))

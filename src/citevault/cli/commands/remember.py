"""`citevault remember`: propose a memory."""

import click

from citevault.cli.memories import say_remembered
from citevault.cli.options import open_vault, shared_options
from citevault.cli.read_input import read_text
from citevault.cli.terminal import finish, say
from citevault.memory.remember import Remembered
from citevault.memory.validate import CONTENT_CHARS
from citevault.sources.find_quote import Quote


@click.command("remember")
@click.argument("text", nargs=-1, required=True)
@click.option("--tag", "tags", multiple=True, help="Repeatable.")
@click.option("--project", help="The project that it holds for.")
@click.option(
    "--cite", nargs=2, multiple=True, metavar="SOURCE QUOTE", help="What it rests on. Repeatable."
)
@click.option("--expires", metavar="WHEN", help="A date, or a span such as 12h, 7d or 2w.")
@click.option("--private", is_flag=True, help="Keep it from every other principal.")
@click.option("--replaces", metavar="ID", help="The memory that it outdates.")
@click.option(
    "--approve", is_flag=True, help="Commit it at once, unless its audit finds something."
)
@shared_options
def command(
    text: tuple[str, ...],
    tags: tuple[str, ...],
    project: str | None,
    cite: tuple[tuple[str, str], ...],
    expires: str | None,
    private: bool,
    replaces: str | None,
    approve: bool,
) -> int:
    """Propose a memory.

    With - for TEXT, it is read from standard input.
    """
    content = read_text("-", 4 * CONTENT_CHARS) if text == ("-",) else " ".join(text)
    with open_vault() as vault:
        remembered = vault.memory.remember(
            content,
            tags=tags,
            project=project,
            citations=[Quote(source, quote) for source, quote in cite],
            expires=expires,
            private=private,
            replaces=replaces,
            approve=approve,
        )
    return finish(remembered, _show)


def _show(remembered: Remembered) -> None:
    say_remembered(remembered)
    if remembered.state == "proposed":
        say(f"Next: citevault review approve {remembered.id}", bold=True)

"""`citevault keeper`: show or change which node keeps the files."""

import click

from citevault.cli.options import open_vault, shared_options
from citevault.cli.terminal import finish, say


@click.command("keeper")
@click.option("--take-over", "name", metavar="NAME", help="Make it this node, under that name.")
@shared_options
def command(name: str | None) -> int:
    """Say which node has the added folders and the Markdown."""
    with open_vault() as vault:
        keeper = vault.keeper(take_over=name)
    where = "this node" if keeper.here else "another node"
    return finish(keeper, lambda _: say(f"The files are kept by {keeper.name}, which is {where}."))

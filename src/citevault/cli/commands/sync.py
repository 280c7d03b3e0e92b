"""`citevault sync`: bring the index up to date."""

import click

from citevault.cli.indexing import index_then_embed
from citevault.cli.options import no_embed, open_vault, shared_options


@click.command("sync")
@no_embed
@shared_options
def command(no_embed: bool) -> int:
    """Follow edits, moves and deletions in what was added."""
    with open_vault() as vault:
        return index_then_embed(vault, vault.sync, embed=not no_embed)

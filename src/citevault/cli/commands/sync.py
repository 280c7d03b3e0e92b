"""`citevault sync`: bring the index up to date."""

import click

from citevault.cli.files import finish_sync
from citevault.cli.options import no_embed, open_vault, shared_options
from citevault.cli.terminal import progress_bars


@click.command("sync")
@no_embed
@shared_options
def command(no_embed: bool) -> int:
    """Follow edits, moves and deletions in what was added."""
    with open_vault() as vault, progress_bars() as progress:
        result = vault.sync(embed=not no_embed, progress=progress)
    return finish_sync(result)

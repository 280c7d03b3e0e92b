"""`citevault backup`: save the vault in a ZIP file."""

import click

from citevault.cli.options import open_vault, shared_options
from citevault.cli.terminal import finish, say


@click.command("backup")
@click.argument("file", type=click.Path(readable=False))
@shared_options
def command(file: str) -> int:
    """Save the whole vault in a new ZIP file, also while it is in use."""
    with open_vault() as vault:
        backup = vault.backup(file)
    return finish(backup, lambda _: say(f"{backup.path} ({backup.bytes / 1e6:,.1f} MB)"))

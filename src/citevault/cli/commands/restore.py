"""`citevault restore`: make a vault from a backup."""

import os

import click

from citevault.cli.options import invocation, shared_options
from citevault.cli.terminal import finish, local_time, say
from citevault.vault import Vault


@click.command("restore")
@click.argument("file", type=click.Path(readable=False))
@click.argument("folder", type=click.Path(), required=False)
@shared_options
def command(file: str, folder: str | None) -> int:
    """Make a vault from a backup. Nothing that is in FOLDER is overwritten."""
    target = folder or invocation().vault or os.environ.get("CITEVAULT_VAULT")
    if not target:
        raise click.UsageError("Name the folder to restore into.")
    restored = Vault.restore(file, target)
    return finish(
        restored, lambda _: say(f"{restored.path} is the vault as of {local_time(restored.time)}.")
    )

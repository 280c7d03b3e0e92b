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
    if not (target := folder or invocation().vault or os.environ.get("CITEVAULT_VAULT")):
        raise click.UsageError("Name the folder to restore into.")
    done = Vault.restore(file, target)
    return finish(done, lambda _: say(f"{done.path} is the vault as of {local_time(done.time)}."))

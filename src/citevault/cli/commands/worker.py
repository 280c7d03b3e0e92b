"""`citevault worker`: run background jobs."""

import click

from citevault.cli.options import open_vault, shared_options
from citevault.worker.signals import until_signalled, wait_for


@click.command("worker")
@shared_options
def command() -> None:
    """Run the vault's jobs until stopped."""
    from citevault import logs
    from citevault.worker.lifecycle import run_in_background

    logs.start()
    signalled = until_signalled()
    with open_vault() as vault, run_in_background(vault, work="always", watching=False):
        logs.event("working", vault=str(vault.path))
        wait_for(signalled)

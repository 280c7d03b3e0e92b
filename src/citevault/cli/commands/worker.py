import click

from citevault.background.signals import until_signalled, wait_for
from citevault.cli.options import open_vault, shared_options


@click.command("worker")
@shared_options
def command() -> None:
    """Run the vault's jobs until stopped."""
    from citevault import logs
    from citevault.background.running import behind

    logs.start()
    signalled = until_signalled()
    with open_vault() as vault, behind(vault, watching=False):
        logs.event("working", vault=str(vault.path))
        wait_for(signalled)

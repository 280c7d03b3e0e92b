"""`citevault status`: show what the vault holds."""

from functools import partial

import click

from citevault.cli.files import say_files, say_group
from citevault.cli.options import complete_source, open_vault, shared_options
from citevault.cli.terminal import counted, finish, say
from citevault.sources.status import Status


@click.command("status")
@click.argument("source", required=False, shell_complete=complete_source)
@click.option("--all", "everything", is_flag=True, help="List every file.")
@shared_options
def command(source: str | None, everything: bool) -> int:
    """Show what the vault holds, and why any file was left out."""
    with open_vault() as vault:
        return finish(vault.status(source), partial(_show, everything or bool(source)))


def _show(everything: bool, status: Status) -> None:
    if everything:
        for file in status.files:
            say_group(file.status, [file.source], file.reason)
    else:
        say_files(file for file in status.files if file.reason)
    say(f"Vault    {status.path}", bold=True)
    for added in status.added:
        say(f"Added    {added.name} ({added.namespace}) from {added.path}")
    say(f"Files    {counted(status.counts.items())}")
    say(f"Memories {status.memories:,}")
    say(f"Passages {status.passages:,}, of which {status.pending_vectors:,} await a vector")
    for model in status.encoders:
        state = model.digest[:19] if model.digest else "fetched when first needed"
        say(f"{model.role.title():<8} {model.name.partition('@')[0]} ({state})")
    if not status.added and not status.memories:
        say("Nothing is added yet. Next: citevault add FOLDER")

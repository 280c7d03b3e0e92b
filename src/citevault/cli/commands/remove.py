from collections import Counter

import click

from citevault.cli.options import complete_source, open_vault, shared_options
from citevault.cli.terminal import finish, say
from citevault.sources.removal import Removal


@click.command("remove")
@click.argument("source", shell_complete=complete_source)
@click.option("--dry-run", is_flag=True, help="Only say what would go.")
@click.option("--purge", is_flag=True, help="Also erase every retained version, for good.")
@shared_options
def command(source: str, dry_run: bool, purge: bool) -> int:
    """Take a source or a folder out of the vault. No file is deleted."""
    with open_vault() as vault:
        return finish(vault.remove(source, purge=purge, dry_run=dry_run), _show)


def _show(removal: Removal) -> None:
    verb = "purge" if removal.purged else "remove"
    cited = Counter(dependant.source for dependant in removal.dependants)
    for name in removal.sources:
        note = f"  (citations: {cited[name]})" if cited[name] else ""
        say(f"{f'would {verb}' if removal.dry_run else f'{verb}d'} {name}{note}")
    if not removal.sources:
        later = "would leave" if removal.dry_run else "leave"
        say(f"Nothing is indexed under that name. Later syncs {later} it out.")
    elif not removal.purged:
        say("Old citations still open with `read --digest`. --purge erases the text.", dim=True)
    if removal.unreachable:
        say("Out of a purge's reach:", bold=True)
    for place in removal.unreachable:
        say(f"- {place}")

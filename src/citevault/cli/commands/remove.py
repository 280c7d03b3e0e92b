"""`citevault remove`: remove or purge a source."""

from collections import Counter

import click

from citevault.cli.options import complete_source, open_vault, shared_options
from citevault.cli.terminal import finish, is_interactive, say
from citevault.sources.removal import Removal

LISTED_NAMES = 10


@click.command("remove")
@click.argument("source", shell_complete=complete_source)
@click.option("--dry-run", is_flag=True, help="Only say what would go.")
@click.option("--purge", is_flag=True, help="Also erase every retained version, for good.")
@click.option("--digest", help="Act on the earlier source of that name which had this version.")
@click.option("--yes", is_flag=True, help="Purge without asking, in a terminal too.")
@shared_options
def command(source: str, dry_run: bool, purge: bool, digest: str | None, yes: bool) -> int:
    """Take a source or a folder out of the vault. No file is deleted.

    In a terminal, a purge shows what will go and asks first.
    """
    with open_vault() as vault:
        if purge and is_interactive() and not (dry_run or yes):
            _show_affected(vault.remove(source, purge=True, dry_run=True, digest=digest))
            if not click.confirm("Erase this for good?"):
                say("Nothing was changed.")
                return 1
        return finish(vault.remove(source, purge=purge, dry_run=dry_run, digest=digest), _show)


def _show(removal: Removal) -> None:
    _show_affected(removal)
    if removal.sources and not removal.purged:
        say("Old citations still open with `read --digest`. --purge erases the text.", dim=True)
    if removal.unreachable:
        say("Out of a purge's reach:", bold=True)
    for place in removal.unreachable:
        say(f"- {place}")


def _show_affected(removal: Removal) -> None:
    action = "purge" if removal.purged else "remove"
    verb = f"would {action}" if removal.dry_run else f"{action}d"
    cited = Counter(dependant.source for dependant in removal.dependants)
    for name in removal.sources:
        note = f"  (citations: {cited[name]})" if cited[name] else ""
        say(f"{verb} {name}{note}")
    if not removal.sources:
        later = "would leave" if removal.dry_run else "leave"
        say(f"Nothing is indexed under that name. Later syncs {later} it out.")
    if removal.purged and removal.earlier_names:
        names = ", ".join(removal.earlier_names[:LISTED_NAMES])
        if len(removal.earlier_names) > LISTED_NAMES:
            names += f" and {len(removal.earlier_names) - LISTED_NAMES:,} more"
        say(f"  including its versions as {names}")
    if removal.purged and removal.dry_run:
        erased = {_what_is_erased(dependant.holder) for dependant in removal.dependants}
        for what in sorted(filter(None, erased)):
            say(f"  and {what}")


def _what_is_erased(holder: str) -> str:
    """Say what a purge erases from something that cites the source, or "" if nothing."""
    kind, _, name = holder.partition(":")
    if holder.startswith("wiki/"):
        return f"the sentences that cite it in {holder}"
    if kind in ("memory", "draft", "plan", "pin") and name:
        return f"the {kind} {name}"
    return "the answers of conversations that cited it" if kind == "conversation" else ""

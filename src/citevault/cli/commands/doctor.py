"""`citevault doctor`: check and repair the vault."""

import click

from citevault.cli.options import open_vault, shared_options
from citevault.cli.terminal import finish, say
from citevault.maintenance.doctor import Diagnosis


@click.command("doctor")
@click.option("--repair", is_flag=True, help="Rebuild the index entries and files that are wrong.")
@shared_options
def command(repair: bool) -> int:
    """Check the database, the index, the files and the digests against each other."""
    with open_vault() as vault:
        result = vault.doctor(repair=repair)
    return finish(result, _show, ok=not result.problems)


def _show(result: Diagnosis) -> None:
    for problem in result.repaired:
        say(f"repaired {problem.subject}")
    for problem in result.problems:
        say(f"{problem.subject}: {problem.message} {problem.hint}".rstrip(), fg="red")
    say(f"Problems: {len(result.problems) or 'none'}.", bold=True)

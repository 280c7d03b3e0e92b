"""`citevault pack`: export the wiki, or check an export."""

import click

from citevault.cli.findings import say_findings
from citevault.cli.options import open_vault, shared_options
from citevault.cli.terminal import finish, say
from citevault.maintenance.verify_pack import PackCheck, verify_pack


@click.group("pack")
@shared_options
def command() -> None:
    """Export the wiki for agents, or check an export."""


@command.command()
@click.argument("folder", metavar="[DIR]", type=click.Path(), required=False)
@shared_options
def export(folder: str | None) -> int:
    """Write a snapshot, with the whole text of each cited source."""
    with open_vault() as vault:
        pack = vault.wiki.export(folder)
    return finish(pack, lambda _: say(f"{pack.path}: pages {pack.pages}, sources {pack.sources}."))


@command.command()
@click.argument("folder", metavar="DIR", type=click.Path())
@shared_options
def verify(folder: str) -> int:
    """Recheck a pack's or a case's files and citations.

    It needs no vault and no model.
    """
    result = verify_pack(folder)
    return finish(result, _show, ok=not result.findings)


def _show(result: PackCheck) -> None:
    say_findings(result.findings)
    counts = f"Case: {result.case}." if result.case else f"Pages: {result.pages}."
    counts += f" Citations: {result.citations}."
    say(f"{counts} Faults: {len(result.findings) or 'none'}.", bold=True)

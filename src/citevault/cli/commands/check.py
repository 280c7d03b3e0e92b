"""`citevault check`: find stale claims."""

import click

from citevault.cli.findings import say_changes
from citevault.cli.options import open_vault, shared_options
from citevault.cli.terminal import finish, progress_bars, say
from citevault.memory.records import PREFIX
from citevault.wiki.views import Check


@click.command("check")
@click.option("--strict", is_flag=True, help="Fail also if only neighbouring words changed.")
@shared_options
def command(strict: bool) -> int:
    """Sync, and fail if a source of a published claim or a memory has changed."""
    with open_vault() as vault, progress_bars() as progress:
        result = vault.check(progress=progress)
    failures = [finding for finding in result.findings if finding.blocks or strict]
    return finish(result, _show, ok=not failures)


def _show(result: Check) -> None:
    if not result.findings:
        say("No claim is stale.", bold=True)
        return
    say_changes(result.findings)
    is_memory = [(finding.page or "").startswith(PREFIX) for finding in result.findings]
    steps = []
    if not all(is_memory):
        steps.append("compile")
    if any(is_memory):
        steps.append("memory correct")
    stale = sum(finding.blocks for finding in result.findings)
    counts = f"Stale claims: {stale}."
    if beside := len(result.findings) - stale:
        counts += f" Beside a change: {beside}."
    say(f"{counts} Next: citevault {', and '.join(steps)}", bold=True)

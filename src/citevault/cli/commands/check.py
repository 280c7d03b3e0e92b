"""`citevault check`: find stale claims."""

import click

from citevault.cli.findings import say_findings_briefly
from citevault.cli.options import open_vault, shared_options
from citevault.cli.terminal import finish, progress_bars, say
from citevault.memory.records import PREFIX
from citevault.wiki.views import Check


@click.command("check")
@shared_options
def command() -> int:
    """Sync, and fail if a source of a published claim or a memory has changed."""
    with open_vault() as vault, progress_bars() as progress:
        result = vault.check(progress=progress)
    return finish(result, _show, ok=not result.findings)


def _show(result: Check) -> None:
    if not result.findings:
        say("No claim is stale.", bold=True)
        return
    say_findings_briefly(result.findings)
    is_memory = [(finding.page or "").startswith(PREFIX) for finding in result.findings]
    steps = []
    if not all(is_memory):
        steps.append("compile")
    if any(is_memory):
        steps.append("memory correct")
    say(f"Stale claims: {len(result.findings)}. Next: citevault {', and '.join(steps)}", bold=True)

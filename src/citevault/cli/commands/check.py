import click

from citevault.cli.findings import say_findings
from citevault.cli.options import open_vault, shared_options
from citevault.cli.terminal import finish, progress_bars, say
from citevault.wiki.views import Check


@click.command("check")
@shared_options
def command() -> int:
    """Sync, and fail if a source of a published claim or a memory has changed."""
    with open_vault() as vault, progress_bars() as progress:
        result = vault.check(progress=progress)
    return finish(result, _show, ok=not result.findings)


def _show(result: Check) -> None:
    say_findings(result.findings)
    stale = f"Stale claims: {len(result.findings)}. Next: citevault compile, or memory correct"
    say(stale if result.findings else "No claim is stale.", bold=True)

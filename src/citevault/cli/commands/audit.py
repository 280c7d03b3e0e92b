"""`citevault audit`: audit the published pages."""

from collections import Counter

import click

from citevault.cli.findings import say_changes, say_findings, tally
from citevault.cli.options import open_vault, scope, shared_options
from citevault.cli.terminal import finish, progress_bars, say
from citevault.wiki.audit.published import Audit


@click.command("audit")
@scope
@click.option("--resolve", metavar="ID", help="Instead, decide a dispute.")
@click.option(
    "--stands",
    metavar="SIDE",
    help="With --resolve: first, second, or a side's page or source. By default both stand.",
)
@click.option("--reason", help="Why, with --resolve.")
@shared_options
def command(scope: str, resolve: str | None, stands: str | None, reason: str | None) -> int:
    """Audit the published pages: structure, support and contradictions."""
    if (resolve is None) != (reason is None):
        raise click.UsageError("--resolve and --reason go together.")
    if stands is not None and resolve is None:
        raise click.UsageError("--stands goes with --resolve.")
    if resolve is not None and reason is not None:
        with open_vault() as vault:
            changed = vault.wiki.resolve(resolve, reason, stands=stands or "both")
        return finish(changed, lambda _: say(f"resolved {resolve}"))
    with open_vault() as vault, progress_bars() as progress:
        result = vault.wiki.audit(scope=scope, progress=progress)
    has_faults = any(finding.blocks or finding.sides for finding in result.findings)
    return finish(result, _show, ok=not has_faults)


def _show(result: Audit) -> None:
    say_changes([finding for finding in result.findings if finding.change])
    say_findings([f for f in result.findings if not f.change and f.code != "orphan"])
    if orphans := [finding.page or "" for finding in result.findings if finding.code == "orphan"]:
        say(f"No page links to: {', '.join(orphans)}", fg="yellow")
    pass_names = result.pages[0].passes if result.pages else {}
    for name in pass_names:
        counts = Counter(page.passes[name] for page in result.pages)
        say(f"{name}: {', '.join(f'{n} {outcome}' for outcome, n in counts.items())}")
    say(f"Pages: {len(result.pages)}. Findings: {tally(result.findings) or 'none'}.", bold=True)

"""`citevault compile`: draft wiki pages."""

from functools import partial

import click

from citevault.cli.findings import tally
from citevault.cli.options import open_vault, scope, shared_options
from citevault.cli.terminal import finish, progress_bars, say, say_wrapped
from citevault.wiki.compile.report import Compilation
from citevault.wiki.folders import COMPILE_LIMIT


@click.command("compile")
@click.option("--topic", metavar="NAME", multiple=True, help="Draft this one page.")
@scope
@click.option(
    "--limit", type=int, default=COMPILE_LIMIT, show_default=True, help="The most pages to draft."
)
@click.option("--quote", is_flag=True, help="Quote the sources, even if a model is set.")
@click.option("--dry-run", is_flag=True, help="Only say what is due, and how many calls it takes.")
@click.option("--auto-approve", is_flag=True, help="Publish the drafts that pass every check.")
@shared_options
def command(
    topic: tuple[str, ...], scope: str, limit: int, quote: bool, dry_run: bool, auto_approve: bool
) -> int:
    """Draft wiki pages from the sources, for review."""
    if len(topic) > 1:
        raise click.UsageError("Give one --topic at a time.")
    with open_vault() as vault, progress_bars() as progress:
        result = vault.wiki.compile(
            topic=topic[0] if topic else None,
            scope=scope,
            limit=limit,
            quote=quote,
            dry_run=dry_run,
            auto_approve=auto_approve,
            progress=progress,
        )
    return finish(result, partial(_show, dry_run), ok=not result.failed)


def _show(dry_run: bool, result: Compilation) -> None:
    if dry_run:
        for title in result.planned:
            say(f"would draft {title}")
    for page in result.published:
        say(f"published {page.path}")
    for draft in result.drafts:
        findings = f"  ({tally(draft.findings)})" if draft.findings else ""
        say(f"drafted {draft.id}  {draft.title}{findings}")
    for skipped in result.skipped:
        say_wrapped(f"skipped {skipped.title}: {skipped.reason}", dim=True)
    for failed in result.failed:
        say_wrapped(f"failed {failed.title}: {failed.reason}", fg="red")
    if dry_run:
        calls = f"about {result.calls}" if result.calls else "none"
        say(f"Pages: {len(result.planned)}. Model calls: {calls}.", bold=True)
    elif result.drafts:
        say(f"Drafts: {len(result.drafts)}. Next: citevault review", bold=True)
    elif not result.published and not result.failed:
        say("Nothing is due. --limit reaches further, and --topic names a page.")

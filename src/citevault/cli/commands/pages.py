"""`citevault pages`: list the wiki's pages."""

import click

from citevault.cli.options import open_vault, scope, shared_options
from citevault.cli.terminal import finish, say
from citevault.wiki.views import PageList

_COLOURS = {"stale": "yellow", "disputed": "red"}


@click.command("pages")
@scope
@shared_options
def command(scope: str) -> int:
    """List the published pages, and whether each is current."""
    with open_vault() as vault:
        return finish(vault.wiki.pages(scope=scope), _show)


def _show(listed: PageList) -> None:
    for page in listed.pages:
        guard = f"  ({page.guard})" if page.guard != "open" else ""
        line = f"{page.id}  {page.state:<8} {page.maturity:<11} {page.path}{guard}"
        say(line, fg=_COLOURS.get(page.state))
    if not listed.pages:
        say("No page is published. `citevault compile` drafts some.")

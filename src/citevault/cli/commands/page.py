"""`citevault page`: show or change one wiki page."""

from typing import get_args

import click

from citevault.cli.findings import say_diff, say_findings
from citevault.cli.options import open_vault, shared_options
from citevault.cli.terminal import finish, say, say_wrapped
from citevault.evidence.source import verdict_of
from citevault.wiki.edit import Changed
from citevault.wiki.pages import Guard
from citevault.wiki.views import History, PageView


@click.group("page")
@shared_options
def command() -> None:
    """Show or change one page, named by its title, path or id."""


@command.command()
@click.argument("page")
@shared_options
def show(page: str) -> int:
    """Show its text, with any stale claims and contradictions."""
    with open_vault() as vault:
        return finish(vault.wiki.page(page), _show_page)


@command.command()
@click.argument("page")
@shared_options
def history(page: str) -> int:
    """List its revisions."""
    with open_vault() as vault:
        return finish(vault.wiki.history(page), _show_history)


@command.command()
@click.argument("page")
@click.argument("old", type=int, required=False)
@click.argument("new", type=int, required=False)
@shared_options
def diff(page: str, old: int | None, new: int | None) -> int:
    """Compare two revisions, by default the last two."""
    with open_vault() as vault:
        result = vault.wiki.diff(page, old=old, new=new)
    return finish(result, lambda _: say_diff(result.diff))


@command.command()
@click.argument("page")
@click.argument("revision", type=int, required=False)
@shared_options
def rollback(page: str, revision: int | None) -> int:
    """Go back to an earlier revision, or restore an archived page."""
    with open_vault() as vault:
        return _report("rolled back", vault.wiki.rollback(page, revision=revision))


@command.command()
@click.argument("page")
@click.argument("title")
@shared_options
def rename(page: str, title: str) -> int:
    """Give it another title. Links follow, and the old title becomes an alias."""
    with open_vault() as vault:
        return _report("renamed to", vault.wiki.rename(page, title))


@command.command()
@click.argument("page")
@click.argument("into")
@shared_options
def merge(page: str, into: str) -> int:
    """Make it a section of another page."""
    with open_vault() as vault:
        return _report("merged into", vault.wiki.merge(page, into=into))


@command.command()
@click.argument("page")
@shared_options
def archive(page: str) -> int:
    """Take it out of the wiki. Its history stays."""
    with open_vault() as vault:
        return _report("archived", vault.wiki.archive(page))


@command.command()
@click.argument("page")
@click.argument("level", type=click.Choice(get_args(Guard)))
@shared_options
def guard(page: str, level: Guard) -> int:
    """Say who may write it.

    That is anyone, an agent that has its current hash, or people only.
    """
    with open_vault() as vault:
        return _report(f"{level}:", vault.wiki.guard(page, level))


def _report(verb: str, changed: Changed) -> int:
    return finish(changed, lambda _: say(f"{verb} {changed.path} (revision {changed.revision})"))


def _show_page(view: PageView) -> None:
    say(view.text)
    for claim in view.claims:
        if claim.stale or not claim.holds:
            say_wrapped(
                f"{'stale' if claim.stale else verdict_of(claim)}: {claim.text}", fg="yellow"
            )
        elif claim.needs_a_person:
            say_wrapped(f"{verdict_of(claim)}: {claim.text}", dim=True)
    say_findings(view.contradictions, with_page=False)
    for found in view.decisions:
        if found.overruled and found.overruled.page_id == view.id:
            say_wrapped(f"overruled: {found.overruled.claim.text}", fg="yellow")
    if view.backlinks:
        say_wrapped(f"Linked from: {', '.join(view.backlinks)}", dim=True)
    if view.memories:
        say_wrapped(f"Named by the memories: {', '.join(view.memories)}", dim=True)
    say(f"{view.path} is {view.state}.", bold=True)


def _show_history(found: History) -> None:
    for revision in found.revisions:
        line = f"{revision.number:>3}  {revision.time}  {revision.change:<8} {revision.actor}"
        say(f"{line}  {revision.note or ''}".rstrip())
        for finding in revision.overridden:
            say_wrapped(f"overrode: {finding}", "       ", dim=True)

"""`citevault review`: approve, edit or reject pending items."""

import sys

import click

from citevault.cli import interactive_review
from citevault.cli.findings import tally
from citevault.cli.options import open_vault, shared_options
from citevault.cli.read_input import read_text
from citevault.cli.terminal import finish, is_interactive, say
from citevault.evidence.source import Support
from citevault.review.inbox import OVERRULINGS, ItemList
from citevault.store.edits import FILE_BYTES


@click.group("review", invoke_without_command=True)
@shared_options
@click.pass_context
def command(context: click.Context) -> int:
    """Approve, edit or reject what awaits review.

    Alone and in a terminal, it goes through the items one by one.
    """
    if context.invoked_subcommand:
        return 0
    with open_vault() as vault:
        if not is_interactive():
            return finish(vault.review.items(), _show_list)
        return interactive_review.review_each(vault.review)


@command.command("list")
@shared_options
def listing() -> int:
    """List the pending items."""
    with open_vault() as vault:
        return finish(vault.review.items(), _show_list)


@command.command()
@click.argument("item", metavar="ID")
@shared_options
def show(item: str) -> int:
    """Show an item's diff, claims, cited lines and findings."""
    with open_vault() as vault:
        return finish(vault.review.show(item), interactive_review.say_item)


@command.command()
@click.argument("items", metavar="ID...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="All that have no blocking finding.")
@click.option("--override", metavar="REASON", help="Approve in spite of blocking findings.")
@click.option("--keep-both", is_flag=True, help="Keep the memory that one seems to conflict with.")
@shared_options
def approve(items: tuple[str, ...], everything: bool, override: str | None, keep_both: bool) -> int:
    """Publish items, as one batch."""
    if bool(items) == everything or (everything and (override is not None or keep_both)):
        raise click.UsageError("Give either ids, perhaps with --override or --keep-both, or --all.")
    with open_vault() as vault:
        if everything:
            approval = vault.review.approve_all()
        else:
            approval = vault.review.approve(*items, override=override, keep_both=keep_both)
    return finish(approval, interactive_review.say_approval, ok=not approval.refused)


@command.command()
@click.argument("item", metavar="ID")
@click.option("--reason", required=True, help="Feedback, which the next compile receives.")
@click.option("--drop", is_flag=True, help="Do not draft this subject again unless it is named.")
@shared_options
def reject(item: str, reason: str, drop: bool) -> int:
    """Turn an item down."""
    with open_vault() as vault:
        view = vault.review.reject(item, reason, drop=drop)
    return finish(view, lambda _: say(f"{view.state} {view.id}  {view.title}"))


@command.command()
@click.argument("item", metavar="ID")
@click.option(
    "--file",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True),
    help="The new text. Without it, your editor opens.",
)
@shared_options
def edit(item: str, file: str | None) -> int:
    """Change an item's text. The result is audited, and has a new id."""
    with open_vault() as vault:
        inbox = vault.review
        if file:
            view = inbox.edit(item, read_text(file, FILE_BYTES))
        elif sys.stdin.isatty():
            view = interactive_review.edit_in_editor(inbox, inbox.show(item))
        else:
            raise click.UsageError("With no terminal, give --file.")
    return finish(view, interactive_review.say_item)


@command.command()
@click.argument("item", metavar="ID")
@click.argument("claim", type=int)
@click.option("--reason", required=True, help="Why. It is kept with the claim.")
@click.option(
    "--support",
    type=click.Choice(OVERRULINGS),
    default="supported",
    show_default=True,
    help="Your verdict.",
)
@shared_options
def overrule(item: str, claim: int, reason: str, support: Support) -> int:
    """Give your own verdict on one claim, by its number in `show`. The result has a new id."""
    with open_vault() as vault:
        view = vault.review.overrule(item, claim, reason, support=support)
    return finish(view, interactive_review.say_item)


def _show_list(waiting: ItemList) -> None:
    for item in waiting.items:
        notes = ", ".join(filter(None, [f"{item.kind} by {item.author}", tally(item.findings)]))
        say(f"{item.id}  {item.title}  ({notes})")
    if waiting.items:
        say("Next: citevault review show ID, approve ID, or approve --all", err=True, dim=True)
    else:
        say("Nothing awaits review.")

"""`citevault token`: create, list and revoke tokens."""

import click

from citevault.access import SCOPES
from citevault.access.tokens import NewToken, TokenEntry, TokenList
from citevault.cli.options import open_vault, shared_options
from citevault.cli.terminal import finish, local_time, say


@click.group("token")
@shared_options
def command() -> None:
    """Let people and agents use the server."""


@command.command()
@click.argument("name")
@click.option("--agent", is_flag=True, help="For an agent: read and propose, unless told.")
@click.option(
    "--operator/--no-operator",
    default=None,
    help="Sees host evidence, and everyone's jobs and calls.",
)
@click.option(
    "--scope", "scopes", type=click.Choice(sorted(SCOPES)), multiple=True, help="Repeatable."
)
@click.option("--expires", metavar="WHEN", help="A date, or such as 12h, 30d or 2w.")
@shared_options
def create(
    name: str, agent: bool, operator: bool | None, scopes: tuple[str, ...], expires: str | None
) -> int:
    """Make a token, which is shown once.

    If NAME has one, that ends, and the new one keeps whatever is not given here.
    """
    with open_vault() as vault:
        created = vault.tokens.create(
            name, agent=agent, operator=operator, scopes=scopes, expires=expires
        )
    return finish(created, _show_new)


@command.command("list")
@shared_options
def listing() -> int:
    """List each principal's latest token."""
    with open_vault() as vault:
        return finish(vault.tokens.list(), _show_list)


@command.command()
@click.argument("name")
@shared_options
def revoke(name: str) -> int:
    """End NAME's token, with its streams and jobs."""
    with open_vault() as vault:
        return finish(vault.tokens.revoke(name), lambda entry: say(_described(entry)))


def _show_new(created: NewToken) -> None:
    say(created.token)  # alone on standard output, for TOKEN=$(citevault token create …)
    say(f"{_described(created)}\nKeep the token now: it is not shown again.", err=True)


def _show_list(found: TokenList) -> None:
    for entry in found.tokens:
        say(_described(entry), dim=entry.state != "live")
    if not found.tokens:
        say("No tokens. `citevault token create NAME` makes one.")


def _described(entry: TokenEntry) -> str:
    kind = f"{entry.kind}, operator" if entry.operator else entry.kind
    until = f", until {local_time(entry.expires)}" if entry.expires else ""
    scopes = " ".join(entry.scopes)
    return f"{entry.state:<8}{entry.name} ({kind}), generation {entry.generation}{until}: {scopes}"

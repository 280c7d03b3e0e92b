"""`citevault conversation`: list, show and forget conversations."""

import click

from citevault.cli.options import open_vault, shared_options
from citevault.cli.terminal import finish, say, say_wrapped
from citevault.conversations.api import Conversation, ConversationList


@click.group("conversation")
@shared_options
def command() -> None:
    """List, show and forget what `ask --session` kept."""


@command.command("list")
@shared_options
def listing() -> int:
    """List your conversations, latest first."""
    with open_vault() as vault:
        return finish(vault.conversations.list(), _show_list)


@command.command()
@click.argument("session")
@shared_options
def show(session: str) -> int:
    """Show its turns."""
    with open_vault() as vault:
        return finish(vault.conversations.show(session), _show_turns)


@command.command()
@click.argument("session")
@shared_options
def forget(session: str) -> int:
    """Delete its turns."""
    with open_vault() as vault:
        return finish(vault.conversations.forget(session), lambda _: say(f"forgotten {session}"))


def _show_list(found: ConversationList) -> None:
    for summary in found.conversations:
        say(f"{summary.time}  {summary.turns:>4} turns  {summary.session_id}")
    if not found.conversations:
        say("No conversations. `citevault ask --session NAME` begins one.")


def _show_turns(conversation: Conversation) -> None:
    for turn in conversation.turns:
        say_wrapped(f"{turn.number}. {turn.question}", bold=True)
        say_wrapped(turn.answer or "(No answer.)", "   ")

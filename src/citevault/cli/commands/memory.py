"""`citevault memory`: list, correct and forget memories."""

from typing import TYPE_CHECKING, get_args

import click

from citevault.cli.memories import say_memories, say_remembered
from citevault.cli.options import open_as_agent, open_vault, shared_options
from citevault.cli.terminal import finish, say, say_wrapped, styled
from citevault.memory import BRIEF_BUDGET
from citevault.memory.api import LISTED, Forgotten
from citevault.memory.brief import Brief
from citevault.memory.records import State

if TYPE_CHECKING:
    from citevault.memory.from_conversation import Learned


@click.group("memory")
@shared_options
def command() -> None:
    """List, correct and forget memories, or brief an agent with them."""


@command.command("list")
@click.option(
    "--state",
    type=click.Choice(["all", *get_args(State)]),
    default="committed",
    help="Only those in this state.",
)
@click.option("--project", help="Only this project's.")
@click.option("--tag", "tags", multiple=True, help="Only those with this tag. Repeatable.")
@click.option(
    "--limit", type=int, default=LISTED, show_default=True, help="How many, newest first."
)
@shared_options
def listing(state: str, project: str | None, tags: tuple[str, ...], limit: int) -> int:
    """List the committed memories, newest first."""
    with open_vault() as vault:
        found = vault.memory.list(state=state, project=project, tags=tags, limit=limit)
    return finish(found, say_memories)


@command.command()
@click.argument("memory", metavar="ID")
@shared_options
def history(memory: str) -> int:
    """Show a memory with all that came before and after it."""
    with open_vault() as vault:
        return finish(vault.memory.history(memory), say_memories)


@command.command()
@click.argument("memory", metavar="ID")
@click.argument("text", nargs=-1, required=True)
@shared_options
def correct(memory: str, text: tuple[str, ...]) -> int:
    """Put other words in a memory's place."""
    with open_vault() as vault:
        return finish(vault.memory.correct(memory, " ".join(text)), say_remembered)


@command.command()
@click.argument("memory", metavar="ID")
@click.option("--purge", is_flag=True, help="Also erase it from history, every index and file.")
@shared_options
def forget(memory: str, purge: bool) -> int:
    """Archive a memory."""
    with open_vault() as vault:
        return finish(vault.memory.forget(memory, purge=purge), _show_forgotten)


@command.command()
@click.option("--project", help="Its memories, besides those of no project.")
@click.option("--budget", type=int, default=BRIEF_BUDGET, show_default=True, help="In tokens.")
@click.option(
    "--as", "name", default="agent", show_default=True, help="Whose private memories to include."
)
@click.option("--outline", is_flag=True, help="Add an outline of the vault, as kb_brief does.")
@shared_options
def brief(project: str | None, budget: int, name: str, outline: bool) -> int:
    """Print what an agent should know when it starts."""
    with open_as_agent(name) as vault:
        write = vault.brief if outline else vault.memory.brief
        briefing = write(project=project, budget=budget)
    return finish(briefing, _show_brief)


@command.command()
@click.argument("session", metavar="SESSION")
@click.option("--project", help="The project that they hold for.")
@click.option("--share", is_flag=True, help="Share them, with the words of yours that they cite.")
@shared_options
def learn(session: str, project: str | None, share: bool) -> int:
    """Have a model propose the lasting facts of a conversation."""
    with open_vault() as vault:
        learned = vault.memory.learn(session, project=project, share=share)
    return finish(learned, _show_learned)


def _show_learned(learned: "Learned") -> None:
    for memory in learned.memories:
        say(f"{memory.state} {memory.id}")
    say("Next: citevault review" if learned.memories else "Nothing lasting was found.")


def _show_brief(briefing: Brief) -> None:
    """Print the brief alone on standard output, which goes into an agent's context."""
    click.echo(styled(briefing.text), nl=False)
    if not briefing.text and not briefing.left_out:
        say("No memory to brief with. Those that await review: citevault review list", err=True)


def _show_forgotten(forgotten: Forgotten) -> None:
    say(f"{forgotten.state} {forgotten.id}", bold=True)
    if forgotten.unreachable:
        say("Its words may still be in:")
    for place in forgotten.unreachable:
        say_wrapped(f"- {place}")

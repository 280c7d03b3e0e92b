import click

from citevault.ask.answer import Answer
from citevault.ask.report import shown, stated
from citevault.cli.options import open_vault, reviewer, shared_options
from citevault.cli.terminal import finish, progress_bars, say, say_quote, say_reference, say_wrapped
from citevault.vault import CONTEXT_BUDGET, HISTORY_BUDGET


@click.command("ask")
@click.argument("question", nargs=-1, required=True)
@click.option(
    "--from", "from_path", type=click.Path(), help="Answer from this path alone, without adding it."
)
@click.option(
    "--context-budget",
    type=int,
    default=CONTEXT_BUDGET,
    show_default=True,
    help="The most evidence to use, in tokens.",
)
@click.option("--session", metavar="ID", help="Keep the turns under this name, for follow-ups.")
@click.option(
    "--history-budget",
    type=int,
    default=HISTORY_BUDGET,
    show_default=True,
    help="The most of earlier turns to use, in tokens.",
)
@click.option("--project", help="Leave out the memories of other projects.")
@click.option("--quote", is_flag=True, help="Quote the sources, even if a model is set.")
@click.option("--save", is_flag=True, help="Also propose the answer as a wiki page.")
@reviewer
@shared_options
def command(
    question: tuple[str, ...],
    from_path: str | None,
    context_budget: int,
    session: str | None,
    history_budget: int,
    project: str | None,
    quote: bool,
    save: bool,
    reviewer: bool | None,
) -> int:
    """Answer a question with a citation for every statement."""
    with open_vault(create=bool(from_path)) as vault, progress_bars() as progress:
        answer = vault.ask(
            " ".join(question),
            from_path=from_path,
            context_budget=context_budget,
            session_id=session,
            history_budget=history_budget,
            project=project,
            quote=quote,
            save=save,
            reviewer=reviewer,
            progress=progress,
        )
    return finish(answer, _show, ok=answer.status == "answered")


def _show(answer: Answer) -> None:
    claims = shown(answer.claims)
    if answer.taken_as:
        say_wrapped(f"Taken as: {answer.taken_as}", dim=True)
    if not claims:
        say(answer.text)
    for number, claim in enumerate(claims):
        if number:
            say()
        say_wrapped(stated(claim))
        for citation in claim.citations:
            say_reference(citation, "  ")
            if claim.support == "supported":
                say_quote(citation, "  ")
    if answer.proposal:
        say(f"\nProposed as {answer.proposal}. Next: citevault review", bold=True)

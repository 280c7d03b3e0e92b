import click

from citevault.ask.answer import Answer
from citevault.ask.report import stated
from citevault.cli.options import open_vault, reviewer, shared_options
from citevault.cli.terminal import finish, progress_bars, say, say_quote, say_reference, say_wrapped
from citevault.vault import CONTEXT_BUDGET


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
@click.option("--quote", is_flag=True, help="Quote the sources, even if a model is set.")
@reviewer
@shared_options
def command(
    question: tuple[str, ...],
    from_path: str | None,
    context_budget: int,
    quote: bool,
    reviewer: bool | None,
) -> int:
    """Answer a question with a citation for every statement."""
    with open_vault(create=bool(from_path)) as vault, progress_bars() as progress:
        answer = vault.ask(
            " ".join(question),
            from_path=from_path,
            context_budget=context_budget,
            quote=quote,
            reviewer=reviewer,
            progress=progress,
        )
    return finish(answer, _show, ok=answer.status == "answered")


def _show(answer: Answer) -> None:
    shown = [claim for claim in answer.claims if claim.holds]
    if not shown:
        say(answer.text)
    for number, claim in enumerate(shown):
        if number:
            say()
        say_wrapped(stated(claim))
        for citation in claim.citations:
            say_reference(citation, "  ")
            if claim.support != "quoted":
                say_quote(citation, "  ")

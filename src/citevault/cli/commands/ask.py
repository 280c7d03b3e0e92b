"""`citevault ask`: answer a question."""

import click

from citevault.ask.answer import Answer, shown, stated
from citevault.cli.no_results import say_why_not
from citevault.cli.options import open_vault, reviewer, shared_options
from citevault.cli.reports import say_report
from citevault.cli.terminal import (
    finish,
    progress_bars,
    say,
    say_quote,
    say_reference,
    say_statement,
    say_warnings,
    say_wrapped,
)
from citevault.evidence.context import in_groups
from citevault.readers.operation import SEARCH
from citevault.vault import CONTEXT_BUDGET, HISTORY_BUDGET


@click.command("ask")
@click.argument("question", nargs=-1)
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
@click.option("--deep", is_flag=True, help="Search, read and follow up in rounds.")
@click.option("--plan", is_flag=True, help="End a deep inquiry in a plan for review.")
@click.option(
    "--resume",
    metavar="[ID]",
    is_flag=False,
    flag_value="last",
    help="Go on with a deep inquiry; with no id, the last.",
)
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
    deep: bool,
    plan: bool,
    resume: str | None,
    reviewer: bool | None,
) -> int:
    """Answer a question with a citation for every statement."""
    with open_vault(create=bool(from_path)) as vault:
        with progress_bars() as progress:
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
                deep=deep,
                plan=plan,
                resume=resume,
                progress=progress,
            )
        code = finish(answer, _show, ok=answer.status == "answered", warn=False)
        if answer.status == "no_evidence" and not from_path and not _is_live(answer):
            say_why_not(vault)
    return code


def _is_live(answer: Answer) -> bool:
    return any(read.operation != SEARCH for read in answer.reads)


def _show(answer: Answer) -> None:
    if answer.taken_as:
        say_wrapped(f"Taken as: {answer.taken_as}", dim=True)
    warnings = answer.warnings
    if _is_live(answer):
        say_report(answer.text)
        warnings = [warning for warning in warnings if warning not in answer.text]
    else:
        _show_claims(answer)
        warnings = [
            warning for warning in warnings if warning not in (*answer.notices, answer.text)
        ]
    if answer.nearest:
        say("\nNearest passages", bold=True)
    for citation in answer.nearest:
        say_reference(citation, "  ")
        say_quote(citation, "  ")
    if answer.proposal:
        say(f"\nProposed as {answer.proposal}. Next: citevault review", bold=True)
    say_warnings(warnings)


def _show_claims(answer: Answer) -> None:
    for notice in answer.notices:
        say_wrapped(notice, fg="yellow")
        say()
    claims = shown(answer.claims)
    if not claims:
        say(answer.text)
    if answer.yes_or_no:
        say(f"{answer.yes_or_no}.\n", bold=True)
    said = [cited for claim in claims if claim.support == "quoted" for cited in claim.citations]
    for number, (context, group) in enumerate(in_groups(claims)):
        if number:
            say()
        if context:
            say_wrapped(f"{context}:", bold=True)
        for claim in group:
            say_statement(claim, stated(claim), context, said)
            said += claim.citations

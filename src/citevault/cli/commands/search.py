"""`citevault search`: find passages."""

from functools import partial
from typing import get_args

import click

from citevault.cli.no_results import say_why_not
from citevault.cli.options import complete_source, open_vault, scope, shared_options
from citevault.cli.terminal import finish, say, say_reference, say_wrapped
from citevault.index.hits import Search
from citevault.index.search import Mode
from citevault.sources.snippets import snippet


@click.command("search")
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--mode",
    type=click.Choice(get_args(Mode)),
    default="auto",
    help="hybrid adds vectors, best adds reranking, and auto is the best that is ready.",
)
@click.option("--top-k", type=int, default=10, show_default=True, help="How many hits.")
@scope
@click.option(
    "--path", metavar="SOURCE", shell_complete=complete_source, help="Only this source or folder."
)
@click.option("--tag", "tags", multiple=True, help="Only sources with this tag. Repeatable.")
@click.option("--project", help="Only the memories of this project.")
@click.option("--as-of", metavar="DATE", help="Only the memories that were live then.")
@shared_options
def command(
    query: tuple[str, ...],
    mode: Mode,
    top_k: int,
    scope: str,
    path: str | None,
    tags: tuple[str, ...],
    project: str | None,
    as_of: str | None,
) -> int:
    """Find the passages that match a query."""
    words = " ".join(query)
    with open_vault() as vault:
        result = vault.search(
            words,
            top_k=top_k,
            mode=mode,
            scope=scope,
            path=path,
            tags=tags,
            project=project,
            as_of=as_of,
        )
        code = finish(result, partial(_show, words))
        if not (result.hits or project or as_of):
            say_why_not(vault)
    return code


def _show(query: str, result: Search) -> None:
    if not result.hits:
        say("No passage matches.")
    for number, hit in enumerate(result.hits):
        if number:
            say()
        say_reference(hit)
        say_wrapped(snippet(hit, query), "  ")
        if hit.state == "archived":
            say("  It is no longer believed.", fg="yellow")
        for label, sentences in (("stale", hit.stale), ("unchecked", hit.unchecked)):
            for sentence in sentences:
                say_wrapped(f"{label}: {sentence}", "  ", fg="yellow")

from functools import partial
from typing import get_args

import click

from citevault.cli.options import complete_source, open_vault, scope, shared_options
from citevault.cli.terminal import finish, say, say_reference, say_wrapped
from citevault.evidence.markup import plain, unescaped
from citevault.evidence.terms import content_terms, term_set
from citevault.index.hits import Search
from citevault.index.search import Mode

EXCERPT_WORDS = 40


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
    tags: tuple[str],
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
    return finish(result, partial(_show, words))


def _show(query: str, result: Search) -> None:
    if not result.hits:
        say("No passage matches.")
    terms = set(content_terms(query))
    for number, hit in enumerate(result.hits):
        if number:
            say()
        say_reference(hit)
        is_json = hit.source.endswith((".json", ".jsonl", ".ndjson"))
        say_wrapped(_excerpt(unescaped(hit.quote) if is_json else hit.quote, terms), "  ")
        if hit.state == "archived":
            say("  It is no longer believed.", fg="yellow")
        for label, sentences in (("stale", hit.stale), ("unchecked", hit.unchecked)):
            for sentence in sentences:
                say_wrapped(f"{label}: {sentence}", "  ", fg="yellow")


def _excerpt(quote: str, terms: set[str]) -> str:
    """The stretch of the passage with most of the query's terms."""
    words = plain(quote, "markdown").split()
    matches = [term_set(word) & terms for word in words]
    starts = range(0, max(len(words) - EXCERPT_WORDS, 0) + 5, 5)
    start = max(starts, key=lambda at: len(set().union(*matches[at : at + EXCERPT_WORDS - 4])))
    end = start + EXCERPT_WORDS
    return "… " * (start > 0) + " ".join(words[start:end]) + " …" * (end < len(words))

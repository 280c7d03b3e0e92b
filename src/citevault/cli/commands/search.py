"""`citevault search`: find passages."""

import re
from functools import partial
from typing import get_args

import click

from citevault.cli.no_results import say_why_not
from citevault.cli.options import complete_source, open_vault, scope, shared_options
from citevault.cli.terminal import finish, say, say_reference, say_wrapped
from citevault.evidence.markup import plain, unescaped
from citevault.evidence.terms import content_terms, term_set
from citevault.index.hits import Hit, Search
from citevault.index.search import Mode
from citevault.sources import formats

EXCERPT_WORDS = 40
_OPENING_HEADING = re.compile(r"\A#{1,6}[ \xa0].*\n(?=\s*\S)")
_CALLOUT = re.compile(r"(?m)^[ \t>]*>[ \t]*\[![\w-]+\][+-]?")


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
        code = finish(result, partial(_show, words))
        if not (result.hits or project or as_of):
            say_why_not(vault)
    return code


def _show(query: str, result: Search) -> None:
    if not result.hits:
        say("No passage matches.")
    terms = set(content_terms(query))
    for number, hit in enumerate(result.hits):
        if number:
            say()
        say_reference(hit)
        say_wrapped(_excerpt(_readable(hit), terms), "  ")
        if hit.state == "archived":
            say("  It is no longer believed.", fg="yellow")
        for label, sentences in (("stale", hit.stale), ("unchecked", hit.unchecked)):
            for sentence in sentences:
                say_wrapped(f"{label}: {sentence}", "  ", fg="yellow")


def _readable(hit: Hit) -> str:
    """Return a hit's text without markup, or the heading that its reference shows."""
    if formats.is_code(hit.source):
        return hit.quote
    is_json = hit.source.endswith((".json", ".jsonl", ".ndjson"))
    text = unescaped(hit.quote) if is_json else hit.quote
    if not hit.source.endswith((".yaml", ".yml")):  # there, it would be a comment
        text = _OPENING_HEADING.sub("", text)
    return plain(_CALLOUT.sub("", text), "markdown")


def _excerpt(text: str, terms: set[str]) -> str:
    """Return the stretch of the passage that has most of the query's terms."""
    words = text.split()
    matches = [term_set(word) & terms for word in words]
    starts = range(0, max(len(words) - EXCERPT_WORDS, 0) + 5, 5)
    start = max(starts, key=lambda at: len(set().union(*matches[at : at + EXCERPT_WORDS - 4])))
    end = start + EXCERPT_WORDS
    before = "… " if start > 0 else ""
    after = " …" if end < len(words) else ""
    return before + " ".join(words[start:end]) + after

"""`citevault add`: index folders, files or web pages."""

from functools import partial

import click

from citevault.cli.indexing import index_then_embed
from citevault.cli.options import no_embed, open_vault, shared_options
from citevault.index.filters import NAMESPACES
from citevault.sources.roots import DOC_TYPES


@click.command("add")
@click.argument("paths", nargs=-1, required=True, type=click.Path(readable=False))
@click.option(
    "--namespace",
    type=click.Choice(NAMESPACES),
    help="self for your own notes (the default), world for outside documents.",
)
@click.option("--type", "doc_type", type=click.Choice(DOC_TYPES), help="What the documents are.")
@click.option("--exclude", metavar="GLOB", multiple=True, help="A .gitignore pattern. Repeatable.")
@click.option("--encoding", help="The encoding of files that are not UTF-8, such as windows-1252.")
@no_embed
@shared_options
def command(
    paths: tuple[str, ...],
    namespace: str | None,
    doc_type: str | None,
    exclude: tuple[str, ...],
    encoding: str | None,
    no_embed: bool,
) -> int:
    """Index folders or files where they lie, or keep web pages.

    The options are remembered for each path. A path that begins with http:// or https:// is
    fetched, and goes to world. Add it again to fetch it again.
    """
    with open_vault(create=True) as vault:
        add = partial(
            vault.add,
            *paths,
            namespace=namespace,
            doc_type=doc_type,
            exclude=exclude,
            encoding=encoding,
        )
        return index_then_embed(vault, add, embed=not no_embed)

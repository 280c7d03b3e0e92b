"""`citevault migrate`: copy the vault to another database."""

import click

from citevault.cli.options import open_vault, shared_options
from citevault.cli.terminal import finish, progress_bars, say

_NEXT = (
    "This vault still uses its old database. To switch, set database under [store] in"
    " citevault.toml, or CITEVAULT_DATABASE_URL, before anything more is written."
)


@click.command("migrate")
@click.option("--to", "address", required=True, metavar="URL", help="An empty database.")
@shared_options
def command(address: str) -> int:
    """Copy the vault's database to PostgreSQL or to SQLite, and check the copy."""
    with open_vault() as vault, progress_bars() as progress:
        result = vault.migrate(address, progress=progress)
    copied = f"{sum(result.rows.values()):,} rows are in {result.database}, with the same digests."
    return finish(result, lambda _: say(f"{copied}\n{_NEXT}"))

"""Copy a vault's rows from one database into an empty one, of either kind."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from citevault.context import Context
from citevault.errors import Conflict, StoreError
from citevault.index import vectors_postgres
from citevault.maintenance import keeper
from citevault.progress import Progress, silent
from citevault.settings import with_database
from citevault.sources.add import require_keeper
from citevault.store import Database, Transaction, liveness, tables
from citevault.store.open_database import open_database
from citevault.store.scratch import Scratch
from citevault.store.tables import Tally
from citevault.wiki import files


@dataclass(frozen=True)
class Migrated:
    database: str
    """Without its user and password."""
    rows: dict[str, int]
    """By table."""
    warnings: list[str]


def migrate(context: Context, address: str, progress: Progress) -> Migrated:
    """Copy the vault into the empty database at an address. Its own database stays as it is."""
    with context.db.read() as tx:
        require_keeper(tx, "Do it there.")
    if liveness.any_alive(context.db, liveness.LONG_RUNNING):
        hint = "Stop each `serve`, `worker` and `mcp`, or what they write meanwhile is left behind."
        raise Conflict("The vault is in use.", hint)
    warnings = files.finish_flush(context) + files.refresh(context)
    wanted = with_database(context.settings, address)
    if not wanted.store.url and not wanted.database.exists():
        rows = _copy_to_new_file(context.db, wanted.database, progress)
        return Migrated(str(wanted.database), rows, warnings)
    with closing(open_database(wanted, to_fill=True)) as target:
        return Migrated(target.name, copy(context.db, target, progress), warnings)


def _copy_to_new_file(source: Database, file: Path, progress: Progress) -> dict[str, int]:
    """Copy the database into a new SQLite file.

    The file appears only when whole, since an empty one would open as an empty vault.
    """
    try:
        with closing(Scratch(file.parent)) as target:
            target.create_tables()
            rows = copy(source, target, progress)
            target.save_as(file)
    except OSError as error:
        message = f"The database {file} cannot be written: {error.strerror}."
        raise StoreError(message, "Check the path, and that the disk has room.") from error
    return rows


def copy(source: Database, target: Database, progress: Progress = silent) -> dict[str, int]:
    """Copy every table. It commits only if each reads back as it was sent. Returns the counts."""
    layout = tables.columns()
    counts = {}
    with source.read() as old, target.write() as new:
        require_empty(new, target)
        new.run("DELETE FROM vault_files")
        for done, (table, columns) in enumerate(layout.items()):
            progress("Copying tables", done, len(layout))
            select = f"SELECT {', '.join(columns)} FROM {table}"
            sent, kept = Tally(), Tally()
            new.load(table, columns, sent.counting(old.stream(select)))
            for _ in kept.counting(new.stream(select)):
                pass
            if sent != kept:
                message = f"The copy of {table} differs: {sent.rows:,} rows became {kept.rows:,}."
                raise StoreError(message, "Nothing was copied. `citevault doctor` may say why.")
            counts[table] = kept.rows
        progress("Copying tables", len(layout), len(layout))
        if new.is_postgres:
            progress("Indexing vectors", 0, 1)
            vectors_postgres.load(new, old.stream("SELECT model, hash, vector FROM vectors"))
            keeper.appoint(new, None)
            progress("Indexing vectors", 1, 1)
        if not old.keeps_files():  # this folder has none of the files
            keeper.write_all_afresh(new)
    target.optimize()
    return counts


def is_empty(tx: Transaction) -> bool:
    """Whether the database holds nothing of a vault."""
    # Merely opening a vault leaves a row in vault_files.
    holding = tables.columns().keys() - {"vault_files"}
    return not any(tx.value(f"SELECT 1 FROM {table} LIMIT 1") for table in holding)


def require_empty(tx: Transaction, db: Database) -> None:
    if not is_empty(tx):
        raise Conflict(
            f"The database {db.name} is not empty.", "Name a new one; none is overwritten."
        )

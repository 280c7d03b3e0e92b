"""Bring a database up to the newest revision. Run as a module, it prints schema.sql."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import sqlalchemy
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from citevault.errors import StoreError
from citevault.store.database import REVISION, Database
from citevault.store.engines import explained
from citevault.store.sqlite import Sqlite


def upgrade(db: Database) -> None:
    """In one transaction, so that a failure or a second process finds it whole."""
    config = Config()
    config.set_main_option("script_location", "citevault.store:migrations")
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    engine = db.engine()
    try:
        with explained(db), engine.begin() as connection:
            db.begin_upgrade(connection)
            revision = MigrationContext.configure(connection).get_current_revision()
            if revision and revision not in known:
                raise StoreError(
                    f"The database {db.name} has schema {revision}, from a newer citevault.",
                    "Upgrade citevault. The database was not changed.",
                )
            if not revision and sqlalchemy.inspect(connection).get_table_names():
                raise StoreError(f"{db.name} is another program's database.", "Name a new one.")
            config.attributes["connection"] = connection
            before = _lasting(connection)
            command.upgrade(config, "head")
            if lost := [t for t, rows in before.items() if _lasting(connection)[t] < rows]:
                message = f"The upgrade of {db.name} would drop rows of {lost[0]}."
                raise StoreError(message, "The database was not changed. Please report it.")
            if revision != REVISION:
                # The side indexes of `ask --from` are caches, and hold what older rules let in.
                shutil.rmtree(f"{db.path}.from", ignore_errors=True)
    finally:
        engine.dispose()


def _lasting(connection: sqlalchemy.Connection) -> dict[str, int]:
    """How many rows there are of what people said of cases, which no migration may drop."""
    tables = sqlalchemy.inspect(connection).get_table_names()
    return {
        table: connection.exec_driver_sql(f"SELECT count(*) FROM {table}").scalar_one()
        if table in tables
        else 0
        for table in ("case_feedback", "case_lineage")
    }


def schema() -> str:
    """What all the migrations make of an empty database."""
    with tempfile.TemporaryDirectory() as scratch:
        Sqlite(Path(scratch, "empty.db"), by_migrations=True).close()
        with closing(sqlite3.connect(Path(scratch, "empty.db"))) as connection:
            # FTS5 makes its own inner tables.
            own = "SELECT sql FROM sqlite_master WHERE sql NOT NULL"
            own += " AND name NOT GLOB 'passage_terms_*'"
            own += " ORDER BY type DESC, name"  # Alembic makes indexes in no fixed order
            statements = [f"{row[0]};" for row in connection.execute(own)]
            dump = connection.iterdump()
            statements += [s for s in dump if s.startswith('INSERT INTO "') and "_terms" not in s]
    text = "\n".join(["-- Generated from the migrations by `make generate`.", *statements])
    return "".join(f"{line.rstrip()}\n" for line in text.splitlines())


if __name__ == "__main__":
    print(schema(), end="")

"""Write src/citevault/store/schema.sql from the migrations."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from citevault.store.create_sqlite import SCHEMA
from citevault.store.sqlite import Sqlite

HEAD = "-- Generated from the migrations by `make generate`."
# Alembic makes indexes in no fixed order.
DEFINITIONS = "SELECT sql FROM sqlite_master WHERE sql NOT NULL ORDER BY type DESC, name"


def schema() -> str:
    """Return the SQL that makes what all the migrations make of an empty database."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "empty.db")
        file.touch()  # an empty file is migrated, whereas a missing one is made from schema.sql
        Sqlite(file).close()
        with closing(sqlite3.connect(file)) as connection:
            definitions = [f"{sql};" for (sql,) in connection.execute(DEFINITIONS)]
            first_rows = [
                statement
                for statement in connection.iterdump()
                if statement.startswith('INSERT INTO "')
            ]
    text = "\n".join([HEAD, *definitions, *first_rows])
    return "".join(f"{line.rstrip()}\n" for line in text.splitlines())


if __name__ == "__main__":
    SCHEMA.write_text(schema(), encoding="utf-8")

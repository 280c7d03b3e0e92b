"""Create a database, or bring one up to the newest revision."""

import sqlite3
from contextlib import closing
from pathlib import Path

import sqlalchemy
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from filelock import FileLock

from citevault.errors import StoreError


def migrate(path: Path, busy_seconds: float) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"):
        if path.exists():
            _upgrade(path, busy_seconds)
            return
        # The switch to WAL ignores the busy timeout, so it is made before others see the file.
        fresh = path.with_name(f"{path.name}.new")
        _upgrade(fresh, busy_seconds)
        with closing(sqlite3.connect(fresh)) as connection:
            connection.execute("PRAGMA journal_mode = WAL")
        fresh.rename(path)


def _upgrade(path: Path, busy_seconds: float) -> None:
    config = Config()
    config.set_main_option("script_location", "citevault.store:migrations")
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    engine = sqlalchemy.create_engine(
        "sqlite://",
        creator=lambda: sqlite3.connect(path, busy_seconds, isolation_level=None),
        poolclass=sqlalchemy.NullPool,
    )
    try:
        with engine.begin() as connection:
            connection.exec_driver_sql("PRAGMA page_size = 16384")  # fits passages; new files only
            connection.exec_driver_sql("BEGIN IMMEDIATE")  # the driver opens none for DDL
            revision = MigrationContext.configure(connection).get_current_revision()
            if revision and revision not in known:
                raise StoreError(
                    f"The database {path} has schema {revision}, from a newer citevault.",
                    "Upgrade citevault. The database was not changed.",
                )
            if not revision and sqlalchemy.inspect(connection).get_table_names():
                raise StoreError(
                    f"{path} is another program's database.", "Name a new file under [store]."
                )
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    except sqlalchemy.exc.DBAPIError as error:
        raise error.orig or error from None

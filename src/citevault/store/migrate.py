"""Bring a database's tables up to the newest migration."""

import shutil

import sqlalchemy
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from citevault.errors import StoreError
from citevault.store.database import REVISION, Database
from citevault.store.engines import explained


def upgrade(db: Database) -> None:
    """Run the missing migrations in one transaction, so that nobody sees a half-made schema."""
    config = Config()
    config.set_main_option("script_location", "citevault.store:migrations")
    engine = db.engine()
    try:
        with explained(db), engine.begin() as connection:
            db.begin_upgrade(connection)
            revision = _known_revision(db, connection, config)
            rows_before = _count_protected_rows(connection)
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
            for table, rows in _count_protected_rows(connection).items():
                if rows < rows_before[table]:
                    message = f"The upgrade of {db.name} would drop rows of {table}."
                    raise StoreError(message, "The database was not changed. Please report it.")
            if revision != REVISION:
                # The side indexes of `ask --from` are caches, and hold what older rules let in.
                shutil.rmtree(db.path_indexes, ignore_errors=True)
    finally:
        engine.dispose()


def _known_revision(db: Database, connection: sqlalchemy.Connection, config: Config) -> str | None:
    """Return the database's revision, or None if it is empty. Refuse one that we cannot upgrade."""
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision and revision not in known:
        raise StoreError(
            f"The database {db.name} has schema {revision}, from a newer citevault.",
            "Upgrade citevault. The database was not changed.",
        )
    if not revision and sqlalchemy.inspect(connection).get_table_names():
        raise StoreError(f"{db.name} is another program's database.", "Name a new one.")
    return revision


def _count_protected_rows(connection: sqlalchemy.Connection) -> dict[str, int]:
    """Count people's feedback on cases and the links between cases, which no migration may drop."""
    counts = {"case_feedback": 0, "case_lineage": 0}
    for table in counts.keys() & sqlalchemy.inspect(connection).get_table_names():
        counts[table] = connection.exec_driver_sql(f"SELECT count(*) FROM {table}").scalar_one()
    return counts

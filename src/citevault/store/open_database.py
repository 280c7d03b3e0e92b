"""Open the database that the settings name: SQLite or PostgreSQL."""

from citevault.errors import StoreError
from citevault.settings import Settings
from citevault.settings.loading import DATABASE_VARIABLE
from citevault.store import permissions
from citevault.store.database import Database
from citevault.store.sqlite import Sqlite

MARK = "on-postgresql"
"""A file that stops a shell without the database's variable from starting a second vault here."""


def open_database(settings: Settings, *, to_fill: bool = False) -> Database:
    """Open the vault's database, creating or migrating it if needed.

    With `to_fill` it is only the target of a copy, and does not become this vault's database.
    """
    mark = Settings(settings.vault).database.with_name(MARK)
    permissions.restrict(settings.database, own_folder=mark.parent)
    if not settings.store.url:
        if not settings.store.database and mark.exists():
            raise StoreError(
                f"{settings.vault} is a node of a vault on PostgreSQL, and no database is named.",
                f"Set {DATABASE_VARIABLE}. To go back to SQLite, delete {mark}.",
            )
        return Sqlite(settings.database)
    from citevault.store.postgres.database import Postgres

    db = Postgres(settings.store.url, settings.database, settings.store, to_fill)
    if not (to_fill or mark.exists()):
        with db.explained():
            permissions.make_file(mark)
    return db

"""The database that the settings name."""

from citevault.settings import Settings
from citevault.store.database import Database
from citevault.store.sqlite import Sqlite


def open_database(settings: Settings, *, to_fill: bool = False) -> Database:
    """One that is only opened `to_fill` it with a copy does not become this vault's."""
    if not settings.store.url:
        return Sqlite(settings.database)
    from citevault.store.postgres.database import Postgres

    return Postgres(settings.store.url, settings.database, settings.store, to_fill)

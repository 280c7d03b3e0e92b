"""Storage: the database, and the files that follow it.

Start in `database.py`, which defines transactions. `sqlite.py` and `postgres/` implement them,
`open_database.py` picks one, and `migrations/` defines the tables.
"""

from citevault.store.database import (
    Actor,
    Database,
    Row,
    Stopped,
    Transaction,
    in_batches,
    marks,
    stored_path,
    under,
)

__all__ = [
    "Actor",
    "Database",
    "Row",
    "Stopped",
    "Transaction",
    "in_batches",
    "marks",
    "stored_path",
    "under",
]

"""The database: connections, transactions and migrations."""

from citevault.store.database import Database, Row, Transaction, marks, under

__all__ = ["Database", "Row", "Transaction", "marks", "under"]

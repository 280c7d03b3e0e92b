"""Explain a failure under SQLAlchemy in the same way as one under the plain driver."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy

from citevault.store.database import Database


@contextmanager
def explained(db: Database) -> Iterator[None]:
    """Like `Database.explained`, but first unwrap the driver's error from SQLAlchemy's."""
    with db.explained():
        try:
            yield
        except sqlalchemy.exc.DBAPIError as error:
            raise error.orig or error from None

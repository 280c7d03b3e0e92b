"""What goes wrong under SQLAlchemy is explained as it is under the plain driver."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy

from citevault.store.database import Database


@contextmanager
def explained(db: Database) -> Iterator[None]:
    with db.explained():
        try:
            yield
        except sqlalchemy.exc.DBAPIError as error:
            raise error.orig or error from None

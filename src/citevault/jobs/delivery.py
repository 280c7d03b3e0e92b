"""Hand a job to DBOS in the transaction that writes its row. Importing this is slow."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast, get_args

import dbos
import sqlalchemy

from citevault import logs
from citevault.jobs.kinds import KINDS, Priority
from citevault.jobs.records import Job
from citevault.store import Database, Transaction

APPLICATION = "citevault"
WORKFLOW = "run_job"
# DBOS runs only what was enqueued under its own version. A delivery is just a job's id, which
# every release can run, so this never changes.
VERSION = "1"


class Dispatch:
    """A write transaction that can also enqueue."""

    def __init__(
        self, tx: Transaction, client: dbos.DBOSClient, connection: sqlalchemy.Connection
    ) -> None:
        self.tx, self._client, self._connection = tx, client, connection

    def deliver(self, job: Job) -> None:
        options: dbos.EnqueueOptions = {
            "workflow_name": WORKFLOW,
            "workflow_id": job.id,
            "queue_name": KINDS[job.kind].lane.name,
            "priority": 1 + get_args(Priority).index(job.priority),
            "app_version": VERSION,
        }
        self._client.enqueue_in_transaction(self._connection, options, job.id)


class Courier:
    def __init__(self, db: Database) -> None:
        logs.adopt("dbos")
        url = sqlalchemy.URL.create("sqlite", database=str(db.path))
        with _explained(db):
            dbos.run_dbos_database_migrations(url.render_as_string())
        self.engine = sqlalchemy.create_engine(url, creator=lambda: _connect(db), max_overflow=-1)
        self._client = dbos.DBOSClient(
            system_database_engine=self.engine,
            serializer=dbos.DBOSPortableJSONSerializer(),  # the default is pickle
            application_name=APPLICATION,
        )

    @contextmanager
    def write(self, db: Database) -> Iterator[Dispatch]:
        with _explained(db), db.turn_to_write(), self.engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            driver = cast("sqlite3.Connection", connection.connection.driver_connection)
            yield Dispatch(Transaction(driver, db.actor), self._client, connection)

    def close(self) -> None:
        self._client.destroy()
        self.engine.dispose()


def _connect(db: Database) -> sqlite3.Connection:
    connection = db.connect()
    connection.isolation_level = "IMMEDIATE"  # as DBOS sets its own
    return connection


@contextmanager
def _explained(db: Database) -> Iterator[None]:
    with db.explained():
        try:
            yield
        except sqlalchemy.exc.DBAPIError as error:
            raise error.orig or error from None

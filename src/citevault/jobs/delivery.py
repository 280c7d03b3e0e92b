"""Hand a job to DBOS in the transaction that writes its row. Importing this is slow.

Taking over a dead worker's jobs is in `worker/worker.py`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import get_args

import dbos
import sqlalchemy

from citevault import logs
from citevault.jobs.kinds import Priority, lane_of
from citevault.jobs.records import Job
from citevault.store import Database, Transaction
from citevault.store.engines import explained

APPLICATION = "citevault"
WORKFLOW = "run_job"
# DBOS runs only what was enqueued under its own version. A delivery is just a job's id, which
# every release can run, so this never changes.
VERSION = "1"


class EnqueueTransaction:
    """A write transaction that can also enqueue."""

    def __init__(
        self, tx: Transaction, client: dbos.DBOSClient, connection: sqlalchemy.Connection
    ) -> None:
        self.tx = tx
        self._client = client
        self._connection = connection

    def deliver(self, job: Job) -> None:
        """Put the job's id on its lane's queue. It appears there when the transaction commits."""
        options: dbos.EnqueueOptions = {
            "workflow_name": WORKFLOW,
            "workflow_id": job.id,
            "queue_name": lane_of(job.kind, job.arguments).name,
            "priority": 1 + get_args(Priority).index(job.priority),
            "app_version": VERSION,
        }
        self._client.enqueue_in_transaction(self._connection, options, job.id)


class DbosClient:
    """This process's connection to the DBOS queues, which are in the vault's own database."""

    def __init__(self, db: Database) -> None:
        logs.adopt("dbos")
        self.engine = db.engine()
        with explained(db):
            dbos.DBOS.migrate(self.engine.url.render_as_string(hide_password=False))
        self._client = dbos.DBOSClient(
            system_database_engine=self.engine,
            serializer=dbos.DBOSPortableJSONSerializer(),  # the default is pickle
            application_name=APPLICATION,
        )

    @contextmanager
    def write(self, db: Database) -> Iterator[EnqueueTransaction]:
        with explained(db), db.turn_to_write(), self.engine.begin() as connection:
            tx = db.writing_on(connection)
            yield EnqueueTransaction(tx, self._client, connection)
            tx.run_deferred()

    def close(self) -> None:
        self._client.destroy()
        self.engine.dispose()

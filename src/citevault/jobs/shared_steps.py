"""One step of a job, shared between its own worker, which leads, and others that are idle.

Each subject is a row that one of them claims. The lead does again what a helper left undone, and
a helper whose row was taken from it passes the fence no more.
"""

import json
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from citevault.llm import queue as model_queue
from citevault.progress import Progress
from citevault.store import Database, Stopped, Transaction, liveness

POLL_SECONDS = 0.05
Work = Callable[[str], Any]
"""Does one subject. What it returns must be JSON."""
_LEAD = "lead"
_OF_STEP = "job = ? AND attempt = ? AND step = ?"


@dataclass(frozen=True)
class Step:
    job: str
    attempt: int
    name: str

    @property
    def key(self) -> tuple[str, int, str]:
        return self.job, self.attempt, self.name


def run(
    db: Database, name: str, subjects: Sequence[str], work: Work, progress: Progress, *, share: bool
) -> Iterator[Any]:
    """The outcomes, in the order of the subjects. Outside a job there is nobody to share with."""
    actor = db.actor
    if share and len(subjects) > 1 and actor and actor.job and actor.attempt:
        yield from _lead(db, Step(actor.job, actor.attempt, name), subjects, work, progress)
    else:
        for done, subject in enumerate(subjects):
            progress(name, done, len(subjects))
            yield work(subject)
    progress(name, len(subjects), len(subjects))


def wanting_help(tx: Transaction) -> list[Step]:
    rows = tx.rows(
        "SELECT DISTINCT job, s.attempt, step FROM shares s JOIN jobs j ON j.id = job"
        " AND j.attempt = s.attempt WHERE state = 'running' AND s.holder IS NULL"
    )
    return [Step(*row) for row in rows]


class Helper:
    def __init__(self, step: Step, holder: str) -> None:
        self.step, self._holder = step, holder
        self._subject: str | None = None

    def fence(self, tx: Transaction) -> None:
        held = f"SELECT 1 FROM shares WHERE {_OF_STEP} AND subject = ? AND holder = ?"
        if self._subject and not tx.value(held, *self.step.key, self._subject, self._holder):
            raise Stopped

    def help(
        self, db: Database, subjects: Collection[str], work: Work, failed: Callable[[], object]
    ) -> None:
        """It stops at its first failure, which may be this worker's alone."""
        while not failed() and (subject := _claim(db, self.step, self._holder, subjects)):
            self._subject = subject
            _finish(db, self.step, subject, work(subject))
            self._subject = None


def _lead(
    db: Database, step: Step, subjects: Sequence[str], work: Work, progress: Progress
) -> list[Any]:
    with db.write() as tx:
        tx.run("DELETE FROM shares WHERE job = ?", step.job)
        rows = [(*step.key, subject, number) for number, subject in enumerate(subjects)]
        tx.run_many("INSERT INTO shares VALUES (?, ?, ?, ?, ?, NULL, NULL)", rows)
    while True:
        with db.read() as tx:
            undone = f"SELECT holder, count(*) FROM shares WHERE {_OF_STEP} AND outcome IS NULL"
            left = dict(map(tuple, tx.rows(f"{undone} GROUP BY holder", *step.key)))
        if not left:
            break
        progress(step.name, len(subjects) - sum(left.values()), len(subjects))
        if None in left and (subject := _claim(db, step, _LEAD, None)):
            _finish(db, step, subject, work(subject))
        elif gone := [h for h in left if h and not liveness.is_alive(db, h)]:
            model_queue.sweep(db)  # so that a call that they may have sent is not sent again
            with db.write() as tx:
                again = f"UPDATE shares SET holder = NULL WHERE {_OF_STEP} AND holder = ?"
                tx.run_many(f"{again} AND outcome IS NULL", [(*step.key, h) for h in gone])
        else:
            time.sleep(POLL_SECONDS)
    with db.write() as tx:
        done = tx.rows(f"DELETE FROM shares WHERE {_OF_STEP} RETURNING number, outcome", *step.key)
    return [json.loads(outcome) for _, outcome in sorted(map(tuple, done))]


def _claim(db: Database, step: Step, holder: str, among: Collection[str] | None) -> str | None:
    free = f"SELECT subject FROM shares WHERE {_OF_STEP} AND holder IS NULL ORDER BY number"
    with db.write() as tx:
        offered = tx.rows(free + " LIMIT 100", *step.key)
        subject: str | None = next((s for [s] in offered if among is None or s in among), None)
        claim = f"UPDATE shares SET holder = ? WHERE {_OF_STEP} AND subject = ?"
        tx.run(claim, holder, *step.key, subject)
    return subject


def _finish(db: Database, step: Step, subject: str, outcome: Any) -> None:
    with db.write() as tx:
        update = f"UPDATE shares SET outcome = ? WHERE {_OF_STEP} AND subject = ?"
        tx.run(update, json.dumps(outcome), *step.key, subject)

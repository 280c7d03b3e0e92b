"""Share one step of a job between the job's own worker (the lead) and idle workers (helpers).

Each subject of the step is a row in `shares`, which one worker claims. The lead redoes what a dead
helper left unfinished. A helper whose row was taken from it is stopped at its next transaction.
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
"""Does the work for one subject, and returns an outcome that can be stored as JSON."""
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
    """Run `work` on each subject, and yield the outcomes in the order of the subjects.

    With `share`, and only inside a job, other workers may take some of the subjects.
    """
    actor = db.actor
    if share and len(subjects) > 1 and actor and actor.job and actor.attempt:
        yield from _lead(db, Step(actor.job, actor.attempt, name), subjects, work, progress)
    else:
        for done, subject in enumerate(subjects):
            progress(name, done, len(subjects))
            yield work(subject)
    progress(name, len(subjects), len(subjects))


def wanting_help(tx: Transaction) -> list[Step]:
    """List the steps of running jobs that have unclaimed subjects."""
    rows = tx.rows(
        "SELECT DISTINCT job, s.attempt, step FROM shares s JOIN jobs j ON j.id = job"
        " AND j.attempt = s.attempt WHERE state = 'running' AND s.holder IS NULL"
    )
    return [Step(*row) for row in rows]


class Helper:
    """An idle worker's part in another worker's step."""

    def __init__(self, step: Step, holder: str) -> None:
        self.step = step
        self._holder = holder
        self._subject: str | None = None

    def fence(self, tx: Transaction) -> None:
        """Raise `Stopped` if the subject being worked on was taken from this helper."""
        held = f"SELECT 1 FROM shares WHERE {_OF_STEP} AND subject = ? AND holder = ?"
        if self._subject and not tx.value(held, *self.step.key, self._subject, self._holder):
            raise Stopped

    def help(
        self, db: Database, subjects: Collection[str], work: Work, failed: Callable[[], object]
    ) -> None:
        """Claim and do subjects. Stop at the first failure, since only this worker may have it."""
        while not failed():
            subject = _claim(db, self.step, self._holder, subjects)
            if not subject:
                return
            self._subject = subject
            _finish(db, self.step, subject, work(subject))
            self._subject = None


def _lead(
    db: Database, step: Step, subjects: Sequence[str], work: Work, progress: Progress
) -> list[Any]:
    """Offer the subjects to helpers, work on them too, and collect all the outcomes."""
    _offer(db, step, subjects)
    while unfinished := _unfinished_by_holder(db, step):
        progress(step.name, len(subjects) - sum(unfinished.values()), len(subjects))
        subject = _claim(db, step, _LEAD, among=None) if None in unfinished else None
        if subject:
            _finish(db, step, subject, work(subject))
            continue
        dead = [holder for holder in unfinished if holder and not liveness.is_alive(db, holder)]
        if dead:
            _take_back(db, step, dead)
        else:
            time.sleep(POLL_SECONDS)
    with db.write() as tx:
        rows = tx.rows(f"DELETE FROM shares WHERE {_OF_STEP} RETURNING number, outcome", *step.key)
    return [json.loads(row["outcome"]) for row in sorted(rows, key=lambda row: row["number"])]


def _offer(db: Database, step: Step, subjects: Sequence[str]) -> None:
    with db.write() as tx:
        tx.run("DELETE FROM shares WHERE job = ?", step.job)
        tx.run_many(
            "INSERT INTO shares (job, attempt, step, subject, number) VALUES (?, ?, ?, ?, ?)",
            [(*step.key, subject, number) for number, subject in enumerate(subjects)],
        )


def _unfinished_by_holder(db: Database, step: Step) -> dict[str | None, int]:
    """Count each worker's unfinished subjects. Unclaimed ones are counted under None."""
    with db.read() as tx:
        rows = tx.rows(
            f"SELECT holder, count(*) AS subjects FROM shares WHERE {_OF_STEP}"
            " AND outcome IS NULL GROUP BY holder",
            *step.key,
        )
    return {row["holder"]: row["subjects"] for row in rows}


def _take_back(db: Database, step: Step, dead_holders: list[str]) -> None:
    model_queue.sweep(db)  # so that a call that they may have sent is not sent again
    with db.write() as tx:
        tx.run_many(
            f"UPDATE shares SET holder = NULL WHERE {_OF_STEP} AND holder = ? AND outcome IS NULL",
            [(*step.key, holder) for holder in dead_holders],
        )


def _claim(db: Database, step: Step, holder: str, among: Collection[str] | None) -> str | None:
    """Claim the first free subject. With `among`, only one of those."""
    with db.write() as tx:
        free = tx.rows(
            f"SELECT subject FROM shares WHERE {_OF_STEP} AND holder IS NULL"
            " ORDER BY number LIMIT 100",
            *step.key,
        )
        for row in free:
            subject: str = row["subject"]
            if among is None or subject in among:
                update = f"UPDATE shares SET holder = ? WHERE {_OF_STEP} AND subject = ?"
                tx.run(update, holder, *step.key, subject)
                return subject
    return None


def _finish(db: Database, step: Step, subject: str, outcome: Any) -> None:
    with db.write() as tx:
        update = f"UPDATE shares SET outcome = ? WHERE {_OF_STEP} AND subject = ?"
        tx.run(update, json.dumps(outcome), *step.key, subject)

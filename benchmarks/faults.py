"""Kill commands at random moments, fill their disk, and run twenty at once.

Usage: python benchmarks/faults.py [kills] [disk] [crowd] [--kills N] [--postgres] [--seed N]

After each fault, all that was acknowledged must be there, `doctor` must be clean, and the command
must complete when it is run again. It exits with 1 if not.
"""

import argparse
import itertools
import os
import random
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path

from kill_moments import ANSWER, LOCK, kill_after, watching
from workload import Outcome, Workload
from workload_steps import COMMANDS, Step

from citevault import Vault

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from databases import VARIABLE, Cluster
from model_server import ModelServer

ROUNDS = 3
"""How often the commands run in one vault. The very first run of each only times it."""
ROOMS_KB = (0, 96, 384, 1024)
CROWD = 20


@contextmanager
def new_workload(disk: Path | None = None, cluster: Cluster | None = None) -> Iterator[Workload]:
    os.environ[VARIABLE] = cluster.prepared() if cluster else ""
    with tempfile.TemporaryDirectory() as scratch, ModelServer() as server:
        work = Workload(Path(scratch), (disk or Path(scratch)) / "vault", server)
        Vault.open(work.vault).close()
        yield work


class Killer:
    def __init__(self, seed: int) -> None:
        self.tally = Counter()
        self.landed_on = Counter()
        self._random = random.Random(seed)
        self._spans = {}  # for each command, the seconds from each moment to its end

    def run(self, work: Workload, step: Step) -> Iterator[str]:
        """Run the step, kill it if its length is known, and yield the faults that follow."""
        plan = self._plan(step.command)
        with watching(work.vault, os.environ[VARIABLE]) as look:
            run = work.start(step)
            seen = kill_after(run, look, *plan)
        outcome = work.finish(run)
        if plan:
            self.tally["tried"] += 1
        if outcome.succeeded:
            if run.process.returncode != -signal.SIGKILL:
                self._spans[step.command] = seen
        elif plan and run.process.returncode == -signal.SIGKILL:
            self.landed_on[step.command] += 1
            self.tally.update(list(seen))
        else:
            yield f"{step.command} failed: {outcome.said}"
        yield from work.faults()
        if not outcome.succeeded:
            yield from work.complete(step)

    def _plan(self, command: str) -> tuple[str, float] | tuple[()]:
        spans = self._spans.get(command)
        if not spans:
            return ()
        moment = self._random.choice(sorted(spans))
        # The lock is written too quickly for a random delay to fall within that.
        return moment, 0 if moment == LOCK else self._random.random() * spans[moment]


def kills(wanted: int, seed: int, *, postgres: bool) -> Iterator[str]:
    killer = Killer(seed)
    acknowledged = 0
    # Autovacuum's own writes would be taken for a command's.
    with Cluster("-F", "-c autovacuum=off") if postgres else nullcontext() as cluster:
        while killer.landed_on.total() < wanted:
            with new_workload(cluster=cluster) as work:
                for command in COMMANDS * ROUNDS:
                    if killer.landed_on.total() < wanted:
                        yield from killer.run(work, work.steps.next(command))
                acknowledged += len(work.acknowledged)
    print(
        f"Kills on {'PostgreSQL' if postgres else 'SQLite'}: {wanted} of {killer.tally['tried']}"
        f" landed before the command had replied, {killer.tally['wrote']} of them after its first"
        f" write, {killer.tally[LOCK]} after it began the lock, and {killer.tally[ANSWER]} after it"
        " took an agent's answer:",
        ", ".join(f"{command} {count}" for command, count in killer.landed_on.items()) + ".",
        f"Results acknowledged: {acknowledged}.",
    )


@contextmanager
def small_disk() -> Iterator[Path | None]:
    """Mount a 32 MB disk. Yields None where mounting is not allowed."""
    with tempfile.TemporaryDirectory() as folder:
        mount = ["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", folder]
        if subprocess.run(mount, capture_output=True).returncode:
            yield None
            return
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", folder], check=True)


def run_with_room(work: Workload, step: Step, disk: Path | None, room: int) -> Outcome:
    """Run a step with only `room` bytes free."""
    if not disk:
        limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room))
        return work.finish(work.start(step, preexec_fn=limit))
    (disk / "ballast").write_bytes(bytes(shutil.disk_usage(disk).free - room))
    outcome = work.finish(work.start(step))
    (disk / "ballast").unlink()
    return outcome


def full_disk(rooms: list[int]) -> Iterator[str]:
    ran_out = 0
    with small_disk() as disk, new_workload(disk) as work:
        cause = "is full|No space left" if disk else "has room|File too large"
        for room, command in itertools.product(rooms, COMMANDS):
            step = work.steps.next(command)
            outcome = run_with_room(work, step, disk, room * 1024)
            yield from work.faults()
            if not outcome.succeeded:
                ran_out += 1
                if not re.search(cause, outcome.said):
                    yield f"{command} with {room} KB does not name the cause: {outcome.said}"
            if not outcome.succeeded or not work.is_done(step):
                yield from work.complete(step)
    print(
        f"Full disk ({'tmpfs' if disk else 'RLIMIT_FSIZE'}): {ran_out} of"
        f" {len(rooms) * len(COMMANDS)} commands ran out of room, with {min(rooms):,} to"
        f" {max(rooms):,} KB left."
    )


def crowd(crowds: int) -> Iterator[str]:
    times = []
    commands = itertools.cycle(COMMANDS)
    with new_workload() as work:
        for command in ("add", "compile"):  # so that the first crowd has drafts to approve
            yield from work.complete(work.steps.next(command))
        for _ in range(crowds):
            steps = [work.steps.next(command) for command in itertools.islice(commands, CROWD)]
            began = time.perf_counter()
            for run in [work.start(step) for step in steps]:
                outcome = work.finish(run)
                if not outcome.succeeded:
                    yield f"{run.step.command} failed: {outcome.said}"
            times.append(time.perf_counter() - began)
            yield from work.faults()
        for command in ("embed", "compile", "approve"):  # the others were adding to their work
            yield from work.complete(work.steps.next(command))
    print(
        f"{crowds} crowds of {CROWD} processes took {min(times):.0f} to {max(times):.0f} s each."
        f" Results acknowledged: {len(work.acknowledged)}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", nargs="*", help="kills, disk or crowd; without any, all three")
    parser.add_argument("--kills", type=int, default=100, help="how many must land")
    parser.add_argument("--postgres", action="store_true", help="for the kills; needs its programs")
    parser.add_argument("--rooms", type=int, nargs="+", default=ROOMS_KB, help="KB left on disk")
    parser.add_argument("--crowds", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    trials = {
        "kills": kills(options.kills, options.seed, postgres=options.postgres),
        "disk": full_disk(options.rooms),
        "crowd": crowd(options.crowds),
    }
    found = 0
    for name in options.trials or trials:
        for fault in trials[name]:
            print(f"FAULT {name}: {fault}", flush=True)
            found += 1
    print(f"Faults: {found}")
    raise SystemExit(bool(found))


if __name__ == "__main__":
    main()

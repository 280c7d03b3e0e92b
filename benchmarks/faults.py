"""Kill commands at random moments, fill their disk, and run twenty at once.

Usage: python benchmarks/faults.py [kills] [disk] [crowd] [--kills N] [--seed N]

After each fault, all that was acknowledged must be there, `doctor` must be clean, and the command
must complete when it is run again. It exits with 1 if not.
"""

import argparse
import random
import re
import resource
import shutil
import signal
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from workload import COMMANDS, ModelServer, Step, Workload

from citevault import Vault

ROUNDS = 9
"""How often the six commands run in one vault. The first round is undisturbed, to time them."""
ROOMS_KB = (0, 32, 96, 192, 384, 768, 1024, 1536)
CROWD = 20
CROWDS = 3


@contextmanager
def new_workload(disk: Path | None = None) -> Iterator[Workload]:
    with tempfile.TemporaryDirectory() as scratch, ModelServer() as server:
        work = Workload(Path(scratch), (disk or Path(scratch)) / "vault", server)
        Vault.open(work.vault).close()
        yield work


def kill_after(
    work: Workload, process: subprocess.Popen, moment: str = "opened", delay: float = float("inf")
) -> dict[str, float]:
    """Kill the process `delay` seconds after `moment`. Returns the time of each moment seen.

    The moments are when it `opened` the database, first `wrote` to it, and `closed` it.
    SQLite's log shows them, since it is removed whenever the last connection closes.
    """
    log = work.vault / ".citevault" / "state.db-wal"
    seen = {}
    while process.poll() is None:
        now = time.perf_counter()
        with suppress(FileNotFoundError):
            if log.stat().st_size:
                seen.setdefault("wrote", now)
            seen.setdefault("opened", now)
            seen["closed"] = now
        if now - seen.get(moment, now) > delay:
            process.kill()
            break
        time.sleep(0.001)
    return seen


def kills(wanted: int, seed: int) -> Iterator[str]:
    generator = random.Random(seed)
    tally = Counter()
    spans = {}  # for each kind of command, the seconds from each moment to its end
    while tally["landed"] < wanted:
        with new_workload() as work:
            for at, command in enumerate(COMMANDS * ROUNDS):
                step = work.next(command)
                process = work.start(step)
                kind = command, "--quote" in step.arguments
                timed = at >= len(COMMANDS) and kind in spans
                if timed:
                    moment = generator.choice(["opened", "wrote"])
                    seen = kill_after(
                        work, process, moment, generator.random() * spans[kind][moment]
                    )
                    tally["tried"] += 1
                else:
                    seen = kill_after(work, process)
                reply = work.reply(step, process)
                if reply and not process.returncode:
                    spans[kind] = {name: seen["closed"] - then for name, then in seen.items()}
                elif timed and not reply and process.returncode == -signal.SIGKILL:
                    tally.update(["landed", command])
                    if "wrote" in seen:
                        tally["after a write"] += 1
                elif process.returncode != -signal.SIGKILL:
                    yield f"{command} exited with {process.returncode}: {reply}"
                yield from work.faults()
                if not reply:
                    yield from work.complete(step)
                if tally["landed"] == wanted:
                    break
            tally["acknowledged"] += len(work.acknowledged)
    print(
        f"Kills: {tally['landed']} of {tally['tried']} landed before the command had replied,"
        f" {tally['after a write']} of them after its first write:",
        ", ".join(f"{command} {tally[command]}" for command in COMMANDS) + ".",
        f"Results acknowledged: {tally['acknowledged']}.",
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


def run_with_room(
    work: Workload, step: Step, disk: Path | None, room: int
) -> tuple[int, dict | None]:
    """Run a step with only `room` bytes free. Returns its exit code and reply."""
    if disk:
        (disk / "ballast").write_bytes(bytes(shutil.disk_usage(disk).free - room))
        process = work.start(step)
    else:
        limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room))
        process = work.start(step, preexec_fn=limit)
    reply = work.reply(step, process)
    if disk:
        (disk / "ballast").unlink()
    return process.returncode, reply


def full_disk() -> Iterator[str]:
    tally = Counter()
    with small_disk() as disk, new_workload(disk) as work:
        cause = "is full|No space left" if disk else "has room|File too large"
        for room in ROOMS_KB:
            for command in COMMANDS:
                step = work.next(command)
                code, reply = run_with_room(work, step, disk, room * 1024)
                tally[bool(code)] += 1
                if code and not re.search(cause, str(reply)):
                    yield f"{command} with {room} KB does not name the cause: {reply}"
                yield from work.faults()
                yield from work.complete(step)
    print(
        f"Full disk ({'tmpfs' if disk else 'RLIMIT_FSIZE'}): {tally[True]} of {tally.total()}"
        f" commands ran out of room, with {ROOMS_KB[0]} to {ROOMS_KB[-1]:,} KB left."
    )


def crowd() -> Iterator[str]:
    times = []
    with new_workload() as work:
        for command in COMMANDS[:3]:  # so that the first crowd has drafts to approve
            yield from work.complete(work.next(command))
        for _ in range(CROWDS):
            steps = [work.next(COMMANDS[at % len(COMMANDS)]) for at in range(CROWD)]
            began = time.perf_counter()
            for step, process in [(step, work.start(step)) for step in steps]:
                reply = work.reply(step, process)
                # Of approvals that race for a draft, all but one are refused.
                if process.returncode and not (reply or {}).get("refused"):
                    yield f"{step.command} exited with {process.returncode}: {reply}"
            times.append(time.perf_counter() - began)
            yield from work.faults()
        for step in steps[: len(COMMANDS)]:
            yield from work.complete(step)
    print(
        f"{CROWDS} crowds of {CROWD} processes took {min(times):.0f} to {max(times):.0f} s each."
        f" Results acknowledged: {len(work.acknowledged)}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", nargs="*", help="kills, disk or crowd; without any, all three")
    parser.add_argument("--kills", type=int, default=200, help="how many must land")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    trials = {"kills": kills(options.kills, options.seed), "disk": full_disk(), "crowd": crowd()}
    found = 0
    for name in options.trials or trials:
        for fault in trials[name]:
            print(f"FAULT {name}: {fault}", flush=True)
            found += 1
    print(f"Faults: {found}")
    raise SystemExit(bool(found))


if __name__ == "__main__":
    main()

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
"""Of the six commands, in one vault. The first is undisturbed, and times them."""
ROOMS_KB = (0, 32, 96, 192, 384, 768, 1024, 1536)
CROWD, CROWDS = 20, 3


@contextmanager
def fresh(disk: Path | None = None) -> Iterator[Workload]:
    with tempfile.TemporaryDirectory() as scratch, ModelServer() as server:
        work = Workload(Path(scratch), (disk or Path(scratch)) / "vault", server)
        Vault.open(work.vault).close()
        yield work


def watch(
    work: Workload, process: subprocess.Popen, moment: str = "opened", delay: float = float("inf")
) -> dict[str, float]:
    """Kill it that long after it has `opened` the database, or first `wrote` to it.

    SQLite's log shows both, since it is removed whenever the last connection closes.
    """
    log, seen = work.vault / ".citevault" / "state.db-wal", {}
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
    chance, tally, spans = random.Random(seed), Counter(), {}
    while tally["landed"] < wanted:
        with fresh() as work:
            for at, command in enumerate(COMMANDS * ROUNDS):
                process = work.start(step := work.next(command))
                kind = command, "--quote" in step.arguments
                if timed := at >= len(COMMANDS) and kind in spans:
                    moment = chance.choice(["opened", "wrote"])
                    seen = watch(work, process, moment, chance.random() * spans[kind][moment])
                    tally["tried"] += 1
                else:
                    seen = watch(work, process)
                reply = work.reply(step, process)
                if reply and not process.returncode:
                    spans[kind] = {name: seen["closed"] - then for name, then in seen.items()}
                elif timed and not reply and process.returncode == -signal.SIGKILL:
                    tally.update(["landed", command, *["after a write"] * ("wrote" in seen)])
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
    """None where mounting is not allowed."""
    with tempfile.TemporaryDirectory() as folder:
        mount = ["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", folder]
        if subprocess.run(mount, capture_output=True).returncode:
            yield None
            return
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", folder], check=True)


def cramped(work: Workload, step: Step, disk: Path | None, room: int) -> tuple[int, dict | None]:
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
    with small_disk() as disk, fresh(disk) as work:
        cause = "is full|No space left" if disk else "has room|File too large"
        for room in ROOMS_KB:
            for command in COMMANDS:
                code, reply = cramped(work, step := work.next(command), disk, room * 1024)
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
    with fresh() as work:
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
    given = parser.parse_args()
    trials = {"kills": kills(given.kills, given.seed), "disk": full_disk(), "crowd": crowd()}
    found = 0
    for name in given.trials or trials:
        for fault in trials[name]:
            print(f"FAULT {name}: {fault}", flush=True)
            found += 1
    print(f"Faults: {found}")
    raise SystemExit(bool(found))


if __name__ == "__main__":
    main()

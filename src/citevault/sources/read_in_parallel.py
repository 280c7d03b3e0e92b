"""Read files in worker processes, when there is enough to read to pay for starting them."""

import gc
import os
import signal
import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from typing import Any

from citevault.sources import formats
from citevault.sources.read_file import FileOutcome, FileToRead, read_one

PARALLEL_BYTES = 3_000_000
CHUNK_BYTES = 200_000
# The workers go on this far while the caller commits, or waits for one long file.
AHEAD_BYTES = 4_000_000
# Beyond this, committing is the slower side.
MOST_WORKERS = 4
# A worker whose parent was killed leaves after this long.
IDLE_SECONDS = 10


def read_all(files: Sequence[FileToRead]) -> Iterator[FileOutcome]:
    """Read the files in order, only a few chunks ahead of the caller, so that memory stays flat."""
    if sum(file.size for file in files if _is_work(file)) < PARALLEL_BYTES:
        yield from map(read_one, files)
        return
    count = min(os.cpu_count() or 1, MOST_WORKERS)
    waiting = deque(_chunks(files))
    while waiting:
        try:
            yield from _until_crash(waiting, count)
        except BrokenExecutor:
            # Any running chunk may have done it, so the first one's files are tried singly.
            for file in waiting.popleft():
                try:
                    yield from _until_crash(deque([[file]]), 1)
                except BrokenExecutor:
                    yield file.outcome(
                        "failed", "Reading it crashed the reader or ran out of memory."
                    )


def _is_work(file: FileToRead) -> bool:
    return not file.known_hash and not formats.is_oversized(file.name, file.size)


def _until_crash(waiting: deque[list[FileToRead]], count: int) -> Iterator[FileOutcome]:
    """A chunk leaves `waiting` only once its outcomes are in."""
    # Unlike the standard library's, loky's workers neither fork nor rerun the user's script.
    from loky import ProcessPoolExecutor

    # A long PDF takes enough memory for loky to replace its worker, which loses nothing.
    warnings.filterwarnings("ignore", message="A worker was restarted", module="loky")
    pool = ProcessPoolExecutor(count, timeout=IDLE_SECONDS, initializer=_start)
    running: deque[Future[Any]] = deque()
    ahead = 0
    try:
        while waiting:
            while len(running) < len(waiting) and (len(running) < 2 * count or ahead < AHEAD_BYTES):
                chunk = waiting[len(running)]
                try:
                    running.append(pool.submit(_take_in_chunk, chunk))
                except BrokenExecutor:
                    if not running:
                        raise
                    break  # the chunks that were read before the crash still count
                ahead += _size(chunk)
            outcomes = running.popleft().result()
            ahead -= _size(waiting.popleft())
            yield from outcomes
    finally:
        pool.shutdown(kill_workers=bool(running))


def _chunks(files: Sequence[FileToRead]) -> Iterator[list[FileToRead]]:
    chunk: list[FileToRead] = []
    size = 0
    for file in files:
        chunk.append(file)
        size += file.size
        if size >= CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _size(chunk: list[FileToRead]) -> int:
    return sum(file.size for file in chunk)


def _take_in_chunk(chunk: list[FileToRead]) -> list[FileOutcome]:
    return [read_one(file) for file in chunk]


def _start() -> None:
    gc.set_threshold(100_000)  # splitting makes many small objects, and no cycles
    # Standard output is the parent's result, and Ctrl-C is the parent's to handle.
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)

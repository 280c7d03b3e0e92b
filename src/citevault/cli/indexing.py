"""Run `add` or `sync` in two steps: say what became of the files, and then compute vectors.

The vectors can take minutes. Whoever stops them has by then seen every failure and warning.
"""

import sys
import time
from collections.abc import Callable
from dataclasses import replace

from citevault.cli.files import finish_sync
from citevault.cli.options import invocation
from citevault.cli.terminal import progress_bars, say, say_warnings
from citevault.index.embedding import BATCH
from citevault.progress import Progress
from citevault.sources.api import Sync, compute_vectors
from citevault.vault import Vault, context_of

# The pace is measured for this long before the time that is left is told.
TIMED_SECONDS = 3


def index_then_embed(vault: Vault, index: Callable[..., Sync], *, embed: bool) -> int:
    """Call `index`, the vault's `add` or `sync`, and then embed. Returns the exit code."""
    with progress_bars() as progress:
        result = index(embed=False, progress=progress)
    if not embed:
        return finish_sync(result)
    if invocation().json:
        return finish_sync(replace(result, warnings=[*result.warnings, *_embed(vault)]))
    exit_code = finish_sync(result)
    say_warnings(_embed(vault))
    return exit_code


def _embed(vault: Vault) -> list[str]:
    with progress_bars() as bars:
        wait = _Wait(bars)
        warnings = compute_vectors(context_of(vault), wait.report)
    if wait.is_announced and not warnings:
        say("The vectors are ready.", err=True)
    return warnings


class _Wait:
    """Passes progress on. Of a long wait, it says what it is for and how long it will take."""

    def __init__(self, bars: Progress) -> None:
        self._bars = bars
        self._began = time.monotonic()
        self.is_announced = False
        self._shows_time = sys.stderr.isatty()  # a bar has it

    def report(self, step: str, done: int, total: int) -> None:
        if total > BATCH and not self.is_announced:
            self.is_announced = True
            say("You can search and ask now, from another terminal.", err=True)
            say(f"Next, {total:,} passages get vectors, to be found by meaning too.", err=True)
            say("If you stop this, `citevault sync` goes on from there.", err=True)
        if done == 0:  # reported again once the model is loaded
            self._began = time.monotonic()
        spent = time.monotonic() - self._began
        if 0 < done < total and spent >= TIMED_SECONDS and not self._shows_time:
            self._shows_time = True
            say(f"That will take {_about(spent / done * (total - done))} more.", err=True)
        self._bars(step, done, total)


def _about(seconds: float) -> str:
    if seconds < 90:
        return f"about {max(round(seconds, -1), 10):.0f} seconds"
    if seconds < 90 * 60:
        return f"about {seconds / 60:.0f} minutes"
    return f"about {seconds / 3600:.0f} hours"

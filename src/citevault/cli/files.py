"""Print files by their status, for `add`, `sync` and `status`."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Protocol

from citevault.cli.terminal import counted, finish, say, say_wrapped
from citevault.sources.api import Sync

LISTED = 10
LISTED_SKIPPED = 3
_PROBLEMS = ("failed", "unavailable")


class File(Protocol):
    @property
    def source(self) -> str: ...
    @property
    def status(self) -> str: ...
    @property
    def reason(self) -> str | None: ...


def finish_sync(result: Sync) -> int:
    """Print the result of `add` or `sync`, and return the exit code."""
    return finish(result, _say_sync, ok=not _has_failed(result))


def say_files(files: Iterable[File]) -> None:
    """Print a few files for each status and reason. Problems come last, to stay on the screen."""
    groups = defaultdict(list)
    for file in files:
        reason = file.reason if file.status in ("skipped", *_PROBLEMS) else None
        groups[file.status, reason].append(file.source)
    for status, reason in sorted(groups, key=lambda group: group[0] in _PROBLEMS):
        names = groups[status, reason]
        most = LISTED_SKIPPED if status == "skipped" else LISTED
        if reason and len(names) > most:
            say_group(status, names[:most], f"And {len(names) - most:,} more. {reason}")
        elif len(names) <= LISTED:  # a long list with nothing to explain is only counted
            say_group(status, names[:most], reason)


def say_group(status: str, names: Iterable[str], reason: str | None) -> None:
    for name in names:
        say(f"{status:<8} {name}", fg="red" if status in _PROBLEMS else None)
    if reason:
        say_wrapped(reason, " " * 9, dim=True)


def _has_failed(result: Sync) -> bool:
    return any(file.status == "failed" for file in result.files)


def _say_sync(result: Sync) -> None:
    say_files(file for file in result.files if file.status != "unchanged")
    say(counted(Counter(file.status for file in result.files).most_common()) + ".", bold=True)
    if _has_failed(result):
        say("To do without a file that fails: citevault remove SOURCE", dim=True)

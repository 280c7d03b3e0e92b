"""List files by their status, with each reason once."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Protocol

from citevault.cli.terminal import say, say_wrapped

LISTED, LISTED_SKIPPED = 10, 3
_TROUBLE = ("failed", "unavailable")


class File(Protocol):
    @property
    def source(self) -> str: ...
    @property
    def status(self) -> str: ...
    @property
    def reason(self) -> str | None: ...


def say_files(files: Iterable[File]) -> None:
    """A few of each kind, and trouble last, where it stays on the screen."""
    groups = defaultdict(list)
    for file in files:
        why = file.reason if file.status in ("skipped", *_TROUBLE) else None
        groups[file.status, why].append(file.source)
    for (status, reason), names in sorted(groups.items(), key=lambda g: g[0][0] in _TROUBLE):
        if reason or len(names) <= LISTED:
            shown = names[: LISTED_SKIPPED if status == "skipped" else LISTED]
            more = f"And {len(names) - len(shown):,} more. " if shown != names else ""
            say_group(status, shown, reason and more + reason)


def say_group(status: str, names: Iterable[str], reason: str | None) -> None:
    for name in names:
        say(f"{status:<8} {name}", fg="red" if status in _TROUBLE else None)
    if reason:
        say_wrapped(reason, " " * 9, dim=True)

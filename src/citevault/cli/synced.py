"""The report of `add` and `sync`."""

from collections import Counter, defaultdict

from citevault.cli.terminal import counted, finish, say, say_wrapped
from citevault.sources.update import Sync

LISTED = 10


def report(result: Sync) -> int:
    return finish(result, _show, ok=all(file.status != "failed" for file in result.files))


def _show(result: Sync) -> None:
    groups = defaultdict(list)
    for file in result.files:
        if file.status != "unchanged":
            why = file.reason if file.status in ("skipped", "failed") else None
            groups[file.status, why].append(file.source)
    for (status, reason), names in sorted(groups.items(), key=lambda g: g[0][0] == "failed"):
        if reason or len(names) <= LISTED:
            shown = names[: 3 if status == "skipped" else LISTED]
            for name in shown:
                say(f"{status:<8} {name}", fg="red" if status == "failed" else None)
            more = f"And {len(names) - len(shown):,} more. " if shown != names else ""
            if reason:
                say_wrapped(more + reason, " " * 9, dim=True)
    say(counted(Counter(file.status for file in result.files).most_common()) + ".", bold=True)

"""The report of `add` and `sync`."""

from collections import Counter

from citevault.cli.files import say_files
from citevault.cli.terminal import counted, finish, say
from citevault.sources.api import Sync


def report(result: Sync) -> int:
    return finish(result, _show, ok=not _has_failed(result))


def _has_failed(result: Sync) -> bool:
    return any(file.status == "failed" for file in result.files)


def _show(result: Sync) -> None:
    say_files(file for file in result.files if file.status != "unchanged")
    say(counted(Counter(file.status for file in result.files).most_common()) + ".", bold=True)
    if _has_failed(result):
        say("To do without a file that fails: citevault remove SOURCE", dim=True)

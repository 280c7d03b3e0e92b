"""Read who last changed each line of a range, and in which commit."""

import re

from citevault.errors import NotADocument
from citevault.readers.builtin.git import messages
from citevault.readers.builtin.git.checkout import SHALLOW, Checkout
from citevault.readers.builtin.git.contents import Contents
from citevault.readers.operation import Observed, ReadFailed
from citevault.regexes import lazy_regex

MOST_LINES = 60
# The repository's settings could name a program to convert the file, or any file as a list.
_BLAME = ("blame", "--incremental", "--no-textconv", "--no-ignore-revs-file")
_RUN = lazy_regex(r"^([0-9a-f]{40,64}) \d+ (\d+) (\d+)$", re.MULTILINE)


def read(checkout: Checkout) -> Observed:
    """Give a row for each line. They are numbered as on disk, as an editor shows them."""
    name = checkout.named_path or "."
    is_tracked = name in checkout.git("ls-files", "-z", "--", name).split("\0")
    if not is_tracked or checkout.hides(name):
        raise ReadFailed("unavailable", f"The repository tracks no file {name}.")
    contents = Contents(checkout)
    try:
        contents.require_shown([name])
        data = contents.on_disk(name)
        if data is None:
            raise ReadFailed("unavailable", f"{name} is not a file in the worktree.")
        version = contents.version([name], data)
    except NotADocument as error:
        raise ReadFailed("forbidden", f"{name} is not read. {error.message}") from error

    count = len(version.lines)
    start = checkout.arguments.get("start_line", 1)
    if start > count:
        raise ReadFailed("unavailable", f"{name} has only {count:,} lines.")
    wanted_end = min(checkout.arguments.get("end_line", count), count)
    if wanted_end < start:
        raise ReadFailed("unavailable", "The last line comes before the first.")
    end = min(wanted_end, start + MOST_LINES - 1)
    missing = []
    if end < wanted_end:
        missing.append(f"Only lines {start}-{end} are shown. Name another range for the rest.")

    blamed = {
        number: commit_id
        for commit_id, first, length in _RUN.findall(
            checkout.git(*_BLAME, f"-L{start},{end}", "--", name)
        )
        for number in range(int(first), int(first) + int(length))
    }
    # A line that is not committed has an id of zeros.
    ids = {commit_id for commit_id in blamed.values() if commit_id.strip("0")}
    commits = {one.id: one for one in checkout.commits("--no-walk", *ids, "--")} if ids else {}
    if checkout.is_shallow and not all(commit.parents for commit in commits.values()):
        missing.append(SHALLOW)

    described = {one.id: messages.row_of(checkout, one) for one in commits.values()}
    rows = []
    explained = set()
    for number in range(start, end + 1):
        row = {"file": name, "line": number, "text": version.lines[number - 1]}
        if commit := commits.get(blamed[number]):
            row |= described[commit.id]
            row["subject"] = version.masked.elsewhere(described[commit.id]["subject"])
            if commit.id not in explained:
                row["message"] = version.masked.elsewhere(messages.opening_of(checkout, commit))
                explained.add(commit.id)
        else:
            row["commit"] = "not committed yet"
        rows.append(row)
    return Observed(rows, missing=missing, folder=checkout.folder)

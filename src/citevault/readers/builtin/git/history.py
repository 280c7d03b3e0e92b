"""Read the list of commits: all of them, or those of a path, an author, a period or a range."""

from collections.abc import Mapping

from citevault.readers.builtin.git import messages, ranges
from citevault.readers.builtin.git.changed_files import (
    MOST_FILES,
    MOST_LINES,
    ChangedFiles,
    in_named_path,
)
from citevault.readers.builtin.git.changes import changes_between, changes_of, earlier_names
from citevault.readers.builtin.git.checkout import SHALLOW, Checkout, Commit
from citevault.readers.builtin.git.commit import withholds_body
from citevault.readers.execution.redact import Sanitiser
from citevault.readers.operation import ROWS, Observed

LATEST = 10
MOST_ROWS = ROWS + MOST_FILES + MOST_LINES
_BATCH = 100
# With no other argument, no commit of the range is left out, so its two ends can be compared.
_OF_A_RANGE = {"from_ref", "to_ref", "release", "path", "diff"}
_FLAGS = {
    "since": "--since={} 00:00",
    "until": "--until={} 23:59:59",
    "text": "--grep={}",
    "author": "--author={}",
}


def read(checkout: Checkout) -> Observed:
    """Give the commits of the current branch, the newest first, and then what they changed."""
    given = checkout.arguments
    limit = given.get("limit", ROWS if given else LATEST)
    options = [flag.format(given[name]) for name, flag in _FLAGS.items() if name in given]
    within = ranges.chosen(checkout)
    options += ["-i", "--fixed-strings", *_revisions(checkout, within.end.id if within else "HEAD")]
    notes = checkout.subfolder_notes
    if within:
        notes.append(within.note)
        if within.start:  # first, since a "--not" would turn it round
            options.insert(0, f"^{within.start.id}")
    if "pushed" in given:
        notes += _notes_on_pushing(checkout)
    if checkout.hides_named_path:
        return Observed(notes=notes, folder=checkout.folder)
    found = _first(checkout, limit + 1, [*options, *checkout.pathspec()])
    # Finding renames walks the whole history, so it waits until the present name has run out.
    if len(found) <= limit and (earlier := earlier_names(checkout)):
        found = _first(checkout, limit + 1, [*options, *checkout.pathspec(earlier)])
        if shown := [name for name in earlier if not checkout.hides(name)]:
            notes.append(f"Its earlier names are included: {', '.join(shown)}.")
    missing = []
    if len(found) > limit and "limit" not in given:
        if given:
            missing.append(f"More than these {limit} commits match.")
        else:
            notes.append(f"These are the latest {limit} commits.")
    if found and not found[:limit][-1].parents and checkout.is_shallow:
        missing.append(SHALLOW)
    rows: list[Mapping[str, object]] = [
        messages.row_of(checkout, commit) for commit in found[:limit]
    ]
    if found and within and within.start and given.keys() <= _OF_A_RANGE:
        changes = changes_between(checkout, within.start.id, within.end.id)
        files = ChangedFiles(checkout, in_named_path(checkout, changes))
    elif given.get("diff"):
        files = _files_of_each(checkout, found[:limit])
    else:
        return Observed(rows, notes=notes, missing=missing, folder=checkout.folder)
    rows += files.rows
    if given.get("diff"):
        rows += files.line_rows()
        missing += [*files.missing, *files.missing_lines]
    else:  # the files were not asked for, so the answer is whole without them
        notes += files.missing
    return Observed(rows, notes=notes, missing=missing, folder=checkout.folder)


def _files_of_each(checkout: Checkout, commits: list[Commit]) -> ChangedFiles:
    """Collect each commit's files. A merge is passed over: it brings the work of other commits."""
    changes = [
        change
        for commit in commits
        if len(commit.parents) <= 1
        for change in changes_of(checkout, commit.id)
    ]
    labels = {commit.id: commit.short_id for commit in commits}
    return ChangedFiles(checkout, in_named_path(checkout, changes), labels)


def _first(checkout: Checkout, count: int, options: list[str]) -> list[Commit]:
    """List the first commits that match. Git's matches in masked text do not count."""
    if "text" not in checkout.arguments:
        return checkout.commits(f"--max-count={count}", *options)
    found = []
    skipped = 0
    while True:
        batch = checkout.commits(f"--max-count={_BATCH}", f"--skip={skipped}", *options)
        for commit in batch:
            if _shows_text(checkout, commit):
                found.append(commit)
            if len(found) == count:
                return found
        if len(batch) < _BATCH:
            return found
        skipped += _BATCH


def _shows_text(checkout: Checkout, commit: Commit) -> bool:
    """Whether the caller may read the text there, so that no guess at a secret is confirmed."""
    sanitiser = Sanitiser(checkout.context.settings)
    wanted = checkout.arguments["text"].casefold()

    def is_in(message: str) -> bool:
        if checkout.hides_message(message):
            return False
        return any(wanted in part.casefold() for part in sanitiser.kept_parts(message))

    def shows(part: str) -> bool:
        # The first test spares reading the commit's files.
        return is_in(part) and is_in(messages.masked(checkout, commit, part))

    return shows(commit.subject) or (shows(commit.body) and not withholds_body(checkout, commit))


def _revisions(checkout: Checkout, end: str) -> list[str]:
    """Select the commits up to `end`. One counts as pushed if any remote's branch has it."""
    pushed = checkout.arguments.get("pushed")
    if pushed is None:
        return [end]
    unpushed = [end, "--not", "--remotes"]
    if not pushed:
        return unpushed
    listed = checkout.git("rev-list", "--ignore-missing", "--boundary", *unpushed, "--").split()
    if not listed:
        return [end]
    # The boundary is where the pushed commits begin. An exclusion alone selects none.
    return [line[1:] for line in listed if line.startswith("-")] or [f"^{end}"]


def _notes_on_pushing(checkout: Checkout) -> list[str]:
    if not checkout.git("remote").strip():
        return ["The repository has no remote, so nothing has been pushed."]
    notes = ["What the remotes have is known as of the last fetch or push."]
    if checkout.commits("-1", "--branches", "--not", "--remotes", "HEAD", *checkout.pathspec()):
        notes.append("These are of the current branch. Other branches have unpushed commits too.")
    return notes

"""Read the list of commits: all of them, or those of a path, an author or a period."""

from citevault.readers.builtin.git import messages
from citevault.readers.builtin.git.changes import earlier_names
from citevault.readers.builtin.git.checkout import SHALLOW, Checkout, Commit
from citevault.readers.builtin.git.commit import withholds_body
from citevault.readers.execution.redact import Sanitiser
from citevault.readers.operation import ROWS, Observed

LATEST = 10
_BATCH = 100
_FLAGS = {
    "since": "--since={} 00:00",
    "until": "--until={} 23:59:59",
    "text": "--grep={}",
    "author": "--author={}",
}


def read(checkout: Checkout) -> Observed:
    """Give the commits of the current branch, the newest first."""
    given = checkout.arguments
    limit = given.get("limit", ROWS if given else LATEST)
    options = [flag.format(given[name]) for name, flag in _FLAGS.items() if name in given]
    options += ["-i", "--fixed-strings", *_revisions(checkout)]
    notes = checkout.subfolder_notes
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
    rows = [messages.row_of(checkout, commit) for commit in found[:limit]]
    return Observed(rows, notes=notes, missing=missing, folder=checkout.folder)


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


def _revisions(checkout: Checkout) -> list[str]:
    """A commit counts as pushed if any remote's branch has it, so no upstream is needed."""
    pushed = checkout.arguments.get("pushed")
    if pushed is None:
        return ["HEAD"]
    unpushed = ["HEAD", "--not", "--remotes"]
    if not pushed:
        return unpushed
    listed = checkout.git("rev-list", "--ignore-missing", "--boundary", *unpushed, "--").split()
    if not listed:
        return ["HEAD"]
    # The boundary is where the pushed commits begin. "^HEAD" alone selects none.
    return [line[1:] for line in listed if line.startswith("-")] or ["^HEAD"]


def _notes_on_pushing(checkout: Checkout) -> list[str]:
    if not checkout.git("remote").strip():
        return ["The repository has no remote, so nothing has been pushed."]
    notes = ["What the remotes have is known as of the last fetch or push."]
    if checkout.commits("-1", "--branches", "--not", "--remotes", "HEAD", *checkout.pathspec()):
        notes.append("These are of the current branch. Other branches have unpushed commits too.")
    return notes

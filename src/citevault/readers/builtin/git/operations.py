"""The operations of the `git` reader, and what only the vault's owner may see of them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from citevault.context import Context
from citevault.readers.builtin.define import LINE, operation
from citevault.readers.builtin.git import blame, commit, history, state, text_history
from citevault.readers.builtin.git.checkout import Checkout
from citevault.readers.builtin.git.ranges import LATEST_TAG
from citevault.readers.operation import ROWS, Observed, Operation, Request
from citevault.settings.parameters import Parameter
from citevault.settings.readers import Git
from citevault.sources.taken_out_files import TakenOutFiles
from citevault.sources.visibility import WITHHELD

_REPO = "git repo repository"
_LIMIT = Parameter("integer", "How many.", minimum=1, maximum=ROWS)
_PATH = Parameter("path", "Only this file or folder.", maximum=1000)
_REVISION = "a hash, a branch, a tag, or the like of HEAD~2"


def operations(context: Context, reader: Git) -> list[Operation]:
    def reading(action: Callable[[Checkout], Observed]) -> Callable[[Request], Observed]:
        return partial(_read, context, reader, action)

    return [
        operation(
            name="git_revision",
            description="The branch, the commit and the tag that the repository is on.",
            words=f"{_REPO} head sha hash version checked checkout current upstream ahead behind",
            examples=(
                "Which branch am I on?",
                "What is the current tag?",
                "Which commit is checked out?",
                "Is the branch ahead of or behind its upstream?",
            ),
            phrases={
                "current, checked out, tagged, detached": {},
                "ahead, behind, up to date, origin, remote, upstream": {},
            },
            read=reading(state.revision),
        ),
        operation(
            name="git_history",
            description="What changed in the repository: its recent commits, and their authors.",
            words=f"{_REPO} log history changelog changes committed landed merged pushed unpushed"
            " messages activity latest last new who lately happened created wrote touch",
            examples=(
                "What are the latest commits?",
                "What changed in the repository this week?",
                "Which commits have not been pushed?",
                "Which commits are ahead of origin?",
                "What is the history of src/main.py?",
                "Who last changed README.md?",
                "Which commits mention the parser?",
                "What changed between v1.0 and v1.1?",
                "What did Dana change in their commits?",
            ),
            phrases={
                "committed, landed, touched, touch, make, modified, edited, made, happened": {},
                "added, created, worked, wrote, new": {},
                "what changed, what's changed, who changed, last changed, commits changed": {},
                "change, changed, what changes, files, lines, compare, difference": {"diff": True},
                "since last release, since latest release, since last tag, since latest tag": {
                    "from_ref": LATEST_TAG
                },
                "since tag, between tag, from tag, to tag, and tag, in tag": {},
                "since version, between version, from version, to version, and version": {},
                "last release, latest release": {"release": LATEST_TAG},
                "local commits, only local, to push, waiting to be pushed": {"pushed": False},
                "my commits not pushed, my unpushed commits, my local commits": {"pushed": False},
                "everything pushed, pushed everything, all pushed": {"pushed": False},
                "not on the remote, not on origin": {"pushed": False},
                "ahead of origin, ahead of the remote, ahead of upstream": {"pushed": False},
                "since the last commit": None,
            },
            parameters={
                "limit": _LIMIT,
                "since": Parameter("date", "The first day."),
                "until": Parameter("date", "The last day."),
                "text": Parameter("text", "Words in the message."),
                "author": Parameter("text", "A part of a name."),
                "path": Parameter("path", "A file or folder that they touch.", maximum=1000),
                "pushed": Parameter("boolean", "Whether a remote has them."),
                "from_ref": Parameter("text", f"Only those after this one: {_REVISION}."),
                "to_ref": Parameter("text", f"Only those up to this one: {_REVISION}."),
                "release": Parameter("text", "A tag, for those since the tag before it."),
                "diff": Parameter("boolean", "Whether to give their changed files and lines."),
            },
            rows=history.MOST_ROWS,
            nothing="The repository has no commits.",
            read=reading(history.read),
        ),
        operation(
            name="git_worktree",
            description="The uncommitted files in the repository: modified, staged or untracked.",
            words=f"{_REPO} working tree copy directory checkout dirty clean unstaged unsaved local"
            " edits edited status forgot merge conflicts",
            examples=(
                "Are there uncommitted changes?",
                "Is the working tree clean?",
                "Which files are untracked?",
                "What is staged?",
                "Are there any merge conflicts?",
                "What has changed since the last commit?",
            ),
            phrases={
                "uncommitted, not committed, dirty, clean, changed, edited, unsaved, local": {},
                "working tree, working copy, working directory, changes": {},
                "since last commit, since latest commit, since most recent commit": {},
                "uncommitted work, unsaved work, local work": {},
                "staged for commit, staged for the next commit": {"staged": True},
                "not tracked, not track, not tracking, not git tracking": {"change": "untracked"},
                "conflicted, conflicting, unmerged, merge conflicts": {"change": "conflict"},
            },
            parameters={
                "change": Parameter(
                    "choice",
                    "What happened to them.",
                    choices=("modified", "added", "deleted", "untracked", "conflict"),
                ),
                "staged": Parameter("boolean", "Whether their changes are staged."),
                "path": _PATH,
            },
            several=("change",),
            nothing="The worktree is clean: there are no uncommitted changes.",
            read=reading(state.worktree),
        ),
        operation(
            name="git_tags",
            description="The tags of the repository, which mark its releases.",
            words=f"{_REPO} versions commit includes shipped",
            examples=(
                "Which tags are there?",
                "What is the latest tag?",
                "List the tagged releases",
                "Which releases contain that commit?",
            ),
            phrases={"tagged, release, released, contain, include, shipped": {}},
            parameters={
                "limit": _LIMIT,
                "commit": Parameter("text", f"Only those that contain this commit: {_REVISION}."),
            },
            nothing="The repository has no tags.",
            read=reading(state.tags),
        ),
        operation(
            name="git_commit",
            description="One commit: the message that says why it was made, and its diff.",
            words=f"{_REPO} patch reason purpose author modified",
            examples=(
                "Why was commit 9442a61 made, and what did it change?",
                "What did the last commit change?",
                "Show the diff of commit 9442a61",
                "Who made commit 9442a61?",
                "Which files did HEAD~2 touch?",
            ),
            phrases={
                "made, changed, change, touched, touch, wrote, authored, committed, explain": {},
                "file, files, lines, modified, added, removed, deleted, fix, introduced": {},
                "commits, last commits, latest commits, my last commit, my latest commit": None,
                "last commit, last commit's, latest commit, most recent commit, newest commit": {},
                "previous commit": {"commit": "HEAD~1"},
            },
            parameters={
                "commit": Parameter("text", f"Which one: {_REVISION}.", default="HEAD"),
                "latest_by": Parameter("text", "A part of a name, for that author's latest one."),
                "path": _PATH,
            },
            rows=commit.ROWS,
            read=reading(commit.read),
        ),
        operation(
            name="git_blame",
            description="Blame: who last changed each line of a file, when and why.",
            words=f"{_REPO} author annotate commit introduced",
            examples=(
                "Who changed line 12 of main.py?",
                "Who wrote lines 10-20 of src/server.go?",
                "Why was line 7 of config.js changed?",
                "When was main.py:40 last edited?",
                "Blame src/main.py",
            ),
            phrases={
                "last, changed, wrote, written, edited, modified, touched, added": {},
                "commit, introduced, responsible": {},
            },
            parameters={
                "path": Parameter("path", "The file.", required=True, maximum=1000),
                "start_line": LINE("The first line."),
                "end_line": LINE("The last line."),
            },
            rows=blame.MOST_LINES,
            read=reading(blame.read),
        ),
        operation(
            name="git_text_history",
            description="When a name or a string in the code was introduced, changed or removed.",
            words=f"{_REPO} commit history constant function variable"
            " raised lowered renamed dropped",
            examples=(
                "When was RETRY_LIMIT introduced?",
                "Which commit added parse_header?",
                'Who removed "connection lost" from the code?',
                "Why was DEFAULT_PORT changed?",
                "When did loadConfig first appear?",
            ),
            phrases={
                "introduced, added, first, last, appear, changed, removed, deleted, dropped,"
                " raised, lowered, renamed, wrote, modified, created, class, method, show up": {}
            },
            parameters={
                "text": Parameter("text", "The exact name or string.", required=True),
                "path": _PATH,
            },
            read=reading(text_history.read),
        ),
    ]


def _read(
    context: Context, reader: Git, action: Callable[[Checkout], Observed], request: Request
) -> Observed:
    with context.db.read() as tx:
        checkout = Checkout(context, tx, reader, request)
        observed = replace(action(checkout), imprints=checkout.imprints)
        if checkout.is_owner:
            return observed
        return _without_taken_out(TakenOutFiles(tx, observed.folder), observed)


def _without_taken_out(taken_out: TakenOutFiles, observed: Observed) -> Observed:
    """Leave out the files that only the vault's owner may know of, and messages that name them."""

    def without_names(row: Mapping[str, object]) -> dict[str, object]:
        telling = [
            field
            for field in ("subject", "message")
            if taken_out.are_named_in(str(row.get(field, "")))
        ]
        return {**row, **dict.fromkeys(telling, WITHHELD)}

    rows = [
        without_names(row)
        for row in observed.rows
        if "file" not in row or not taken_out.has(str(row["file"]))
    ]
    missing = list(observed.missing)
    if left_out := len(observed.rows) - len(rows):
        missing.append(f"Files that were taken out of the vault are left out: {left_out:,}.")
    return replace(observed, rows=rows, missing=missing)

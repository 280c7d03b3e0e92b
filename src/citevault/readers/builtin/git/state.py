"""Read where a repository stands: its revision, its tags and its uncommitted files."""

import os

from citevault.evidence.secrets import mask
from citevault.readers.builtin.git import messages
from citevault.readers.builtin.git.checkout import Checkout
from citevault.readers.operation import OR, ROWS, Observed

_CHANGES = {"M": "modified", "T": "modified", "A": "added", "D": "deleted", "?": "untracked"}
_CONFLICTS = {
    "UU": "both modified",
    "AA": "both added",
    "DD": "both deleted",
    "AU": "added by us",
    "UA": "added by them",
    "DU": "deleted by us",
    "UD": "deleted by them",
}
# A field with a star is of the commit that an annotated tag points to.
_TAG_FIELDS = (
    "%(refname:lstrip=2)",
    "%(if)%(*objectname)%(then)%(*objectname:short)%(else)%(objectname:short)%(end)",
    "%(creatordate:iso-strict)",
    "%(contents:subject)",
)


def revision(checkout: Checkout) -> Observed:
    """Give the branch, its upstream, the commit and its tag."""
    branch = checkout.git("branch", "--show-current").strip()
    format_ = "--format=%(upstream:short) %(upstream:track)"
    upstream = checkout.git("for-each-ref", format_, f"refs/heads/{branch}").strip()
    row = {
        "branch": branch or "none (detached)",
        "upstream": upstream if branch else "",
        "commit": "none yet",
    }
    for head in checkout.commits("-1", "HEAD", "--"):
        row |= {"commit": head.id, "tag": _current_tag(checkout), "date": head.date}
        row["subject"] = messages.masked(checkout, head, head.subject)
    return Observed([row], folder=checkout.folder)


def _current_tag(checkout: Checkout) -> str:
    if names := checkout.git("tag", "--list", "--no-column", "--points-at", "HEAD").split():
        return ", ".join(names)
    # As "v1.2-3-g9442a61", or only the commit's id if no tag comes before it.
    described = checkout.git("describe", "--tags", "--long", "--always", "HEAD").strip()
    if "-" not in described:
        return "none"
    name, distance, _ = described.rsplit("-", 2)
    return f"none ({distance} {'commit' if distance == '1' else 'commits'} after {name})"


def tags(checkout: Checkout) -> Observed:
    """Give the tags, the newest first."""
    given = checkout.arguments
    # The last key sorts first. Tags of one second are in the order of their versions.
    options = ["--sort=-version:refname", "--sort=-creatordate"]
    if "commit" in given:
        options.append(f"--contains={checkout.commit_named(given['commit']).id}")
    format_ = "--format=" + "%00".join(_TAG_FIELDS)
    listed = checkout.git("for-each-ref", format_, *options, "refs/tags").split("\n")[:-1]
    wanted = listed[: given.get("limit")]
    rows = [_tag(checkout, *entry.split("\0")) for entry in wanted[:ROWS]]
    return Observed(rows, total=len(wanted), folder=checkout.folder)


def _tag(checkout: Checkout, name: str, commit: str, date: str, subject: str) -> dict[str, str]:
    message = checkout.git("for-each-ref", "--format=%(contents)", f"refs/tags/{name}")
    subject = mask(message).elsewhere(subject)
    for tagged in checkout.commits("--no-walk", f"refs/tags/{name}^{{commit}}", "--"):
        subject = messages.masked(checkout, tagged, subject)
    return {"tag": name, "commit": commit, "date": date, "subject": subject}


def worktree(checkout: Checkout) -> Observed:
    """Give the files that differ from the last commit."""
    given = checkout.arguments
    # Looking into a submodule would run git under that one's own settings.
    fixed = ("--porcelain", "-z", "--no-renames", "--ignore-submodules=dirty")
    path = checkout.named_path or "."
    entries = checkout.git("status", *fixed, "--untracked-files=normal", "--", path)
    rows = [_changed_file(entry) for entry in entries.split("\0")[:-1]]
    if checkout.hides_named_path:
        rows = []
    if "change" in given:
        wanted = given["change"].split(OR)
        rows = [row for row in rows if row["change"].removeprefix("in ") in wanted]
    if "staged" in given:  # a file that is staged in part is both
        rows = [row for row in rows if row["staged"] != ("no" if given["staged"] else "yes")]
    up_to_top = checkout.git("rev-parse", "--show-cdup").strip()
    top = os.path.normpath(checkout.path / up_to_top)  # git names these files from there
    return Observed(rows, notes=checkout.subfolder_notes, folder=top)


def _changed_file(entry: str) -> dict[str, str]:
    """Parse an entry of `git status`: a letter for the index, one for the worktree, and a path."""
    letters = entry[:2]
    name = entry[3:]
    if conflict := _CONFLICTS.get(letters):
        return {"file": name, "change": "in conflict", "conflict": conflict, "staged": "no"}
    if letters[0] in " ?":
        staged = "no"
    elif letters[1] == " ":
        staged = "yes"
    else:
        staged = "in part"
    change = "D" if "D" in letters else letters.strip()[0]
    return {"file": name, "change": _CHANGES[change], "staged": staged}

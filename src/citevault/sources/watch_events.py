"""Turn what the system says has changed into the paths to sync."""

import os
from collections.abc import Collection
from pathlib import Path

from citevault.sources import ignore_rules, skips
from citevault.sources.roots import Root, all_roots, below, enclosing
from citevault.store import Transaction, stored_path

# Beyond this, one walk of the folder is cheaper than a walk to each path.
MOST_PATHS = 200


def may_matter(path: str, root: Root, barred: Collection[str]) -> bool:
    """Whether a changed path could affect a source. Only its name is looked at, for speed."""
    if path.endswith(ignore_rules.REPOSITORY_EXCLUDES):
        return True
    *folders, name = Path(path).relative_to(root.path).parts or [""]
    return not (
        any(below(path, own) for own in barred)
        or any(skips.by_name(folder, is_folder=True, named=False) for folder in folders)
        or (name != ignore_rules.GITIGNORE and skips.by_name(name, is_folder=False, named=False))
    )


def scopes(tx: Transaction, changed: Collection[str]) -> list[str]:
    """The paths to sync, given those that changed."""
    roots, found = all_roots(tx), set()
    for path in changed:
        if not (root := enclosing(roots, path)):
            continue
        # Only the whole folder tells a deletion from a move or a missing drive.
        whole = path != stored_path(path) or not os.path.lexists(path)
        whole = whole or len(changed) > MOST_PATHS
        whole = whole or path.endswith((ignore_rules.GITIGNORE, ignore_rules.REPOSITORY_EXCLUDES))
        whole = whole or path.lower().endswith(".css")  # any page may link to it
        found.add(root.path if whole else path)
    return sorted(found)

"""Resolve a range of history: between two revisions, or what a release added to the one before."""

from typing import NamedTuple

from citevault.readers.builtin.git.checkout import Checkout, Commit
from citevault.readers.operation import ReadFailed

LATEST_TAG = "latest tag"
"""Stands for the nearest tag at or before HEAD. No ref can have a space in its name."""


class Range(NamedTuple):
    start: Commit | None
    """What this one has is left out. None for all history."""
    end: Commit
    note: str


def chosen(checkout: Checkout) -> Range | None:
    """The range that the arguments name, if they do."""
    given = checkout.arguments
    if "release" in given:
        if "from_ref" in given or "to_ref" in given:
            raise ReadFailed("unavailable", "Name either a release or a range.")
        end_name = _resolved(checkout, given["release"])
        end = checkout.commit_named(end_name)
        # A release includes its own candidates, such as v1.1-rc1 and v1.1b2.
        candidates = f"--exclude={end_name}[!0-9.]*"
        start_name = _nearest_tag(checkout, end.parents[0], candidates) if end.parents else None
    elif "from_ref" in given or "to_ref" in given:
        end_name = _resolved(checkout, given.get("to_ref", "HEAD"))
        end = checkout.commit_named(end_name)
        start_name = _resolved(checkout, given["from_ref"]) if "from_ref" in given else None
    else:
        return None
    if not start_name:
        return Range(start=None, end=end, note=f"The range is all the history up to {end_name}.")
    start = checkout.commit_named(start_name)
    # "Between v2 and v1" means the same as the other way round.
    if "to_ref" in given and not checkout.commits("-1", end.id, f"^{start.id}", "--"):
        start, end = end, start
        start_name, end_name = end_name, start_name
    return Range(start=start, end=end, note=f"The range is from {start_name} to {end_name}.")


def _resolved(checkout: Checkout, name: str) -> str:
    """Find the tag that a name means. People say "1.1" for v1.1, and the other way round."""
    if name == LATEST_TAG:
        if latest := _nearest_tag(checkout, "HEAD"):
            return latest
        raise ReadFailed("unavailable", "No tag comes before the current commit.")
    tags = checkout.git("for-each-ref", "--format=%(refname:lstrip=2)", "refs/tags").split()
    return next((tag for tag in (name, f"v{name}", name.removeprefix("v")) if tag in tags), name)


def _nearest_tag(checkout: Checkout, commit: str, *options: str) -> str | None:
    # As "v1.2-3-g9442a61", or only the commit's id if no tag comes before it.
    described = checkout.git("describe", "--tags", "--long", "--always", *options, commit).strip()
    return described.rsplit("-", 2)[0] if "-" in described else None

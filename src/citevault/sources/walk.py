"""List a root's files, and say why each of the others is left out. Links are never followed."""

import os
import stat
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from citevault.sources import ignore_rules, skips, vault_output
from citevault.sources.conflict_copies import is_conflict_copy
from citevault.sources.ignore_rules import Rule
from citevault.sources.links import is_link
from citevault.sources.roots import Root, below

EXCLUDED = "It matches --exclude."
_LOGSEQ_BACKUPS = tuple(f"{os.sep}logseq{os.sep}{name}" for name in ("bak", "version-files"))
_CONFIRM = "Is its drive mounted? If it is gone for good, `citevault remove {}` confirms that."


class Seen(NamedTuple):
    """A path that a walk met: a file to read, or something skipped or unavailable."""

    root: Root
    path: str
    status: os.stat_result | None = None
    """Set for a file to read. Otherwise one of the next two gives the reason."""
    skipped: str | None = None
    unavailable: str | None = None
    is_folder: bool = False


class Walk:
    def __init__(
        self,
        root: Root,
        roots: Sequence[Root],
        barred: Mapping[str, str],
        ignore_files: Sequence[str] = (ignore_rules.GITIGNORE,),
    ) -> None:
        """`barred` holds paths to skip, with their reasons. Later `ignore_files` outrank."""
        self._ignore_files = ignore_files
        self._root = root
        self._inner = {other.path for other in roots if other.path != root.path}
        self._barred = barred
        self._excludes = [
            Rule(outer.path, GitIgnoreSpec.from_lines(outer.excludes), EXCLUDED)
            for outer in roots
            if outer.excludes and below(root.path, outer.path)
        ]
        if root.by_owner:  # the owner's own choice of a folder outranks a pattern that covers it
            self._excludes = [rule for rule in self._excludes if not rule.verdict(root.path, True)]

    def entries(self, within: str) -> list[Seen]:
        """List what is at or under `within`. An empty root counts as unavailable."""
        root = self._root
        found = list(self.seen(within))
        nested = any(below(path, root.path) for path in self._inner)
        shown = any(not Path(seen.path).name.startswith(".") or seen.status for seen in found)
        if within == root.path and not root.is_file and not shown and not nested:
            reason = f"The folder {root.path} is empty. {_CONFIRM.format(root.name)}"
            return [Seen(root, root.path, unavailable=reason, is_folder=True)]
        return found

    def seen(self, within: str) -> Iterator[Seen]:
        """Yield what is at or under `within`, or the skipped folder that holds it."""
        rules = list(ignore_rules.above(self._root.path, self._ignore_files))
        return self._visit(self._root.path, within, rules)

    def obstacle(self, path: str) -> str | None:
        """Why the path, or a folder on the way to it, is skipped."""
        first = next(self.seen(path), None)
        return first.skipped if first and below(path, first.path) else None

    def _visit(self, path: str, within: str, rules: list[Rule]) -> Iterator[Seen]:
        root = self._root
        try:
            status = os.lstat(path)
            is_folder = stat.S_ISDIR(status.st_mode)
            if reason := self._skip(path, status, rules):
                yield Seen(root, path, skipped=reason, is_folder=is_folder)
                return
            if not is_folder:
                yield Seen(root, path, status)
                return
            if below(path, within):
                names = sorted(os.listdir(path))  # noqa: PTH208
            else:
                names = [Path(within).relative_to(path).parts[0]]
            rules = rules + ignore_rules.in_folder(path, self._ignore_files)
        except (FileNotFoundError, NotADirectoryError):
            if path == root.path and not (root.is_file and has_entries(Path(path).parent)):
                reason = f"{path} is missing. {_CONFIRM.format(root.name)}"
                yield Seen(root, path, unavailable=reason, is_folder=not root.is_file)
            return
        except OSError as error:
            yield Seen(root, path, unavailable=f"{path} cannot be read: {error.strerror}.")
            return
        prefix = path.rstrip(os.sep) + os.sep
        for name in names:
            if (child := prefix + name) not in self._inner:
                yield from self._visit(child, within, rules)

    def _skip(self, path: str, status: os.stat_result, rules: list[Rule]) -> str | None:
        is_folder = stat.S_ISDIR(status.st_mode)
        named = path == self._root.path
        name = path.rpartition(os.sep)[2]
        if reason := self._barred.get(path) or skips.by_name(
            name, is_folder=is_folder, named=named
        ):
            return reason
        if is_link(status):
            if below(os.path.realpath(path), self._root.path):
                return "It is a link; its target is indexed under its own name."
            return "It is a link that leads out of the added folder."
        if not is_folder and not stat.S_ISREG(status.st_mode):
            return "It is not a regular file."
        if name != name.encode(errors="replace").decode():
            return "Its name is not valid UTF-8. Rename it."
        if reason := vault_output.reason_to_skip(path, is_folder=is_folder):
            return reason
        if named:
            for folder in Path(path).parents:
                if reason := vault_output.reason_to_skip(str(folder), is_folder=True):
                    return reason
        if is_conflict_copy(name) and not named:
            return "It is a sync client's conflict copy. Merge it into its original, or rename it."
        if not named and path.endswith(_LOGSEQ_BACKUPS):
            return "It holds Logseq's backups of old pages."
        if named and self._root.by_owner:
            return None
        excluded = ignore_rules.reason_to_ignore(self._excludes, path, is_folder)
        return excluded or ignore_rules.reason_to_ignore(rules, path, is_folder)


def has_entries(folder: Path, *, count_hidden: bool = True) -> bool:
    """Whether a folder exists and holds anything."""
    return any(count_hidden or not entry.name.startswith(".") for entry in folder.glob("*"))

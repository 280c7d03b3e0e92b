"""The reader's folder as one read sees it: runs git there, and resolves what the caller named."""

import re
import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from citevault.access.principal import TAKEN_OUT
from citevault.context import Context
from citevault.readers.operation import ReadFailed, Request
from citevault.regexes import lazy_regex
from citevault.settings.readers import Git
from citevault.sources.git_readonly import Repository
from citevault.sources.taken_out_files import TakenOutFiles
from citevault.sources.taken_out_texts import Imprint
from citevault.store import Transaction, stored_path

SHALLOW = "This is a shallow clone, so its oldest commit stands for all that came before."
# A name with steps back, as in HEAD~2. Git's other forms can name a file, a range or an option.
_REVISION = lazy_regex(r"\w[\w./+-]*(?:[~^]\d{0,6})*")
_LOG_FIELDS = ("%H", "%h", "%P", "%cI", "%an", "%s", "%b")


class Commit(NamedTuple):
    id: str
    short_id: str
    parents: list[str]
    date: str
    author: str
    subject: str
    body: str


class Checkout:
    """Paths are relative to the reader's folder, which may lie below the repository's top."""

    def __init__(self, context: Context, tx: Transaction, reader: Git, request: Request) -> None:
        self.context = context
        self.tx = tx
        self.path = reader.path
        self.folder = str(reader.path)
        self.arguments = request.arguments
        self.max_bytes = request.max_bytes
        self.is_owner = TAKEN_OUT in context.principal.visibilities
        self.imprints: list[Imprint] = []
        """Of each version of a file that was read."""
        self._taken_out = TakenOutFiles(tx, self.folder)
        self._repository = Repository(reader.path, request.seconds, request.max_bytes)
        self._deadline = time.monotonic() + request.seconds

    def output(self, *arguments: str) -> bytes:
        """Run git, unless the read's time is up."""
        if time.monotonic() > self._deadline:
            raise ReadFailed("unavailable", "It took too long. Name a path to narrow it.")
        return self._repository.run(*arguments)

    def git(self, *arguments: str) -> str:
        """Run git, and decode its output as the vault does a path, so that names compare."""
        return stored_path(self.output(*arguments).decode(errors="surrogateescape"))

    @cached_property
    def subfolder(self) -> str:
        """Where the reader's folder lies in the repository. Empty at its top."""
        return self.git("rev-parse", "--show-prefix").strip()

    @property
    def subfolder_notes(self) -> list[str]:
        if not self.subfolder:
            return []
        return [f"Only the folder {self.subfolder} of the repository was looked at."]

    @cached_property
    def is_shallow(self) -> bool:
        return self.git("rev-parse", "--is-shallow-repository").strip() == "true"

    def hides(self, name: str) -> bool:
        """Whether a file was taken out of the vault, so that the caller may not know of it."""
        return not self.is_owner and self._taken_out.has(name)

    def hides_message(self, message: str) -> bool:
        """Whether a message names a file that the caller may not know of."""
        return not self.is_owner and self._taken_out.are_named_in(message)

    def commits(self, *options: str) -> list[Commit]:
        """List the commits that `git log` gives with these options."""
        format_ = "--format=" + "%x00".join(_LOG_FIELDS)
        values = self.git("log", "-z", "--no-notes", "--ignore-missing", format_, *options)
        fields = values.split("\0")[:-1]
        commits = []
        for at in range(0, len(fields), len(_LOG_FIELDS)):
            full, short, parents, date, author, subject, body = fields[at : at + len(_LOG_FIELDS)]
            commits.append(
                Commit(
                    id=full,
                    short_id=short,
                    parents=parents.split(),
                    date=date,
                    author=author,
                    subject=subject,
                    body=body,
                )
            )
        return commits

    def commit_named(self, revision: str) -> Commit:
        """Find the commit that a hash, a branch or a tag names."""
        if not _REVISION.fullmatch(revision) or ".." in revision:
            message = "A commit is named by a hash, a branch or a tag, or as HEAD~2."
            raise ReadFailed("forbidden", message)
        found = self.commits("--no-walk", f"{revision}^{{commit}}", "--")
        if not found:
            message = f"The repository has no commit or tag {revision}, or more than one."
            raise ReadFailed("unavailable", message)
        # A stash can hold ignored files, and a commit is often dropped for what it gave away.
        history = ("--branches", "--tags", "--remotes", "HEAD")
        if self.commits("-1", found[0].id, "--not", *history, "--"):
            raise ReadFailed("forbidden", f"{revision} is on no branch or tag, so it is not read.")
        return found[0]

    @cached_property
    def named_path(self) -> str | None:
        """The `path` argument. A file may be named by the end of its path, if no other ends so."""
        if "path" not in self.arguments:
            return None
        path = PurePosixPath(self.arguments["path"])
        if path.is_absolute() or ".." in path.parts:
            raise ReadFailed("forbidden", "The path must lie below the reader's folder.")
        if (self.path / path).is_dir() and not self.hides(str(path)):
            return str(path)
        pattern = "**/" + re.sub(r"[\\*?\[ ]", r"\\\g<0>", str(path))
        listed = self.git("ls-files", "-z", "--cached", "--ignored", f"--exclude={pattern}")
        names = sorted(
            name
            for name in set(listed.split("\0"))
            if is_named_by(name, str(path)) and not self.hides(name)
        )
        if not names or str(path) in names:
            return str(path)
        if len(names) > 1:
            message = f"{len(names)} files are named {path}. Give one's path, such as"
            raise ReadFailed("unavailable", f"{message} {' or '.join(names[:3])}.")
        return names[0]

    @property
    def hides_named_path(self) -> bool:
        """Whether the read must go as for a file that never existed."""
        return bool(self.named_path and self.hides(self.named_path))

    def pathspec(self, earlier_names: Sequence[str] = ()) -> list[str]:
        """The arguments that end a git command, and keep it to the folder or the named path."""
        if self.named_path:
            return ["--", self.named_path, *earlier_names]
        # With any path, git leaves out merges and commits that change no file.
        return ["--", "."] if self.subfolder else ["--"]


def is_named_by(name: str, path: str) -> bool:
    """Whether a file's path is `path`, or ends with it."""
    return f"/{name}".endswith(f"/{path}")

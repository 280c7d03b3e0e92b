"""A root is a folder or file that was added, with the options remembered for it."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import count
from pathlib import Path
from typing import Literal, get_args

from citevault.errors import InvalidInput
from citevault.evidence.escaping import printable
from citevault.index.filters import NAMESPACES
from citevault.store import Transaction, marks, stored_path

DocType = Literal["auto", "notes", "paper", "textbook", "api_docs", "transcript"]
DOC_TYPES = get_args(DocType)
UPLOADED = "upload:"
"""With a name after it, it stands for the path of a file that is on no disk."""


@dataclass(frozen=True)
class Options:
    """What `add` was told. None leaves the remembered or default value."""

    namespace: str | None = None
    doc_type: str | None = None
    encoding: str | None = None
    excludes: Sequence[str] = ()

    def __post_init__(self) -> None:
        import pathspec
        import webencodings

        if self.namespace not in (None, *NAMESPACES):
            raise InvalidInput(f"There is no namespace {self.namespace!r}.", "Use self or world.")
        if self.doc_type not in (None, *DOC_TYPES):
            hint = f"Use one of: {', '.join(DOC_TYPES)}."
            raise InvalidInput(f"There is no document type {self.doc_type!r}.", hint)
        if self.encoding and not webencodings.lookup(self.encoding):
            hint = "Use a web name such as windows-1252, latin1, utf-16le, shift_jis or gbk."
            raise InvalidInput(f"There is no encoding {self.encoding!r}.", hint)
        try:
            pathspec.GitIgnoreSpec.from_lines(self.excludes)
        except ValueError as error:
            raise InvalidInput(f"{error}.", "--exclude takes a .gitignore pattern.") from error


@dataclass(frozen=True)
class Root:
    path: str
    name: str
    is_file: bool = False
    namespace: str = "self"
    doc_type: str = "auto"
    encoding: str | None = None
    excludes: tuple[str, ...] = ()
    by_owner: bool = True

    def name_of(self, path: str) -> str:
        """A path's name in this root, with any credential masked. `SourceNames` makes it unique."""
        from citevault.evidence.secrets.typed import masked_path  # a search does not load it

        inside = path[len(self.path.rstrip(os.sep)) :].replace(os.sep, "/").replace("//", "/")
        return self.name + masked_path(printable(inside)) if path != self.path else self.name

    def with_options(self, options: Options) -> "Root":
        return replace(
            self,
            namespace=options.namespace or self.namespace,
            doc_type=options.doc_type or self.doc_type,
            encoding=options.encoding or self.encoding,
            excludes=tuple(dict.fromkeys([*self.excludes, *options.excludes])),
        )


def below(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies in it."""
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def all_roots(tx: Transaction) -> list[Root]:
    return [
        Root(**{**row, "excludes": tuple(json.loads(row["excludes"]))})
        for row in tx.rows(
            "SELECT path, name, is_file, namespace, doc_type, encoding, excludes, by_owner"
            " FROM roots ORDER BY path"
        )
    ]


def enclosing(roots: Iterable[Root], path: str) -> Root | None:
    """The innermost root that holds the path, which is the one that names it."""
    holders = [root for root in roots if below(path, root.path)]
    return max(holders, key=lambda root: len(root.path), default=None)


def new_root(roots: Sequence[Root], path: str, *, is_file: bool, by_owner: bool) -> Root:
    """A root for the path. Inside another root it keeps that one's names and options."""
    from citevault.evidence.secrets.typed import masked_path

    if outer := enclosing(roots, path):
        inherited = replace(outer, excludes=(), is_file=is_file, by_owner=by_owner)
        return replace(inherited, path=path, name=outer.name_of(path))
    name = masked_path(printable(path.rpartition(os.sep)[2])) or "root"
    return Root(path, distinct(name, {r.name for r in roots}, is_file), is_file, by_owner=by_owner)


def distinct(name: str, taken: set[str], is_file: bool) -> str:
    """The name, with a number added if it is taken."""
    stem, suffix = os.path.splitext(name) if is_file else (name, "")  # noqa: PTH122
    if name not in taken:
        return name
    numbered = (f"{stem}-{number}{suffix}" for number in count(2))
    return next(candidate for candidate in numbered if candidate not in taken)


def save(tx: Transaction, root: Root, vault: Path) -> None:
    """Store a root, with the vault's own folder, by which a copy of the vault knows it is one."""
    row = asdict(root) | {"excludes": json.dumps(root.excludes), "vault": stored_path(str(vault))}
    tx.run("DELETE FROM roots WHERE path = ?", root.path)
    tx.run(f"INSERT INTO roots ({', '.join(row)}) VALUES ({marks(row)})", *row.values())

"""The lines of `citevault-sources.jsonl`: one for each added folder, exclusion and purged version.

The file is meant for git, so it holds no path outside the vault's repository, and of what was
taken out only hashes.
"""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Literal

from citevault.errors import InvalidInput
from citevault.sources import exclusions, ignore_rules, roots
from citevault.sources.roots import enclosing
from citevault.sources.source_names import SourceNames
from citevault.store import Transaction


@dataclass(frozen=True)
class Added:
    added: str
    """The path, relative to the vault's folder."""
    name: str
    namespace: str = "self"
    doc_type: str = "auto"
    encoding: str | None = None
    exclude: tuple[str, ...] = ()
    by_owner: bool = True

    def __post_init__(self) -> None:
        if not self.name or "\0" in self.name + self.added:
            raise ValueError("no file has such a name")


@dataclass(frozen=True)
class TakenOut:
    taken_out: Literal["removed", "purged"]
    name_hash: str | None = None
    is_folder: bool = False
    with_folder: bool = False
    bars_copies: bool = False
    only_alike: bool = False
    file_hash: str | None = None
    digest: str | None = None


@dataclass(frozen=True)
class PurgedVersion:
    """A page or a file on an older branch may have any version of a purged source."""

    purged_version: str
    """Its digest."""


Entry = Added | TakenOut | PurgedVersion


def of_database(tx: Transaction, vault: Path) -> set[str]:
    """The lines that say what this database has."""
    from citevault.evidence.secrets.typed import has_credential

    added = [
        Added(
            added=Path(os.path.relpath(root.path, vault)).as_posix(),
            name=root.name,
            namespace=root.namespace,
            doc_type=root.doc_type,
            encoding=root.encoding,
            exclude=root.excludes,
            by_owner=root.by_owner,
        )
        for root in roots.all_roots(tx)
        if travels_with(vault, root.path) and not has_credential(os.path.relpath(root.path, vault))
    ]
    purged = map(PurgedVersion, exclusions.purged_versions(tx, only_files=True))
    return {*map(line_of, added), *map(line_of, taken_out_here(tx)), *map(line_of, purged)}


def line_of(entry: Entry) -> str:
    values = {
        field.name: getattr(entry, field.name)
        for field in fields(entry)
        if getattr(entry, field.name) != field.default
    }
    return json.dumps(values, ensure_ascii=False) + "\n"


def travels_with(vault: Path, path: str) -> bool:
    """Also what keeps a stranger's vault from indexing a folder of whoever clones it."""
    return Path(path).is_relative_to(ignore_rules.work_tree(vault) or vault)


def taken_out_here(tx: Transaction) -> Iterator[TakenOut]:
    added, names = roots.all_roots(tx), SourceNames(tx)
    for exclusion in exclusions.load(tx):
        if exclusion.is_only_a_version:
            continue
        name_hash = None if exclusion.path else exclusion.name_hash
        if exclusion.path and (root := enclosing(added, exclusion.path)):
            if not exclusion.missing:
                name = names.of(root, exclusion.path, is_file=not exclusion.is_folder)
                name_hash = exclusions.hash_of_name(name)
        elif exclusion.path and (exclusion.is_folder or exclusion.with_folder):
            continue  # an added folder that was removed whole is not added again by itself
        if name_hash or exclusion.digest:
            yield TakenOut(
                taken_out="purged" if exclusion.purged else "removed",
                name_hash=name_hash,
                is_folder=exclusion.is_folder,
                with_folder=exclusion.with_folder,
                bars_copies=exclusion.bars_copies,
                only_alike=exclusion.only_alike,
                file_hash=exclusion.file_hash,
                digest=exclusion.digest,
            )


def parse(file: Path, data: bytes) -> Iterator[Entry]:
    """The entries in a file's bytes."""
    from pydantic import TypeAdapter, ValidationError  # an idle sync does not load it

    shape: TypeAdapter[Entry] = TypeAdapter(Entry)
    for number, line in enumerate(data.decode("utf-8-sig", errors="replace").split("\n"), 1):
        # Both sides of a merge conflict are wanted, and the next write drops git's marks.
        if not line.strip() or line.startswith(("<<<<<<<", "|||||||", "=======", ">>>>>>>")):
            continue
        try:
            yield shape.validate_json(line)
        except ValidationError as error:
            raise InvalidInput(
                f"Line {number} of {file} is not as citevault wrote it.",
                "Restore the file from git, or delete that line.",
            ) from error

"""Mask the credentials in sources' names. Each source keeps its id, and so its citations."""

import json

from citevault.evidence.secrets import mask
from citevault.evidence.secrets.typed import has_credential, masked_path, stem_of
from citevault.maintenance.old_secrets.replacer import Replacer
from citevault.sources import uploads
from citevault.sources.roots import UPLOADED, distinct
from citevault.store import Transaction

_COLUMNS = (
    ("sources", "name"),
    ("source_names", "name"),
    ("files", "name"),
    ("roots", "name"),
    ("uploads", "name"),
    ("call_sources", "source"),
    ("unbound_citations", "source"),
)


def mask_names(tx: Transaction, replacer: Replacer) -> list[str]:
    """Rename what has a credential in its name, and teach the replacer. Returns the new names."""
    uploaded = _uploaded(tx)
    stored = _stored(tx) | uploaded
    new_names = _NewNames(taken=stored)
    renamed = {}
    for old in sorted(filter(has_credential, stored)):
        if old in uploaded:
            renamed[old] = uploads.masked_name(tx, old)
        else:
            renamed[old] = new_names.of(old, is_file=not old.endswith("/"))
    for part in sorted({part for old in renamed for part in old.split("/")}):
        if (masked := mask(stem_of(part))).found:
            replacer.learn(stem_of(part), masked)
    replacer.note_names(renamed)
    if renamed:
        _rename(tx, renamed)
    return list(renamed.values())


class _NewNames:
    """Masks names part by part, and numbers the files and folders that would become alike."""

    def __init__(self, taken: set[str]) -> None:
        self._taken = set(taken)
        self._given: dict[str, str] = {}

    def of(self, name: str, *, is_file: bool) -> str:
        if name.endswith("/"):  # a folder that was skipped
            return self.of(name.removesuffix("/"), is_file=False) + "/"
        if not has_credential(name):
            return name
        if name not in self._given:
            folder, slash, own = name.rpartition("/")
            wanted = self.of(folder, is_file=False) + slash + masked_path(own)
            self._given[name] = distinct(wanted, self._taken, is_file)
            self._taken.add(self._given[name])
        return self._given[name]


def _stored(tx: Transaction) -> set[str]:
    """Every name but those of pages, which follow their titles."""
    rows = tx.rows(
        "SELECT n.name FROM source_names n JOIN sources s ON s.id = source_id WHERE kind != 'page'"
        " UNION SELECT name FROM files UNION SELECT name FROM roots"
    )
    # A case knows its sources by what follows its own id in their names.
    of_cases = tx.rows("SELECT name FROM sources WHERE kind = 'case'")
    return {name for (name,) in rows} | {name.partition("/")[2] for (name,) in of_cases}


def _uploaded(tx: Transaction) -> set[str]:
    """The names of uploads. Of one that failed, only its job still has the name."""
    names = {name for (name,) in tx.rows("SELECT name FROM uploads")}
    for (arguments,) in tx.rows("SELECT arguments FROM jobs WHERE kind = 'ingest'"):
        names.update(json.loads(arguments).get("uploads", ()))
    return names


def _rename(tx: Transaction, renamed: dict[str, str]) -> None:
    for table, column in _COLUMNS:
        present = [name for (name,) in tx.rows(f"SELECT DISTINCT {column} FROM {table}")]
        tx.run_many(
            f"UPDATE {table} SET {column} = ? WHERE {column} = ?",
            [(renamed[name], name) for name in present if name in renamed],
        )
    tx.run_many(
        "UPDATE files SET path = ? WHERE path = ?",
        [(UPLOADED + new, UPLOADED + old) for old, new in renamed.items()],
    )

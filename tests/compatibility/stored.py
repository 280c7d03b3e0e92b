"""A vault as text, and back. Its folder and its model's address are stored as placeholders."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import asdict
from operator import attrgetter
from pathlib import Path

VAULTS = Path(__file__).with_name("vaults")
DATABASE = "vault/.citevault/state.db"
DUMP, READINGS = "state.sql", "readings.jsonl"
HOME, MODEL = "/HOME", "http://MODEL"
TOKEN = "cvt_" + "0" * 43
"""Of the agent `scribe`."""
# Words, which may be improved, and what depends on the clock or on a model's weights.
UNPROMISED = {"warnings", "message", "hint", "obstacles"}
UNPROMISED |= {"heat", "deadline_elapsed", "score", "encoders", "pending_vectors"}


def save(home, folder, model_url, readings):
    def write(file, text):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.replace(str(home), HOME).replace(model_url, MODEL).encode())

    shutil.rmtree(folder, ignore_errors=True)
    for file in _files(home):
        # The vault's .gitignore would keep its drafts out of this repository.
        if not {".citevault", ".gitignore"} & {*file.parts}:
            write(folder / file, (home / file).read_bytes().decode())
    write(folder / DUMP, "".join(f"{statement};\n" for statement in _statements(home / DATABASE)))
    write(folder / READINGS, "".join(f"{json.dumps(line)}\n" for line in readings))


def load(folder, home, model_url):
    """Returns the readings."""
    for file in _files(folder):
        text = (folder / file).read_bytes().decode()
        (home / file).parent.mkdir(parents=True, exist_ok=True)
        (home / file).write_bytes(text.replace(HOME, str(home)).replace(MODEL, model_url).encode())
    (home / DATABASE).parent.mkdir()
    with closing(sqlite3.connect(home / DATABASE)) as db:
        dump = (home / DUMP).read_bytes().decode()
        db.executescript(f"BEGIN; {dump} COMMIT; PRAGMA journal_mode = WAL")
    return [json.loads(line) for line in (home / READINGS).read_text("utf-8").splitlines()]


def read(vault, call, arguments):
    """What a public call returns, as JSON."""
    result = attrgetter(call)(vault)(**arguments)
    return json.loads(json.dumps(asdict(result, dict_factory=_promised)))


def tables(db):
    """FTS5 makes and fills its own inner tables."""
    select = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
    return [row[0] for row in db.execute(f"{select} AND name NOT GLOB '*_terms_*' ORDER BY name")]


def _promised(fields):
    return {name: value for name, value in fields if name not in UNPROMISED}


def _files(folder):
    return [file.relative_to(folder) for file in folder.rglob("*") if file.is_file()]


def _statements(file):
    """Unlike `iterdump`'s, they keep text legible, and are the same on every Python."""
    with closing(sqlite3.connect(file)) as db:
        for table in tables(db):
            [sql] = db.execute("SELECT sql FROM sqlite_master WHERE name = ?", [table]).fetchone()
            yield " ".join(sql.split())
            rowid = "rowid, " if "VIRTUAL" in sql else ""
            rows = db.execute(f"SELECT {rowid}* FROM {table}")
            columns = f" ({', '.join(column[0] for column in rows.description)})" if rowid else ""
            for row in rows:
                yield f"INSERT INTO {table}{columns} VALUES ({', '.join(map(_literal, row))})"
        rest = "SELECT sql FROM sqlite_master WHERE type != 'table' AND sql NOT NULL ORDER BY name"
        yield from (" ".join(sql.split()) for [sql] in db.execute(rest))


def _literal(value):
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    if not isinstance(value, bytes):
        return "NULL" if value is None else repr(value)
    text = value.decode(errors="surrogateescape")
    if text.replace("\n", "").isprintable():
        return f"CAST({_literal(text)} AS BLOB)"
    return f"X'{value.hex()}'"

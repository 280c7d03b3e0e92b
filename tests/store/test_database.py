import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from citevault import CitevaultError, Vault
from citevault.store import creation, database, migrate


def start(*arguments):
    command = [sys.executable, "-m", "citevault", *map(str, arguments), "--json"]
    return subprocess.Popen(command, stdout=subprocess.PIPE)


def test_twenty_processes_open_a_new_vault_and_add_one_folder(tmp_path, write):
    notes = write({f"{number}.md": f"Walrus {number}." for number in range(30)})
    (tmp_path / "vault").mkdir()
    (tmp_path / "vault" / "citevault.toml").touch()
    processes = [start("add", notes, "--no-embed") for _ in range(20)]
    outputs = [json.loads(process.communicate()[0]) for process in processes]
    assert [output.get("error") for output in outputs] == [None] * 20
    assert sum(file["status"] == "added" for output in outputs for file in output["files"]) == 30
    with Vault.open() as vault:
        assert len(vault.search("walrus", top_k=100).hits) == 30


def test_a_kill_while_embedding_loses_nothing(vault, write):
    notes = write({f"{n}.md": f"Walrus {n}. " + "More words follow. " * 20 for n in range(600)})
    with start("add", notes) as process:
        while process.poll() is None and not 0 < vault.status().pending_vectors < 500:
            time.sleep(0.02)
        process.kill()
    assert vault.status().pending_vectors > 0
    assert {file.status for file in vault.sync().files} == {"unchanged"}
    assert (vault.status().passages, vault.status().pending_vectors) == (600, 0)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("UPDATE alembic_version SET version_num = '9999'", "newer citevault"),
        ("DROP TABLE alembic_version", "another program's"),
        (None, "not a database"),
    ],
)
@pytest.mark.sqlite_only
def test_a_database_that_is_not_ours_is_refused_untouched(tmp_path, damage, cause):
    Vault.open(create=True).close()
    file = tmp_path / "vault" / ".citevault" / "state.db"
    if damage:
        with closing(sqlite3.connect(file)) as connection, connection:
            connection.execute(damage)
    else:
        file.write_bytes(b"not a database " * 100)
    before = file.read_bytes()
    with pytest.raises(CitevaultError, match=cause):
        Vault.open()
    assert file.read_bytes() == before


def test_a_new_database_has_the_schema_that_the_migrations_make():
    assert creation.SCHEMA.read_text("utf-8") == migrate.schema(), "run `make generate`"
    assert f"VALUES('{database.REVISION}')" in migrate.schema()


@pytest.mark.sqlite_only
def test_an_empty_file_is_migrated_into_a_working_database(tmp_path, write):
    write({"citevault.toml": "", ".citevault/state.db": ""}, "vault")
    with Vault.open() as vault:
        vault.add(write({"a.md": "Walrus."}), embed=False)
        assert vault.search("walrus").hits

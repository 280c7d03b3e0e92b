import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
import schema_sql
from kitchen import NOTES, states

from citevault import CitevaultError, Vault
from citevault.store import create_sqlite, database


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


def test_processes_that_write_different_things_at_once_lose_nothing(offline, write):
    offline.add(write(NOTES), embed=False)
    offline.wiki.compile(topic="Kettle")
    processes = [
        start("review", "approve", offline.review.items().items[0].id),
        start("compile", "--topic", "Sourdough"),
        start("add", write({"a.md": "Walrus."}, "more"), "--no-embed"),
        *(start("remember", f"{name} keeps bees.", "--project", name) for name in ("Ana", "Bo")),
    ]
    outputs = [json.loads(process.communicate()[0]) for process in processes]
    assert [process.returncode for process in processes] == [0] * 5, outputs
    waiting = {outputs[1]["drafts"][0]["id"], outputs[3]["id"], outputs[4]["id"]}
    assert {item.id for item in offline.review.items().items} == waiting
    assert states(offline) == {"Kettle": "current"}
    assert offline.read("more/a.md").text == "Walrus."
    assert offline.doctor().problems == []


@pytest.mark.sqlite_only
def test_a_disk_with_no_room_is_named_and_the_vault_works_once_there_is_some(offline, tmp_path):
    offline.close()
    (tmp_path / "disk").mkdir()
    # In a namespace of its own, the mount ends with the shell.
    script = """
        mount -t tmpfs -o size=8m tmpfs disk && cp -r vault disk || exit
        cat /dev/zero > disk/ballast
        "$@"; rm disk/ballast; "$@"
    """
    remember = [sys.executable, "-m", "citevault", "remember", "Tea is hot.", "--json"]
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", *remember]
    done = subprocess.run([*command, "--vault", "disk/vault"], capture_output=True)
    if done.stderr.startswith((b"unshare:", b"mount:")):
        pytest.skip("Mounting is not allowed here.")
    refused, retried = map(json.loads, done.stdout.splitlines())
    assert "disk is full" in refused["error"]["message"]
    assert retried["state"] == "proposed"


def test_a_kill_while_embedding_loses_nothing(vault, write):
    notes = write({f"{n}.md": f"Walrus {n}. " + "More words follow. " * 20 for n in range(600)})
    with start("add", notes) as process:
        while process.poll() is None:
            status = vault.status()
            if status.passages == 600 and status.pending_vectors < 500:
                break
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
    assert create_sqlite.SCHEMA.read_text("utf-8") == schema_sql.schema(), "run `make generate`"
    assert f"VALUES('{database.REVISION}')" in schema_sql.schema()


@pytest.mark.sqlite_only
def test_an_empty_file_is_migrated_into_a_working_database(tmp_path, write):
    write({"citevault.toml": "", ".citevault/state.db": ""}, "vault")
    with Vault.open() as vault:
        vault.add(write({"a.md": "Walrus."}), embed=False)
        assert vault.search("walrus").hits

"""What is particular to PostgreSQL. `--postgres` runs the tests of the features on it."""

import random
from contextlib import closing

import pytest
from casework import asked, plays, refused, successor
from databases import VARIABLE, dump, free_port, sql
from kitchen import NOTES, STEEPS, claim, publish
from model_server import eventually
from serving import EXAMPLES, Served, ended

from citevault import Vault
from citevault.index import vectors_postgres
from citevault.settings import load
from citevault.store.open_database import open_database

ODD = "# Odd\n\nA walrus swims \1\1 here.\n\n東京の天気は晴れです。\n"


@pytest.fixture
def full(configured, server, write):
    """A vault on SQLite with something of every feature."""
    plays(server)
    vault = configured(server.settings("ollama", "heavy") + server.settings("ollama", "reviewer"))
    vault.add(EXAMPLES, write(NOTES | {"odd.md": ODD}))
    publish(vault, "Green tea", claim(STEEPS))
    vault.wiki.compile(quote=True)
    vault.memory.remember("The tin is on the top shelf.", approve=True)
    vault.ask("Who approves bookings?", session_id="talk")
    vault.tokens.create("ana")
    case = vault.cases.investigate(asked())
    vault.cases.successor(case.case, successor(vault.cases, case))
    return vault


def rankings(vault):
    queries = ("green tea steeps", "Who may open the dome?", "天気", "walrus swims", "port 8420")
    return [
        [(hit.reference, hit.quote, round(hit.score, 3)) for hit in vault.search(q, mode=mode).hits]
        for q in queries
        for mode in ("keyword", "hybrid")
    ]


def test_a_migrated_vault_is_the_same_and_goes_on_working(
    full, cluster, cli, monkeypatch, tmp_path
):
    job, url = full.jobs.ingest({"late.md": b"Sent before the move."}).id, cluster.empty()
    before = dump(full)

    done = cli("migrate", "--to", url, "--json")

    assert done.json["rows"]["case_lineage"] == 1 and dump(full) == before
    assert "is not empty" in cli("migrate", "--to", url).stderr
    monkeypatch.setenv(VARIABLE, url)
    with Vault.open(full.path) as moved:
        assert rankings(moved) == rankings(full)
        assert moved.cases.list() == full.cases.list() and moved.doctor().problems == []
        assert moved.migrate(f"sqlite:///{tmp_path}/back.db").rows == done.json["rows"]
        assert moved.review.approve_all().published
        with Served(moved):
            assert ended(moved, job).state == "succeeded"
        with Served(moved, "--no-jobs"), refused("conflict", "in use"):
            moved.migrate(cluster.empty())
        assert moved.doctor().problems == []
    assert "no database is named" in cli("status", **{VARIABLE: ""}).stderr


def test_a_backup_of_any_node_restores_to_either_database(full, cluster, monkeypatch, tmp_path):
    full.migrate(url := cluster.empty())
    monkeypatch.setenv(VARIABLE, url)
    with Vault.open(tmp_path / "other", create=True) as other:
        other.backup(tmp_path / "b.zip")
    for name, target in {"file": "", "server": cluster.empty()}.items():
        monkeypatch.setenv(VARIABLE, target)
        Vault.restore(tmp_path / "b.zip", tmp_path / name)
        with Vault.open(tmp_path / name) as restored:
            assert rankings(restored) == rankings(full) and restored.doctor().problems == []
            assert STEEPS in (restored.path / "wiki/self/Green tea.md").read_text("utf-8")


def test_nul_is_refused_in_a_text_and_kept_elsewhere_as_on_sqlite(cluster, write, monkeypatch):
    files = {"odd.md": ODD, "nul.md": "A walrus\0swims.", "data.json": '{"walrus": "a\\u0000b"}'}
    notes, seen = write(files), []
    for name, url in {"file": "", "server": cluster.prepared()}.items():
        monkeypatch.setenv(VARIABLE, url)
        with Vault.open(name, create=True) as vault:
            added = vault.add(notes, embed=False)
            found = sorted(hit.quote for hit in vault.search("walrus\0").hits)
            item = vault.review.reject(vault.memory.remember("Walruses swim.").id, "No\0\1\2.")
            seen.append((added, found, item.reason, vault.doctor().problems))
    assert seen[0] == seen[1] and seen[1][2:] == ("No\0\1\2.", [])
    assert [file.status for file in added.files] == ["added", "failed", "added"]
    assert len(found) == 2 and "\1\1 here" in found[0]


def test_the_vector_index_stays_right_under_a_filter(cluster, write, monkeypatch):
    monkeypatch.setenv(VARIABLE, cluster.prepared())
    monkeypatch.setattr(vectors_postgres, "EXACT", 50)
    pick = random.Random(1).choice
    near = {f"{n}.md": f"The {pick(['cat', 'kitten'])} sleeps on mat {n}." for n in range(600)}
    far = {f"{n}.md": f"Invoice {n} is overdue." for n in range(150)} | {"pet.md": "A feline naps."}
    with Vault.open(create=True) as vault:
        vault.add(write(near, "near"))
        vault.add(write(far, "far"), namespace="world")
        sql(vault, "UPDATE sources SET visibility = 'private:other' WHERE name LIKE 'near/1%'")

        everywhere = vault.search("cat sleeps", mode="hybrid", top_k=1000).hits
        scoped = vault.search("cat sleeps", mode="hybrid", scope="world").hits

        assert [hit for hit in everywhere if hit.source.startswith("near/1")] == []
        assert scoped[0].source == "far/pet.md" and all("far/" in hit.source for hit in scoped)
        used = "SELECT idx_scan FROM pg_stat_user_indexes WHERE indexrelname = 'ix_embeddings_384'"
        eventually(lambda: sql(vault, used)[0][0])


@pytest.mark.parametrize(
    ("trouble", "cause", "remedy"),
    [
        ("unreachable", "failed", "Check that the server runs"),
        ("unreadable", "cannot be read", "%40"),
        ("slash in the password", "cannot be read", "%2F"),
        ("slash missing", "neither SQLite nor", "postgresql://"),
        ("no such database", "does not exist", "database's name"),
        ("no extension", "lacks the extension vector", "CREATE EXTENSION vector"),
        ("encoding", "has the encoding LATIN1", "UTF8"),
        ("foreign", "another program's", "Name a new one"),
        ("newer", "from a newer citevault", "Upgrade citevault"),
    ],
)
def test_an_unusable_database_is_refused_with_the_remedy(
    cluster, cli, trouble, cause, remedy, tmp_path
):
    url = cluster.prepared() if trouble == "newer" else cluster.empty()
    match trouble:
        case "unreachable":
            url = f"postgresql://tester@127.0.0.1:{free_port()}/a"
        case "unreadable":
            url += "?no=%zz"
        case "slash in the password":
            url = url.replace("tester", "127.0.0.1:hunter2/")
        case "slash missing":
            url = url.replace("//", "/")
        case "no such database":
            url += "x"
        case "no extension":
            cluster.execute("CREATE ROLE plain LOGIN")
            url = cluster.empty("OWNER plain").replace("tester", "plain")
        case "encoding":
            url = cluster.empty("TEMPLATE template0 ENCODING 'LATIN1'")
        case "foreign":
            cluster.execute("CREATE TABLE orders (id int)", url)
        case "newer":
            cluster.execute("UPDATE alembic_version SET version_num = '9999'", url)

    done = cli("init", "new", "--database", url.replace("@", ":hunter2@"), "--json")

    assert done.returncode == 2 and "hunter2" not in done.stdout + done.stderr
    assert cause in done.json["error"]["message"] and remedy in done.json["error"]["hint"]
    assert not (tmp_path / "new" / "citevault.toml").exists()


def test_an_ordinary_user_runs_jobs_over_a_socket_with_long_names(cluster, cli, write, tmp_path):
    cluster.execute("CREATE ROLE ordinary LOGIN")
    cluster.execute("CREATE EXTENSION vector", url := cluster.empty("OWNER ordinary"))
    address = f"postgres:///{url.rpartition('/')[2]}?{cluster.socket}&user=ordinary&password=p%40ss"
    long = random.Random(1).randbytes(3000).hex()
    text = f"---\ntags: [a{long}]\n---\n{'.'.join(map(str, range(2000)))} [[{long}]]"

    assert "password is now" in cli("init", "new", "--database", address).stderr

    write({"wiki/self/Long.md": text}, "new")
    with Vault.open(tmp_path / "new") as vault, Served(vault) as served:
        assert ended(vault, vault.jobs.ingest({"a.md": text.encode()}).id).state == "succeeded"
        assert vault.wiki.page("Long").warnings == vault.doctor().problems == []
        assert "p@ss" not in served.log and "p%40ss" not in served.log


def test_a_vault_with_its_own_file_does_not_take_an_empty_database(vault, cluster, cli):
    assert "citevault migrate" in cli("status", **{VARIABLE: cluster.empty()}).stderr


def test_a_database_that_needs_an_upgrade_is_not_taken_for_an_empty_one(
    vault, cluster, monkeypatch
):
    url = cluster.empty()
    vault.migrate(url)  # the old SQLite file stays in the folder
    monkeypatch.setenv(VARIABLE, url)
    monkeypatch.setattr("citevault.store.postgres.database.REVISION", "a later one")

    with closing(open_database(load(vault.path))) as db:
        assert db.keeps_files()


def test_an_older_process_cannot_write_after_an_upgrade(cluster, monkeypatch):
    monkeypatch.setenv(VARIABLE, url := cluster.prepared())
    with Vault.open(create=True) as vault:
        cluster.execute("UPDATE alembic_version SET version_num = '9999'", url)
        with refused("store_error", "newer citevault"):
            vault.tokens.create("ana")

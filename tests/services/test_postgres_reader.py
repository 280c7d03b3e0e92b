import os

import live
import psycopg
import pytest
from live import rows
from psycopg.conninfo import make_conninfo

READER = '[readers.db]\ntype = "sql"\nurl_env = "SERVICES_URL"\n[readers.db.operations.q]\n'
READER += 'description = "A query."\nfields = ["device"]\nseconds = 1\n'


@pytest.fixture
def database(cluster, monkeypatch):
    postgres = cluster.empty()
    monkeypatch.setenv("SERVICES_URL", postgres)
    with psycopg.connect(postgres, autocommit=True) as connection:
        connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        connection.execute(live.EXAMPLE_TABLES)
        connection.execute(
            "CREATE FUNCTION wipe() RETURNS text AS 'DELETE FROM bindings RETURNING device'"
            " LANGUAGE sql"
        )
        yield connection


def test_the_example_queries_run(database, reading):
    toml = live.EXAMPLE_READERS.replace('path = "services.db"', 'url_env = "SERVICES_URL"')
    run = reading(toml).operations.run

    assert len(rows(run("notifications.outbox"))) == len(rows(run("devices.bindings"))) == 2
    assert len(rows(run("notifications.outbox", {"state": "failed"}))) == 1
    assert rows(run("notifications.subscriptions")) == ["channel: push; subscriptions: 2"]


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM bindings RETURNING device",
        "SELECT wipe() AS device",
        "SELECT 1; COMMIT; BEGIN READ WRITE; DELETE FROM bindings; COMMIT",
        "COMMIT; BEGIN READ WRITE; DELETE FROM bindings; COMMIT",
        "SELECT pg_sleep(60) AS device",
    ],
)
def test_a_query_can_write_nothing_and_cannot_run_on(database, reading, query):
    assert reading(f'{READER}query = "{query}"').operations.run("db.q").status == "unavailable"
    assert database.execute("SELECT count(*) FROM bindings").fetchone() == (2,)


def test_the_options_of_an_address_are_kept_but_lift_no_limit(database, reading, monkeypatch):
    options = "-c search_path=annex -c default_transaction_read_only=off"
    monkeypatch.setenv("SERVICES_URL", make_conninfo(os.environ["SERVICES_URL"], options=options))
    settings = "current_setting('search_path'), current_setting('default_transaction_read_only')"

    vault = reading(f"{READER}query = \"SELECT concat_ws(' ', {settings}) AS device\"")

    assert rows(vault.operations.run("db.q")) == ["device: annex on"]

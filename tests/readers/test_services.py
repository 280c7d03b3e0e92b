"""Docker, Plex and the example readers, against stand-ins that allow only the exact paths."""

import sqlite3
from contextlib import closing

import live
import pytest
from live import rows, stand_in

from citevault import CitevaultError

DOCKER = '[readers.c]\ntype = "docker"\nsocket = "../docker.sock"'
SQL = '[readers.db]\ntype = "sql"\npath = "services.db"\n[readers.db.operations.q]\n'
SQL += 'description = "A query."\nfields = ["device"]\n'


def test_docker_lists_what_is_wrong_first_and_no_command_or_label(reading, tmp_path):
    vault = reading(DOCKER)
    missing = vault.ask("Are the containers up?")
    assert (missing.status, missing.reads[0].status, missing.claims) == (
        "partial",
        "unavailable",
        [],
    )

    states = {f"web{number}": "running" for number in range(24)} | {"zebra": "exited"}
    with stand_in(live.docker_pages(**states), tmp_path / "docker.sock") as docker:
        result = vault.operations.run("c.docker_containers")

    assert rows(result)[0] == "container: zebra; state: exited; status: Exited; image: zebra:1"
    assert result.warnings == ["Only 20 of 25 rows were kept."] and "hush" not in result.text
    assert docker.requests[-1].query == {"all": "true"}


def plex_pages(paging, totals):
    titles = [{"title": f"Film {n}", "Media": [{"Part": [{"file": "/mnt/a"}]}]} for n in range(45)]

    def page(request):
        found = [t for t in titles if not paging or request.query.get("title", "") in t["title"]]
        start, size = (int(request.headers[f"X-Plex-Container-{key}"]) for key in ("Start", "Size"))
        given = {"Metadata": found[start : start + size], "offset": start}
        given = given if paging else {"Metadata": found}
        return {"MediaContainer": given | ({"totalSize": len(found)} if totals else {})}

    keys = ["1", "2", "1/refresh?", "4", "5"]
    sections = [
        {"key": key, "title": f"Shelf {at}", "type": "movie"} for at, key in enumerate(keys)
    ]
    pages = {f"/library/sections/{key}/all": page for key in "124"}
    return pages | {"/library/sections": {"MediaContainer": {"Directory": sections}}}


@pytest.mark.parametrize(("paging", "totals"), [(True, True), (True, False), (False, False)])
def test_plex_keeps_totals_and_partial_pages(reading, monkeypatch, paging, totals):
    monkeypatch.setenv("PLEX_KEY", "hush-hush")
    with stand_in(plex_pages(paging, totals)) as plex:
        toml = f'[readers.m]\ntype = "plex"\nurl = "{plex.url}"\ntoken_env = "PLEX_KEY"'
        run = reading(toml).operations.run
        whole = run("m.plex_titles")
        last = run("m.plex_titles", {"library": "shelf 1", "offset": 40})
        one = run("m.plex_titles", {"library": "shelf 0", "title": "Film 44"})
        assert len(rows(run("m.plex_sections"))) == 5

    assert whole.status == "partial" and len(rows(whole)) == 3 * 21 and "/mnt" not in whole.text
    total = "an unknown number" if paging and not totals else "45"
    for said in ("Only 4 of 5 libraries", "Shelf 2 was not read", f"Of {total} titles in Shelf 0"):
        assert said in whole.text
    assert rows(last)[1:] == [f"library: Shelf 1; title: Film {n}" for n in range(40, 45)]
    assert one.status == "ok" and rows(one)[1:] == ["library: Shelf 0; title: Film 44"]
    assert {request.headers["X-Plex-Token"] for request in plex.requests} == {"hush-hush"}


def test_plex_is_asked_for_several_titles_or_one_library(reading):
    shelves = {
        "Movies": ["Alien", "Heat", "Zodiac"],
        "Anime": ["Akira"],
        "Anime Shorts": ["Kanini"],
    }
    sections = [{"key": key, "title": name, "type": "movie"} for key, name in enumerate(shelves)]
    pages = {"/library/sections": {"MediaContainer": {"Directory": sections}}}
    for key, titles in enumerate(shelves.values()):
        listed = [{"title": title} for title in titles]
        pages[f"/library/sections/{key}/all"] = {"MediaContainer": {"Metadata": listed}}

    with stand_in(pages) as plex:
        ask = reading(f'[readers.m]\ntype = "plex"\nurl = "{plex.url}"').ask
        both = ask("Do we have Alien and Zodiac on Plex?")
        anime = ask("What is in the Anime library?")
        absent = ask("What is in the Opera library on Plex?")

    found = [row for row in rows(both) if "; title: " in row]
    assert found == ["library: Movies; title: Alien", "library: Movies; title: Zodiac"]
    assert rows(anime)[1:] == ["library: Anime; title: Akira"]
    assert both.status == anime.status == "answered"
    assert absent.status == "partial" and "no library named Opera" in absent.text


@pytest.fixture
def examples(reading, vault, monkeypatch):
    monkeypatch.setenv("TASKS_TOKEN", "hush-hush")
    monkeypatch.setenv("DOWNLOADS_KEY", "hush-hush")
    with closing(sqlite3.connect(vault.path / "services.db")) as db:
        db.executescript(live.EXAMPLE_TABLES)
    tasks = [
        {"title": f"Task of {name}", "state": "open", "assignee": {"login": name}, "notes": "hush"}
        for name in ("admin", "scribe", "scribe2")
    ]
    queue = {"records": [{"title": "atlas.iso", "percent": 40}], "refreshed": 1_900_000_000}
    pages = {"/api/tasks": {"tasks": tasks, "count": 3}, "/api/queue": queue | {"totalRecords": 9}}
    with stand_in(pages) as service:
        toml = live.EXAMPLE_READERS.replace("http://127.0.0.1:8101", service.url)
        service.vault = reading(toml.replace("http://127.0.0.1:8102", service.url))
        yield service


def test_the_examples_give_each_caller_their_own_rows(examples, as_agent):
    question = "Show my open tasks, my notification outbox and my subscriptions"

    owners, scribes = examples.vault.ask(question), as_agent("scribe").ask(question)

    assert owners.status == scribes.status == "answered"
    assert rows(owners) == [
        "title: Task of admin; state: open",
        "notification: 2; channel: email; state: failed; attempts: 3",
        "notification: 1; channel: push; state: sent; attempts: 1",
        "channel: push; subscriptions: 2",
    ]
    assert rows(scribes)[0] == "title: Task of scribe; state: open" and len(rows(scribes)) == 3
    assert owners.retained[1].observed_at == "2031-04-12 21:40" and "04-13" not in owners.text
    assert examples.requests[0].query == {"assignee": "admin", "state": "open"}
    assert examples.requests[0].headers["Authorization"] == "Bearer hush-hush"


def test_overdue_tasks_are_picked_from_the_rows_and_other_filters_are_named(examples):
    tasks = [
        {"title": "Oil the dome", "state": "open", "due": "2001-01-01T09:00:00Z"},
        {"title": "Sweep", "state": "done", "due": "2001-01-01"},
        {"title": "Paint", "state": "open", "due": "2999-01-01"},
        {"title": "Dust", "state": "open", "due": None},
    ]
    examples.pages["/api/tasks"] = {
        "tasks": [task | {"assignee": {"login": "admin"}} for task in tasks]
    }

    def titles(question):
        answer = examples.vault.ask(question)
        return answer.status, [row.split(";")[0].removeprefix("title: ") for row in rows(answer)]

    assert titles("Which of my tasks are overdue?") == ("answered", ["Oil the dome"])
    assert titles("Which of my tasks are not overdue?") == ("answered", ["Sweep", "Paint", "Dust"])
    assert titles("Which of my urgent tasks are overdue?") == ("partial", ["Oil the dome"])
    examples.pages["/api/tasks"]["tasks"][2]["due"] = "soon"
    assert titles("Which of my tasks are overdue?") == ("partial", ["Oil the dome", "Paint"])


def test_the_examples_say_what_they_do_not_show(examples):
    answer = examples.vault.ask("What is in the download queue, and which devices are bound?")

    for said in ("Only 1 of 9 rows", "observed this at 2030-03-17", "does not prove that a device"):
        assert said in answer.text


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        ((302, b"", {"Location": "/elsewhere"}), "unavailable"),
        ((500, b"hush", {}), "unavailable"),
        ((401, b"hush", {}), "forbidden"),
        (b"<html>", "malformed"),
        (b"[" * 100_000, "malformed"),
        ({"error": "none"}, "malformed"),
        ({"tasks": [{"title": "Nobody's"}]}, "malformed"),
        ({"tasks": [], "padding": "x" * 5_000_000}, "malformed"),
        ({"tasks": []}, "empty"),
        ({"tasks": [], "count": 70}, "partial"),
    ],
    ids=range(10),
)
def test_a_reply_that_cannot_be_used_is_never_taken_for_an_empty_one(examples, reply, status):
    examples.pages["/api/tasks"] = reply

    result = examples.vault.operations.run("tasks.list")

    assert result.status == status and "hush" not in result.text and "70" not in result.text


def test_arguments_of_a_get_stay_values(reading):
    with stand_in({"/a/x%3Fy%23": [{"id": 1}]}) as service:
        run = reading(
            f'[readers.s]\ntype = "http-json"\nurl = "{service.url}"\n[readers.s.operations.a]\n'
            'description = "A."\nfields = ["id"]\npath = "/a/{id}"\nquery = { q = "{q}" }\n'
            'parameters = { id = { kind = "text", required = true }, q = { kind = "text" } }'
        ).operations.run

        assert run("s.a", {"id": "x?y#", "q": "a&admin={id}"}).status == "ok"
        assert {run("s.a", {"id": bad}).status for bad in ("..", "../b", "%2e")} == {"forbidden"}
    assert [request.query for request in service.requests] == [{"q": "a&admin={id}"}]


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM bindings RETURNING device",
        "SELECT device FROM bindings; DROP TABLE bindings",
        "VACUUM INTO 'copy.db'",
        "ATTACH 'other.db' AS other",
        "PRAGMA user_version = 3",
        "WITH RECURSIVE r AS (SELECT 1 UNION ALL SELECT 1 FROM r) SELECT count(*) device FROM r",
    ],
)
def test_a_query_can_write_nothing_and_cannot_run_on(examples, reading, tmp_path, query):
    vault = reading(f'{SQL}query = "{query}"\nseconds = 0.2')
    before = (vault.path / "services.db").read_bytes()

    assert vault.operations.run("db.q").status == "unavailable"
    assert (vault.path / "services.db").read_bytes() == before and not [*tmp_path.glob("*.db")]


@pytest.mark.parametrize(
    "query",
    [
        "SELECT device FROM labels WHERE labels MATCH 'speaker' ORDER BY rank",
        "SELECT value AS device FROM json_each(json_array('dome speaker'))",
    ],
)
def test_a_query_may_read_a_virtual_table_but_not_write_to_one(reading, vault, query):
    with closing(sqlite3.connect(vault.path / "services.db")) as db:
        db.executescript(
            "CREATE VIRTUAL TABLE labels USING fts5(device);"
            " INSERT INTO labels (device) VALUES ('dome speaker'), ('desk tablet')"
        )
    before = (vault.path / "services.db").read_bytes()

    assert rows(reading(f'{SQL}query = "{query}"').operations.run("db.q")) == [
        "device: dome speaker"
    ]
    for write in (
        "INSERT INTO labels (labels) VALUES ('rebuild')",
        "UPDATE sqlite_master SET sql = ''",
    ):
        assert reading(f'{SQL}query = "{write}"').operations.run("db.q").status == "unavailable"
    assert (vault.path / "services.db").read_bytes() == before


def test_arguments_of_a_query_stay_values_and_a_missing_file_is_not_made(examples, reading):
    query = (
        'query = "SELECT device FROM bindings WHERE room = :room"\nparameters.room.kind = "text"'
    )
    vault = reading(SQL + query)

    assert rows(vault.operations.run("db.q", {"room": "dome"})) == ["device: dome-speaker"]
    assert vault.operations.run("db.q", {"room": "' OR ''='"}).status == "empty"
    (vault.path / "services.db").unlink()
    assert vault.operations.run("db.q").status == "unavailable"
    assert not (vault.path / "services.db").exists()


@pytest.mark.parametrize(
    ("toml", "said"),
    [
        ('[readers.a]\ntype = "gti"', "type must be one of"),
        ('[readers.a]\ntype = "docker"', "'readers.a.socket' is missing"),
        ('[readers.a]\ntype = "host"\npath = "."', "Unknown key 'readers.a.path'"),
        ('[readers.vault]\ntype = "host"', "not vault"),
        ('[readers.a]\ntype = "plex"\nurl = "http://a:hush@b"', "no password"),
        (SQL + 'query = "SELECT :room"', "room is not among its parameters"),
        (SQL + 'query = "SELECT 1"\nphrases.late = { due = true }', "'late' gives due a value"),
        (SQL + 'query = "SELECT 1"\nparameters.a.kind = "text"\nwhere.a.field = "b"', "its fields"),
        (SQL + 'query = "SELECT 1"\npolicy = "owner"', "go together"),
        (SQL + 'query = "SELECT :a"\nparameters.a.kind = "list"', "parameters.a.kind"),
    ],
)
def test_a_mistake_in_a_readers_settings_is_named(reading, toml, said):
    with pytest.raises(CitevaultError, match=said):
        reading(toml)

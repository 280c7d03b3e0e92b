import pytest
from pinned_project import found

from citevault import Choice

CODE, SETTINGS, TABLE = "limits.py", "app.yaml", "sales.csv"
FILES = {
    CODE: """\
MAX_UPLOAD_MB = 100

MAX_UPLOAD_PART_MB = 100

ROWS, TRIES = 1000, 3

PAUSE = 30  # seconds


def purge(days):
    # Old means a month.
    if days > 30:
        raise ValueError("old")
    return days
""",
    SETTINGS: "live:\n  level: warning\n",
    TABLE: "Region,Q1 revenue,Q2 revenue\nNorth,1200,1300\nSouth,800,950\n",
}
UPLOADS, ROWS, PAUSE = "Uploads stop at 100 MB.", "`ROWS` is 1,000.", "It pauses 30 seconds."
PURGE, LEVEL = "Older things are refused.", "Only warnings are logged."
NORTH, TOTAL = "North had a revenue of 1,200 in Q1.", "North went from 1,200 to a total of 2,500."
EVIDENCE = {
    UPLOADS: f"{CODE}:1",
    ROWS: f"{CODE}:5",
    PAUSE: f"{CODE}:7",
    PURGE: f"{CODE}:10-14",
    LEVEL: f"{SETTINGS}:2",
    NORTH: f"{TABLE}:2",
    TOTAL: f"{TABLE}:2",
}
HARMLESS = [
    (CODE, "MAX_UPLOAD_MB = 100", "MAX_UPLOAD_MB: int = 100  # each"),
    (CODE, "MAX_UPLOAD_MB", "UPLOAD_LIMIT_MB"),
    (CODE, "ROWS, TRIES = 1000, 3", "TRIES = 3\nOTHER = 7\nROWS = 1_000"),
    (CODE, "PAUSE = 30", "PAUSE_SECONDS = 30"),
    (CODE, "def purge", "def purge_old"),
    (CODE, "Old means", "That is"),
    (CODE, "if days > 30:", "if (\n        days > 30\n    ):"),
    (CODE, '"old"', "'old'"),
    (SETTINGS, "live:", "live:  # for now"),
    (SETTINGS, "warning", '"warning"'),
]
HARMFUL = [
    (CODE, "MAX_UPLOAD_MB = 100\n", "", [UPLOADS]),
    (CODE, "MAX_UPLOAD_MB", "MAX_UPLOAD_KB", [UPLOADS]),
    (CODE, "MAX_UPLOAD_MB", "MIN_UPLOAD_MB", [UPLOADS]),
    (CODE, "MAX_UPLOAD_MB", "MAX_AVATAR_MB", [UPLOADS]),
    (CODE, "MAX_UPLOAD_MB = 100", 'x = """\nMAX_UPLOAD_MB = 100\n"""', [UPLOADS]),
    (CODE, "PAUSE =", "MAX_UPLOAD_MB = 5\nPAUSE =", [UPLOADS]),
    (CODE, "ROWS, TRIES", "TRIES, ROWS", [ROWS]),
    (CODE, "ROWS,", "MOST_ROWS,", [ROWS]),
    (CODE, "# seconds", "# minutes", [PAUSE]),
    (CODE, "PAUSE = 30", "PAUSE_MINUTES = 30", [PAUSE]),
    (CODE, "    return days", "        return days", [PURGE]),
    (SETTINGS, "level", "old_level", [LEVEL]),
    (TABLE, "1300", "1350", [TOTAL]),
    (TABLE, "1200", "1250", [NORTH, TOTAL]),
]


@pytest.fixture
def stale(offline, write):
    """Pin the statements. Returns a function that lists those which are stale."""
    write(FILES | {"README.md": "\n\n".join(EVIDENCE)}, "vault")
    offline.add(offline.path, embed=False)
    choices = [Choice(2 * at + 1, [lines]) for at, lines in enumerate(EVIDENCE.values())]
    offline.pins.settle("README.md", *choices)
    return lambda: [claim for code, claim in found(offline) if code == "stale"]


def test_only_a_change_of_what_the_code_says_is_stale(stale, write, edit):
    for name, old, new, expected in [*((*each, []) for each in HARMLESS), *HARMFUL]:
        edit(name, old, new)
        assert stale() == expected, new
        write(FILES, "vault")


def test_a_refactored_file_is_followed_and_its_pins_go_on_watching(stale, offline, write, edit):
    (offline.path / CODE).unlink()
    write(
        {"new.py": FILES[CODE].replace("ROWS, TRIES = 1000, 3", "ROWS = 1000\nTRIES = 3")}, "vault"
    )
    assert stale() == []
    assert all(each.is_settled for each in offline.pins.pin().statements)
    edit("new.py", "ROWS = 1000", "ROWS = 10")
    assert stale() == [ROWS]


def test_an_old_value_in_a_new_file_does_not_hide_a_new_one(stale, write, edit):
    edit(CODE, "MAX_UPLOAD_MB = 100", "MAX_UPLOAD_MB = int(environ.get('LARGEST_BODY_ALLOWED', 9))")
    write({"test_limits.py": "MAX_UPLOAD_MB = 100\n"}, "vault")
    assert stale() == [UPLOADS]


def test_a_figure_is_matched_with_the_setting_that_the_statement_names_most_fully(offline, write):
    settings = "[live]\npool_size = 20\npoll_interval_ms = 2000\n\n[staging]\npool_size = 5\n"
    readme = "Staging has a pool size of 20.\n\nIt polls every 2 seconds.\n"
    write({"app.toml": settings, "README.md": readme}, "vault")
    offline.add(offline.path, embed=False)
    wrong, right = offline.pins.pin("README.md").statements
    assert (wrong.state, wrong.reason) == ("open", "app.toml:6 has pool_size = 5")
    assert [cited.quote for cited in right.citations] == ["poll_interval_ms = 2000"]

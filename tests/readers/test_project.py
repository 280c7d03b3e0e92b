import os

import pytest
from live import rows

KEY = "-----BEGIN RSA PRIVATE KEY-----\nhushAAAA\nhushBBBB\n-----END RSA PRIVATE KEY-----\n"
FILES = {
    "src/main.py": f'token = tokens.make()\nKEY = """{KEY}"""\npassword = "hush hush"\nwind = 40\n',
    "README.md": "\ufeffWind\r\n\r\nThe wind limit.\r\n",
    "picture.png": b"\x89PNG\0wind",
    ".gitignore": "build/\n",
    ".ignore": "*.log\n",
    ".git/info/exclude": "scratch.txt\n",
    **dict.fromkeys(
        ["build/a.txt", "a.log", "scratch.txt", ".env", "id_rsa", "a.pem"], "hush wind"
    ),
    "deploy": KEY,
}


@pytest.fixture
def run(reading, write):
    app, outside = write(FILES, "app"), write({"a.txt": "hush wind"}, "app-outside")
    (app / "link.txt").symlink_to(outside / "a.txt")
    (app / "linked").symlink_to(outside)
    (app / "inner.txt").symlink_to(app / ".env")
    os.mkfifo(app / "pipe")
    operations = reading('[readers.code]\ntype = "project"\npath = "../app"').operations
    return lambda name, **arguments: operations.run(f"code.project_{name}", arguments)


def test_list_and_search_see_only_the_projects_own_files(run):
    assert [row.split(";")[0] for row in rows(run("list"))] == [
        "folder: src",
        "file: README.md",
        "file: deploy",
        "file: picture.png",
    ]
    assert rows(run("search", text="WIND", path="src")) == [
        "file: src/main.py; line: 8; text: wind = 40"
    ]
    assert len(rows(run("search", text="wind"))) == 3
    assert run("search", text="hushBBBB").status == "empty"
    assert "hush hush" not in run("search", text="password").text


@pytest.mark.parametrize(
    "path",
    [
        "../app-outside/a.txt",
        "src/../../app-outside/a.txt",
        "link.txt",
        "linked/a.txt",
        "inner.txt",
        ".env",
        ".git/info/exclude",
        "id_rsa",
        "deploy",
        "build/a.txt",
        "a.log",
        "scratch.txt",
        "pipe",
        "picture.png",
        "{tmp}/app-outside/a.txt",
    ],
)
def test_nothing_is_read_outside_through_a_link_or_from_a_secret_file(run, path, tmp_path):
    result = run("read", path=path.format(tmp=tmp_path))

    assert (result.status, result.claims) == ("forbidden", [])


def test_a_range_keeps_the_files_own_line_numbers_past_what_was_removed(run):
    result = run("read", path="src/main.py", start_line=3, end_line=99)

    [cited] = result.claims[0].citations
    assert (cited.start_line, cited.end_line) == (3, 8) and cited.quote.endswith("wind = 40")
    assert "hush" not in result.text
    assert rows(run("read", path="src/main.py", end_line=1)) == ["token = tokens.make()"]
    assert rows(run("read", path="README.md")) == ["Wind", "The wind limit."]
    assert run("read", path="README.md", start_line=9).status == "unavailable"


def test_what_is_too_large_or_unreadable_is_said(run, write):
    write({"long.txt": "a\n" * 500, "big.txt": "wind " * 300_000, "old.txt": b"caf\xe9"}, "app")

    assert run("read", path="long.txt").warnings == ["Only lines 1-120 of 500 were read."]
    found = run("search", text="wind")
    assert found.status == "partial" and len(found.warnings) == 2

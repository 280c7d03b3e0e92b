"""What `add` and `sync` say while vectors are computed, and what stopping them leaves."""

import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from citevault.cli import group, indexing
from citevault.index import embedding


@pytest.fixture
def notes(write):
    text = "".join(f"# Shelf {number}\n\nIt holds {number} jars.\n\n" for number in range(140))
    return write({"shelves.md": text, "latin.md": b"caf\xe9 au lait"})


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_add_reports_on_the_files_before_the_vectors_so_stopping_it_loses_nothing(
    vault, notes, stop
):
    command = [sys.executable, "-m", "citevault", "add", str(notes)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ) as add:
        said = ""
        while "You can search and ask now" not in said and (line := add.stdout.readline()):
            said += line
        add.send_signal(stop)
        add.communicate()

    assert "failed   notes/latin.md" in said
    assert "You can search and ask now" in said
    assert vault.search("139 jars").hits[0].quote.endswith("It holds 139 jars.")


def test_sync_goes_on_and_tells_how_long_it_will_take(vault, notes, monkeypatch):
    vault.add(notes, embed=False)
    monkeypatch.setattr(indexing, "TIMED_SECONDS", 0)
    assert vault.status().pending_vectors > embedding.BATCH

    said = CliRunner().invoke(group, ["sync"]).stderr

    assert "140 passages get vectors" in said
    assert "That will take about" in said
    assert said.endswith("The vectors are ready.\n")
    assert vault.status().pending_vectors == 0

"""Release 0.1.0 knew folders and removed files by their paths alone."""

import os
import shutil
import subprocess
import sys

import pytest
from databases import VARIABLE
from kitchen import NOTES

from citevault import Vault

MAKE = """
from citevault import Vault
with Vault.open("project", create=True) as vault:
    vault.add("project/notes", embed=False)
    vault.remove("notes/tea.md", purge=True)
    vault.remove("notes/kettle.md")
    vault.remove("notes/oven")
"""


@pytest.mark.parametrize(
    "relocate", [shutil.move, pytest.param(shutil.copytree, marks=pytest.mark.sqlite_only)]
)
def test_its_vault_follows_its_notes_and_keeps_out_what_was_taken_out(
    release, write, tmp_path, request, monkeypatch, relocate
):
    if request.config.getoption("postgres"):
        monkeypatch.setenv(VARIABLE, request.getfixturevalue("cluster").empty())
    files = {"tea.md": NOTES["tea.md"], "kettle.md": NOTES["kettle.md"], "kept.md": "Seals swim."}
    write({**files, "oven/bread.md": NOTES["bread.md"]}, "project/notes")
    old_code = os.environ | {"PYTHONPATH": str(release / "src")}
    subprocess.run([sys.executable, "-c", MAKE], env=old_code, check=True)

    relocate(tmp_path / "project", tmp_path / "elsewhere")
    notes = tmp_path / "elsewhere" / "notes"
    for name in ("tea.md", "kettle.md", "oven"):
        (notes / name).rename(notes / f"new {name}")
    write({"kept.md": "Walruses swim."}, "elsewhere/notes")

    with Vault.open(notes.parent) as vault:
        assert {file.source: file.status for file in vault.sync(embed=False).files} == {
            "notes/kept.md": "updated",
            "notes/new kettle.md": "skipped",
            "notes/new oven/": "skipped",
            "notes/new tea.md": "skipped",
        }
        assert vault.doctor().problems == []

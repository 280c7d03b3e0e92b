"""Questions on a few small notes, each of which once got a misleading answer. Model-labelled."""

import json
from pathlib import Path

import pytest

from citevault import Vault

FOLDER = Path(__file__).parent / "meaning"
ROWS = [json.loads(line) for line in (FOLDER / "expected.jsonl").read_text("utf-8").splitlines()]


@pytest.fixture(scope="module")
def notes(tmp_path_factory, own_database):
    with own_database():
        vault = Vault.open(tmp_path_factory.mktemp("meaning"), create=True)
    with vault:
        vault.add(FOLDER / "notes")
        yield vault


@pytest.mark.parametrize("row", ROWS, ids=[row["ask"] for row in ROWS])
def test_an_answer_keeps_the_meaning_of_its_source(notes, row):
    answer = notes.ask(row["ask"])
    for expected in row.get("has", []):
        assert expected in answer.text
    if "not_status" in row:
        assert answer.status != row["not_status"]
    if "shows" in row:
        cited = [citation for claim in answer.claims for citation in claim.citations]
        assert f"notes/{row['shows']}" in [each.source for each in [*cited, *answer.nearest]]

"""A vault that release 0.1.0 filled with secrets is put right when it is opened."""

import os
import re
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest
from compatibility import stored as stored_vaults
from databases import VARIABLE, dump, stored
from killing import killing
from kitchen import said, states
from maintenance import leaky_vault, named_vault
from maintenance.leaky_vault import GROWS, SECRETS
from planted import PASSWORD, TOKEN

from citevault import Vault, verify_pack
from citevault.evidence.secrets import REMOVED

TESTS = Path(__file__).parents[1]


@pytest.fixture
def home(release, request, tmp_path, monkeypatch):
    if request.config.getoption("postgres"):
        monkeypatch.setenv(VARIABLE, request.getfixturevalue("cluster").empty())
    path = os.pathsep.join(map(str, [release / "src", release / "tests", TESTS]))
    command = [sys.executable, getattr(request, "param", leaky_vault).__file__]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": path}, check=True)
    (tmp_path / "serve.log").unlink()
    return tmp_path


def require_put_right(vault):
    kept = stored(vault).lower()
    assert [secret for secret in SECRETS if secret.lower().encode() in kept] == []
    assert b"is sunflower" not in kept
    names = " ".join(map(str, vault.path.rglob("*")))
    assert [secret for secret in SECRETS if secret in names] == []
    assert vault.doctor().problems == []
    assert set(states(vault).values()) == {"current"}
    [manifest] = vault.path.glob("packs/*/manifest.json")
    assert verify_pack(manifest.parent).findings == []


def test_its_secrets_leave_every_table_and_file_and_all_else_stands(home, caplog):
    notes = {file: file.read_bytes() for file in (home / "notes").iterdir()}
    with Vault.open(home / "vault") as vault:
        require_put_right(vault)
        page = vault.wiki.page("Deploy")
        assert said(page)[1:] == [f"The wifi password is {REMOVED}.", "Ask Ana first.", GROWS]
        assert [claim.holds for claim in page.claims] == [True, True, False, True]
        assert vault.search("door password", mode="keyword").hits[0].source.endswith("door.md")

        for entry in vault.cases.list().cases:
            case = vault.cases.show(entry.case)
            for cited in case.candidate.claims[0].citations if case.candidate else []:
                case.request.resolve(cited.source, cited.start_line, cited.end_line, cited.quote)

        statuses = {file.source: file.status for file in vault.sync(embed=False).files}
        assert statuses["notes/deploy.md"] == "unchanged"
        assert statuses["notes/credentials.csv"] == statuses["notes/server-key.txt"] == "skipped"
        [draft] = [item for item in vault.review.items().items if item.title == "Nightly"]
        assert vault.review.approve(draft.id).refused == []
        vault.wiki.rollback("Router", revision=1)
        require_put_right(vault)
    Vault.open(home / "vault").close()
    [notice] = [message for message in caplog.messages if "credentials" in message]
    assert "notes/deploy.md" in notice
    assert "Git history" in notice
    assert notes == {file: file.read_bytes() for file in notes}


@pytest.mark.parametrize("home", [named_vault], indirect=True, ids=["names"])
def test_its_sources_names_are_masked_and_their_citations_stand(home):
    def leaks(text):
        return [secret for secret in (PASSWORD, TOKEN[4:]) if secret.lower() in text.lower()]

    with Vault.open(home / "vault") as vault:
        # The owner's real paths stay, since the files are found by them.
        rows = [row for table in dump(vault).values() for row in table]
        rows = [re.sub(rf"'{re.escape(str(home))}/notes/[^']*'", "", row) for row in rows]
        assert [row for row in rows if leaks(row)] == []
        files = [file for file in vault.path.glob("[!.]*/**/*") if file.is_file()]
        assert [file for file in files if leaks(f"{file} {file.read_text()}")] == []

        cited = [claim.citations[0] for claim in vault.wiki.page("House").claims]
        texts = [vault.read(one.source, digest=one.digest).text for one in cited]
        assert texts == list(named_vault.FILES.values())
        assert len({one.source for one in cited}) == len(cited)
        [entry] = vault.cases.list().cases
        case = vault.cases.show(entry.case)
        [quoted] = case.candidate.claims[0].citations
        case.request.resolve(quoted.source, quoted.start_line, quoted.end_line, quoted.quote)

        assert {file.status for file in vault.sync(embed=False).files} == {"unchanged"}
        assert list(vault.jobs.ingest(named_vault.UPLOAD).uploads.values()) == ["unchanged"]
        assert set(states(vault).values()) == {"current"}
        assert vault.findings().findings == []
        assert vault.doctor().problems == []
        [manifest] = vault.path.glob("packs/*/manifest.json")
        assert verify_pack(manifest.parent).findings == []


@pytest.mark.sqlite_only
def test_a_kill_at_any_step_is_made_good_by_the_next_opening(home):
    shutil.copytree(home / "vault", home / "before")
    with killing(f"Vault.open({str(home / 'vault')!r}).close()") as is_killed_at:
        for step in count(0, 9):
            if not is_killed_at(step):
                break
            with Vault.open(home / "vault") as vault:
                require_put_right(vault)
            shutil.rmtree(home / "vault")
            shutil.copytree(home / "before", home / "vault")
    assert step > 20


@pytest.mark.sqlite_only
def test_a_vault_without_secrets_is_left_as_it_is(tmp_path, server, caplog):
    stored_vaults.load(stored_vaults.VAULTS / "0.1.0", tmp_path, server.url)
    files = {
        file: file.read_bytes() for file in tmp_path.glob("vault/[!.]*/**/*.*") if file.is_file()
    }
    with Vault.open(tmp_path / "vault") as vault:
        assert dump(vault)["upkeep"] == []
    assert files == {file: file.read_bytes() for file in files}
    assert caplog.messages == []

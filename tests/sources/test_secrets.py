"""No credential comes in, by any door."""

import json
import os
import stat

import casework
import live
import pytest
from databases import stored
from kitchen import claim, publish
from planted import KEY_LINES, PASSWORD, PRIVATE_KEY, RANDOM, TOKEN

from citevault import SourceText, Vault
from citevault.evidence.secrets import REMOVED

DEPLOYS = f"The deploy script signs in with the token {TOKEN} every night."
NOTE = f"# Deploy\n\n{DEPLOYS}\n\nThe deploy takes ten minutes.\n"
OF_CREDENTIALS = {
    "credentials.csv": "site,phrase\nBank,walrus\n",
    "env.production": "REGION=north\n",
    "secrets.prod.yaml": "stripe: walrus\n",
    "staging-secrets.json": '{"stripe": "walrus"}',
    "prod.env.bak": "REGION=north\n",
    "after-bom.txt": f"\ufeff{PRIVATE_KEY}",
    "utf-16.txt": PRIVATE_KEY.replace("\n", "\r\n").encode("utf-16"),
    "after-preamble": f"Bag Attributes\n    friendlyName: the server\n{PRIVATE_KEY}",
    "project-4711.json": json.dumps({"type": "service_account", "private_key": PRIVATE_KEY}),
    "export.csv": f"name,url,username,password\nBank,bank.example,ana,{PASSWORD}\n",
    "variables": f"# Production\nREGION=north\nPORT=80\nDB_PASSWORD={PASSWORD}\n",
    "aws.ini": f"[default]\naws_secret_access_key = {RANDOM}\n",
    "passwords.txt": "bank walrus\nshop otter\n",
}
ORDINARY = {
    "secrets.md": "# Secrets\n\nWe keep them in the safe.\n",
    "secrets.txt": "We keep all our secrets in the safe.\n",
    "password-policy.txt": "Twelve characters\nNo reuse\n",
    "trade-secrets.csv": "name,owner\nrecipe,ana\n",
    "secrets.py": "def load():\n    return {}\n",
    "env.md": "# Environments\n\nThere are three.\n",
    "config.yaml": f"host: db\nport: 5432\npassword: {PASSWORD}\n",
    "runbook.txt": f"Use this key to log in:\n{PRIVATE_KEY}\nThen restart the service.\n",
}


def require_none(kept):
    secrets = [PASSWORD, RANDOM, TOKEN[4:], *KEY_LINES]
    assert [secret for secret in secrets if secret.lower().encode() in kept.lower()] == []


def test_files_of_credentials_are_skipped_and_documents_about_them_are_not(vault, write):
    added = vault.add(write(OF_CREDENTIALS | ORDINARY), embed=False)
    results = {file.source.removeprefix("notes/"): file for file in added.files}
    assert {name for name in results if results[name].status == "added"} == {*ORDINARY}
    assert all("credentials" in results[name].reason for name in OF_CREDENTIALS)
    require_none(stored(vault))


def test_a_token_in_a_note_reaches_no_page_and_its_line_is_named(vault, write):
    titled = f"<title>Key {TOKEN}</title><p>The gate opens at six.</p>"
    notes = write({"deploy.md": f"---\ntags: [{TOKEN}]\n---\n{NOTE}", "gate.html": titled})
    warnings = vault.add(notes, embed=False).warnings
    assert "notes/deploy.md: A credential was masked in lines 2, 6." in warnings
    [hit] = vault.search("ten minutes", mode="keyword").hits
    assert (hit.source, hit.end_line) == ("notes/deploy.md", 8)
    vault.wiki.compile()
    vault.review.approve(*(item.id for item in vault.review.items().items))
    assert REMOVED.encode() in stored(vault)
    require_none(stored(vault))


def test_an_answer_from_a_folder_and_its_saved_page_hold_none(vault, write, cli):
    folder = write({"deploy.md": NOTE})
    asked = cli("ask", "How does the deploy script sign in?", "--from", folder)
    assert REMOVED in asked.stdout
    vault.add(folder, embed=False)
    question = f"How long does the deploy take with {TOKEN}?"
    assert vault.ask(question, save=True, session_id="night").claims
    require_none(stored(vault))


def test_a_proposal_is_masked_with_a_warning(vault, write):
    vault.add(write({"deploy.md": NOTE}), embed=False)
    signs = claim(DEPLOYS, "notes/deploy.md", "The deploy script signs in", section=f"With {TOKEN}")
    proposal = vault.wiki.propose(f"Token {TOKEN}", [signs], aliases=[f"Key {TOKEN}"])
    assert proposal.title == "Token (removed)"
    assert "A credential was masked in claim 1." in proposal.warnings
    publish(vault, "Deploy", claim(DEPLOYS, "notes/deploy.md"))  # quoted from the file itself
    require_none(stored(vault))


@pytest.mark.parametrize("name", [".env", "config/credentials.csv", "after-bom.txt"])
def test_a_case_refuses_a_file_of_credentials_given_as_text(with_model, name):
    vault = with_model(api="ollama")
    with casework.refused("forbidden", "credentials"):
        vault.cases.investigate(casework.asked(sources=[SourceText(name, f"\ufeff{PRIVATE_KEY}")]))
    require_none(stored(vault))


def test_a_cases_texts_ranges_and_diffs_are_masked(with_model, server, write, monkeypatch):
    vault = with_model(api="ollama")
    server.loaded = casework.LOADED
    casework.plays(server)
    app = live.repository(
        write({"log_in.py": "import db\n", "runbook.txt": ORDINARY["runbook.txt"]}, "app"), "First"
    )
    write({"log_in.py": f'import db\ndb.open(password="{PASSWORD}")\n'}, "app")
    monkeypatch.chdir(app)
    sources = [SourceText("dome.py", f"{casework.CODE}# {TOKEN}\n"), "runbook.txt:5-6"]
    case = vault.cases.investigate(casework.asked(sources=sources, diff="HEAD"))
    assert "dome.py: A credential was masked in line 5." in case.warnings
    assert "runbook.txt: A credential was masked in lines 5-6." in case.warnings
    require_none(stored(vault))


@pytest.mark.sqlite_only
def test_the_database_and_its_folder_are_the_owners_alone(tmp_path, write):
    def shared():
        own = tmp_path / "vault/.citevault"
        files = [own, *own.glob("state.db"), *own.glob("state.db-*")]
        return [file.name for file in files if stat.S_IMODE(file.stat().st_mode) & 0o077]

    umask = os.umask(0o022)
    try:
        with Vault.open(tmp_path / "vault", create=True) as vault:
            vault.add(write({"diary.md": "A private note.\n"}), embed=False)
            assert shared() == []
        (tmp_path / "vault/.citevault").chmod(0o755)
        (tmp_path / "vault/.citevault/state.db").chmod(0o644)
        with Vault.open(tmp_path / "vault"):
            assert shared() == []
    finally:
        os.umask(umask)

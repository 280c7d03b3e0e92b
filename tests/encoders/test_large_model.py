"""The entailment model is a download of 879 MB, so nothing asks for it without need."""

import shutil

import pytest
from serving import EXAMPLES, Served

from citevault import Vault
from citevault.encoders import Encoders, cache
from citevault.settings import EncoderSettings

QUOTE = "The dome may be opened only by a keyholder."


@pytest.fixture(scope="module")
def small(tmp_path_factory, own_database):
    """The example folder, in a vault that has only the two smaller models."""
    home = tmp_path_factory.mktemp("small")
    encoders = Encoders(EncoderSettings())
    assert encoders.embedder() and encoders.reranker()
    for role in ("embed", "rerank"):
        folder = cache.find(encoders.name(role), encoders.settings).folder
        shutil.copytree(folder, home / "models" / folder.name)
    (home / "citevault.toml").write_text("[encoders]\ndownload = false\nfolder = 'models'")
    with own_database():
        vault = Vault.open(home)
    with vault:
        vault.add(shutil.copytree(EXAMPLES, home / "observatory"))
        yield vault


def was_asked_for(vault):
    """Any process that sets out to fetch a model first takes its lock. This clears the sign."""
    locks = list((vault.path / "models").glob("*.lock"))
    for lock in locks:
        lock.unlink()
    return bool(locks)


@pytest.fixture(autouse=True)
def _always_try_again(monkeypatch):
    monkeypatch.setattr("citevault.encoders.RETRY_SECONDS", 0)


def add(vault):
    (vault.path / "observatory" / "tea.md").write_text("The kettle is in the warm room.")
    assert "added" in [file.status for file in vault.add(vault.path / "observatory").files]


def ask(vault):
    assert "outreach secretary" in vault.ask("Who approves school bookings?").text


def compile_pages(vault):
    assert vault.wiki.compile(limit=2, auto_approve=True).published


def remember(vault):
    vault.memory.remember("The staging database runs on port 5433.")
    vault.memory.remember("I prefer tea in the morning.")


def pin(vault):
    (vault.path / "notice.md").write_text(QUOTE)
    vault.pins.pin(vault.path / "notice.md")
    assert "handbook.md" in (vault.path / "citevault.lock").read_text()


def doctor(vault):
    vault.doctor()


def serve(vault):
    with Served(vault) as served:
        reply = served.enrol("reader").post("/api/query", json={"question": "What is a booking?"})
    assert reply.status_code == 200


def verify_an_exact_quote(vault):
    assert vault.verify(QUOTE).claims[0].support == "quoted"


@pytest.mark.parametrize(
    "act", [add, ask, compile_pages, remember, pin, doctor, serve, verify_an_exact_quote]
)
def test_it_is_not_fetched_for(small, act):
    act(small)
    assert not was_asked_for(small)


def test_it_is_fetched_for_a_paraphrase(small):
    small.verify("Nobody but a keyholder is allowed to open the dome.")
    assert was_asked_for(small)

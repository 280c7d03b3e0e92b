"""Use every feature of a new vault, and store it as vaults/VERSION with what it then reads as."""

import os
import sqlite3
import sys
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from unittest import mock

import casework
from compatibility import stored
from databases import VARIABLE
from kitchen import claim, publish, swap
from model_server import ModelServer, eventually
from serving import Served, ended

from citevault import Quote, Vault
from citevault.store import tables

STEEPS = "Green tea steeps for two minutes in water from the kettle."
STEEPS_LONGER = STEEPS.replace("two", "five")
KEEPS = "The leaves keep their aroma for six months."
HOLDS = "The kettle holds two litres of water."
FILES = {
    "notes/tea.md": f"---\ntags: [drinks]\n---\n# Green tea\n\n{STEEPS}\n\n{KEEPS}\n",
    "notes/kettle.md": f"# Kettle\n\n{HOLDS}\n\nThe kettle is descaled on the first Monday.\n",
    "notes/shop.md": f"# Shop\n\n{STEEPS_LONGER}\n",
    "notes/removed.md": "A note that was taken out.\n",
    "app/timer.txt": "steep_seconds = 120\n",
    "vault/citevault.toml": """\
[store]  # so that nothing here ages out
keep_versions_days = 36500
keep_calls_days = 36500
keep_jobs_days = 36500
keep_reads_days = 36500

[watch]
enabled = false

[readers.app]
type = "project"
path = "../app"

""",
}
# These hold only what is under way.
MAY_BE_EMPTY = {"outbox", "shares", "agent_tasks", "unbound_citations", "upkeep"}


def main():
    for name in (VARIABLE, "CITEVAULT_CONFIG"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as scratch, ModelServer() as server:
        home = Path(scratch, "home").resolve()
        for name, text in FILES.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_text(text, encoding="utf-8")
        with Vault.open(home / "vault") as vault:
            vault.add(home / "notes", embed=False)
            vault.remove("notes/removed.md")
            calls = [*pages(vault, home), *memories(vault), *reads(vault), *served(vault, home)]
            calls += [*conflicts(vault), *pins(vault)]
        with (home / "vault/citevault.toml").open("a", encoding="utf-8") as settings:
            settings.write(server.settings())
        with Vault.open(home / "vault") as vault:
            calls += [*answers(vault, server), *cases(vault, server)]
            vault.sync()
            vault.jobs.ingest({"waiting.md": b"Oolong is partly oxidised.\n"})
            calls += listings(vault)
            readings = [[call, given, stored.read(vault, call, given)] for call, given in calls]
        require_rows(home)
        stored.save(home, stored.VAULTS / version("citevault"), server.url, readings)


# Each part of the story yields the calls that read it back.
def pages(vault, home):
    publish(vault, "Kettle", claim(HOLDS, "notes/kettle.md"))
    publish(vault, "Tea", claim(STEEPS), aliases=["Sencha"])
    both = (claim(STEEPS), claim(KEEPS, section="Storage"))
    publish(vault, "Tea", *both, aliases=["Sencha"], page_hash=vault.wiki.page("Tea").hash)
    vault.wiki.rename("Tea", "Green tea")
    swap(vault.path / "wiki/self/Kettle.md", HOLDS, f"It is a gift. See [[Green tea]].\n\n{HOLDS}")
    disputed = vault.wiki.propose("Shop advice", [claim(STEEPS_LONGER, "notes/shop.md")])
    vault.review.approve(disputed.id, override="Both are on record.")
    rejected = vault.wiki.propose("Aroma", [claim(KEEPS)])
    vault.review.reject(rejected.id, "Green tea covers it.")
    vault.wiki.compile(dry_run=True)
    vault.wiki.export()
    older = vault.read("notes/kettle.md").digest
    swap(home / "notes/kettle.md", "two litres", "three litres")
    vault.sync(embed=False)
    draft = vault.wiki.propose("Storage", [claim(KEEPS)])
    yield "read", {"source": "notes/kettle.md", "digest": older}
    yield from (("review.show", {"item_id": item.id}) for item in (rejected, draft))
    for page in ("Kettle", "Green tea", "Shop advice"):
        yield from ((call, {"page": page}) for call in ("wiki.page", "wiki.history"))
    yield "wiki.diff", {"page": "Green tea", "old": 1, "new": 2}


def memories(vault):
    remember = vault.memory.remember
    first = remember("Backups run Monday.", project="home", tags=["chores"], approve=True)
    remember("Backups run Friday.", project="home", replaces=first.id, approve=True)
    remember(KEEPS, citations=[Quote("notes/tea.md", KEEPS)], private=True, approve=True)
    remember("Backups run Sunday.", project="home")
    yield "memory.history", {"memory": first.id}
    yield "memory.list", {"state": "all"}


def reads(vault):
    read = vault.operations.run("app.project_read", {"path": "timer.txt"})
    vault.ask("Where is steep_seconds set?", deep=True)
    yield "operations.show", {"read_id": read.retained.id}


def served(vault, home):
    with mock.patch("secrets.token_urlsafe", return_value=stored.TOKEN.removeprefix("cvt_")):
        vault.tokens.create("scribe", agent=True)
    vault.tokens.create("former")
    vault.tokens.revoke("former")
    with Served(vault) as server:
        browser = server.signed_in("keyholder")
        browser.send_form("/", q="When is the kettle descaled?")
        # The password in this name is masked with a secret that the vault must keep.
        ended(vault, vault.jobs.ingest({"password=Tr0ub4dor3x.md": b"The safe is green.\n"}).id)
        job = ended(vault, vault.jobs.ingest({"bread.md": b"The dough rests overnight.\n"}).id)
        eventually(lambda: all(each.ended for each in vault.jobs.list().jobs))
        server.process.terminate()
        server.process.wait()
    (home / "serve.log").unlink()
    yield "jobs.show", {"job_id": job.id}


def conflicts(vault):
    [steeping] = vault.conflicts.find().findings
    vault.conflicts.resolve(steeping.id, "The shop is wrong.", stands="notes/tea.md")
    yield "conflicts.list", {"closed": True}


def pins(vault):
    (vault.path / "README.md").write_text(f"# Pantry\n\n{KEEPS}\n", encoding="utf-8")
    vault.pins.pin(vault.path / "README.md")
    yield "pins.all", {}


def answers(vault, server):
    server.writes((KEEPS, KEEPS))
    vault.ask("How long do the leaves keep their aroma?", session_id="pantry")
    yield "conversations.show", {"session_id": "pantry"}
    yield "call_record", {"call": vault.log().calls[0].id}


def cases(vault, server):
    casework.plays(server)
    case = vault.cases.investigate(casework.asked())
    child = vault.cases.successor(case.case, casework.successor(vault.cases, case))
    yield from (("cases.show", {"case": each.case}) for each in (case, child))


def listings(vault):
    for file in vault.status().files:
        if file.status == "indexed":
            yield "read", {"source": file.source}
    for words in ("descaled", "dough", "backups"):
        yield "search", {"query": words, "mode": "keyword"}
    yield "search", {"query": "tea", "mode": "keyword", "tags": ["drinks"]}
    yield "activity", {"limit": 100}
    for call in ("status", "findings", "log", "wiki.pages", "wiki.graph", "review.items"):
        yield call, {}
    for part in ("conversations", "tokens", "jobs", "cases"):
        yield f"{part}.list", {}


def require_rows(home):
    with closing(sqlite3.connect(home / stored.DATABASE)) as db:
        empty = {t for t in tables.columns() if not db.execute(f"SELECT 1 FROM {t}").fetchone()}
    if empty := sorted(empty - MAY_BE_EMPTY):
        sys.exit(f"Nothing reached {', '.join(empty)}. Add to the story, or to MAY_BE_EMPTY.")


if __name__ == "__main__":
    main()

"""A vault with an item in each state, and a visitor who follows every link of its pages."""

import sqlite3
import threading
from collections import Counter, deque
from contextlib import closing, contextmanager
from urllib.parse import parse_qs, urldefrag, urljoin, urlsplit

import live
import lxml.html
from casework import (
    CODE,
    asked,
    assessment,
    decision,
    drop,
    plays,
    plays_on_any_name,
    point,
    successor,
    verdict,
)
from databases import sql
from kitchen import HOLDS, NOTES, STEEPS, claim, publish, swap
from model_server import ModelServer
from starlette.testclient import TestClient

from citevault import Choice, SourceText, Vault
from citevault.access import agent, sign_ins
from citevault.jobs import attempt
from citevault.server import app
from citevault.vault import acting, context_of

ORIGIN = "http://127.0.0.1:8742"
SETTINGS = "[watch]\nenabled = false\n[server]\nrequests_per_minute = 1000000\n"
# With slots to spare, a case can be opened while others wait and run.
MORE_SETTINGS = '[cases]\nat_once = 3\n[readers.code]\ntype = "project"\npath = "notes"\n'
PRINCIPALS = {
    "owner": None,
    "person": {},
    "guest": {"scopes": ["read"]},
    "loader": {"scopes": ["ingest"]},
    "scribe": {"agent": True, "scopes": ["read", "propose", "compile", "investigate"]},
}
# Filters and pagers combine without end, so only a few addresses of each shape are followed.
MOST_OF_A_SHAPE = 2


class Site:
    """The application in this process. With no worker, each job stays in its state."""

    def __init__(self, vault, home):
        self.vault, self._home = vault, home
        self._app = app.build(vault, threading.Event())
        self._tokens = {
            name: vault.tokens.create(name, **rights).token
            for name, rights in PRINCIPALS.items()
            if rights is not None
        }

    @contextmanager
    def signed_in(self, name):
        with TestClient(self._app, base_url=ORIGIN, follow_redirects=False) as client:
            if name == "owner":
                client.get(f"/signin?code={sign_ins.owners_link(context_of(self.vault).db)}")
            else:
                client.post("/signin", data={"token": self._tokens[name]})
            yield client
        self._app = app.build(self.vault, threading.Event())  # one can be started only once

    @contextmanager
    def undoing(self):
        """Yield a function that puts the database and the files back as they are now."""
        database = context_of(self.vault).db.path

        def files():
            found = self._home.rglob("*")
            return {
                f: f.read_bytes() for f in found if f.is_file() and database.parent not in f.parents
            }

        before = files()
        with (
            closing(sqlite3.connect(database)) as real,
            closing(sqlite3.connect(":memory:")) as kept,
        ):
            real.backup(kept)

            def undo():
                kept.backup(real)
                now = files()
                for file in now.keys() - before.keys():
                    file.unlink()
                for file, content in before.items():
                    if now.get(file) != content:
                        file.parent.mkdir(parents=True, exist_ok=True)
                        file.write_bytes(content)

            yield undo


def crawl(client):
    """Yield each address that links lead to, the page that links to it, and its response."""
    waiting, seen, shapes = deque([("/", "the start")]), {"/"}, Counter()
    while waiting:
        address, origin = waiting.popleft()
        response = client.get(address)
        yield address, origin, response
        for link in _links(address, response):
            parts = urlsplit(link)
            shape = (parts.path, *sorted(parse_qs(parts.query)))
            if link not in seen and shapes[shape] < MOST_OF_A_SHAPE:
                seen.add(link)
                shapes[shape] += 1
                waiting.append((link, address))


def is_page(response):
    return response.headers.get("content-type", "").startswith("text/html")


def _links(address, response):
    links = [response.headers["location"]] if response.is_redirect else []
    if is_page(response):
        page = lxml.html.fromstring(response.text)
        links += page.xpath("//a/@href | //img/@src")
        for form in page.xpath("//form[not(@method='post')][.//input[@name='q']]"):
            links.append(f"{form.get('action', '')}?q=tea")
    whole = (urldefrag(urljoin(ORIGIN + address, link)).url for link in links)
    return [link.removeprefix(ORIGIN) for link in whole if link.startswith(f"{ORIGIN}/")]


@contextmanager
def stocked(home):
    """Yield a site whose vault has pages, items, memories, plans, jobs and cases in every state."""
    notes = home / "vault" / "notes"
    notes.mkdir(parents=True)
    more = {
        "dome.py": CODE,
        "tin.md": "# Tin\n\nThe tin holds 200 grams of leaves.\n",
        "gone.md": "# Strainer\n\nThe strainer hangs by the sink.\n",
    }
    for name, text in (NOTES | more).items():
        (notes / name).write_text(text, encoding="utf-8")
    (notes / "latin.txt").write_bytes(b"Caf\xe9.")
    (notes / "README.md").write_text(f"{HOLDS}\n\nTea takes a while.\n", encoding="utf-8")
    with ModelServer() as server:
        settings = live.NO_SMALL_MODELS + SETTINGS + MORE_SETTINGS + server.settings("ollama")
        (home / "vault" / "citevault.toml").write_text(settings, encoding="utf-8")
        with Vault.open(home / "vault") as vault:
            vault.add(notes, embed=False)
            site = Site(vault, home)
            scribe = acting(vault, agent("scribe"))
            _stock_wiki(vault, scribe, notes)
            _stock_memories(vault, scribe)
            _stock_cases(vault, scribe, server)
            _stock_plans(vault, server)
            _stock_jobs(vault, scribe)
            _stock_running_work(vault, scribe)
            server.writes()
            yield site


def _stock_wiki(vault, scribe, notes):
    wiki, review = vault.wiki, vault.review
    publish(vault, "Steeping", claim(STEEPS))
    wiki.rename("Steeping", "Infusion")
    publish(vault, "Sink", claim("The strainer hangs by the sink.", "notes/gone.md"))
    publish(vault, "Old kettle", claim(HOLDS, "notes/kettle.md"))
    wiki.archive("Old kettle")
    publish(vault, "Leaves", claim("The tin holds 200 grams of leaves.", "notes/tin.md"))
    wiki.compile(topic="Tin", quote=True)
    [sound] = wiki.compile(topic="Sourdough", quote=True).drafts
    review.edit(sound.id, review.show(sound.id).text.replace("wild yeast", "tame yeast"))
    review.reject(scribe.wiki.propose("Vessel", [claim(HOLDS, "notes/kettle.md")]).id, "No.")
    scribe.wiki.propose("Zebras", [claim("Zebras hum for 9 days.", quote=STEEPS)])
    scribe.wiki.propose("Infusion", [claim("Green tea is made from leaves that are not oxidised.")])
    wiki.rollback("Infusion", revision=1)
    vault.pins.pin(str(notes / "README.md"))
    scribe.pins.propose("notes/README.md", Choice(3, ["notes/tea.md:7"]))
    swap(notes / "tin.md", "200", "300")
    (notes / "gone.md").unlink()
    vault.sync()


def _stock_memories(vault, scribe):
    memory, review = vault.memory, vault.review
    memory.remember("The staging port is 8080.", approve=True)
    scribe.memory.remember("The staging port is 9090.")
    scribe.memory.remember("The backup runs at 2 at night.")
    later = memory.remember("The backup runs at 4 at night.")
    review.approve(later.id)
    review.reject(scribe.memory.remember("The ladder is in the shed.").id, "It is not.")
    scribe.memory.remember("I prefer short answers.", private=True)
    memory.forget(memory.remember("The key is under the mat.", approve=True).id)


def _stock_cases(vault, scribe, server):
    cases = vault.cases
    plays_on_any_name(server)
    purged = cases.investigate(asked(sources=[SourceText("vane.py", "pass\nwind >= 40\n")]))
    vault.remove(f"case:{purged.case}/vane.py", purge=True)
    scribe.cases.investigate(asked())  # its source is not the vault's
    cases.investigate(
        asked(sources=[str(vault.path / "notes/dome.py")], criteria={"question": "wind == 40"})
    )
    assessed = cases.investigate(asked())
    cases.assess(assessed.case, assessment(assessed))
    held = cases.investigate(asked())
    cases.decide(held.case, decision(cases.assess(held.case, assessment(held))))
    parent = cases.investigate(asked())
    child = cases.successor(parent.case, successor(cases, parent))
    cases.decide(child.case, decision(cases.assess(child.case, assessment(child))))
    cases.cancel(cases.investigate(asked(), background=True).case)
    plays(server, verifier=verdict(disposition="incomplete", findings=[], unknowns=[point()]))
    cases.investigate(asked())
    plays(server, constructor=drop)
    cases.release(cases.investigate(asked()).case, "The server was restarted.")


def _stock_plans(vault, server):
    def plan(verdict):
        def script(request):
            if request.instructions.startswith("You decide"):
                return {"reads": []}
            if request.instructions.startswith("You write a plan"):
                evidence = request.claim("", "if wind >= 40:")["evidence"]
                return {"steps": [{"evidence": evidence, "action": "Lower the limit."}]}
            if request.instructions.startswith("You challenge"):
                return {"objections": [{"step": 1, "problem": "To what?"}], "verdict": verdict}
            return {"claims": [], "complete": False}

        server.script = script
        return vault.ask(f"Make is_open {verdict} for the wind", plan=True).proposal

    assert plan("sound") and plan("flawed")


def _stock_running_work(vault, scribe):
    """Claim jobs as a worker would, and leave them part-way."""
    jobs = vault.jobs
    case = scribe.cases.investigate(asked(), background=True)
    vault.cases.investigate(asked(), background=True)
    running = [
        case.runs[0].job,
        jobs.ingest(vault.path / "notes").id,
        scribe.jobs.compile(topic="Kettle", quote=True).id,
        jobs.audit(scope="self").id,
        jobs.conflicts().id,
        jobs.pin("notes/README.md").id,
    ]
    for job in running:
        claimed = attempt.claim(context_of(vault).db, job, holder="", stopping=threading.Event())
        claimed.progress("Reading", 1, 3)


def _stock_jobs(vault, scribe):
    jobs = vault.jobs
    jobs.retry(jobs.cancel(jobs.embed().id).id)
    jobs.cancel(scribe.jobs.compile(quote=True).id)
    jobs.ingest({"a.md": b"Text."})
    failed = jobs.cancel(jobs.audit().id)
    sql(vault, "UPDATE jobs SET state = 'failed' WHERE id = ?", failed.id)

"""What each web page costs beside /healthz, and whether its queries grow with the vault."""

import sys
import threading
import time
from pathlib import Path
from statistics import median
from unittest.mock import patch

from datasets import vault_of
from publishing import NAMES, note
from starlette.testclient import TestClient

from citevault import Choice, Vault
from citevault.server import app
from citevault.store.file_stamp import FRESH_SECONDS
from citevault.store.sqlite import SqliteTransaction

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import casework
from model_server import ModelServer
from serving import Served, ended

SIZES = ((50, 10), (1000, 200))
"""Pages and drafts. Every tenth page is stale, and there is a case for every fourth draft."""
ROUNDS = 60
LISTED = (3, 30)
"""Pins and conflicts, which have small vaults of their own since finding conflicts is slow."""


def fill(vault: Vault, pages: int, drafts: int) -> dict[str, str]:
    """Add pages, drafts and cases. Returns the address of each web page to measure."""
    drafted = vault.wiki.compile(limit=pages + drafts).drafts
    published = vault.review.approve(*(draft.id for draft in drafted[:pages])).published
    items = vault.review.items().items
    assert (len(published), len(items)) == (pages, drafts), (len(published), len(items))
    for page in sorted(published, key=lambda page: page.title)[::10]:
        file = Path(vault.read(f"docs/{page.title}.md").path or "")
        file.write_text(file.read_text("utf-8").replace("weeks", "days"), encoding="utf-8")
    vault.sync()
    with ModelServer() as server:
        casework.plays(server)
        config = vault.path / "scripted.toml"
        config.write_text(server.settings(), encoding="utf-8")
        with Vault.open(vault.path, config=config) as lab:
            for _ in range(drafts // 4):
                case = lab.cases.investigate(casework.asked())
    current, stale = (
        next(page for page in vault.wiki.pages().pages if page.state == state)
        for state in ("current", "stale")
    )
    lists = ("/", "/wiki", "/wiki?q=ba", "/wiki?state=stale", "/review", "/sources", "/activity")
    return {path: path for path in (*lists, "/cases", "/cases/new")} | {
        "a page": f"/wiki/{current.id}",
        "a stale page": f"/wiki/{stale.id}",
        "a page's history": f"/wiki/{current.id}/history",
        "a draft": f"/review/{items[-1].id}",
        "a case": f"/cases/{case.case}",
        "a source": f"/source?name=docs/{NAMES[0]}.md&lines=3-3",
    }


def queries(vault: Vault, token: str, paths: dict[str, str]) -> dict[str, int]:
    time.sleep(FRESH_SECONDS)  # a file that was only just written is read again at each look
    vault.sync()
    served = app.build(vault, threading.Event())
    counts = {}
    client = TestClient(served, "http://localhost", headers={"Authorization": f"Bearer {token}"})
    counting = {"autospec": True, "side_effect": SqliteTransaction.rows}
    for name, path in paths.items():
        with patch.object(SqliteTransaction, "rows", **counting) as rows:
            client.get(path).raise_for_status()
        assert rows.called
        counts[name] = rows.call_count
    return counts


def queries_of_lists(count: int) -> dict[str, int]:
    """Count the queries for this many conflicts and pins, each with sources of its own."""
    said = {name: f"The {name} pump runs for 2 minutes." for name in NAMES[:count]}
    files = {f"{name}.md": text for name, text in said.items()}
    files |= {f"{name} notes.md": text.replace("2", "5") for name, text in said.items()}
    with vault_of(files) as vault:
        assert len(vault.conflicts.find().findings) >= count
        readme = vault.path / "README.md"
        readme.write_text("\n\n".join(said.values()), encoding="utf-8")
        vault.add(readme)
        chosen = [Choice(2 * at + 1, [f"docs/{name}.md:1"]) for at, name in enumerate(said)]
        vault.pins.settle(readme, *chosen)
        paths = ("/conflicts", "/pins", "/pins/file?file=README.md")
        token = vault.tokens.create("me", operator=True).token
        return queries(vault, token, {path: path for path in paths})


def milliseconds(vault: Vault, token: str, paths: dict[str, str]) -> dict[str, float]:
    """The pages take turns, so that a busy moment falls on all of them."""
    times: dict[str, list[float]] = {name: [] for name in paths}
    with Served(vault) as served:
        client = served.client()
        client.post("/signin", data={"token": token})
        time.sleep(3)  # until it has queued what it does at its start
        for job in vault.jobs.list().jobs:
            ended(vault, job.id)
        for _ in range(ROUNDS):
            for name, path in paths.items():
                began = time.perf_counter()
                client.get(path).raise_for_status()
                times[name].append(1000 * (time.perf_counter() - began))
    return {name: median(taken) for name, taken in times.items()}


def main() -> None:
    counts = []
    for pages, drafts in SIZES:
        with vault_of({f"{NAMES[at]}.md": note(at) for at in range(pages + drafts)}) as vault:
            paths = fill(vault, pages, drafts)
            token = vault.tokens.create("me", operator=True).token
            counts.append(queries(vault, token, paths))
            if (pages, drafts) == SIZES[-1]:
                times = milliseconds(vault, token, {"/healthz": "/healthz", **paths})
    base = times.pop("/healthz")
    print(f"/healthz: {base:.2f} ms")
    for name, taken in times.items():
        small, large = (count[name] for count in counts)
        print(f"{name}: {taken:.1f} ms, {taken / base:.1f} x; queries {small}, then {large}")
    few, many = map(queries_of_lists, LISTED)
    for name in few:
        print(f"{name}: queries {few[name]}, then {many[name]}")


if __name__ == "__main__":
    main()

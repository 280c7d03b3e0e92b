"""A list takes as many database queries for several rows as for one."""

import threading
from unittest.mock import patch

import pytest
from casework import CODE, asked, plays_on_any_name
from kitchen import claim, publish
from starlette.testclient import TestClient

from citevault import Citation
from citevault.server import app
from citevault.sources import read_file
from citevault.vault import context_of

PUMPS = ("garden", "cellar", "harbour")


@pytest.fixture(autouse=True)
def settled_files(monkeypatch):
    """A file that was only just written is otherwise read again at each look."""
    monkeypatch.setattr(read_file, "FRESH_SECONDS", -1)


def counter(vault):
    """Return a function that counts a page's queries, for an operator who is not the owner."""
    token = vault.tokens.create("counter", operator=True).token
    served = app.build(vault, threading.Event())
    client = TestClient(served, "http://localhost", headers={"Authorization": f"Bearer {token}"})
    with context_of(vault).db.read() as tx:
        transaction = type(tx)

    def count(path, showing):
        client.get(path)  # the first look may have upkeep to do
        with patch.object(transaction, "rows", autospec=True, side_effect=transaction.rows) as rows:
            assert showing in client.get(path).text
        assert rows.called
        return rows.call_count

    return count


def test_cases_of_pasted_text_added_files_and_other_files(reading, server, write):
    plays_on_any_name(server)
    vault = reading(server.settings("ollama"))
    added, loose = write({"dome.py": CODE}, "added"), write({"roof.py": CODE}, "loose")
    vault.add(added, embed=False)
    request = asked(sources=[str(added / "dome.py"), str(loose / "roof.py"), *asked().sources])
    count = counter(vault)
    counts = []
    for _ in range(2):
        case = vault.cases.investigate(request).case
        counts.append(count("/cases", showing=case))
    assert counts[0] == counts[1] <= 27


def test_stale_pages(offline, write):
    count = counter(offline)
    counts = []
    for pump in PUMPS:
        said = f"The {pump} pump runs for 2 minutes."
        offline.add(write({"pump.md": said}, pump), embed=False)
        publish(offline, f"The {pump} pump", claim(said, f"{pump}/pump.md"))
        offline.add(write({"pump.md": said.replace("2", "5")}, pump), embed=False)
        paths = ("/wiki", "/wiki?state=stale")
        counts.append([count(path, showing=f"The {pump} pump") for path in paths])
    assert counts[0] == counts[-1]


def test_conflicts(offline, write):
    count = counter(offline)
    counts = []
    for pump in PUMPS:
        files = {f"{n}.md": f"The {pump} pump runs for {n} minutes." for n in (2, 5)}
        offline.add(write(files, pump), embed=False)
        offline.conflicts.find()
        counts.append(count("/conflicts", showing=f"{pump}/5.md"))
    assert counts[0] == counts[-1]


def test_cases_that_are_judged_together_are_each_withheld_for_their_own_sources(
    reading, server, write, as_agent
):
    plays_on_any_name(server)
    vault = reading(server.settings("ollama"))
    folder = write({"gone.py": CODE, "kept.py": f"{CODE}# kept\n"}, "code")
    vault.add(folder, embed=False)
    for name in ("gone.py", "kept.py"):
        lines = vault.read(f"code/{name}")
        cited = Citation(f"code/{name}", lines.digest, 1, 4, CODE.rstrip("\n"))
        vault.cases.investigate(asked(question=f"{name} by path?", sources=[str(folder / name)]))
        vault.cases.investigate(asked(question=f"{name} cited?", sources=[], evidence=[cited]))
    vault.remove("code/gone.py")

    operator = as_agent("clerk", operator=True)
    questions = [entry.question for entry in operator.cases.list().cases]

    assert questions == ["kept.py cited?", "kept.py by path?", None, None]

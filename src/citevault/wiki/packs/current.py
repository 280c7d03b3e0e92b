"""Build the live pack: an index of the pages, which is rewritten with every change to them."""

import json
from collections import defaultdict
from functools import lru_cache
from typing import Any
from urllib.parse import quote

from citevault.evidence.decisions import Decided
from citevault.evidence.escaping import escape
from citevault.store import Transaction, index_page, outbox
from citevault.wiki import contents, disputes, pages

FOLDER = "packs/current"
_json = json.JSONEncoder(ensure_ascii=False).encode


def update(tx: Transaction) -> None:
    """Queue the live pack's files, and the index page."""
    for path, text in wanted(tx).items():
        outbox.put(tx, path, text)


def wanted(tx: Transaction) -> dict[str, str]:
    """Return the text of the live pack's files and of the index page, by path in the vault."""
    pack = {f"{FOLDER}/{name}": text for name, text in files(tx, "../../").items()}
    return pack | {index_page.PATH: contents.text(tx)}


def files(tx: Transaction, root: str) -> dict[str, str]:
    """Return the text of each index file, by its name.

    `root` leads from the pack to the folder that holds `wiki/`. Each page has a line to itself, so
    that a publication is a small diff.
    """
    disputed = disputes.disputed_pages(tx)
    decided = defaultdict(list)
    for found in disputes.decided(tx):
        for page_id in {side.page_id for side in found.sides}:
            decided[page_id].append(found)
    rows = tx.rows(
        "SELECT id, namespace, title, path, hash, confidence, summary, linked FROM pages"
        " WHERE live ORDER BY path"
    )
    index, links, listing = [], [], []
    section = None
    for row in rows:
        entry, edges, line = _lines(*row, root, row["id"] in disputed)
        if row["id"] in decided:
            entry, line = _with_decisions(entry, line, row["id"], decided[row["id"]])
        if row["namespace"] != section:
            section = row["namespace"]
            listing.append(f"\n## {section}\n\n")
        index.append(entry)
        links.append(edges)
        listing.append(line)
    return {
        "index.json": '{"pages": [\n' + ",\n".join(index) + "\n]}\n",
        "graph.json": '{"links": {\n' + ",\n".join(links) + "\n}}\n",
        "llms.txt": "# Wiki\n\n> Reviewed pages. Each sentence's footnote gives the source, lines"
        " and version that it rests on.\n" + "".join(listing),
    }


def decision_of(found: Decided) -> dict[str, Any]:
    """Describe a resolved dispute as a pack does."""
    first, second = (side.claim.text for side in found.sides)
    return {"id": found.id, "first": first, "second": second, **vars(found.decision)}


def _with_decisions(entry: str, line: str, page_id: str, decided: list[Decided]) -> tuple[str, str]:
    """Add a page's resolved disputes to its lines in `index.json` and `llms.txt`."""
    fields = json.loads(entry) | {"decisions": [decision_of(found) for found in decided]}
    for claim, found in disputes.overruled_claims(decided, page_id).items():
        if fields["summary"] == claim:
            fields["summary"] = ""
            line = line.replace(f" {escape(claim)}", "")
        note = f"Overruled by {found.decision.by}: “{claim}” {found.decision.reason}"
        line = f"{line.rstrip()} {escape(note)}\n"
    return _json(fields), line


@lru_cache(20_000)  # a publication leaves nearly all of them as they were
def _lines(
    page_id: str,
    namespace: str,
    title: str,
    path: str,
    page_hash: str,
    confidence: float,
    summary: str,
    linked: str,
    root: str,
    disputed: bool,
) -> tuple[str, str, str]:
    """Return a page's lines in `index.json`, `graph.json` and `llms.txt`."""
    entry = {"id": page_id, "title": title, "namespace": namespace, "path": path, "hash": page_hash}
    entry |= {"maturity": pages.maturity(confidence, disputed=disputed), "summary": summary}
    note = "Disputed." if disputed else escape(summary)
    line = f"- [{escape(title)}]({root}{quote(path)})"
    if note:
        line += f": {note}"
    return _json(entry), f'"{page_id}": {_json(linked.split())}', f"{line}\n"

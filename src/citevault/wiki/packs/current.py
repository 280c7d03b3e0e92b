"""The live pack, which commits with every change to the pages."""

import json
from functools import lru_cache
from urllib.parse import quote

from citevault.evidence.escaping import escape
from citevault.store import Transaction, outbox
from citevault.wiki import disputes, pages

FOLDER = "packs/current"
_json = json.JSONEncoder(ensure_ascii=False).encode


def update(tx: Transaction) -> None:
    for path, text in wanted(tx).items():
        outbox.put(tx, path, text)


def wanted(tx: Transaction) -> dict[str, str]:
    return {f"{FOLDER}/{name}": text for name, text in files(tx, "../../").items()}


def files(tx: Transaction, root: str) -> dict[str, str]:
    """`root` leads from the pack to the folder that holds `wiki/`. Each page has a line to itself,
    so that a publication is a small diff."""
    disputed = disputes.disputed_pages(tx)
    rows = tx.rows(
        "SELECT id, namespace, title, path, hash, confidence, summary, linked FROM pages"
        " WHERE live ORDER BY path"
    )
    index, links, listing, section = [], [], [], None
    for row in rows:
        entry, edges, line = _lines(*row, root, row[0] in disputed)
        if row[1] != section:
            section = row[1]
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
    entry = {"id": page_id, "title": title, "namespace": namespace, "path": path, "hash": page_hash}
    entry |= {"maturity": pages.maturity(confidence, disputed=disputed), "summary": summary}
    note = "Disputed." if disputed else escape(summary)
    return (
        _json(entry),
        f'"{page_id}": {_json(linked.split())}',
        f"- [{escape(title)}]({root}{quote(path)}){f': {note}' if note else ''}\n",
    )

"""Write the index page, from which a person browses the wiki."""

from functools import lru_cache
from itertools import groupby
from urllib.parse import quote

from citevault.evidence.escaping import escape
from citevault.store import Transaction, index_page
from citevault.wiki import disputes

_HEADINGS = {"self": "From your notes", "synthesis": "Saved answers", "world": "From the world"}


def text(tx: Transaction) -> str:
    """List every live page with its summary. Everyone may read those, so nothing is hidden."""
    disputed = disputes.disputed_pages(tx)
    rows = tx.rows("SELECT namespace, title, path, summary, id FROM pages WHERE live")
    rows.sort(key=lambda row: (row["namespace"], row["title"].casefold(), row["path"]))
    lines = ["# Index", ""]
    for namespace, pages in groupby(rows, lambda row: row["namespace"]):
        lines += [f"## {_HEADINGS[namespace]}", ""]
        lines += [
            _line(page["title"], page["path"], page["summary"], disputed=page["id"] in disputed)
            for page in pages
        ]
        lines.append("")
    return index_page.signed("\n".join(lines) + "\n")


@lru_cache(20_000)  # a publication leaves nearly all of them as they were
def _line(title: str, path: str, summary: str, *, disputed: bool) -> str:
    link = f"- [{escape(title)}]({quote(path.removeprefix('wiki/'))})"
    note = "Disputed." if disputed else escape(summary)
    return f"{link}: {note}" if note else link

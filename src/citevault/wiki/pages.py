"""Read pages and their revisions from the database."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from citevault.errors import InvalidInput, NotFound
from citevault.evidence.escaping import printable
from citevault.store import Row, Transaction, marks
from citevault.wiki.folders import NAMESPACES
from citevault.wiki.text import names
from citevault.wiki.text.content import Content

Guard = Literal["open", "protected", "frozen"]
Maturity = Literal["established", "refining", "seed", "disputed"]
Change = Literal[
    "publish", "outside", "rollback", "rename", "relink", "merge", "archive", "guard", "purge"
]


@dataclass(frozen=True)
class Page:
    id: str
    source_id: int
    namespace: str
    title: str
    path: str
    subject: str
    """What its drafts in the inbox are filed under. It stays the same through renames."""
    live: bool = False
    """False if it is archived."""
    guard: Guard = "open"
    revision: int = 0
    hash: str = ""
    confidence: float = 0.0
    summary: str = ""
    linked: str = ""
    """The ids of the pages that it links to, joined by spaces."""


@dataclass(frozen=True)
class Revision:
    number: int
    change: Change
    actor: str
    created_at: float
    note: str | None
    content: Content
    provenance: dict[str, Any]


def subject_of(namespace: str, title: str, page: Page | None = None) -> str:
    """Return the subject of drafts with this title. A page keeps its own through renames."""
    return page.subject if page else f"page:{namespace}:{names.fold(title)}"


def scope_of(namespace: str) -> str:
    """Return the scope that a namespace belongs to. Saved answers count as `self`."""
    return "self" if namespace == "synthesis" else namespace


def maturity(confidence: float, *, disputed: bool) -> Maturity:
    if disputed:
        return "disputed"
    if confidence > 0.8:
        return "established"
    return "refining" if confidence > 0.5 else "seed"


def get(tx: Transaction, page_id: str) -> Page | None:
    return next(iter(where(tx, "id = ?", page_id)), None)


def live(tx: Transaction, scope: str = "all") -> list[Page]:
    """Return the pages of a scope that are not archived."""
    if scope not in ("all", *NAMESPACES):
        raise InvalidInput(f"There is no scope {scope!r}.", "Use all, self or world.")
    return [
        page
        for page in where(tx, "live")
        if scope in ("all", page.namespace, scope_of(page.namespace))
    ]


def titled(tx: Transaction, namespace: str, title: str) -> Page | None:
    """Find the page that a draft with this title replaces: a live one, else an archived one."""
    subject = subject_of(namespace, title)
    named = "id IN (SELECT page_id FROM page_names WHERE name = ?) AND namespace = ?"
    found = [
        page
        for page in where(tx, f"subject = ? OR ({named})", subject, names.fold(title), namespace)
        if subject in (page.subject, subject_of(namespace, page.title))
    ]
    return min(found, key=lambda page: (not page.live, page.title != title), default=None)


def find(tx: Transaction, typed: str) -> Page:
    """Find a page by its id, path, title or namespace/title. Near matches are only suggested."""
    if (page := get(tx, printable(typed))) and page.live:
        return page
    wanted = names.fold(printable(typed))
    everything = where(tx, "TRUE")
    found = [
        page
        for page in everything
        if wanted in map(names.fold, (page.id, page.path, page.title, _qualified(page)))
    ]
    found = [page for page in found if page.live] or found
    if len(found) == 1:
        return found[0]
    if found:
        choices = ", ".join(f"{page.id} ({page.path})" for page in found)
        raise InvalidInput(f"Several pages are called {typed!r}.", f"Give an id: {choices}.")
    raise not_found(printable(typed), everything)


def not_found(typed: str, known: Sequence[Page]) -> NotFound:
    """Make the error for an unknown page, which suggests near titles among the `known` ones."""
    import difflib

    near = difflib.get_close_matches(typed, [page.title for page in known])
    hint = f"Did you mean {' or '.join(near)}?" if near else "`citevault pages` lists them."
    return NotFound(f"There is no page {typed!r}.", hint)


def where(tx: Transaction, condition: str, *values: Any) -> list[Page]:
    rows = tx.rows(f"SELECT * FROM pages WHERE {condition} ORDER BY path, id", *values)
    return [Page(**dict(row)) for row in rows]


def revision(tx: Transaction, page: Page, number: int | None = None) -> Revision:
    """Return a revision of a page, by default its latest."""
    wanted = page.revision if number is None else number
    if not 1 <= wanted <= page.revision:
        hint = f"It has 1 to {page.revision}."
        raise NotFound(f"{page.title} has no revision {wanted}.", hint)
    [row] = tx.rows("SELECT * FROM revisions WHERE page_id = ? AND number = ?", page.id, wanted)
    return _revision(row)


def contents(tx: Transaction, wanted: Sequence[Page]) -> dict[str, Content]:
    """Return the latest content of each page, by its id."""
    rows = tx.rows(
        "SELECT id, content FROM pages JOIN revisions ON page_id = id AND number = revision"
        f" WHERE id IN ({marks(wanted)})",
        *(page.id for page in wanted),
    )
    return {page_id: Content.from_json(json.loads(content)) for page_id, content in rows}


def history(tx: Transaction, page: Page) -> list[Revision]:
    rows = tx.rows("SELECT * FROM revisions WHERE page_id = ? ORDER BY number", page.id)
    return list(map(_revision, rows))


def text_of(tx: Transaction, page: Page) -> str:
    """Return the text of a page's file, as the vault has it."""
    text: str | None = tx.value(
        "SELECT text FROM sources s JOIN versions v ON v.source_id = id AND v.digest = s.digest"
        " WHERE id = ?",
        page.source_id,
    )
    return text or ""


def _qualified(page: Page) -> str:
    return f"{page.namespace}/{page.title}"


def _revision(row: Row) -> Revision:
    return Revision(
        number=row["number"],
        change=row["change"],
        actor=row["actor"],
        created_at=row["created_at"],
        note=row["note"],
        content=Content.from_json(json.loads(row["content"])),
        provenance=json.loads(row["provenance"]),
    )

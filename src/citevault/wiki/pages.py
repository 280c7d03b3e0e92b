"""Pages and their revisions, as rows."""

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
    live: bool = False
    guard: Guard = "open"
    revision: int = 0
    hash: str = ""
    confidence: float = 0.0
    summary: str = ""
    linked: str = ""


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
    """What drafts of this title are about. If it has a page, that keeps its own through renames."""
    return page.subject if page else f"page:{namespace}:{names.fold(title)}"


def scope_of(namespace: str) -> str:
    return "self" if namespace == "synthesis" else namespace


def maturity(confidence: float, *, disputed: bool) -> Maturity:
    if disputed:
        return "disputed"
    return "established" if confidence > 0.8 else "refining" if confidence > 0.5 else "seed"


def get(tx: Transaction, page_id: str) -> Page | None:
    return next(iter(where(tx, "id = ?", page_id)), None)


def live(tx: Transaction, scope: str = "all") -> list[Page]:
    if scope not in ("all", *NAMESPACES):
        raise InvalidInput(f"There is no scope {scope!r}.", "Use all, self or world.")
    return [p for p in where(tx, "live") if scope in ("all", p.namespace, scope_of(p.namespace))]


def titled(tx: Transaction, namespace: str, title: str) -> Page | None:
    """The page that a draft of this title replaces: a live one, else one that was archived."""
    subject = subject_of(namespace, title)
    named = "id IN (SELECT page_id FROM page_names WHERE name = ?) AND namespace = ?"
    found = [
        page
        for page in where(tx, f"subject = ? OR ({named})", subject, names.fold(title), namespace)
        if subject in (page.subject, subject_of(namespace, page.title))
    ]
    return min(found, key=lambda p: (not p.live, p.title != title), default=None)


def find(tx: Transaction, typed: str) -> Page:
    """By id, path, title or namespace/title. Near matches are only suggested."""
    if (page := get(tx, printable(typed))) and page.live:
        return page
    wanted, everything = names.fold(printable(typed)), where(tx, "TRUE")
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
    import difflib

    near = difflib.get_close_matches(printable(typed), [page.title for page in everything])
    hint = f"Did you mean {' or '.join(near)}?" if near else "`citevault pages` lists them."
    raise NotFound(f"There is no page {printable(typed)!r}.", hint)


def where(tx: Transaction, condition: str, *values: Any) -> list[Page]:
    rows = tx.rows(f"SELECT * FROM pages WHERE {condition} ORDER BY path, id", *values)
    return [Page(**dict(row)) for row in rows]


def revision(tx: Transaction, page: Page, number: int | None = None) -> Revision:
    wanted = page.revision if number is None else number
    if not 1 <= wanted <= page.revision:
        hint = f"It has 1 to {page.revision}."
        raise NotFound(f"{page.title} has no revision {wanted}.", hint)
    [row] = tx.rows("SELECT * FROM revisions WHERE page_id = ? AND number = ?", page.id, wanted)
    return _revision(row)


def contents(tx: Transaction, wanted: Sequence[Page]) -> dict[str, Content]:
    """Their latest, by id."""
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
    """What its file holds."""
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
        *(row["number"], row["change"], row["actor"], row["created_at"], row["note"]),
        *(Content.from_json(json.loads(row["content"])), json.loads(row["provenance"])),
    )

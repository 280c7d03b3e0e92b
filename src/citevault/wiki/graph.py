"""Record the names that pages answer to, and the links between pages."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

from citevault.evidence.links import links_in
from citevault.index import keywords
from citevault.store import Row, Transaction, marks
from citevault.wiki import pages
from citevault.wiki.pages import Page
from citevault.wiki.text import markdown_links, names
from citevault.wiki.text.content import Content

MOST_DEPTH = 10


@dataclass(frozen=True)
class Node:
    id: str
    title: str
    path: str
    """Of a memory, its name as a source."""
    kind: Literal["page", "memory"] = "page"


@dataclass(frozen=True)
class Graph:
    nodes: list[Node]
    edges: list[tuple[str, str]]
    """From a page's id, or a memory's, to that of the page that it links to or names."""


def resolve(tx: Transaction, namespace: str, name: str) -> str | None:
    """Return the id of the page that a link leads to.

    A title in the same namespace comes first, then one in `self`, then an alias, then any other
    title.
    """
    rows = tx.rows(
        "SELECT id, namespace, is_alias FROM page_names JOIN pages ON id = page_id WHERE name = ?"
        " ORDER BY path",
        names.fold(name),
    )
    distance = {"self": 1, namespace: 0}

    def rank(row: Row) -> int:
        if row["is_alias"]:
            return 2 + distance.get(row["namespace"], 2)
        return distance.get(row["namespace"], 5)

    return min(rows, key=rank)["id"] if rows else None


def target_of(page: Page, seen_from: str) -> str:
    """Return what a link must say so that an editor, which knows only files, finds the page."""
    path = page.path.removesuffix(".md")
    return PurePosixPath(path).name if page.namespace == seen_from else path


def known_names(tx: Transaction) -> list[str]:
    """Return every page's folded title and aliases."""
    return [row[0] for row in tx.rows("SELECT DISTINCT name FROM page_names") if "/" not in row[0]]


def register(tx: Transaction, page: Page, content: Content) -> set[str]:
    """Record a page's names and links. Returns the names that may now lead elsewhere."""
    rows = tx.rows("DELETE FROM page_names WHERE page_id = ? RETURNING name", page.id)
    old_names = {name for (name,) in rows}
    tx.run("DELETE FROM links WHERE page_id = ?", page.id)
    if not page.live:
        return old_names
    path = page.path.removesuffix(".md")
    titles = (page.title, PurePosixPath(path).name, path, path.removeprefix("wiki/"))
    is_alias = {names.fold(alias): True for alias in content.aliases}
    is_alias |= {names.fold(title): False for title in titles}
    tx.run_many(
        "INSERT INTO page_names (name, page_id, is_alias) VALUES (?, ?, ?)",
        [(name, page.id, is_alias[name]) for name in is_alias],
    )
    linked = [link.target for link in links_in(content.body)]
    linked += markdown_links.linked_paths(content.body, page.path)
    linked += [*content.mentions, *content.related]
    tx.run_many(
        "INSERT INTO links (page_id, name) VALUES (?, ?)",
        [(page.id, name) for name in set(map(names.fold, linked))],
    )
    return old_names | is_alias.keys()


def reconnect(tx: Transaction, saved: Collection[str], changed_names: Collection[str]) -> set[str]:
    """Resolve the saved pages' links, and all links to the changed names.

    Returns the ids of the pages that have a link which now leads elsewhere.
    """
    select = "SELECT page_id, name, target_id, namespace FROM links JOIN pages ON id = page_id"
    rows = [row for page_id in saved for row in tx.rows(f"{select} WHERE page_id = ?", page_id)]
    rows += [row for name in changed_names for row in tx.rows(f"{select} WHERE name = ?", name)]
    changed = set()
    for page_id, name, before, namespace in set(map(tuple, rows)):
        if (target := resolve(tx, namespace, name)) != before:
            tx.run(
                "UPDATE links SET target_id = ? WHERE page_id = ? AND name = ?",
                target,
                page_id,
                name,
            )
            changed.add(page_id)
    for page_id in changed | set(saved):
        linked = sorted({page.id for page in targets(tx, page_id).values()})
        tx.run("UPDATE pages SET linked = ? WHERE id = ?", " ".join(linked), page_id)
    return changed


def targets(tx: Transaction, page_id: str) -> dict[str, Page]:
    """Return the pages that a page links to, by the folded name in the link."""
    rows = tx.rows(
        "SELECT name, target_id FROM links WHERE page_id = ? AND target_id != page_id", page_id
    )
    linked = "id IN (SELECT target_id FROM links WHERE page_id = ?)"
    by_id = {page.id: page for page in pages.where(tx, linked, page_id)}
    return {name: by_id[target] for name, target in rows if target in by_id}


def backlinks(tx: Transaction, page_id: str) -> list[Page]:
    linking = "SELECT page_id FROM links WHERE target_id = ? AND page_id != target_id"
    return pages.where(tx, f"id IN ({linking})", page_id)


def memories_of(tx: Transaction, page: Page, visibilities: Sequence[str]) -> list[str]:
    """Return the ids of the memories that name a page, even those made before the page."""
    rows = tx.rows("SELECT name FROM page_names WHERE page_id = ?", page.id)
    naming = keywords.memories_naming(tx, [row[0] for row in rows], visibilities)
    return [PurePosixPath(name).name for name in naming]


def whole(tx: Transaction, visibilities: Sequence[str]) -> Graph:
    """Return every live page and visible memory, and the edges between them."""
    live = pages.live(tx)
    memories = tx.rows(
        "SELECT name, title FROM sources JOIN items i ON i.id = substr(name, 8)"
        " WHERE sources.kind = 'memory' AND sources.state = 'current'"
        f" AND i.visibility IN ({marks(visibilities)})",
        *visibilities,
    )
    nodes = [Node(page.id, page.title, page.path) for page in live]
    nodes += [
        Node(id=PurePosixPath(name).name, title=title, path=name, kind="memory")
        for name, title in memories
    ]
    edges = [(page.id, target) for page in live for target in page.linked.split()]
    if memories:
        for page in live:
            edges += [(memory, page.id) for memory in memories_of(tx, page, visibilities)]
    return Graph(nodes, edges)


def around(graph: Graph, page_id: str, depth: int) -> Graph:
    """Return the part of a graph that lies within `depth` links of a page, in either direction."""
    near = {page_id}
    for _ in range(depth):
        near |= {end for edge in graph.edges if not near.isdisjoint(edge) for end in edge}
    nodes = [node for node in graph.nodes if node.id in near]
    return Graph(nodes, [edge for edge in graph.edges if near.issuperset(edge)])

"""Run the fast tier over the sources that it has not seen in their present version."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from citevault.context import Context
from citevault.index import passages
from citevault.progress import Progress
from citevault.store import Row, Transaction
from citevault.wiki.compile import concepts_by_rule
from citevault.wiki.compile.concepts_by_rule import Sightings

BATCH = 100


@dataclass(frozen=True)
class Surveyed:
    id: int
    name: str
    namespace: str
    doc_type: str
    seen: Sightings
    spotted: list[dict[str, Any]]
    """What the fast model found: names, each with its aliases and related names."""


def sources(tx: Transaction, scope: str) -> list[Row]:
    """Everyone can read a page, so only what everyone can read is compiled."""
    return tx.rows(
        "SELECT id, name, namespace, doc_type, digest FROM sources WHERE kind = 'file'"
        " AND state = 'current' AND visibility = 'shared' AND ? IN ('all', namespace)"
        " ORDER BY name",
        scope,
    )


def known(tx: Transaction, finder: str) -> dict[int, tuple[str, str]]:
    """Each source's recipe and findings."""
    rows = tx.rows("SELECT source_id, recipe, found FROM sightings WHERE finder = ?", finder)
    return {source_id: (recipe, found) for source_id, recipe, found in rows}


def keep(tx: Transaction, source: Row, finder: str, recipe: str, found: str) -> None:
    # Through the source, so that one purged meanwhile leaves nothing.
    tx.run(
        "INSERT INTO sightings SELECT id, ?, ?, ? FROM sources WHERE id = ? AND state = 'current'"
        " ON CONFLICT (source_id, finder) DO UPDATE SET recipe = excluded.recipe,"
        " found = excluded.found",
        *(finder, recipe, found, source["id"]),
    )


def survey(context: Context, rows: Sequence[Row], progress: Progress) -> list[Surveyed]:
    with context.db.read() as tx:
        kept, spotted = known(tx, "structure"), known(tx, "model")
    due = [row for row in rows if kept.get(row["id"], ("",))[0] != _recipe(row)]
    for done in range(0, len(due), BATCH):
        progress("Finding concepts", done, len(due))
        batch = due[done : done + BATCH]
        with context.db.read() as tx:
            kept |= {row["id"]: (_recipe(row), json.dumps(vars(_sight(tx, row)))) for row in batch}
        with context.db.write() as tx:
            for row in batch:
                keep(tx, row, "structure", *kept[row["id"]])
    progress("Finding concepts", len(due), len(due))
    surveyed = []
    for row in rows:
        seen = Sightings(**json.loads(kept[row["id"]][1]))
        recipe, found = spotted.get(row["id"], ("", ""))
        by_model = json.loads(found) if recipe.startswith(row["digest"]) else []
        doc_type = seen.doc_type if row["doc_type"] == "auto" else row["doc_type"]
        surveyed.append(
            Surveyed(row["id"], row["name"], row["namespace"], doc_type, seen, by_model)
        )
    return surveyed


def _recipe(source: Row) -> str:
    return f"{source['digest']} {concepts_by_rule.VERSION} {source['name']}"


def _sight(tx: Transaction, source: Row) -> Sightings:
    select = "SELECT text FROM versions WHERE source_id = ? AND digest = ?"
    text = tx.value(select, source["id"], source["digest"])
    syntax = passages.syntaxes(tx, [source["id"]]).get(source["id"])
    if not text or not syntax:
        return Sightings()
    return concepts_by_rule.sight(source["name"], text, syntax)

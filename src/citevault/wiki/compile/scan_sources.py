"""Find and store the names in each source that has not been scanned in its present version."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from citevault.context import Context
from citevault.index import passages
from citevault.progress import Progress
from citevault.store import Row, Transaction, versions
from citevault.wiki.compile import concepts_by_rule
from citevault.wiki.compile.concepts_by_rule import SourceNames

BATCH = 100


class Scan(NamedTuple):
    """What one finder, "structure" or "model", found in a source."""

    recipe: str
    """The source's digest and the finder's version. A scan is redone when it changes."""
    found: str
    """As JSON."""


@dataclass(frozen=True)
class ScannedSource:
    id: int
    name: str
    namespace: str
    doc_type: str
    by_rule: SourceNames
    by_model: list[dict[str, Any]]
    """What the fast model found: names, each with its aliases and related names."""


def sources(tx: Transaction, scope: str) -> list[Row]:
    """List the files to compile. Everyone can read a page, so only shared ones count."""
    return tx.rows(
        "SELECT id, name, namespace, doc_type, digest FROM sources WHERE kind = 'file'"
        " AND state = 'current' AND visibility = 'shared' AND ? IN ('all', namespace)"
        " ORDER BY name",
        scope,
    )


def stored_scans(tx: Transaction, finder: str) -> dict[int, Scan]:
    """Return a finder's scans, by the ids of their sources."""
    rows = tx.rows("SELECT source_id, recipe, found FROM sightings WHERE finder = ?", finder)
    return {source_id: Scan(recipe, found) for source_id, recipe, found in rows}


def store_scan(tx: Transaction, source: Row, finder: str, scan: Scan) -> None:
    # Selected from the source's row, so that a source purged meanwhile leaves nothing.
    tx.run(
        "INSERT INTO sightings (source_id, finder, recipe, found)"
        " SELECT id, ?, ?, ? FROM sources WHERE id = ? AND state = 'current'"
        " ON CONFLICT (source_id, finder) DO UPDATE SET recipe = excluded.recipe,"
        " found = excluded.found",
        finder,
        scan.recipe,
        scan.found,
        source["id"],
    )


def scan_all(context: Context, rows: Sequence[Row], progress: Progress) -> list[ScannedSource]:
    """Scan by rule the sources that are due, and return what is known of all of them."""
    with context.db.read() as tx:
        by_rule = stored_scans(tx, "structure")
        by_model = stored_scans(tx, "model")
    due = [
        row for row in rows if row["id"] not in by_rule or by_rule[row["id"]].recipe != _recipe(row)
    ]
    for done in range(0, len(due), BATCH):
        progress("Finding concepts", done, len(due))
        batch = due[done : done + BATCH]
        with context.db.read() as tx:
            by_rule |= {row["id"]: _scan(tx, row) for row in batch}
        with context.db.write() as tx:
            for row in batch:
                store_scan(tx, row, "structure", by_rule[row["id"]])
    progress("Finding concepts", len(due), len(due))
    return [_scanned(row, by_rule[row["id"]], by_model.get(row["id"])) for row in rows]


def _scanned(source: Row, by_rule: Scan, by_model: Scan | None) -> ScannedSource:
    names = SourceNames(**json.loads(by_rule.found))
    concepts = []
    if by_model and by_model.recipe.startswith(source["digest"]):
        concepts = json.loads(by_model.found)
    return ScannedSource(
        id=source["id"],
        name=source["name"],
        namespace=source["namespace"],
        doc_type=names.doc_type if source["doc_type"] == "auto" else source["doc_type"],
        by_rule=names,
        by_model=concepts,
    )


def _recipe(source: Row) -> str:
    return f"{source['digest']} {concepts_by_rule.VERSION} {source['name']}"


def _scan(tx: Transaction, source: Row) -> Scan:
    text = versions.text_of(tx, source["id"], source["digest"])
    syntax = passages.syntaxes(tx, [source["id"]]).get(source["id"])
    names = SourceNames()
    if text and syntax:
        names = concepts_by_rule.find_names(source["name"], text, syntax)
    return Scan(_recipe(source), json.dumps(vars(names)))

"""Ask the `fast` model for each source's concepts, keeping only names that the source has."""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from pydantic import Field

from citevault.context import Context
from citevault.index import passages
from citevault.jobs import shared_steps
from citevault.llm.failures import CallFailed
from citevault.llm.model import Model
from citevault.llm.prompt import Output, Prompt, shown
from citevault.progress import Progress
from citevault.store import Row
from citevault.wiki.compile import scan_sources
from citevault.wiki.compile.boilerplate import is_concept
from citevault.wiki.text import names

ASKED_CONCEPTS = 8
MOST_NAMES = 16
# A small model overlooks much of a longer input.
CHUNK_TOKENS = 6000
# A server that fails this often in a row will not do better on the next thousand sources.
FAILURES = 3

STEP = "Reading for concepts"


class _Concept(Output):
    name: str
    aliases: list[str] = Field(max_length=MOST_NAMES)
    related: list[str] = Field(max_length=MOST_NAMES)


class Concepts(Output):
    concepts: list[_Concept] = Field(max_length=MOST_NAMES)


class ConceptFinder:
    """Reads the sources that this model and template have not read in their present version."""

    def __init__(self, context: Context, rows: Sequence[Row]) -> None:
        self._context = context
        self._template = context.models().template("concepts")
        self._instructions = self._template.render(Concepts, most_concepts=ASKED_CONCEPTS)
        self._name = context.settings.require_model("fast").name
        with context.db.read() as tx:
            scans = scan_sources.stored_scans(tx, "model")
        self._due = {
            str(row["id"]): row
            for row in rows
            if row["id"] not in scans or scans[row["id"]].recipe != self._recipe(row)
        }
        self._failures = 0

    def calls(self) -> int:
        """Count the model calls that `run` would make."""
        return sum(len(self._chunks(row)) for row in self._due.values())

    def run(self, progress: Progress, warnings: list[str]) -> None:
        """Read each source and commit its concepts, so that an interrupted run loses nothing."""
        share = self._context.settings.takes_several("fast")
        for reported in shared_steps.run(
            self._context.db, STEP, [*self._due], self._find_in, progress, share=share
        ):
            warnings += reported

    def assist(self, helper: shared_steps.Helper) -> None:
        """Take over some of the sources from a compile that another worker leads."""
        helper.help(self._context.db, self._due, self._find_in, lambda: self._failures)

    def _find_in(self, subject: str) -> list[str]:
        """Find and store the concepts of the source with this id. Returns warnings."""
        row = self._due[subject]
        if self._failures == FAILURES:
            return ["It was not asked about the remaining sources."]
        try:
            found = [concept for chunk in self._chunks(row) for concept in self._ask(row, chunk)]
        except CallFailed as error:
            self._failures += 1
            return [f"The model found no concepts in {row['name']}. {error}"]
        self._failures = 0
        with self._context.db.write() as tx:
            scan = scan_sources.Scan(self._recipe(row), json.dumps(found))
            scan_sources.store_scan(tx, row, "model", scan)
        return []

    @cached_property
    def _model(self) -> Model:
        return self._context.models().bind("fast")

    def _recipe(self, source: Row) -> str:
        return f"{source['digest']} {self._name} {self._template.digest}"

    def _chunks(self, source: Row) -> list[str]:
        """Pack a source's passages into as few prompts as will hold them."""
        with self._context.db.read() as tx:
            evidence = passages.of_source(tx, source["id"])
        spoken = [e for e in evidence if any(p.kind != "heading" for p in e.passage.parts)]
        room = min(self._model.room(self._instructions), CHUNK_TOKENS)
        chunks: list[str] = []
        left = 0
        for block in (shown(f"E{at + 1}", passage) for at, passage in enumerate(spoken)):
            size = self._model.count(f"{block}\n\n")
            if size <= left:
                chunks[-1] += f"\n\n{block}"
            else:
                chunks.append(block)
                left = room
            left -= size
        return chunks

    def _ask(self, source: Row, chunk: str) -> list[dict[str, Any]]:
        made_from = [(source["name"], source["digest"])]
        prompt = Prompt(
            template_digest=self._template.digest,
            instructions=self._instructions,
            material=chunk,
            sources=made_from,
        )
        reply = self._model.call(
            prompt, Concepts, purpose="concepts", priority="compile", attempts=2, reuse=True
        )
        text = f" {names.key(chunk)} "

        def grounded(given: list[str]) -> list[str]:
            tidy = [names.tidy(name) for name in given if len(name) <= names.TITLE_CHARS]
            return [name for name in tidy if is_concept(name) and f" {names.key(name)} " in text]

        return [
            {"name": name, "aliases": grounded(c.aliases), "related": grounded(c.related)}
            for c in reply.output.concepts
            for name in grounded([c.name])
        ]

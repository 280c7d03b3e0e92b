"""The fast tier with a model: concepts, aliases and relations, each found in the source's text."""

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

ASKED, MOST = 8, 16
# A small model overlooks much of a longer input.
CHUNK_TOKENS = 6000
# A server that fails this often in a row will not do better on the next thousand sources.
FAILURES = 3

STEP = "Reading for concepts"


class _Concept(Output):
    name: str
    aliases: list[str] = Field(max_length=MOST)
    related: list[str] = Field(max_length=MOST)


class _Concepts(Output):
    concepts: list[_Concept] = Field(max_length=MOST)


class Spotter:
    def __init__(self, context: Context, rows: Sequence[Row]) -> None:
        self._context = context
        self._template = context.models().template("concepts")
        self._instructions = self._template.render(most_concepts=ASKED)
        self._name = context.settings.require_model("fast").name
        with context.db.read() as tx:
            kept = scan_sources.known(tx, "model")
        self._due = {
            str(row["id"]): row
            for row in rows
            if kept.get(row["id"], ("",))[0] != self._recipe(row)
        }
        self._failures = 0

    def calls(self) -> int:
        return sum(len(self._chunks(row)) for row in self._due.values())

    def run(self, progress: Progress, warnings: list[str]) -> None:
        """Each source commits, and a response is reused, so an interrupted run loses nothing."""
        share = self._context.settings.takes_several("fast")
        for said in shared_steps.run(
            self._context.db, STEP, [*self._due], self._spot, progress, share=share
        ):
            warnings += said

    def assist(self, helper: shared_steps.Helper) -> None:
        helper.help(self._context.db, self._due, self._spot, lambda: self._failures)

    def _spot(self, subject: str) -> list[str]:
        """Returns warnings."""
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
            scan_sources.keep(tx, row, "model", self._recipe(row), json.dumps(found))
        return []

    @cached_property
    def _model(self) -> Model:
        return self._context.models().bind("fast")

    def _recipe(self, source: Row) -> str:
        return f"{source['digest']} {self._name} {self._template.digest}"

    def _chunks(self, source: Row) -> list[str]:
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
        prompt = Prompt(self._template.digest, self._instructions, chunk, made_from)
        reply = self._model.call(
            prompt, _Concepts, purpose="concepts", priority="compile", attempts=2, reuse=True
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

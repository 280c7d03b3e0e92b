"""What a model is sent and what it must send back. Instructions and material never mix."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict

from citevault.evidence import struck
from citevault.evidence.context import SEPARATOR, known_context
from citevault.evidence.passage import Evidence
from citevault.evidence.source import Citation

# Strict servers refuse a schema that has a default, or a field that is not required.
_LEFT_OUT = ("title", "description", "default", "examples")
_BOUNDS = {
    "minItems": "At least {} items.",
    "maxItems": "At most {} items.",
    "minLength": "At least {} characters.",
    "maxLength": "At most {} characters.",
    "minimum": "At least {}.",
    "maximum": "At most {}.",
}


@dataclass(frozen=True)
class Prompt:
    template_digest: str
    instructions: str
    material: str
    sources: Collection[tuple[str, str]] = ()
    """The names and digests of what the material was made from, so a purge finds the call."""
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For each output field named here, the only values that the schema allows."""
    author: str | None = None
    """If the material is someone's work for the model to judge: that one's `Reply.model`."""


class Output(BaseModel):
    """The base of what a model may send. A field with a default is still asked for."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


def schema_of(shape: type[Output], choices: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    """Build the JSON schema of `shape`, with references inlined: not all servers follow them."""
    schema = dict(_generated(shape))
    definitions = schema.pop("$defs", {})

    def expand(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            node = definitions[node["$ref"].rpartition("/")[2]]
        node = {key: value for key, value in node.items() if key not in _LEFT_OUT}
        if "items" in node:
            node["items"] = expand(node["items"])
        if "properties" in node:
            node["properties"] = {key: expand(n) for key, n in node["properties"].items()}
            node["required"] = list(node["properties"])
            for key in node["properties"].keys() & choices.keys():
                node["properties"][key]["enum"] = list(choices[key])
        return node

    return expand(schema)


def portable_schema(schema: dict[str, Any]) -> dict[str, Any]:
    """Move what hosted services refuse as keywords into descriptions.

    The output is still validated against all of it.
    """
    node = {key: value for key, value in schema.items() if key not in _BOUNDS}
    notes = [words.format(schema[key]) for key, words in _BOUNDS.items() if key in schema]
    # OpenAI refuses a choice that needs an escape, as a file's name may.
    if "\\" in (choices := json.dumps(node.get("enum"), ensure_ascii=False)):
        del node["enum"]
        notes.append(f"One of {choices}.")
    if notes:
        node["description"] = " ".join(notes)
    if "items" in node:
        node["items"] = portable_schema(node["items"])
    if "properties" in node:
        node["properties"] = {
            name: portable_schema(part) for name, part in node["properties"].items()
        }
    return node


@cache
def _generated(shape: type[Output]) -> dict[str, Any]:
    return shape.model_json_schema()


def inline(text: str) -> str:
    """Quote text on one line, so that it cannot be mistaken for the prompt's own structure."""
    return json.dumps(text, ensure_ascii=False)


def numbered(start_line: int, text: str) -> Iterable[str]:
    """Put its line number before each line."""
    return (f"{number}| {line}" for number, line in enumerate(text.split("\n"), start_line))


def cited_lines(citation: Citation) -> list[str]:
    """Format a citation as numbered lines, after its source and all that governs its quote."""
    context = SEPARATOR.join(known_context(citation))
    heading = f"Evidence from {inline(citation.source)}, under {inline(context)}"
    return [heading, *numbered(citation.start_line, citation.quote)]


def shown(label: str, evidence: Evidence) -> str:
    """Format a passage as numbered lines, with the labels and table header that govern it."""
    passage = evidence.passage
    lines = [
        f"[{label}] {inline(evidence.source)}, under {inline(SEPARATOR.join(passage.headings))}"
    ]
    if evidence.kind == "memory":
        lines[0] += f", said by {inline(evidence.cite().locator or '')}"
    own_lines = range(passage.start_line, passage.start_line + passage.text.count("\n") + 1)
    outside = [(lead.line, lead.text) for lead in passage.leads if lead.line not in own_lines]
    for line, text in sorted([*outside, (passage.start_line, passage.text)]):
        lines += numbered(line, struck.blanked(text, passage.syntax, comments=False))
    return "\n".join(lines)

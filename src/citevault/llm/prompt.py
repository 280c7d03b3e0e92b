"""What a model is sent and what it must send back. Instructions and material never mix."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict

from citevault.evidence.passage import Evidence


@dataclass(frozen=True)
class Prompt:
    template_digest: str
    instructions: str
    material: str
    sources: Collection[tuple[str, str]] = ()
    """The names and digests of what the material was made from, for a purge to follow."""
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The only values that the schema offers for the output's fields of these names."""


class Output(BaseModel):
    """The base of what a model may send. Give no field a default: strict servers refuse that."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


def schema_of(shape: type[Output], choices: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    """With references written out, since not every server's grammar follows them."""
    schema = {**_generated(shape)}
    parts = schema.pop("$defs", {})

    def written_out(node: dict[str, Any]) -> dict[str, Any]:
        node = parts[node["$ref"].rpartition("/")[2]] if "$ref" in node else node
        node = {key: value for key, value in node.items() if key not in ("title", "description")}
        if "items" in node:
            node["items"] = written_out(node["items"])
        if "properties" in node:
            node["properties"] = {key: written_out(n) for key, n in node["properties"].items()}
            for key in node["properties"].keys() & choices.keys():
                node["properties"][key]["enum"] = [*choices[key]]
        return node

    return written_out(schema)


@cache
def _generated(shape: type[Output]) -> dict[str, Any]:
    return shape.model_json_schema()


def inline(text: str) -> str:
    """In quotes and on one line, so that it cannot pass for a part of the material's frame."""
    return json.dumps(text, ensure_ascii=False)


def numbered(start_line: int, text: str) -> Iterable[str]:
    return (f"{number}| {line}" for number, line in enumerate(text.split("\n"), start_line))


def shown(label: str, evidence: Evidence) -> str:
    """A passage as numbered lines, after the table header or list opening that it stands under."""
    passage = evidence.passage
    lines = [f"[{label}] {inline(evidence.source)}, under {inline(' › '.join(passage.headings))}"]
    if evidence.kind == "memory":
        lines[0] += f", said by {inline(evidence.cite().locator or '')}"
    for lead in passage.leads:
        if lead.line < passage.start_line:
            lines += numbered(*lead)
    return "\n".join([*lines, *numbered(passage.start_line, passage.text)])

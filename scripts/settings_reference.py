"""Write docs/settings-reference.md. A key's meaning is the string under its field in the schema."""

import ast
import inspect
import json
from collections.abc import Iterator
from dataclasses import MISSING, Field, fields
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args, get_origin

from citevault.settings import readers, schema
from citevault.settings.parameters import Parameter

HEAD = """\
<!-- Generated from src/citevault/settings/ by `make generate`. -->
# Settings reference

Every key of `citevault.toml`. [Settings](settings.md) tells where that file is.
"""
KINDS = {
    Any: "any",
    bool: "boolean",
    int: "integer ≥ 0",
    schema.Positive: "integer ≥ 1",
    float: "number ≥ 0",
    str: "text",
    Path: "path",
    schema.NameOrFolder: "text",
}


class Table(NamedTuple):
    name: str
    shape: type
    reader: str | None = None
    """The type of reader that it is for."""

    @property
    def keys(self) -> list[Field[Any]]:
        common = fields(schema.Reader) if self.reader else ()
        derived = ("url",) if self.shape is schema.StoreSettings else ()
        return [f for f in fields(self.shape) if f not in common and f.name not in derived]


def tables() -> Iterator[Table]:
    """Yield every table of citevault.toml, in the order of the reference."""
    for field in fields(schema.Settings):
        if field.name == "models":
            yield Table("models.ROLE", schema.ModelSettings)
        elif field.name not in ("vault", "file", "readers"):
            yield Table(field.name, _without_none(field.type))
    yield Table("readers.NAME", schema.Reader)
    for reader, shape in (readers.BUILT_IN | {"plug-in": readers.PlugIn}).items():
        table = Table("readers.NAME", shape, reader)
        yield table
        for field in table.keys:
            if field.name == "operations":
                yield Table("readers.NAME.operations.NAME", get_args(field.type)[1], reader)
    yield Table("readers.NAME.operations.NAME.parameters.NAME", Parameter)
    yield Table("readers.NAME.operations.NAME.where.NAME", readers.Where)


def takes(kind: Any) -> list[str]:
    """Describe a type's values: each of its choices, or else its one kind of value."""
    kind = _without_none(kind)
    if get_origin(kind) is Literal:
        return [f"`{json.dumps(choice)}`" for choice in get_args(kind)]
    if get_origin(kind) is tuple:
        return [f"list of {KINDS[get_args(kind)[0]]}s"]
    return ["table" if get_origin(kind) is dict else KINDS[kind]]


def is_required(field: Field[Any]) -> bool:
    return field.default is MISSING and field.default_factory is MISSING


def page() -> str:
    return "\n".join([HEAD, *(_section(table) for table in tables() if table.keys)])


def _section(table: Table) -> str:
    heading = f"## `[{table.name}]`"
    if table.reader:
        heading += f" of the type {table.reader}"
    lines = [heading, ""]
    if about := ast.get_docstring(_definition(table.shape)):
        lines += [" ".join(about.split()), ""]
    lines += ["| Key | Takes | Default | Meaning |", "|---|---|---|---|"]
    for field in table.keys:
        cells = (", ".join(takes(field.type)), _default(field), _meaning(table.shape, field.name))
        lines.append(f"| `{field.name}` | {' | '.join(cells)} |")
    return "\n".join([*lines, ""])


def _default(field: Field[Any]) -> str:
    if is_required(field):
        return "required"
    return "" if field.default in (MISSING, None, (), "") else f"`{json.dumps(field.default)}`"


def _meaning(shape: type, key: str) -> str:
    """Return the string that stands under a field in its class's source."""
    for owner in shape.__mro__[:-1]:
        for pair in pairwise(_definition(owner).body):
            match pair:
                case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(text)) if name == key:
                    return " ".join(str(text).split())
    raise LookupError(f"Describe {shape.__name__}.{key} in a string under its field.")


@cache
def _definition(shape: type) -> Any:
    return ast.parse(inspect.getsource(shape)).body[0]


def _without_none(kind: Any) -> Any:
    return get_args(kind)[0] if type(None) in get_args(kind) else kind


if __name__ == "__main__":
    Path("docs/settings-reference.md").write_text(page(), encoding="utf-8")

"""Sketch the JSON that a model must send, for services that ignore the request's schema."""

import json
from functools import cache
from typing import Any, Literal, get_args, get_origin

from citevault.llm.prompt import Output

_PLACEHOLDERS = {str: '"..."', int: "1", bool: "true | false"}


@cache
def reply_shape(shape: type[Output]) -> str:
    """Write a reply on one line. A field shows its first example, or else what it may hold."""
    fields = []
    for name, field in shape.model_fields.items():
        value = json.dumps(field.examples[0]) if field.examples else _value(field.annotation)
        fields.append(f'"{name}": {value}')
    return "{" + ", ".join(fields) + "}"


def _value(annotation: Any) -> str:
    origin = get_origin(annotation)
    if origin is list:
        return f"[{_value(get_args(annotation)[0])}]"
    if origin is Literal:
        # Every choice is shown, since a model leans towards one that stands alone.
        return " | ".join(map(json.dumps, get_args(annotation)))
    if issubclass(annotation, Output):
        return reply_shape(annotation)
    return _PLACEHOLDERS[annotation]

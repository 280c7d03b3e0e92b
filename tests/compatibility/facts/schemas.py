"""The MCP tools and the routes, from their JSON schemas."""

import asyncio
import json
import re
import tempfile
import threading
from contextlib import contextmanager

from citevault import Vault
from citevault.mcp.server import Server
from citevault.mcp.tools import caller
from citevault.server.app import build


def mcp_facts():
    async def listed(vault):
        caller.set(vault)
        return await Server().list_tools()

    with _empty_vault() as vault:
        tools = asyncio.run(listed(vault))
    return tool_facts({tool.name: tool.input_schema for tool in tools})


def openapi_facts():
    with _empty_vault() as vault:
        app = build(vault, threading.Event())
    yield from route_facts(app.openapi())
    # It describes neither the pages, which people bookmark, nor /mcp.
    for route in app.routes:
        if "GET" in getattr(route, "methods", ()):
            yield f"GET {route.path}"
        elif getattr(route, "path", "") == "/mcp":
            yield "POST /mcp"


def tool_facts(schemas):
    for name, schema in schemas.items():
        yield from _Schemas(schema.get("$defs", {})).taken(name, schema)


def route_facts(description):
    schemas = _Schemas(description.get("components", {}).get("schemas", {}))
    for path, methods in description["paths"].items():
        for method, operation in methods.items():
            yield (route := f"{method.upper()} {path}")
            yield f"{route} is {operation['operationId']}"
            for parameter in operation.get("parameters", ()):
                name = f"{parameter['in']} {parameter['name']}"
                yield from schemas.taken(f"{route} {name}", parameter["schema"])
                if parameter["required"]:
                    yield f"{route} requires {name}"
            body = operation.get("requestBody", {})
            if body.get("required"):
                yield f"{route} requires a body"
            for media, content in body.get("content", {}).items():
                yield from schemas.taken(f"{route} {media}", content["schema"])
            for status, response in operation["responses"].items():
                for media, content in response.get("content", {}).items():
                    yield from schemas.given(f"{route} -> {status} {media}", content.get("schema"))


class _Schemas:
    """What is taken may widen, so each of its types is a line. What is given may not."""

    def __init__(self, definitions):
        self._definitions = definitions

    def taken(self, place, schema):
        for option in _options(schema):
            if name := _name(option):
                yield f"{place}: {name}"
                yield from self.taken(f"sent {name}", self._defined(option))
            elif "properties" in option:
                yield place
                yield from (f"{place} requires {key}" for key in option.get("required", ()))
            else:
                yield from (f"{place}: {what}" for what in _choices(option) or [_type(option)])
            for suffix, part in _parts(option):
                yield from self.taken(place + suffix, part)

    def given(self, place, schema):
        options = _options(schema or {})
        yield f"{place}: {' | '.join(sorted({_name(o) or _type(o) for o in options}))}"
        for option in options:
            if name := _name(option):
                yield from self.given(name, self._defined(option))
            yield from (f"{place}: {choice}" for choice in _choices(option))
            for suffix, part in _parts(option):
                yield from self.given(place + suffix, part)

    def _defined(self, reference):
        return self._definitions[reference["$ref"].rpartition("/")[2]]


def _options(schema):
    return schema.get("anyOf", [schema])


def _name(schema):
    """FastAPI adds a suffix once a name is used both ways."""
    return re.sub(r".*/|-(In|Out)put$", "", schema.get("$ref", ""))


def _type(schema):
    return schema.get("type", "any")


def _choices(schema):
    return [*map(json.dumps, [schema["const"]] if "const" in schema else schema.get("enum", ()))]


def _parts(schema):
    parts = [(f".{key}", part) for key, part in schema.get("properties", {}).items()]
    parts += [(f"[{at}]", part) for at, part in enumerate(schema.get("prefixItems", ()))]
    parts += [("[]", schema.get("items")), ("{}", schema.get("additionalProperties"))]
    return [(suffix, part) for suffix, part in parts if isinstance(part, dict)]


@contextmanager
def _empty_vault():
    with tempfile.TemporaryDirectory() as folder, Vault.open(folder, create=True) as vault:
        yield vault

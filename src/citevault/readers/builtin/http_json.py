"""Fixed GETs of a JSON service. An argument is only ever one segment of a path, or one value."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from urllib.parse import quote

from citevault.readers.builtin.http_get import Fetcher, objects, secret
from citevault.readers.builtin.user_defined import at, declared, projected
from citevault.readers.operation import Observed, Operation, ReadFailed, Request
from citevault.settings.readers import CALLER, IN_PATH, Get, HttpJson


def operations(reader: HttpJson) -> list[Operation]:
    return [
        declared(name, get, partial(_read, reader, get)) for name, get in reader.operations.items()
    ]


def _read(reader: HttpJson, get: Get, request: Request) -> Observed:
    owner = reader.owners.get(request.caller, request.caller)
    values = {name: _text(value) for name, value in request.arguments.items()} | {CALLER: owner}
    query = {
        key: IN_PATH.sub(lambda name: values[name[1]], pattern)
        for key, pattern in get.query.items()
        if values.keys() >= set(IN_PATH.findall(pattern))
    }
    path = IN_PATH.sub(lambda name: _segment(values[name[1]]), get.path)
    reply = Fetcher(request, reader.url, _headers(reader)).json(path, query)
    found = at(reply, get.rows) if get.rows else reply
    rows = objects([found] if isinstance(found, dict) else found, "rows")
    seen = projected(get, rows, owner, at(reply, get.observed_at or ""))
    total = at(reply, get.total or "")
    if not isinstance(total, int) or total <= len(seen.rows):
        return seen
    if get.policy != "owner":
        return replace(seen, total=total, missing=[])
    cut = ["The service gave only one page, so there may be more."] * (total > len(rows))
    return replace(seen, missing=seen.missing or cut)


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _segment(value: str) -> str:
    """Some servers decode a path before they route it, so escaping alone is not enough."""
    if not value.strip(".") or any(mark in value for mark in "/\\%;"):
        raise ReadFailed("forbidden", "A value in the path may not be dots, or hold / \\ % or ;.")
    return quote(value, safe="")


def _headers(reader: HttpJson) -> Mapping[str, str]:
    if not reader.token_env:
        return {}
    token = secret(reader.token_env)
    if reader.token_header:
        return {reader.token_header: token}
    return {"Authorization": f"Bearer {token}"}

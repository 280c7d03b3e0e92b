"""The `http-json` reader: fixed GETs, in which an argument is one path segment or one value."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from urllib.parse import quote

from citevault.readers.builtin.http_get import Fetcher, objects, secret
from citevault.readers.builtin.user_defined import allowed_rows, declared_operation, value_at
from citevault.readers.operation import Observed, Operation, ReadFailed, Request
from citevault.settings.readers import CALLER, IN_PATH, Get, HttpJson


def operations(reader: HttpJson) -> list[Operation]:
    return [
        declared_operation(name, get, partial(_read, reader, get))
        for name, get in reader.operations.items()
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
    found = value_at(reply, get.rows) if get.rows else reply
    rows = objects([found] if isinstance(found, dict) else found, "rows")
    observed = allowed_rows(get, rows, request, owner, value_at(reply, get.observed_at or ""))
    total = value_at(reply, get.total or "")
    if not isinstance(total, int) or total <= len(observed.rows):
        return observed
    if get.policy != "owner" and not get.where.keys() & request.arguments.keys():
        return replace(observed, total=total, missing=[])
    # The total counts other owners' rows too, or those that `where` left out, so it is not given.
    if total > len(rows) and not observed.missing:
        return replace(observed, missing=["The service gave only one page, so there may be more."])
    return observed


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _segment(value: str) -> str:
    """Escape a path segment. Some servers decode before they route, so `/` is refused too."""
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

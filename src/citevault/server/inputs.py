"""What the routes have in common: the caller's vault, strict bodies and pages of a list."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, TypeVar

from fastapi import Depends, Header, Query, Request
from fastapi.openapi.utils import get_openapi
from pydantic import BaseModel, ConfigDict

from citevault.errors import InvalidInput
from citevault.jobs.kinds import Priority
from citevault.vault import Vault

Row = TypeVar("Row")
Scope = Literal["all", "self", "world"]
MOST_ROWS = 1000
MOST_SKIPPED = 98_000
_query_types: dict[str, dict[str, str | None]] = {}
"""A cache: by route name, the type of each query parameter."""


async def _vault(request: Request) -> Vault:
    vault: Vault = request.state.authentication.vault
    return vault


async def _raw_bytes(request: Request) -> int:
    return len(await request.body())


RawBytes = Annotated[int, Depends(_raw_bytes)]
Caller = Annotated[Vault, Depends(_vault)]
Key = Annotated[
    str | None,
    Header(alias="Idempotency-Key", description="With the same key, a repeat is the same job."),
]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class JobBody(Body):
    priority: Priority = "normal"


@dataclass(frozen=True)
class Paged:
    next_offset: int | None
    """None on the last page."""


@dataclass(frozen=True)
class Window:
    """The part of a list that a request asks for."""

    offset: int
    limit: int

    @property
    def rows_needed(self) -> int:
        """How many rows to fetch from the start, to tell whether there is a next page."""
        return self.offset + self.limit + 1

    def page_of(self, rows: Sequence[Row]) -> list[Row]:
        return list(rows[self.offset : self.offset + self.limit])

    def next_offset(self, rows: Sequence[Row]) -> int | None:
        """Return where the next page starts, or None if there are no more rows."""
        end = self.offset + self.limit
        return end if len(rows) > end else None


async def _window(
    offset: Annotated[int, Query(ge=0, le=MOST_SKIPPED)] = 0,
    limit: Annotated[int, Query(ge=1, le=MOST_ROWS)] = 100,
) -> Window:
    return Window(offset, limit)


Paging = Annotated[Window, Depends(_window)]


async def only_known_parameters(request: Request) -> None:
    """Refuse an unknown or repeated query parameter. FastAPI would drop a mistyped filter."""
    if not request.query_params:
        return
    known = _query_types_of(request)
    for name, count in Counter(name for name, _ in request.query_params.multi_items()).items():
        if name not in known:
            hint = f"It takes: {', '.join(known) or 'none'}."
            raise InvalidInput(f"This route has no parameter {name[:60]!r}.", hint)
        if count > 1 and known[name] != "array":
            raise InvalidInput(f"The parameter {name} is given twice.", "Give it once.")


def _query_types_of(request: Request) -> dict[str, str | None]:
    route = request.scope["route"]
    if route.name not in _query_types:
        [methods] = get_openapi(title="-", version="-", routes=[route])["paths"].values()
        _query_types[route.name] = {
            parameter["name"]: parameter["schema"].get("type")
            for parameter in methods[request.method.lower()].get("parameters", [])
            if parameter["in"] == "query"
        }
    return _query_types[route.name]

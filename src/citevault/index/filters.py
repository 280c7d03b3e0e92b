"""Which sources a search may look in."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from citevault.errors import InvalidInput
from citevault.index.passages import tag_key
from citevault.store import marks, under

NAMESPACES = ("self", "world")
_PASSAGES = "SELECT p.id FROM sources s CROSS JOIN passages p WHERE p.source_id = s.id"
_MEMORIES = "s.id IN (SELECT source_id FROM memories WHERE {})"

Sql = tuple[str, list[Any]]


def project_key(project: str | None) -> str:
    """Normalise a project's name, so that case and spacing do not count."""
    return " ".join(unicodedata.normalize("NFKC", project or "").casefold().split())


class Shortlist(NamedTuple):
    """Some whole sources and some single passages, by their ids."""

    sources: Sequence[int]
    passages: Sequence[int]

    def sql(self) -> Sql:
        """Select their ids. One may come twice, since the database is slow to drop repeats."""
        select = f"SELECT id FROM passages WHERE source_id IN ({marks(self.sources)})"
        if self.passages:
            select += f" UNION ALL SELECT id FROM passages WHERE id IN ({marks(self.passages)})"
        return select, [*self.sources, *self.passages]

    def condition(self) -> Sql:
        either = f"(s.id IN ({marks(self.sources)}) OR p.id IN ({marks(self.passages)}))"
        return either, [*self.sources, *self.passages]


@dataclass(frozen=True)
class Filter:
    visibilities: Sequence[str]
    scope: str = "all"
    path: str | None = None
    """A source's name, or a folder of them."""
    tags: Sequence[str] = ()
    without: Sequence[str] = ()
    """The paths of files to leave out."""
    kind: str | None = None
    """Only files, or only pages."""
    project: str | None = None
    """Only this project's memories."""
    working_on: str | None = None
    """All but the memories of other projects."""
    as_of: float | None = None
    """Only the memories that were live then."""
    withheld_memories: Sequence[str] = ()
    """The ids of memories to leave out."""
    shortlist: Shortlist | None = None
    """Only these, which have passed the rest of the filter already."""

    def __post_init__(self) -> None:
        validate_scope(self.scope)

    @property
    def is_narrowed(self) -> bool:
        """Whether it asks for only some of the sources."""
        return self.scope != "all" or any((self.path, self.tags, self.project, self.as_of))

    def sql(self, passage_id: str) -> Sql:
        """A condition on the expression `passage_id`, with its values."""
        hidden, values = self.hidden()
        return self._and_wanted(f"{passage_id} NOT IN ({hidden})", values, passage_id)

    def joined(self, passage_id: str) -> Sql:
        """As `sql`, but with a join, since a long NOT IN takes quadratic time in PostgreSQL."""
        hidden, values = self.hidden()
        sql = f"NOT EXISTS (SELECT 1 FROM ({hidden}) AS hidden WHERE hidden.id = {passage_id})"
        return self._and_wanted(sql, values, passage_id)

    def _and_wanted(self, sql: str, values: list[Any], passage_id: str) -> Sql:
        wanted = self.wanted()
        if not wanted:
            return sql, values
        select, wanted_values = wanted
        return f"{sql} AND {passage_id} IN ({select})", [*values, *wanted_values]

    def hidden(self) -> Sql:
        """Selects the passages to leave out. They are few, and an index lists their sources."""
        sql = (
            f"{_PASSAGES} AND (visibility != 'shared' OR state = 'archived')"
            f" AND (visibility NOT IN ({marks(self.visibilities)}) OR (state = 'archived' AND ?))"
        )
        values = [*self.visibilities, self.as_of is None]
        if self.working_on:
            sql += f" UNION ALL {_PASSAGES} AND {_MEMORIES.format('project_key NOT IN (?, ?)')}"
            values += ["", project_key(self.working_on)]
        if self.withheld_memories:
            named = _MEMORIES.format(f"id IN ({marks(self.withheld_memories)})")
            sql += f" UNION ALL {_PASSAGES} AND {named}"
            values += self.withheld_memories
        return sql, values

    def wanted(self) -> Sql | None:
        """Select the passages that the search is limited to. None if it is not limited."""
        if self.shortlist:
            return self.shortlist.sql()
        condition, values = self.condition()
        return (f"{_PASSAGES} AND {condition}", values) if values else None

    def condition(self) -> Sql:
        """What `wanted` selects, as a condition on a passage `p` and its source `s`."""
        if self.shortlist:
            return self.shortlist.condition()
        conditions: list[Sql] = []
        if self.scope != "all":
            # `|| ''` keeps SQLite off the scopes' index where another one narrows more.
            has_better_index = self.path or self.tags or self.project
            column = "namespace || ''" if has_better_index else "namespace"
            conditions.append((f"{column} = ?", [self.scope]))
        if self.path:
            conditions.append(under("name", self.path))
        if self.without:
            conditions.append(
                (f"coalesce(path, '') NOT IN ({marks(self.without)})", [*self.without])
            )
        if self.kind:
            conditions.append(("kind = ?", [self.kind]))
        for tag in self.tags:
            nested, values = under("tag", tag_key(tag))
            conditions.append((f"s.id IN (SELECT source_id FROM tags WHERE {nested})", values))
        if self.project:
            conditions.append((_MEMORIES.format("project_key = ?"), [project_key(self.project)]))
        if self.as_of is not None:
            live = "committed_at <= ? AND coalesce(ended_at, expires_at, ? + 1) > ?"
            conditions.append((_MEMORIES.format(live), [self.as_of] * 3))
        sql = " AND ".join(condition for condition, _ in conditions) or "TRUE"
        return sql, [value for _, values in conditions for value in values]


def validate_scope(scope: str) -> None:
    if scope not in ("all", *NAMESPACES):
        raise InvalidInput(f"There is no scope {scope!r}.", "Use all, self or world.")

"""Which sources a search may look in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from citevault.errors import InvalidInput
from citevault.index.passages import tag_key
from citevault.store import marks, under

NAMESPACES = ("self", "world")
_PASSAGES = "SELECT p.id FROM sources s CROSS JOIN passages p WHERE p.source_id = s.id"


@dataclass(frozen=True)
class Filter:
    visibilities: Sequence[str]
    scope: str = "all"
    path: str | None = None
    """A source's name, or a folder of them."""
    tags: Sequence[str] = ()
    without: str | None = None
    """The path of a file to leave out."""
    kind: str | None = None
    """Only files, or only pages."""

    def __post_init__(self) -> None:
        if self.scope not in ("all", *NAMESPACES):
            raise InvalidInput(f"There is no scope {self.scope!r}.", "Use all, self or world.")

    def sql(self, passage_id: str) -> tuple[str, list[Any]]:
        """A condition on the expression `passage_id`, with its values."""
        # Most sources are shared, so the hidden ones are the short list.
        sql = (
            f"{passage_id} NOT IN ({_PASSAGES} AND visibility NOT IN ({marks(self.visibilities)}))"
        )
        values: list[Any] = [*self.visibilities]
        wanted = ""
        if self.scope != "all":
            wanted += " AND namespace = ?"
            values.append(self.scope)
        if self.path:
            condition, more = under("name", self.path)
            wanted += f" AND {condition}"
            values += more
        if self.without:
            wanted += " AND coalesce(path, '') != ?"
            values.append(self.without)
        if self.kind:
            wanted += " AND kind = ?"
            values.append(self.kind)
        for tag in self.tags:
            condition, more = under("tag", tag_key(tag))  # with the tags nested under it
            wanted += f" AND s.id IN (SELECT source_id FROM tags WHERE {condition})"
            values += more
        return sql + (f" AND {passage_id} IN ({_PASSAGES}{wanted})" if wanted else ""), values

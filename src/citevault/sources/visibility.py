"""What is hidden from everyone but the owner.

For anyone else a removed, ignored, deleted or purged source has no name, digest or text. The one
exception is the lines that a live page, or a committed memory that they can see, still cites.
A file that was skipped has no name either. One that is only unavailable is not hidden.

A record that holds more of such a source than those lines is hidden with it: a draft, a page's
earlier text, an archived memory, a case, a retained read, an answer or a model call. None of this
is stored, so whatever was hidden comes back when its source does.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from citevault.access.principal import TAKEN_OUT
from citevault.sources import mentions
from citevault.sources.hidden_names import FILE_IS_OUT, SOURCE_IS_OUT, HiddenNames
from citevault.store import Row, Transaction, marks, versions

if TYPE_CHECKING:  # every search imports this module
    from citevault.store.activity_log import Act

Entry = TypeVar("Entry")

WITHHELD = "(Withheld: it concerns a source that was taken out.)"
"""Stands in for a part of a record whose other parts are shown."""

# What is cited may be hidden only if it is not current, or is a page's earlier text.
_MAY_BE_HIDDEN = "(s.state != 'current' OR (s.kind = 'page' AND s.digest != c.digest))"
# The cases' copies, but for pasted text and what a current file, memory or page plainly shows.
_DOUBTFUL_COPIES = (
    "SELECT case_id, c.path, c.origin_id, o.kind AS origin_kind, v.text FROM case_sources c"
    " JOIN versions v ON v.source_id = c.source_id LEFT JOIN sources o ON o.id = c.origin_id"
    " WHERE CASE WHEN c.origin_id IS NULL THEN c.path != ''"
    "  WHEN o.state != 'current' THEN TRUE"
    "  WHEN o.kind = 'page' THEN NOT EXISTS (SELECT 1 FROM versions live"
    "   WHERE live.source_id = o.id AND live.digest = o.digest AND instr(live.text, v.text) > 0)"
    "  ELSE o.kind NOT IN ('file', 'memory') END"
)


def shown_sources(visibilities: Sequence[str]) -> str:
    """An SQL condition on `sources s` that leaves out the files which were taken out."""
    return "TRUE" if TAKEN_OUT in visibilities else f"NOT {SOURCE_IS_OUT}"


def shown_files(visibilities: Sequence[str]) -> str:
    """An SQL condition on `files f` that leaves out what was skipped."""
    return "TRUE" if TAKEN_OUT in visibilities else f"NOT {FILE_IS_OUT}"


class Hidden:
    """Says whether a thing is hidden from a reader. It lasts for one transaction.

    For the owner the answer is always no, and costs no query.
    """

    def __init__(self, tx: Transaction, visibilities: Sequence[str]) -> None:
        self._tx = tx
        self._visibilities = visibilities
        self.applies = TAKEN_OUT not in visibilities
        self._names = HiddenNames(tx)
        self._answers: dict[tuple[object, ...], bool] = {}

    def masked_path(self, path: str) -> str:
        """A path on disk as the reader may see it. Only the owner sees a credential in it."""
        if not self.applies:
            return path
        from citevault.evidence.secrets.typed import masked_path  # a search does not load it

        return masked_path(path)

    def version(self, source: Row, digest: str) -> bool:
        """Whether this version of a row of `sources` is hidden as a whole."""
        return self._once(("version", source["id"], digest), lambda: self._version(source, digest))

    def lines(self, source: Row, digest: str, start: int, end: int) -> bool:
        """Whether any of these lines is hidden."""
        return self.version(source, digest) and not self._is_published(source, digest, start, end)

    def named_version(self, name: str, digest: str, lines: tuple[int, int] | None = None) -> bool:
        """Whether a version, or some lines of it, is hidden, given the name that it had."""
        return self._once(("named", name, digest, lines), lambda: self._named(name, digest, lines))

    def holder(self, holder: str) -> bool:
        """Whether a holder in the table of citations cites hidden lines."""
        return self._once(("holder", holder), lambda: self._holder(holder))

    def holders(self, prefix: str) -> set[str]:
        """The holders that begin so and cite hidden lines, each without the prefix."""
        if not self.applies:
            return set()
        rows = self._tx.rows(
            "SELECT DISTINCT holder FROM citations c JOIN sources s ON s.id = c.source_id"
            f" WHERE holder >= ? AND holder < ? AND {_MAY_BE_HIDDEN}",
            prefix,
            prefix[:-1] + chr(ord(prefix[-1]) + 1),
        )
        return {holder.removeprefix(prefix) for (holder,) in rows if self.holder(holder)}

    def item(self, item_id: str) -> bool:
        """Whether a draft, a plan or a memory is hidden, in whatever state it is."""
        return self._once(("item", item_id), lambda: self._item(item_id))

    def pending_items(self) -> set[str]:
        """The ids of the hidden items that await review."""
        if not self.applies:
            return set()
        rows = self._tx.rows(
            "SELECT DISTINCT i.id, holder FROM items i"
            " JOIN citations c ON holder IN ('draft:' || i.id, i.kind || ':' || i.id)"
            " JOIN sources s ON s.id = c.source_id"
            f" WHERE i.state = 'pending' AND {_MAY_BE_HIDDEN}"
        )
        return {item_id for item_id, holder in rows if self.holder(holder)}

    def page(self, page_id: str) -> bool:
        """Whether a page is hidden. Only an archived one can be, since its title may tell too."""
        archived = "SELECT 1 FROM pages WHERE id = ? AND NOT live"
        return self._once(
            ("page", page_id),
            lambda: bool(self._tx.value(archived, page_id)) and self.holder(f"history:{page_id}"),
        )

    def title(self, title: str) -> bool:
        """Whether no live page has this title, and the latest draft that has it is hidden."""
        if not self.applies or self._tx.value(
            "SELECT 1 FROM pages WHERE live AND title = ?", title
        ):
            return False
        latest = self._tx.value(
            "SELECT id FROM items WHERE kind = 'page' AND title = ?"
            " ORDER BY created_at DESC LIMIT 1",
            title,
        )
        return bool(latest) and self.item(latest)

    def case(self, case_id: str) -> bool:
        """Whether a case's text is hidden, because it holds a copy of a hidden source."""
        return bool(self.cases([case_id]))

    def cases(self, case_ids: Sequence[str]) -> set[str]:
        """Those of the cases whose text is hidden."""
        if not self.applies:
            return set()
        if new := [each for each in case_ids if ("case", each) not in self._answers]:
            copies: dict[str, list[Row]] = {case_id: [] for case_id in new}
            for row in self._tx.rows(f"{_DOUBTFUL_COPIES} AND case_id IN ({marks(new)})", *new):
                copies[row["case_id"]].append(row)
            for case_id, rows in copies.items():
                self._once(("case", case_id), partial(any, map(self._is_hidden_copy, rows)))
        return {case_id for case_id in case_ids if self._answers["case", case_id]}

    def call(self, call_id: int) -> bool:
        """Whether a model call's bodies are hidden. A model is shown more than is ever cited."""
        if not self.applies:
            return False
        shown = self._tx.rows("SELECT source, digest FROM call_sources WHERE call_id = ?", call_id)
        return any(self.named_version(name, digest) for name, digest in shown)

    def read(self, read: Row, reader: str) -> bool:
        """Whether a retained read is hidden from the principal of that name."""
        if not self.applies:
            return False
        if self.named_version(read["name"], read["digest"]):
            return True
        from citevault.sources import hidden_reads  # a search does not load it

        record = json.loads(read["record"])
        is_own = read["principal"] == reader
        return not is_own and hidden_reads.asked_for_one(self._tx, read["name"], record)

    def name(self, name: str) -> bool:
        """Whether only hidden sources and files have, or had, this name."""
        return self.applies and name.rstrip("/") in self._names.names

    def known_names(self, names: Iterable[str]) -> set[str]:
        """Those of the names that something which is shown has, or had.

        This is stricter than `name`: a file that was never indexed leaves no trace when it goes.
        """
        return self._names.known(names) if self.applies else set(names)

    def acts(self, acts: Sequence[Act]) -> set[Act]:
        """Those that were done to something hidden. An id tells nothing, but a name does."""
        if not self.applies:
            return set()
        known = self.known_names(act.subject for act in acts)
        return {act for act in acts if self._act(act, is_known=act.subject in known)}

    def path(self, path: str) -> bool:
        """Whether a path is, lies in or holds something hidden, and leads to nothing else."""
        return self.applies and self._names.has_path(path)

    def is_told_by(self, value: Any) -> bool:
        """Whether a text, or a record made of dataclasses or JSON, gives something hidden away.

        It does if it cites hidden lines, or names a hidden source, item or page.
        """
        if not self.applies:
            return False
        mentioned = mentions.of_record(value)
        if any(map(self._citation, mentioned.citations)):
            return True
        if any(self.item(found) or self.page(found) for found in mentioned.ids):
            return True
        published = {citation["source"] for citation in mentioned.citations}
        return bool(self._names.in_text(mentioned.text) - published)

    def without(self, entries: Iterable[Entry]) -> list[Entry]:
        """The entries that give nothing hidden away."""
        return [entry for entry in entries if not self.is_told_by(entry)]

    def _once(self, key: tuple[object, ...], find_out: Callable[[], bool]) -> bool:
        if not self.applies:
            return False
        if key not in self._answers:
            self._answers[key] = False  # records may cite each other in a circle
            self._answers[key] = find_out()
        return self._answers[key]

    def _act(self, act: Act, *, is_known: bool) -> bool:
        if act.action in ("removed", "purged"):  # perhaps a folder, of which no row is left
            return not is_known
        if act.action in ("added", "updated", "unchanged", "moved") and act.digest:
            was_taken_out = act.subject in self._names.former
            return not is_known or (was_taken_out and self.named_version(act.subject, act.digest))
        return self.name(act.subject)

    def _version(self, source: Row, digest: str) -> bool:
        if source["state"] == "purged":
            return bool(source["kind"] != "memory")  # a purged memory has nothing left but its id
        match source["kind"]:
            case "file":
                return bool(source["state"] != "current")
            case "memory":
                memory = source["name"].removeprefix("memory/")
                return source["state"] != "current" and self.holder(f"memory:{memory}")
            case "page":
                is_live = source["state"] == "current" and source["digest"] == digest
                return not is_live and self._earlier_page(source["id"])
            case "case":
                select = "SELECT case_id FROM case_sources WHERE source_id = ?"
                return self.case(self._tx.value(select, source["id"]))
            case "read":
                return self._read(source, digest)
        return False

    def _named(self, name: str, digest: str, lines: tuple[int, int] | None) -> bool:
        if not digest:  # how a call names the conversation whose earlier answers it was shown
            select = "SELECT id FROM sources WHERE name = ? AND kind = 'conversation'"
            return any(
                self.holder(f"conversation:{number}") or self.holders(f"conversation:{number}:")
                for (number,) in self._tx.rows(select, name)
            )
        sources = self._tx.rows(
            "SELECT s.*, v.digest AS retained FROM source_names n"
            " JOIN sources s ON s.id = n.source_id"
            " LEFT JOIN versions v ON v.source_id = s.id AND v.digest = ? WHERE n.name = ?",
            digest,
            name,
        )
        if holding := [source for source in sources if source["retained"]]:
            if lines:
                return all(self.lines(source, digest, *lines) for source in holding)
            return all(self.version(source, digest) for source in holding)
        # The version was pruned, so it may be of any source that ever had the name.
        return not sources or any(self.version(source, digest) for source in sources)

    def _citation(self, cited: dict[str, Any]) -> bool:
        lines = cited["start_line"], cited["end_line"]
        return self.named_version(cited["source"], cited["digest"], lines)

    def _is_published(self, source: Row, digest: str, start: int, end: int) -> bool:
        ranges = self._tx.rows(
            "SELECT start_line, end_line FROM citations WHERE source_id = ? AND digest = ?"
            " AND (holder LIKE 'page:%' OR (holder LIKE 'memory:%' AND EXISTS ("
            "  SELECT 1 FROM memories WHERE id = substr(holder, 8) AND state = 'committed'"
            f" AND visibility IN ({marks(self._visibilities)}))))"
            " ORDER BY start_line",
            source["id"],
            digest,
            *self._visibilities,
        )
        wanted = start
        for first, last in ranges:
            if first <= wanted <= last:
                wanted = last + 1
        return start <= end < wanted

    def _holder(self, holder: str) -> bool:
        rows = self._tx.rows(
            "SELECT s.*, c.digest AS cited, start_line, end_line"
            " FROM citations c JOIN sources s ON s.id = c.source_id"
            f" WHERE holder = ? AND {_MAY_BE_HIDDEN}"
            # A citation is bound to every source that had its name and its text.
            " AND NOT EXISTS (SELECT 1 FROM citations twin JOIN sources t ON t.id = twin.source_id"
            "  WHERE twin.holder = c.holder AND twin.digest = c.digest AND t.id != s.id"
            "  AND t.name = s.name AND t.state = 'current')",
            holder,
        )
        return any(
            self.lines(row, row["cited"], row["start_line"], row["end_line"]) for row in rows
        )

    def _item(self, item_id: str) -> bool:
        item = self._tx.row("SELECT kind, state, payload FROM items WHERE id = ?", item_id)
        if not item:
            return False
        if item["kind"] != "page":
            return self.holder(f"{item['kind']}:{item_id}")
        if item["state"] == "pending":
            return self.holder(f"draft:{item_id}")
        # A draft that was decided has released its citations.
        notes = json.loads(item["payload"])["content"]["notes"]
        return any(map(self._citation, notes.values()))

    def _earlier_page(self, source_id: int) -> bool:
        """A page's file also quotes the pages that it was in dispute with."""
        page_id = self._tx.value("SELECT id FROM pages WHERE source_id = ?", source_id)
        disputes = self._tx.rows(
            "SELECT page_id, other_id FROM contradictions WHERE ? IN (page_id, other_id)", page_id
        )
        quoted = {page_id, *(side for dispute in disputes for side in dispute)}
        return any(self.holder(f"history:{page}") for page in quoted)

    def _is_hidden_copy(self, copy: Row) -> bool:
        text = copy["text"] or ""
        if copy["origin_kind"] == "file":  # `cases` leaves out the copies of current files
            return True
        if copy["origin_id"]:
            return self._copy_of_source(copy["origin_id"], text)
        return self._names.is_hidden_copy(copy["path"], text)

    def _copy_of_source(self, source_id: int, text: str) -> bool:
        [source] = self._tx.rows("SELECT * FROM sources WHERE id = ?", source_id)
        digests = versions.digests_with(self._tx, source_id, text) or [source["digest"]]
        return all(self.version(source, digest) for digest in digests)

    def _read(self, source: Row, digest: str) -> bool:
        from citevault.sources import hidden_reads  # a search does not load it

        read = self._tx.row(
            "SELECT operation, record, text FROM versions LEFT JOIN reads USING (source_id, digest)"
            " WHERE source_id = ? AND digest = ? ORDER BY reads.created_at DESC LIMIT 1",
            source["id"],
            digest,
        )
        if not read or read["text"] is None:
            return True
        record = json.loads(read["record"] or "{}")
        if record.get("path") and self._names.is_hidden_copy(record["path"], read["text"]):
            return True
        if hidden_reads.shows_one(self._tx, source["name"], read["text"], record):
            return True
        if hidden_reads.shows_copy(self._tx, read["text"], record):
            return True
        # Only a read of the vault's own records names sources. It may outlive its row in `reads`.
        return (read["operation"] or "vault.").startswith("vault.") and self.is_told_by(
            read["text"]
        )

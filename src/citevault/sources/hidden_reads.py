"""Whether a retained read by the project or the git reader shows a hidden file, or a copy."""

import re
from typing import Any

from citevault.evidence.quotations import Quotations
from citevault.sources.taken_out_files import TakenOutFiles
from citevault.sources.taken_out_texts import Imprint, TakenOutTexts
from citevault.store import Transaction, live_reads, marks

_OF_FILES = re.compile(r"\.(project_list|project_search|git_\w+)$")
_MESSAGE = re.compile(r"(?:; subject|^message): (.*)", re.MULTILINE)


def shows_one(tx: Transaction, name: str, text: str, record: dict[str, Any]) -> bool:
    """Whether its rows do. Its record may be gone, or be from before files were recorded."""
    if not _OF_FILES.search(name):
        return False
    # Ids hold when a file is renamed or the vault is moved. Paths, for what was indexed later.
    ids = record.get("sources", [])
    if tx.value(f"SELECT 1 FROM sources WHERE id IN ({marks(ids)}) AND state != 'current'", *ids):
        return True
    files = TakenOutFiles(tx, record.get("folder"))
    if any(files.has(row.name) for row in live_reads.file_rows(text)):
        return True
    return files.are_named_in("\n".join(_MESSAGE.findall(text)))


def shows_copy(tx: Transaction, text: str, record: dict[str, Any]) -> bool:
    """Whether it has lines of a file that is a copy of a removed or purged source."""
    if "imprints" in record:
        if not record["imprints"]:
            return False
        copies = TakenOutTexts.for_reader(tx, record.get("folder"), is_owner=False)
        return any(copies.has(Imprint(*imprint)) for imprint in record["imprints"])
    # The record is gone, or is from before imprints were kept, so only the words can tell.
    removed = tx.rows(
        "SELECT text FROM exclusions e JOIN versions v USING (source_id, digest)"
        " WHERE bars_copies AND text IS NOT NULL"
    )
    return Quotations(words for (words,) in removed).are_in(text)


def asked_for_one(tx: Transaction, name: str, record: dict[str, Any]) -> bool:
    """Whether its arguments or warnings do. Reads with the same rows differ in those."""
    if not _OF_FILES.search(name):
        return False
    files = TakenOutFiles(tx, record.get("folder"))
    path = record["arguments"].get("path")
    return bool(path and files.has(path)) or files.are_named_in("\n".join(record["warnings"]))

"""What a command promises when it reports success, and whether a vault has kept that."""

import json
import sys
from pathlib import Path

from citevault import Vault
from citevault.errors import NotFound

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from databases import stored

Promise = tuple[str, ...]
"""Its kind, and then what it is about."""


def broken(vault: Vault, promises: set[Promise]) -> list[Promise]:
    # The records are read first, since a search syncs, which would bring a lost source back.
    unrecorded = promises - recorded(vault)
    return sorted(promise for promise in unrecorded if not _holds(vault, promise))


def recorded(vault: Vault) -> set[Promise]:
    """The promises that the vault's lists bear out. It raises if the lock cannot be read."""
    files = vault.status().files
    pages = vault.wiki.pages().pages
    pins = vault.pins.all().statements
    conflicts = vault.conflicts.list(closed=True).findings
    return {
        *(("source", file.source) for file in files if file.digest),
        *(("version", file.source, file.digest) for file in files),
        *(("drafted", one.title) for one in [*pages, *vault.review.items().items]),
        *(("published", page.path) for page in pages if (vault.path / page.path).is_file()),
        *(("memory", memory.id) for memory in vault.memory.list().memories),
        *(("case", case.case, case.status) for case in vault.cases.list(limit=1000).cases),
        *(("pin", pin.file, pin.text) for pin in pins if pin.state != "open"),
        *(("stale", pin.file, pin.text) for pin in pins if pin.state == "stale"),
        *(("conflict", conflict.id) for conflict in conflicts),
        *(("dismissed", conflict.id) for conflict in conflicts if conflict.state == "dismissed"),
    }


def _holds(vault: Vault, promise: Promise) -> bool:
    match promise:
        case "found", source, word:
            return _is_found(vault, word, source)
        case "answer", task, output:
            response = vault.call_record(int(task.removeprefix("task-"))).response
            return response is not None and json.loads(response) == json.loads(output)
        case "purged", word:
            return word.encode() not in stored(vault) and not _is_found(vault, word)
    return False


def _is_found(vault: Vault, word: str, source: str | None = None) -> bool:
    try:
        hits = vault.search(word, mode="keyword", path=source, top_k=1).hits
    except NotFound:
        return False
    return any(word in hit.quote for hit in hits)

"""What a command promises when it reports success, and whether a vault has kept that."""

import json
import sys
from pathlib import Path

from citevault import Vault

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
            return source in _sources_with(vault, word)
        case "answer", task, output:
            response = vault.call_record(int(task.removeprefix("task-"))).response
            return response is not None and json.loads(response) == json.loads(output)
        case "purged", word:
            return word.encode() not in stored(vault) and not _sources_with(vault, word)
    return False


def _sources_with(vault: Vault, word: str) -> set[str]:
    hits = vault.search(word, mode="keyword", top_k=100).hits
    return {hit.source for hit in hits if word in hit.quote}

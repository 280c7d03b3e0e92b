"""Recognise what any vault wrote. Were it a source, a claim could be its own evidence."""

import json
import os
from pathlib import Path

from citevault.settings import FILE_NAME
from citevault.sources.skips import VAULT_OUTPUT
from citevault.store import index_page

MANIFEST_BYTES = 50_000_000
_ENDINGS = tuple(os.sep + name.replace("/", os.sep) for name in VAULT_OUTPUT)
_INDEX_ENDING = os.sep + index_page.PATH.replace("/", os.sep)


def reason_to_skip(path: str, *, is_folder: bool) -> str | None:
    """Why a path is no evidence, if it is a vault's own or an exported pack or bundle."""
    if path.endswith(_ENDINGS) and _is_in_a_vault(path):
        return "It belongs to a vault."
    if path.endswith(_INDEX_ENDING) and index_page.was_generated(Path(path)):
        return "It is the index page of a vault's wiki."
    if is_folder and _is_export(Path(path)):
        return "It is a pack or a bundle that a vault exported."
    return None


def _is_in_a_vault(path: str) -> bool:
    folders = (path.removesuffix(ending) for ending in _ENDINGS if path.endswith(ending))
    return any(Path(folder, FILE_NAME).is_file() for folder in folders)


def _is_export(folder: Path) -> bool:
    manifest = folder / "manifest.json"
    try:
        if not manifest.is_file() or manifest.stat().st_size > MANIFEST_BYTES:
            return False
        fields = json.loads(manifest.read_bytes())
    except (OSError, ValueError, RecursionError):
        return False
    return (
        isinstance(fields, dict)
        and fields.keys() == {"format", "created", "files"}
        and isinstance(fields["files"], dict)
        and any(name in fields["files"] for name in ("claims.json", "request.json"))
    )

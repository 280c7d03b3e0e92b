"""Mask the files that no longer follow the database: exported packs, and edits that were kept."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from citevault.evidence.secrets import mask
from citevault.evidence.source import digest_of
from citevault.maintenance.old_secrets.replacer import Replacer
from citevault.store import Transaction, bundles, edits, outbox
from citevault.wiki.folders import DRAFTS


def learn_from_packs(vault: Path, replacer: Replacer) -> Iterator[str]:
    """Learn from the sources that only a pack still has. Yields those packs' names."""
    for pack in _packs(vault):
        for file in _files(pack / "sources"):
            text = file.read_bytes().decode(errors="replace")
            if digest_of(text) not in replacer.digests and (masked := mask(text)).found:
                replacer.learn(text, masked)
                yield f"packs/{pack.name}"


def rewrite(tx: Transaction, vault: Path, replacer: Replacer) -> None:
    """Mask the packs, the kept files, and the drafts and memories that a person has edited."""
    for pack in _packs(vault):
        _rewrite_pack(pack, replacer)
    edited = _edited(tx, vault)
    # They are masked where they lie, and stay edits that wait to be taken in.
    tx.run_many("DELETE FROM outbox WHERE path = ?", [(path,) for path in edited])
    for file in [*_files(vault / outbox.KEPT), *(vault / path for path in edited)]:
        old = _read(file)
        if (new := replacer.markdown(old)) != old:
            _write(file, new)


def _edited(tx: Transaction, vault: Path) -> list[str]:
    """The drafts and memories that a person changed. In a copied vault, only the bytes tell."""
    seen = dict(map(tuple, tx.rows("SELECT path, hash FROM vault_files")))
    touched = [path for folder in (DRAFTS, "memory") for path in edits.unseen_in(tx, vault, folder)]
    return [path for path in touched if outbox.hash_of((vault / path).read_bytes()) != seen[path]]


def _packs(vault: Path) -> list[Path]:
    return sorted(manifest.parent for manifest in vault.glob(f"packs/*/{bundles.MANIFEST}"))


def _rewrite_pack(pack: Path, replacer: Replacer) -> None:
    """Mask a pack so that it still verifies. Each step can be repeated after a crash."""
    try:
        manifest = bundles.Manifest.model_validate_json((pack / bundles.MANIFEST).read_bytes())
    except ValueError:  # not a pack of ours
        return
    changes = {}
    for file in _files(pack):
        path = file.relative_to(pack).as_posix()
        old = _read(file)
        new_path, new = _replaced(path, old, replacer)
        if path != bundles.MANIFEST and new != old:
            changes[path] = new_path, new
            manifest.files.pop(path, None)
            manifest.files[new_path] = outbox.hash_of(new.encode(errors="surrogateescape"))
    if changes:
        _write(pack / bundles.MANIFEST, manifest.model_dump_json(indent=1))
    # The sources go last, since the secrets are learnt from them.
    for path in sorted(changes, key=lambda path: path.startswith("sources/")):
        new_path, new = changes[path]
        _write(pack / new_path, new)
        if new_path != path:
            (pack / path).unlink()


def _replaced(path: str, text: str, replacer: Replacer) -> tuple[str, str]:
    """The new path and text of a file in a pack."""
    if path.startswith("sources/"):
        masked = replacer.version(text)
        return bundles.source_path(digest_of(masked)), masked
    if path.endswith(".jsonl"):
        return path, "\n".join(map(replacer.stored, text.split("\n")))
    if path.endswith(".json"):
        new = replacer.stored(text)
        return path, text if new == text else json.dumps(json.loads(new), indent=1)
    return replacer.name(path), replacer.markdown(text)


def _files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if file.is_file() and not file.is_symlink())


def _read(file: Path) -> str:
    return file.read_bytes().decode(errors="surrogateescape")


def _write(file: Path, text: str) -> None:
    temporary = file.with_name(".masking.tmp")
    with temporary.open("wb") as stream:
        stream.write(text.encode(errors="surrogateescape"))
        stream.flush()
        os.fsync(stream.fileno())
    temporary.replace(file)

"""Check an exported pack by itself: its files, and every citation in its pages."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from citevault.errors import InvalidCitation, InvalidInput
from citevault.evidence.source import Source
from citevault.review.findings import Finding
from citevault.settings import absolute
from citevault.store.outbox import hash_of
from citevault.wiki.packs import snapshot
from citevault.wiki.text import pagefile
from citevault.wiki.text.content import Content, Verdict, key_of

Record = TypeVar("Record", bound=BaseModel)


@dataclass(frozen=True)
class PackCheck:
    pages: int
    citations: int
    findings: list[Finding]


def verify_pack(path: str | os.PathLike[str]) -> PackCheck:
    """It needs no vault and no model. It shows that the pack is consistent, not who made it."""
    folder = absolute(path)
    manifest = _record(folder, snapshot.MANIFEST, snapshot.Manifest)
    # Only what lies in the folder is opened, whatever paths the manifest names.
    present = {
        file.relative_to(folder).as_posix(): file
        for file in folder.rglob("*")
        if file.is_file() and not file.is_symlink()
    }
    findings = list(_file_faults(manifest, present))
    packed = _record(folder, snapshot.CLAIMS, snapshot.Claims).pages

    def text(name: str) -> str:
        return present[name].read_bytes().decode(errors="replace") if name in present else ""

    for page in packed:
        findings += _page_faults(page, text(page.path))
    cited = [(page, c) for page in packed for c in page.footnotes.values() if c.quote]
    source = Source("", "")
    for page, citation in sorted(cited, key=lambda pair: pair[1].digest):
        if source.digest != citation.digest:
            source = Source(citation.source, text(snapshot.source_path(citation.digest)))
        try:
            source.resolve(citation)
        except InvalidCitation as error:
            finding = Finding("bad_citation", "blocking", error.message, page.title, old=citation)
            findings.append(finding)
    unlisted = {name for name in present if name.startswith("wiki/")} - {p.path for p in packed}
    findings += [
        Finding("file", "blocking", f"{n} has no claims listed.") for n in sorted(unlisted)
    ]
    return PackCheck(len(packed), len(cited), findings)


def _record(folder: Path, name: str, kind: type[Record]) -> Record:
    hint = "Name a folder that `citevault pack export` made."
    try:
        return kind.model_validate_json((folder / name).read_bytes())
    except OSError as error:
        raise InvalidInput(f"{folder / name} cannot be read: {error.strerror}.", hint) from error
    except ValidationError as error:
        first = error.errors()[0]
        cause = " ".join([*map(str, first["loc"]), first["msg"]])
        raise InvalidInput(f"{folder / name} is not as a pack has it: {cause}.", hint) from error


def _file_faults(manifest: snapshot.Manifest, present: dict[str, Path]) -> Iterator[Finding]:
    for name, digest in manifest.files.items():
        if name not in present:
            yield Finding("file", "blocking", f"{name} is missing.")
        elif hash_of(present[name].read_bytes()) != digest:
            yield Finding("file", "blocking", f"{name} has changed.")


def _page_faults(page: snapshot.PackedPage, text: str) -> Iterator[Finding]:
    """The page must say what the list of claims says, with the same footnotes."""
    verdicts = {key_of(c.text, tuple(c.footnotes)): Verdict(c.support) for c in page.claims}
    content = pagefile.parse(text, Content(page.title, "", "", page.footnotes, verdicts))
    for sentence in content.sentences:
        if sentence.key not in verdicts:
            message = "This sentence is not among the page's claims."
            yield Finding("unlisted", "blocking", message, page.title, sentence.claim.text)
    for label in page.footnotes:
        if label not in content.cited:
            message = f"Footnote {label} is not as the page's claims have it."
            yield Finding("bad_citation", "blocking", message, page.title)

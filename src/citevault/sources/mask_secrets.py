"""Mask the credentials in what was extracted from a file, before its digest is taken."""

import json
from dataclasses import asdict, replace

from citevault.errors import NotADocument
from citevault.evidence.secrets import Masked, credential_in, mask, name_lines, without_credentials
from citevault.evidence.secrets.typed import has_credential
from citevault.sources import credential_files, limits, skips
from citevault.sources.formats.types import Extraction

IN_NAME = "A credential was masked in its name."
KEPT_TEXT = b"\0citevault: the masked text of an upload\0"
"""Begins what is kept in place of an upload's own bytes, if those hold a credential."""


def masked(name: str, extraction: Extraction) -> Extraction:
    """Mask its text, title, tags and labels, and add a warning. Refuse a file of credentials."""
    text = mask(extraction.text)
    is_chat = extraction.syntax == "turns"  # its lines only look like settings
    if not is_chat and credential_files.is_one(name, extraction.text, text):
        raise NotADocument(skips.SECRET)
    clean = replace(
        extraction,
        text=text.text,
        title=extraction.title and text.elsewhere(extraction.title),
        tags=tuple(tag for tag in extraction.tags if text.elsewhere(tag) == tag),
        locators=_masked_locators(extraction),
    )
    warnings = list(extraction.warnings)
    if clean != extraction:
        warnings.append(warning(text))
    if has_credential(name):  # the source's name is masked where it is made, in `roots`
        warnings.append(IN_NAME)
    return replace(clean, warnings=tuple(warnings))


def warning(text: Masked) -> str:
    """What to say of a document in which something was masked."""
    where = name_lines(text.lines) if text.lines else "its title, tags or labels"
    return f"A credential was masked in {where}."


def as_text(data: bytes) -> str:
    """A file's bytes as text, well enough to find credentials in them."""
    is_utf16 = data.startswith((b"\xff\xfe", b"\xfe\xff"))
    return data.decode("utf-16" if is_utf16 else "utf-8", errors="replace").replace("\0", "")


def shows_credential(data: bytes) -> bool:
    """Whether a file's bytes are text with a credential in it."""
    is_binary = data.startswith((b"%PDF", b"PK\x03\x04")) or len(data) > limits.TEXT_BYTES
    return not is_binary and bool(credential_in(as_text(data)))


def to_kept(extraction: Extraction, file_hash: str) -> bytes:
    """What to keep of an upload: a PDF's or a Word file's own bytes cannot be masked."""
    kept = {"extraction": asdict(extraction), "file_hash": file_hash}
    return KEPT_TEXT + json.dumps(kept).encode()


def from_kept(data: bytes) -> tuple[Extraction, str]:
    """The extraction that `to_kept` was given, and the hash of the bytes that were sent."""
    kept = json.loads(data.removeprefix(KEPT_TEXT))
    fields = kept["extraction"]
    extraction = Extraction(
        text=fields["text"],
        syntax=fields["syntax"],
        locators=tuple((line, label) for line, label in fields["locators"]),
        title=fields["title"],
        tags=tuple(fields["tags"]),
        warnings=tuple(fields["warnings"]),
    )
    return extraction, kept["file_hash"]


def _masked_locators(extraction: Extraction) -> tuple[tuple[int, str], ...]:
    """The labels are searched as one text, since a transcript has one for each line."""
    labels = "\0".join(label for _, label in extraction.locators)
    if without_credentials(labels) == labels:
        return extraction.locators
    return tuple((line, without_credentials(label)) for line, label in extraction.locators)

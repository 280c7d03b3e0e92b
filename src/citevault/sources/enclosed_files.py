"""Hold the files inside a file, such as attachments, to the rules that files on disk follow."""

import hashlib
from dataclasses import dataclass

from citevault.errors import NotADocument
from citevault.sources import formats, mask_secrets, skips
from citevault.sources.formats.types import Document, Extraction

TAKEN_OUT = "It is a copy of a file that was removed or purged."
# An archive can hold itself.
DEEPEST = 5


@dataclass
class EnclosedFiles:
    """Reads the inner files of one file."""

    taken_out: frozenset[str] = frozenset()
    """The hashes of the files whose copies stay out."""
    held_secret: bool = False
    depth: int = 0

    def read(self, document: Document) -> Extraction:
        if hashlib.sha256(document.data).hexdigest() in self.taken_out:
            raise NotADocument(TAKEN_OUT)
        if self.depth >= DEEPEST:
            raise NotADocument("It is nested too deeply.")
        self.depth += 1
        try:
            return self._masked(document)
        except NotADocument as error:
            self.held_secret = self.held_secret or error.message == skips.SECRET
            raise
        finally:
            self.depth -= 1

    def _masked(self, document: Document) -> Extraction:
        """Mask it while it has its own name and layout, by which some credentials are known."""
        if secret := skips.by_name(document.name, is_folder=False, named=True):
            raise NotADocument(secret)
        self.held_secret = self.held_secret or mask_secrets.shows_credential(document.data)
        formats.validate(document.name, len(document.data), document.data[: formats.HEAD_BYTES])
        extracted = formats.extract(document)
        masked = mask_secrets.masked(document.name, extracted)
        self.held_secret = self.held_secret or masked != extracted
        return masked

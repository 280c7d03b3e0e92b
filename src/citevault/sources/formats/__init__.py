"""Turn a file's bytes into text, with an extractor that is chosen by the file's suffix.

Start at `extract`. To add a format, write a module with an `extract(Document) -> Extraction`
function, and name it in `_BUILT_IN`. It is imported when it is first needed.

Extractors of converted documents produce Markdown with `writer`. They share `layout` (PDF and OCR),
`markup` (HTML, EPUB and the tables of `word`) and `charts`.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import PurePath
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from citevault.errors import CitevaultError, NotADocument, TooLarge, UnreadableFile
from citevault.evidence.lines import with_lf
from citevault.settings import EncoderSettings
from citevault.sources.limits import DOCUMENT_BYTES, MEDIA_BYTES, TEXT_BYTES

if TYPE_CHECKING:
    from citevault.sources.formats.types import Document, Extraction, Extractor

HEAD_BYTES = 8192
"""As many as `validate` needs."""
ENTRY_POINTS = "citevault.extractors"
# Increase this when extraction, splitting or terms change, so that every file is indexed again.
VERSION = 5


class _Format(NamedTuple):
    extractor: str
    """As `module:function`."""
    most_bytes: int


# Each row has an extractor in this package, the largest file that it takes, and its suffixes.
# Vaults store the extractor's path, so renaming one makes them index all its files again.
_BUILT_IN = [
    ("markdown:extract", TEXT_BYTES, "md markdown mdx mdown qmd rmd"),
    ("text:plain", TEXT_BYTES, "txt text"),
    ("text:rst", TEXT_BYTES, "rst rest"),
    ("text:table", TEXT_BYTES, "csv tsv"),
    ("text:data", TEXT_BYTES, "yaml yml base"),
    ("chats.json_file:extract", TEXT_BYTES, "json"),
    ("notebook:extract", TEXT_BYTES, "ipynb"),
    ("canvas:extract", TEXT_BYTES, "canvas"),
    ("mail.mail_file:extract", DOCUMENT_BYTES, "eml mbox msg"),
    ("export_archive:extract", DOCUMENT_BYTES, "zip"),
    ("transcript:extract", TEXT_BYTES, "jsonl ndjson"),
    ("text:captions", TEXT_BYTES, "srt vtt"),
    (
        "text:code",
        TEXT_BYTES,
        "py pyi js mjs cjs jsx ts mts cts tsx go rs c h cc cpp hpp cs java kt scala swift rb php "
        "pl lua r jl sh bash zsh ps1 bat sql css scss vue svelte dart ex exs erl hs ml clj zig "
        "nix tf proto graphql toml ini cfg conf xml gradle cmake mk log",
    ),
    ("html:extract", TEXT_BYTES, "html htm xhtml"),
    ("web_archive:extract", DOCUMENT_BYTES, "mhtml mht"),
    ("pdf:extract", DOCUMENT_BYTES, "pdf"),
    ("word_processor:extract", DOCUMENT_BYTES, "docx docm dotx doc odt ott rtf"),
    ("presentation:extract", DOCUMENT_BYTES, "pptx pptm ppsx ppsm potx ppt pps odp otp"),
    ("spreadsheet:extract", DOCUMENT_BYTES, "xlsx xlsm xltx xltm xls ods ots"),
    ("epub:extract", DOCUMENT_BYTES, "epub"),
    ("image:extract", DOCUMENT_BYTES, "png jpg jpeg tif tiff webp bmp"),
    ("audio:extract", MEDIA_BYTES, "mp3 wav m4a aac flac ogg opus mp4 m4v mov mkv webm avi"),
]
_BY_SUFFIX = {
    f".{suffix}": _Format(f"{__name__}.{extractor}", most_bytes)
    for extractor, most_bytes, suffixes in _BUILT_IN
    for suffix in suffixes.split()
}
_UNKNOWN = _Format("", TEXT_BYTES)
_UTF16_BOMS = (b"\xff\xfe", b"\xfe\xff")
# Formats that are not read, each with what to save it as.
_SAVE_AS = {
    ".pages": "DOCX or PDF",
    **dict.fromkeys([".numbers", ".xlsb"], "XLSX"),
    ".svg": "PNG",
}


@cache
def _plug_ins() -> dict[str, _Format]:
    from importlib.metadata import entry_points

    return {
        f".{point.name.lower().lstrip('.')}": _Format(point.value, DOCUMENT_BYTES)
        for point in entry_points(group=ENTRY_POINTS)
    }


@cache
def _installed_extras() -> str:
    return ",".join(name for name in ("rapidocr", "faster_whisper") if find_spec(name))


def _format_of(name: str) -> _Format | None:
    # Apple Mail exports a folder that ends in .mbox, with the mailbox in a file of this name.
    is_mailbox = name == "mbox" or name.endswith("/mbox")
    suffix = ".mbox" if is_mailbox else name[name.rfind(".") :].lower()
    return _plug_ins().get(suffix) or _BY_SUFFIX.get(suffix)


def _built_in_extractor(name: str) -> str:
    """Return the extractor's path, or "". Plug-ins are ignored, since looking for them is slow."""
    return _BY_SUFFIX.get(PurePath(name).suffix.lower(), _UNKNOWN).extractor


def is_code(name: str) -> bool:
    """Whether the suffix is that of source code, configuration or a log."""
    return _built_in_extractor(name).endswith("text:code")


def is_document(name: str) -> bool:
    """Whether the suffix is that of something written to be read: not data, code or bare text."""
    extractor = _built_in_extractor(name)
    others = (":plain", ":table", ":data", ":code", "json_file:extract")
    return bool(extractor) and not extractor.endswith(others)


def is_mail(name: str) -> bool:
    return _built_in_extractor(name).endswith("mail_file:extract")


def encloses_files(name: str) -> bool:
    """Whether the suffix is that of mail or an archive, whose text has that of other files."""
    return _built_in_extractor(name).endswith(("mail_file:extract", "export_archive:extract"))


def links_to_sheets(name: str) -> bool:
    """Whether the suffix is that of a web page, whose text also depends on its style sheets."""
    return _built_in_extractor(name).endswith(".html:extract")


def is_printed(name: str) -> bool:
    """Whether the suffix is that of a PDF or a picture, whose pages can be drawn."""
    return _built_in_extractor(name).endswith(("pdf:extract", "image:extract"))


def is_converted(name: str) -> bool:
    """Whether the file's bytes are not its text, as those of a PDF or a recording are not."""
    return (_format_of(name) or _UNKNOWN).most_bytes > TEXT_BYTES


def recipe(name: str, encoders: EncoderSettings) -> str:
    """Describe how a file of this name is extracted. When that changes, it is indexed again."""
    extractor, most_bytes = _format_of(name) or _UNKNOWN
    # The size limit also tells the kind of format. Extras cannot affect a text file.
    extras = _installed_extras() if most_bytes > TEXT_BYTES else ""
    speech_model = encoders.speech if most_bytes == MEDIA_BYTES else None
    return f"{VERSION} {extractor} {extras} {speech_model or ''}"


def is_oversized(name: str, size: int) -> bool:
    # No limit is below the first, and looking for plug-ins is slow.
    return size > TEXT_BYTES and size > (_format_of(name) or _UNKNOWN).most_bytes


def validate(name: str, size: int, head: bytes) -> None:
    """Refuse an empty, unsupported, binary or oversized file, given only its first bytes."""
    if not size:
        raise NotADocument("It is empty.")
    file_format = _format_of(name)
    if file_format is None:
        if better := _SAVE_AS.get(PurePath(name).suffix.lower()):
            raise NotADocument("This format is not read.", f"Save it as {better}.")
        if b"\0" in head and not head.startswith(_UTF16_BOMS):
            raise NotADocument("It is a binary file.")
    elif name.lower().endswith(".zip") and size > file_format.most_bytes:
        # Few large archives are exports, so one in an added folder is no failure.
        limit = f"{file_format.most_bytes:,}"
        raise NotADocument(
            f"It is an archive of {size:,} bytes; the limit is {limit}.", "Unpack it."
        )
    _validate_size(size, (file_format or _UNKNOWN).most_bytes, "It")


def extract(document: Document) -> Extraction:
    """Return the text of a document. A file with an unknown suffix is read as plain text."""
    file_format = _format_of(document.name) or _BY_SUFFIX[".txt"]
    try:
        extractor: Extractor = resolve_name(file_format.extractor)
        extraction = extractor(document)
        size = len(extraction.text.encode())
    except CitevaultError:
        raise
    except Exception as error:  # one bad file, or a bad plug-in, must not stop the rest
        raise UnreadableFile(
            f"It could not be read: {type(error).__name__}: {str(error)[:200]}",
            "If it opens elsewhere, save a fresh copy.",
        ) from error
    _validate_size(size, TEXT_BYTES, "Its text")
    if not extraction.text.strip():
        raise NotADocument("It has no text.")
    return replace(extraction, text=with_lf(extraction.text))


def _validate_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise TooLarge(
            f"{what} is {size:,} bytes; the limit is {limit:,}.", "Split it, or use --exclude."
        )

"""Choose a file's extractor by its suffix. An extractor is imported when it is first needed."""

from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import PurePath
from pkgutil import resolve_name

from citevault.errors import CitevaultError, NotADocument, TooLarge, UnreadableFile
from citevault.evidence.lines import with_lf
from citevault.settings import EncoderSettings
from citevault.sources import limits
from citevault.sources.formats.types import Document, Extraction, Extractor

ENTRY_POINTS = "citevault.extractors"
# Raise when extraction, splitting or terms change, so that every file is indexed again.
VERSION = 3

_TEXT, _DOCUMENT, _MEDIA = limits.TEXT_BYTES, limits.DOCUMENT_BYTES, limits.MEDIA_BYTES
_BUILT_IN = [
    ("markdown:extract", _TEXT, "md markdown mdx mdown qmd rmd"),
    ("text:plain", _TEXT, "txt text"),
    ("text:rst", _TEXT, "rst rest"),
    ("text:table", _TEXT, "csv tsv"),
    ("text:data", _TEXT, "json yaml yml base canvas"),
    ("transcript:extract", _TEXT, "jsonl ndjson"),
    ("text:captions", _TEXT, "srt vtt"),
    (
        "text:code",
        _TEXT,
        "py pyi js mjs cjs jsx ts tsx go rs c h cc cpp hpp cs java kt scala swift rb php pl lua r "
        "jl sh bash zsh ps1 bat sql css scss vue svelte dart ex exs erl hs ml clj zig nix tf "
        "proto graphql toml ini cfg conf xml gradle cmake mk log",
    ),
    ("html:extract", _TEXT, "html htm xhtml"),
    ("pdf:extract", _DOCUMENT, "pdf"),
    ("docx:extract", _DOCUMENT, "docx docm"),
    ("pptx:extract", _DOCUMENT, "pptx pptm"),
    ("xlsx:extract", _DOCUMENT, "xlsx xlsm"),
    ("epub:extract", _DOCUMENT, "epub"),
    ("image:extract", _DOCUMENT, "png jpg jpeg tif tiff webp bmp"),
    ("audio:extract", _MEDIA, "mp3 wav m4a aac flac ogg opus mp4 m4v mov mkv webm avi"),
]
_BY_SUFFIX = {
    f".{suffix}": (f"{__name__}.{target}", limit)
    for target, limit, suffixes in _BUILT_IN
    for suffix in suffixes.split()
}
_CONVERTIBLE = {
    **dict.fromkeys([".doc", ".odt", ".rtf", ".pages"], "DOCX or PDF"),
    **dict.fromkeys([".xls", ".ods", ".numbers"], "XLSX"),
    **dict.fromkeys([".ppt", ".odp"], "PPTX"),
    ".svg": "PNG",
}


@cache
def _plug_ins() -> dict[str, tuple[str, int]]:
    from importlib.metadata import entry_points

    found = entry_points(group=ENTRY_POINTS)
    return {f".{point.name.lower().lstrip('.')}": (point.value, _DOCUMENT) for point in found}


@cache
def _extras() -> str:
    return ",".join(name for name in ("rapidocr", "faster_whisper") if find_spec(name))


def _chosen(name: str) -> tuple[str, int] | None:
    suffix = name[name.rfind(".") :].lower()
    return _plug_ins().get(suffix) or _BY_SUFFIX.get(suffix)


def is_code(name: str) -> bool:
    """By the built-in suffixes alone, since looking for plug-ins is slow."""
    target, _ = _BY_SUFFIX.get(PurePath(name).suffix.lower(), ("", 0))
    return target.endswith("text:code")


def is_document(name: str) -> bool:
    """Whether its suffix is of something written to be read: not data, code or bare text."""
    target, _ = _BY_SUFFIX.get(PurePath(name).suffix.lower(), ("", 0))
    return bool(target) and not target.endswith((":plain", ":table", ":data", ":code"))


def recipe(name: str, encoders: EncoderSettings) -> str:
    """All that decides what is made of a file with this name, besides its bytes and options."""
    target, limit = _chosen(name) or ("", _TEXT)
    speech = encoders.speech if limit == _MEDIA else None
    return f"{VERSION} {target} {_extras() if limit > _TEXT else ''} {speech or ''}"


def validate(name: str, size: int, head: bytes) -> None:
    """Refuse what is not worth reading whole."""
    chosen = _chosen(name)
    if not size:
        raise NotADocument("It is empty.")
    if not chosen and (better := _CONVERTIBLE.get(PurePath(name).suffix.lower())):
        raise NotADocument("This format is not read.", f"Save it as {better}.")
    if not chosen and b"\0" in head and not head.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise NotADocument("It is a binary file.")
    _within(size, chosen[1] if chosen else _TEXT, "It")


def extract(document: Document) -> Extraction:
    target, _ = _chosen(document.name) or _BY_SUFFIX[".txt"]
    try:
        extractor: Extractor = resolve_name(target)
        extraction = extractor(document)
        size = len(extraction.text.encode())
    except CitevaultError:
        raise
    except Exception as error:  # one bad file, or a bad plug-in, must not stop the rest
        raise UnreadableFile(
            f"It could not be read: {type(error).__name__}: {str(error)[:200]}",
            "If it opens elsewhere, save a fresh copy.",
        ) from error
    _within(size, _TEXT, "Its text")
    if not extraction.text.strip():
        raise NotADocument("It has no text.")
    return replace(extraction, text=with_lf(extraction.text))


def _within(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise TooLarge(
            f"{what} is {size:,} bytes; the limit is {limit:,}.", "Split it, or use --exclude."
        )

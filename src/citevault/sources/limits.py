"""Limits on what one file may cost. docs/sources.md lists them."""

MEGABYTE = 1_000_000

TEXT_BYTES = 100 * MEGABYTE
"""A text file, and the text extracted from any other."""
DOCUMENT_BYTES = 500 * MEGABYTE
MEDIA_BYTES = 2000 * MEGABYTE
UNPACKED_BYTES = 1000 * MEGABYTE
"""The members of a DOCX, PPTX, XLSX, EPUB or ZIP file together."""
REPEATED_CELLS = 2_000_000
"""The cells that an ODS file or a table with merged cells gives only as repeats of another."""
STYLE_SHEETS = 100
STYLE_BYTES = 10 * MEGABYTE
"""The style sheets that one page links to or imports, together."""

DOWNLOAD_BYTES = 100 * MEGABYTE
DOWNLOAD_SECONDS = 60
"""For one web address, with its redirects."""
SILENT_SECONDS = 15
REDIRECTS = 10

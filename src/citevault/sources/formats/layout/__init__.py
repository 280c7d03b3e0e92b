"""Positioned text, from a PDF page or from OCR, into headings, paragraphs and rows."""

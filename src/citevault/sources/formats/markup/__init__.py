"""HTML into Markdown blocks, for web pages, EPUB chapters and converted Word files."""

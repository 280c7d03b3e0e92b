"""Turn HTML into Markdown blocks, for web pages, EPUB chapters and converted Word files.

The steps are `tree.parse`, `boilerplate.prune` and `blocks.convert`.
"""

"""Turn HTML into Markdown blocks, for web pages and EPUB chapters.

`tree.parse` gives a tree, and `page.read` lists the steps that follow.
"""

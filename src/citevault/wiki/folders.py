"""The wiki's folders and limits."""

NAMESPACES = ("self", "world", "synthesis")
FOLDERS = tuple(f"wiki/{namespace}" for namespace in NAMESPACES)
DRAFTS = "wiki/.drafts"
IS_PAGE_PATH = "path BETWEEN 'wiki/a' AND 'wiki0'"
"""SQL for the paths in `wiki/` but not in `DRAFTS`. Unlike LIKE, a range can use an index."""
COMPILE_LIMIT = 30

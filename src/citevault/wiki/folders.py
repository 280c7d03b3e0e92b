"""The wiki's folders and limits."""

NAMESPACES = ("self", "world", "synthesis")
FOLDERS = tuple(f"wiki/{namespace}" for namespace in NAMESPACES)
DRAFTS = "wiki/.drafts"
COMPILE_LIMIT = 30

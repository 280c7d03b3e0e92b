"""Facts that people and agents ask the vault to remember. Each is reviewed, and has a history.

Start in `api`. A new memory goes through `validate`, `propose` (with `duplicates` and `audit`) and
`review_handler`. `transitions` commits, supersedes and expires it, and `recall` serves searches.
`import_edits`, `deleted_files` and `recovery` follow what happens to the Markdown files.
"""

# It is here so that `recall`, which every search loads, need not load `citation_binding`.
BIND_TASK = "bind_memories "
"""The task in `upkeep` while citations wait for their sources. The newest source's id follows."""

BRIEF_BUDGET = 1500
"""The size of a brief, in tokens, unless another is asked for."""

PREFIX = "memory/"
"""Before its id, in a memory's name as a source."""

"""Read source code with tree-sitter, which is imported only when a file is parsed.

Start at `structure.read_code`, which gives a file's definitions and what encloses each line.
`trees` runs the parser, `node_types` names what the grammars call things, `pieces` cuts a file
into passages and `places` into what a question can be about. `usages` tells where a name is set
from where it is used.
"""

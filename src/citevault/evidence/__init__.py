"""Sources, citations and claims, and the structure of text. Nothing here does I/O.

Start in `source`. `syntax` finds a text's blocks, `splitting` groups them into passages, and
`statements` cuts a passage into what can be quoted. `governing` finds what each block comes
under, and `context` words that for a citation. `secrets` masks credentials.
"""

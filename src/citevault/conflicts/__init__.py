"""Find where the sources themselves disagree. Start at `api.Conflicts`.

`scan` compares the passages that are new, `records` stores where each disagreement stands, and
`listing` reads those places again. No source's text is stored here.
"""

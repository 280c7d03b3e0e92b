"""Sources, citations and claims, and the structure of text. Nothing here does I/O."""

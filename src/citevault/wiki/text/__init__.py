"""A page as text: its names, sentences, file and merges. Nothing here does I/O."""

"""Find the concepts in the sources, and draft a page for each. Start in `run.py`."""

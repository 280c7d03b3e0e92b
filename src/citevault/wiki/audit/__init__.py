"""Audit a page in three passes: structure, support and a model's review. Start in `passes.py`."""

"""Pins: the statements of a person's own files, each bound to its evidence in `citevault.lock`.

Start at `api.py` for making them, and at `check.py` for checking them, which needs only the files.
"""

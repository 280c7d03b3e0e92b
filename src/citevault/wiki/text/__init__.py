"""A page as text, with no I/O. Start in `content.py` (its sentences) and `pagefile.py`."""

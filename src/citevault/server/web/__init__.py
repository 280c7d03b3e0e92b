"""The web pages, rendered on the server. Scripts only add to what works without them.

Start in `pages/`. `routing.py` has what all pages share.
"""

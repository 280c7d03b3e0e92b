"""The web pages, rendered on the server, with one stylesheet and one script.

Start in `pages/`. `routing.py` has what all pages share.
"""

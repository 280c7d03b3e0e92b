"""The web pages: rendered on the server, with one stylesheet and one script."""

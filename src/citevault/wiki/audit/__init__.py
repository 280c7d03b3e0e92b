"""Three passes over a page: its structure, its support, and an adversary's reading."""

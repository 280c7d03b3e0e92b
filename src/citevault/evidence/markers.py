"""What stands in the place of a credential. Apart from the detector, which is slow to load."""

REMOVED = "[removed: credential]"
REMOVED_IN_NAME = "(removed)"
"""The marker in a page's title, which is also a file's name and the target of links."""

"""What stands in the place of a credential, or of what a reader left out."""

REMOVED = "[removed: credential]"
REMOVED_IN_NAME = "(removed)"
"""The marker in a page's title, which is also a file's name and the target of links."""

NOT_READ = r"\[not read: ([^\[\]\n]{1,40})\]"
"""A pattern for the marker of what a reader did not understand. It captures the kind."""
OF_READERS = rf"{NOT_READ}|\[(?:struck out|not filled in|placeholder: [^\[\]\n]{{0,200}})\]"
"""A pattern for all their markers. Without its brackets, one would read as the author's words."""

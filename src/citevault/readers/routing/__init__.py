"""Which reads a question calls for."""

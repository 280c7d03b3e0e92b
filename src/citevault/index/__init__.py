"""Search: passages, their terms and their vectors."""

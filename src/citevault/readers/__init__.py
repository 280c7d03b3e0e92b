"""The read operations that ask can compose."""

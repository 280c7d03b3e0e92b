"""Looking after a vault as a whole."""

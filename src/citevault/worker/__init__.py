"""What goes on behind a door that stays open: running jobs, and following files."""

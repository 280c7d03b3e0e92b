"""Files into sources: what is added, what is skipped, and how changes are followed."""

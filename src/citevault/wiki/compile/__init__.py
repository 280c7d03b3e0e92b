"""Two tiers: find the concepts in the sources, then write a page for each."""

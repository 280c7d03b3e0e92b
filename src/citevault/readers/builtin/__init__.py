"""The readers that come with citevault."""

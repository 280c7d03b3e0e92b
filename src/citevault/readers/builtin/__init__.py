"""The readers that come with citevault. Each has an `operations` function that lists its own."""

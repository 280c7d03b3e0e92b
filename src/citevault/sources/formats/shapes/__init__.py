"""The shapes of slides and sheets: their `content`, and the `order` in which they are read."""

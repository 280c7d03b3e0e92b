"""What OpenDocument's formats share: the `package` with its styles, `paragraphs` and `shapes`."""

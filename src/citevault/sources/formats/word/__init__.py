"""Read the files of word processors."""

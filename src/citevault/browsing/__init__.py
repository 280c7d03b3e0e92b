"""What the web pages read: a window of a list, or one page, with no query for each row."""

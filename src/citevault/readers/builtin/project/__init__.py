"""The `project` reader: list, search and read the files in a folder. Start in operations.py."""

"""The `git` reader. Start in operations.py; contents.py decides which files' text is shown."""

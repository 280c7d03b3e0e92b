"""Turn a question into a cited answer. Start in api.py, which lists the stages in order."""

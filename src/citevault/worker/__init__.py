"""The background work of `serve`, `worker` and `mcp`: running jobs and watching files.

Start in `lifecycle.py`, which starts and stops both. `handlers.py` says what each job does.
"""

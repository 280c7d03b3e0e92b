"""The agent's side of `api = "agent"`: take a task, and answer it. Start in `api.py`."""

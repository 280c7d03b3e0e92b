"""Compare, tune and adopt versions of the templates. Start in `api.py`.

A case (`case_file.py`) or a recorded call becomes an input (`inputs.py`, `recorded.py`). A trial
(`trials.py`) sends one input to a model, and has its reply judged as `tasks.py` says.
"""

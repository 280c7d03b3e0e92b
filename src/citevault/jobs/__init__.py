"""Background jobs that survive restarts. Start in `api.py`; the `worker` package runs them.

DBOS only queues job ids, and may deliver one more than once. The `jobs` table (`records.py`) holds
each job's real state, and `attempt.py` makes sure that a job ends exactly once.
"""

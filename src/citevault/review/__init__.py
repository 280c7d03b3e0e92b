"""The inbox: what models and agents propose waits here until a person or a policy approves it.

Start in `inbox.py`. `handler.py` says what each kind of item must provide.
"""

"""Calls to language models. Start in `roles.py`, whose `Models.bind(role)` gives a `model.Model`.

Every call is recorded in the ledger, waits for its turn in the queue, and is sent. Its response is
stored before it is parsed. `ollama.py`, `openai.py` and `claude.py` speak the servers' APIs, and
`settings/services.py` holds what differs between services. `agent.py` hands a call to a connected
agent as a task.
"""

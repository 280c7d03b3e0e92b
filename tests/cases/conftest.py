import pytest
from casework import LOADED, plays

from citevault.access import tokens
from citevault.vault import acting, context_of


@pytest.fixture
def lab(reading, server):
    """A vault whose model is loaded, and answers and accepts the usual case."""
    plays(server)
    server.loaded = LOADED
    return reading(server.settings("ollama"))


@pytest.fixture
def holder(lab):
    """The vault as the holder of a new token has it."""

    def enrol(name, **rights):
        token = lab.tokens.create(name, **rights).token
        with context_of(lab).db.read() as tx:
            return acting(lab, tokens.holder(tx, token))

    return enrol

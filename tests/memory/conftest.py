import re

import pytest
from databases import stored


@pytest.fixture
def commit(vault):
    """Propose a memory and approve it. Returns its id."""

    def propose_and_approve(content, **options):
        proposal = vault.memory.remember(content, **options)
        assert vault.review.approve(proposal.id).published
        return proposal.id

    return propose_and_approve


@pytest.fixture
def live(vault):
    return lambda: sorted(memory.content for memory in vault.memory.list().memories)


@pytest.fixture
def traces(vault):
    """Each place of a word in the vault's files and database."""
    return lambda word: re.findall(re.escape(word.encode()), stored(vault).lower())

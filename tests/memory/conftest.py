import pytest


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
    """The vault's files that hold a word, its database among them."""
    return lambda word: [
        file.name
        for file in vault.path.rglob("*")
        if file.is_file() and word.encode() in file.read_bytes().lower()
    ]

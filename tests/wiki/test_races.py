"""Of two decisions or edits on one item, exactly one stands and the other is told."""

import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from kitchen import HOLDS, claim, swap

from citevault import CitevaultError, Vault

DENTS = count()
OUTCOMES = {"approve": "approved", "reject": "rejected", "edit": "superseded"}


def act(vault, action, item):
    """Whether it stood."""
    try:
        if action == "approve":
            return bool(vault.review.approve(item.id).published)
        if action == "reject":
            return bool(vault.review.reject(item.id, "No."))
        return bool(vault.review.edit(item.id, f"{item.text}\nOurs has dent {next(DENTS)}.\n"))
    except CitevaultError as error:
        assert error.code == "conflict"
        return False


@pytest.mark.parametrize("kind", ["page", "memory"])
@pytest.mark.parametrize("rival", ["approve", "reject", "edit"])
def test_of_racing_reviewers_exactly_one_stands(vault, notes, rival, kind):
    def review(action):
        with Vault.open(vault.path) as own:
            start.wait()
            return act(own, action, item)

    actions = ["edit", "edit", rival]
    start = threading.Barrier(len(actions))
    if kind == "page":
        proposed = vault.wiki.propose("Kettle", [claim(HOLDS, "notes/kettle.md")])
    else:
        proposed = vault.memory.remember(HOLDS)
    item = vault.review.show(proposed.id)
    with ThreadPoolExecutor(len(actions)) as pool:
        stood = list(pool.map(review, actions))
    assert stood.count(True) == 1
    winner = actions[stood.index(True)]
    assert len(vault.review.items().items) == (1 if winner == "edit" else 0)
    assert vault.review.show(item.id).state == OUTCOMES[winner]
    assert vault.doctor().problems == []


def test_a_draft_that_is_saved_after_its_rejection_is_kept_and_reported(vault, notes):
    item = vault.wiki.propose("Kettle", [claim(HOLDS, "notes/kettle.md")])
    [file] = (vault.path / "wiki/.drafts").glob("*.md")
    opened = file.read_text()
    vault.review.reject(item.id, "No.")
    file.write_text(opened)
    swap(file, "# Kettle\n", "# Kettle\n\nMine.\n")
    assert vault.review.items().items == []
    assert "was rejected already" in vault.doctor().problems[0].message
    assert "Mine." in file.read_text()

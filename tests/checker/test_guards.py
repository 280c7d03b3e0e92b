import pytest

from citevault.checker import guards


def objection(claim, evidence):
    return guards.names(claim, evidence) or guards.negation(claim, evidence)


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("It uses SHA-256.", "It uses sha256."),
        ("The WHO agreed.", "The World Health Organization agreed."),
        ("Open a pull request (PR).", "Open a pull request."),
        ("Dogs are not allowed.", "Dogs are forbidden."),
        ("The ladder is not safe.", "The ladder is unsafe."),
        ("The cache is fast.", "The cache is fast, but it is not safe."),
        ("It is sold in the United States.", "It is sold in the U.S. only."),
        ("Ask the Technical Oversight Committee (TOC).", "Ask the TOC."),
        ("Use Wren, which is portable.", "Choose Wren. It is portable."),
    ],
)
def test_another_spelling_is_no_objection(claim, evidence):
    assert objection(claim, evidence) is None


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("It is kept on GitLab.", "It is kept on GitHub."),
        ("It is run by Ann.", "It is run by the planner."),
        ("Set `max_wait`.", "Set `min_wait`."),
        ("The cache is safe.", "The cache is fast, but it isn't safe."),
        ("It is sold in the United Kingdom.", "It is sold in the U.S. only."),
        ("Ask the Treasurer (CFO).", "Ask the CFO."),
        ("It never retries.", "It always retries."),
        ("The display is not heated.", "The display is heated."),
        ("The university does not pay.", "The university pays."),
    ],
)
def test_a_changed_name_or_negation_is_one(claim, evidence):
    assert objection(claim, evidence)

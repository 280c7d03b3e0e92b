import pytest

from citevault.checker.guards import objection


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("It has 1000 users.", "It has 1,000 users."),
        ("It has twenty-five rooms.", "It has 25 rooms."),
        ("It cost $1.5 million.", "It cost 1,500,000 dollars."),
        ("Half, or 50 percent, left.", "Exactly 50% left."),
        ("It opened on 5 April 2031.", "Opened: 2031-04-05."),
        ("It runs on Mondays at 3:00.", "It runs each Mon at 03:00."),
        ("It needs v1.2.3.", "It needs version 1.2.3."),
        ("It uses SHA-256.", "It uses sha256."),
        ("The WHO agreed.", "The World Health Organization agreed."),
        ("Open a pull request (PR).", "Open a pull request."),
        ("Dogs are not allowed.", "Dogs are forbidden."),
        ("The cache is fast.", "The cache is fast, but it is not safe."),
        ("Book up to 14 days ahead.", "Book at most 14 days ahead."),
        ("It is sold in the United States.", "It is sold in the U.S. only."),
        ("Ask the Technical Oversight Committee (TOC).", "Ask the TOC."),
        ("It binds interleukin-2.", "It binds IL-2."),
        ("It ran in 2018–19.", "It ran from 2018 to 2019."),
        ("It opened on 11 June 2003.", "Opened: 2003.06.11"),
        ("It is one of the oldest.", "It is among the oldest."),
    ],
)
def test_another_spelling_is_no_objection(claim, evidence):
    assert objection(claim, evidence, evidence, evidence) is None


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("It has 100 users.", "It has 1,000 users."),
        ("It cost 1.5 billion.", "It cost 1.5 million."),
        ("It cost €5.", "It cost $5."),
        ("Wait one hour.", "Wait two hours."),
        ("It needs v1.2.3.", "It needs v1.2.30."),
        ("It opened on 5 May 2031.", "Opened: 2031-04-05."),
        ("It uses SHA-512.", "It uses SHA-256."),
        ("It is run by Ann.", "It is run by the planner."),
        ("Acme Corp runs it.", "Apex Corp runs it."),
        ("Set `max_wait`.", "Set `min_wait`."),
        ("The cache is safe.", "The cache is fast, but it isn't safe."),
        ("Book at least 14 days ahead.", "Book at most 14 days ahead."),
        ("It is sold in the United Kingdom.", "It is sold in the U.S. only."),
        ("Ask the Treasurer (CFO).", "Ask the CFO."),
        ("It runs on node-2.", "It runs on node-3."),
        ("It never retries.", "It always retries."),
    ],
)
def test_a_changed_number_date_name_or_negation_is_one(claim, evidence):
    assert objection(claim, evidence, evidence, evidence)

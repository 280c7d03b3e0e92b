"""The reviewer's part in written answers, and what is left of an answer when a claim fails."""

import pytest
from model_server import ModelServer

NOTES = {
    "kiln.md": "# Kiln\n\nThe kiln is fired on Tuesdays.\n\nThe kiln holds 40 pots.\n\n"
    "Not allowed:\n\n- Open the kiln while it is hot.\n",
    "glaze.md": "Glazed pots go into the kiln on its top shelf.\n",
}
FIRED = "The kiln is fired on Tuesdays."
HOLDS = "The kiln holds 40 pots."
SHELF = "Glazed pots go into the kiln on its top shelf."
QUESTION = "When is the kiln fired, and which pots does it hold?"
NO_SMALL_MODELS = '[encoders]\ndownload = false\nfolder = "no-models"\n'


@pytest.fixture
def studio(configured, server, write):
    """Without the small models, every claim but an exact quote is left to the reviewer."""

    def open_with(toml=None):
        vault = configured((toml or server.settings()) + NO_SMALL_MODELS)
        vault.add(write(NOTES), embed=False)
        return vault

    return open_with


def test_by_default_the_reviewer_reads_the_question_and_every_quote_afresh(studio, server):
    said = "On Tuesdays the glazed pots are fired on the top shelf."

    def script(request):
        if request.is_second_opinion:
            return request.verdicts("supported")
        claim = request.claim(said, FIRED)
        claim["evidence"] += request.claim(said, SHELF)["evidence"]
        return {"claims": [claim], "complete": True}

    server.script = script
    vault = studio()
    [claim] = vault.ask(QUESTION).claims
    assert (claim.support, claim.judged_by) == ("supported", "model")
    assert {cited.source for cited in claim.citations} == {"notes/kiln.md", "notes/glaze.md"}
    assert all(text in server.chats[-1].material for text in (QUESTION, FIRED, SHELF, '"Kiln"'))
    assert [call.role for call in vault.log().calls] == ["reviewer", "chat"]
    assert said not in vault.ask(QUESTION, reviewer=False).text
    vault.verify(said)
    assert len(server.chats) == 3


def test_the_reviewer_overrules_a_guard_but_never_a_missing_quote(with_model, server):
    rule = "It must stay closed when the wind is above 40 km/h or the humidity is above 85%."
    doubted = "The dome must stay closed in a wind of 55 km/h."
    forged = "The dome must stay closed at noon."
    server.writes((doubted, rule), (forged, "It stays closed at noon."), verdict="supported")
    answer = with_model().ask("When must the dome stay closed?")
    assert [(claim.text, claim.holds, claim.judged_by) for claim in answer.claims] == [
        (doubted, True, "model"),
        (forged, False, "match"),
    ]
    assert forged not in server.chats[-1].material


def test_a_calculation_is_shown_in_the_answer_and_in_its_saved_page(studio, server, cli):
    def script(request):
        if request.is_second_opinion:
            return request.verdicts("supported")
        claims = [
            request.claim(f"Two firings of the kiln take {total} pots.", HOLDS, "inference")
            | {"calculation": "40 + 40"}
            for total in (80, 90)
        ]
        return {"claims": claims, "complete": True}

    server.script = script
    vault = studio()
    answer = vault.ask(QUESTION, save=True)
    shown = "80 pots. (Calculation: 40 + 40 = 80)"
    assert shown in answer.text and "90 pots" not in answer.text
    [page] = vault.review.approve(answer.proposal, override="No audit ran.").published
    assert shown in (vault.path / page.path).read_text()
    first = vault.wiki.page(page.id).claims[0]
    assert (first.calculation, first.judged_by) == ("40 + 40 = 80", "model")
    printed = cli("ask", QUESTION).stdout
    assert shown in printed and "supported, by a language model" in printed
    assert printed.count(HOLDS) == 1


def test_text_goes_only_to_a_server_that_was_set_for_it(studio, server):
    server.writes(("Firing is on Tuesdays.", FIRED), verdict="supported")
    with ModelServer() as other:
        other.writes(verdict="supported")
        for more, calls in [("", 0), (other.settings(), 0), (other.settings(role="reviewer"), 1)]:
            [claim] = studio(server.settings(role="chat") + more).ask(QUESTION).claims
            assert (claim.judged_by, len(other.chats)) == ("model", calls)


def test_the_setting_turns_the_reviewer_off(studio, server):
    server.writes(("Firing is on Tuesdays.", FIRED), verdict="supported")
    answer = studio(server.settings() + "[checker]\nreviewer = false\n").ask(QUESTION)
    assert (answer.claims[-1].support, len(server.chats)) == ("unchecked", 1)


def test_only_its_own_quotes_stand_in_a_withheld_claims_place_and_only_once(studio, server):
    server.writes(
        (FIRED, FIRED),
        ("You may open the kiln while it is hot.", "Open the kiln while it is hot."),
        ("A hot kiln may be opened.", "Open the kiln while it is hot."),
        ("The kiln is fired on Mondays.", FIRED),
        (SHELF, SHELF),
    )
    answer = studio().ask(QUESTION)
    shown = [claim.text for claim in answer.claims if claim.holds]
    assert (len(shown), shown[0], shown[2]) == (3, FIRED, SHELF)
    assert answer.text.count("while it is hot") == 1
    assert answer.text.index("Not allowed") < answer.text.index("while it is hot")
    assert HOLDS not in answer.text


@pytest.mark.parametrize(
    ("claims", "verdict", "opens"),
    [
        ([("No, the kiln is fired on Tuesdays.", FIRED)], "supported", True),
        ([("No.", FIRED), (FIRED, FIRED)], "supported", True),
        ([("No, the kiln is fired on Tuesdays.", FIRED)], "contradicted", False),
        (
            [("No, the kiln is fired on Tuesdays.", FIRED), ("It is new.", "new")],
            "supported",
            False,
        ),
    ],
)
def test_a_yes_or_no_opens_an_answer_if_it_and_the_claims_hold(
    studio, server, claims, verdict, opens
):
    server.writes(*claims, verdict=verdict)
    answer = studio().ask("Is the kiln fired on Mondays?")
    assert (answer.text.startswith("No.\n"), answer.yes_or_no == "No") == (opens, opens)
    assert answer.claims[0].text == FIRED

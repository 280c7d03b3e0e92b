import pytest
from databases import sql

from citevault import CitevaultError

BOOKING = "How do school groups book a telescope?"
APPROVER = "Bookings for school groups are approved by the outreach secretary."
FEE = "Membership costs €60 a year, and students pay half."


@pytest.mark.parametrize(
    ("questions", "wanted"),
    [
        ([BOOKING, "and who approves that?"], "outreach secretary"),
        (["What does membership cost?", "When is it due?"], "1 March"),
        (["When are light curves released?", "and meteor reports?"], "1 day"),
        (
            [
                "When are light curves released?",
                "What about meteor reports?",
                "What licence do they have?",
            ],
            "CC0",
        ),
        (["Who may open the dome?", "Is it safe to use laser pointers?"], "forbidden"),
    ],
)
def test_a_follow_up_works_with_no_model(with_model, questions, wanted):
    vault = with_model()
    for question in questions:
        answer = vault.ask(question, session_id="s", quote=True)
    assert wanted in answer.claims[0].text


@pytest.mark.parametrize(
    ("first", "follow_up", "taken_as"),
    [
        ("How do I turn on the fan?", "and on Sundays?", "How do I turn on the fan on Sundays?"),
        ("Who opens the dome in May?", "in June?", "Who opens the dome in June?"),
        ("How do I set up the camera?", "how much is it?", "How much is the camera?"),
        ("How do I cancel a visit?", "can I undo that?", "Can I undo that (cancel a visit)?"),
        ("When must the fee be paid?", "who sets it?", "Who sets the fee?"),
        ("Does Star Atlas work offline?", "who sells it?", "Who sells Star Atlas?"),
        ("When are light curves released?", "and reports?", "When are reports released?"),
        ("How do I run Atlas on Windows?", "what about Linux?", "How do I run Atlas on Linux?"),
        ("What does membership cost?", "and students?", "What does membership cost (students)?"),
    ],
)
def test_a_follow_up_is_taken_as_a_question_that_reads_well(vault, first, follow_up, taken_as):
    vault.ask(first, session_id="s")
    assert vault.ask(follow_up, session_id="s").taken_as == taken_as


def test_he_and_she_mean_the_person_in_the_last_answer(vault, write):
    notes = {
        "teams.md": "The optics team is led by Example Two.",
        "one.md": "Example One sits in room 4.",
        "two.md": "Example Two sits in room 9.",
    }
    vault.add(write(notes), embed=False)
    vault.ask("Who leads the optics team?", session_id="s")
    answer = vault.ask("Where does she sit?", session_id="s")
    assert (answer.taken_as, answer.claims[0].text) == (
        "Where does Example Two sit?",
        notes["two.md"],
    )


def test_a_follow_up_that_nothing_answers_does_not_get_the_last_answer_again(with_model):
    vault = with_model()
    vault.ask("What does membership cost?", session_id="s", quote=True)
    assert vault.ask("and who painted that?", session_id="s", quote=True).status != "answered"


def test_the_model_is_shown_earlier_turns_which_are_no_evidence(with_model, server):
    vault = with_model()
    server.writes((FEE, FEE))
    vault.ask("What does membership cost?", session_id="s")
    server.writes((APPROVER, APPROVER), (FEE, FEE))
    answer = vault.ask(
        "Who approves bookings for school groups?", session_id="s", context_budget=200
    )
    assert f'Earlier answer: "{FEE}"' in server.chats[-1].material
    assert "€60" not in answer.text
    assert 0 < answer.context_tokens <= 200
    assert {hit.source.split("/")[0] for hit in vault.search("membership").hits} == {"observatory"}


def test_the_history_budget_is_enforced_on_what_is_sent(with_model, server):
    server.listing |= {"owned_by": "vllm", "max_model_len": 16_384}
    vault = with_model()
    for number in range(3):
        vault.ask(f"Note {number}: what does membership cost?", session_id="s", quote=True)
    answer = vault.ask(BOOKING, session_id="s", history_budget=150)
    sent = server.chats[-1].material.partition("Question: ")[0]
    assert len(sent) == answer.history_tokens <= 150  # this server counts a token a character
    assert ("Note 2" in sent, "Note 1" in sent) == (True, False)
    assert "left out 2 of the last 3 turns" in " ".join(answer.warnings)
    answer = vault.ask("and who approves that?", session_id="s", history_budget=0, quote=True)
    assert (answer.taken_as, answer.history_tokens) == (None, 0)
    assert "history budget of 0" in " ".join(answer.warnings)


def test_seven_turns_are_kept_and_older_ones_come_by_relevance_and_heat(with_model, server):
    server.listing |= {"owned_by": "vllm", "max_model_len": 16_384}
    vault = with_model()
    for question in ["Zebras?", "Laser pointers, first?", "Laser pointers, again?"]:
        vault.ask(question, session_id="s", quote=True)
    sql(vault, "UPDATE turns SET warm_at = warm_at - 10 * 86400 WHERE number = 3")
    for number in range(7):
        vault.ask(f"Quokka {number}?", session_id="s", quote=True)
    assert vault.conversations.show("s").turns[2].heat == pytest.approx(0.9**10, abs=0.01)
    vault.ask("Are laser pointers allowed?", session_id="s", history_budget=550)
    sent = server.chats[-1].material
    assert (sent.count("Quokka"), "Zebras" in sent) == (7, False)
    assert ("first?" in sent, "again?" in sent) == (True, False)
    heats = [turn.heat for turn in vault.conversations.show("s").turns[:2]]
    assert heats == pytest.approx([1, 2], abs=0.01)


def test_another_principals_conversation_does_not_exist(with_model, as_agent, server):
    vault = with_model()
    scribe = as_agent("scribe")
    scribe.ask(BOOKING, session_id="s")
    assert len(scribe.log().calls) == 1
    for other in (as_agent("clerk", operator=True), vault):
        assert other.conversations.list().conversations == other.log().calls == []
        with pytest.raises(CitevaultError, match="no conversation"):
            other.conversations.show("s")
        with pytest.raises(CitevaultError, match="no call"):
            other.call_record(1)
        assert other.ask("and who approves that?", session_id="s", quote=True).taken_as is None


def test_a_forgotten_conversation_leaves_no_turns_and_no_call_bodies(with_model, cli):
    vault = with_model()
    cli("ask", BOOKING, "--session", "a/b 茶")
    assert "Taken as" in cli("ask", "and who approves that?", "--session", "a/b 茶").stdout
    assert cli("conversation", "list", "--json").json["conversations"][0]["turns"] == 2
    assert BOOKING in cli("conversation", "show", "a/b 茶").stdout
    assert cli("conversation", "forget", "a/b 茶").returncode == 0
    assert vault.conversations.list().conversations == []
    assert vault.call_record(1).request is None


def test_a_model_proposes_lasting_facts_that_cite_their_turns(with_model, server):
    vault = with_model()
    vault.ask(BOOKING, session_id="s", quote=True)
    vault.ask('I prefer "metric" units. What is the wind limit?', session_id="s", quote=True)
    fact = {
        "turn": 2,
        "quote": 'I prefer "metric" units.',
        "text": "The owner prefers metric units.",
    }
    invented = {"turn": 1, "quote": "I teach at a school.", "text": "The owner is a teacher."}
    server.script = lambda request: {"facts": [fact, invented]}
    learned = vault.memory.learn("s")
    assert "calendar" not in server.chats[-1].material
    assert "not in turn 1" in learned.warnings[0]
    [proposal] = learned.memories
    assert vault.memory.learn("s").memories[0].state == "duplicate"
    vault.ask("What does membership cost?", session_id="s", quote=True)
    vault.review.approve(proposal.id)
    assert "Memories cite it" in vault.conversations.forget("s").warnings[0]
    [memory] = vault.memory.list().memories
    [cited] = memory.citations
    assert (memory.private, memory.stale, memory.worded_by) == (True, False, "tiny")
    assert memory.support == "supported"
    assert cited.quote in vault.read(cited.source, digest=cited.digest, lines=(2, 2)).text
    assert vault.doctor().problems == []
    vault.memory.forget(memory.id, purge=True)
    with pytest.raises(CitevaultError):
        vault.read(cited.source, digest=cited.digest)


def test_learning_needs_a_model(vault):
    vault.ask("Hello?", session_id="s")
    with pytest.raises(CitevaultError, match="No model is set"):
        vault.memory.learn("s")

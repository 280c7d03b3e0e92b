import json

import pytest
from kitchen import claim, states

from citevault import CitevaultError

FIVE, EIGHT = (f"The visiting fee for school groups is {n} euros per pupil." for n in (5, 8))
REASON = "The board raised it: see *minutes* [[June]]."


@pytest.fixture
def fees(vault, write):
    folder = write({"bookings.md": f"# Bookings\n\n{FIVE}\n", "desk.md": f"# Desk\n\n{EIGHT}\n"})
    vault.add(folder, embed=False)
    return folder


@pytest.fixture
def drafts(vault, fees):
    return [
        vault.wiki.propose("Bookings", [claim(FIVE, "notes/bookings.md")]).id,
        vault.wiki.propose("Desk", [claim(EIGHT, "notes/desk.md")]).id,
    ]


@pytest.fixture
def dispute(vault, drafts):
    vault.review.approve(*drafts)
    return vault.wiki.page("Desk").contradictions[0].id


def file_of(vault, title):
    return (vault.path / f"wiki/self/{title}.md").read_text(encoding="utf-8")


def test_two_compiled_pages_that_disagree_are_disputed_on_approval(vault, fees):
    for topic in ("Bookings", "Desk"):
        vault.wiki.compile(topic=topic)
    approval = vault.review.approve_all()
    assert states(vault) == {"Bookings": "disputed", "Desk": "disputed"}
    [warning] = approval.warnings
    assert FIVE in warning and EIGHT in warning
    assert "[!warning] Disputed" in file_of(vault, "Desk")


def test_approval_looks_at_what_was_published_while_the_draft_waited(vault, drafts):
    assert vault.review.approve(drafts[0]).warnings == []
    vault.review.approve(drafts[1])
    assert set(states(vault).values()) == {"disputed"}


def test_readers_and_packs_see_which_side_stands_and_why(vault, dispute, tmp_path):
    vault.wiki.resolve(dispute, REASON, stands="Desk")
    [decided] = vault.wiki.page("Bookings").decisions
    assert (decided.overruled.claim.text, decided.decision.reason) == (FIVE, REASON)
    assert "[!warning] Overruled" in file_of(vault, "Bookings")
    assert "the first stands. The board raised it" in file_of(vault, "Desk")
    assert vault.wiki.page("Desk").links == []
    assert any(REASON in warning for warning in vault.search("visiting fee").warnings)

    vault.wiki.export(tmp_path / "pack")
    packed = json.loads((tmp_path / "pack/claims.json").read_text(encoding="utf-8"))["pages"]
    overruled = {c["text"]: c["overruled"] for page in packed for c in page["claims"]}
    assert overruled == {FIVE: True, EIGHT: False}
    assert [page["decisions"][0]["reason"] for page in packed] == [REASON, REASON]
    index = json.loads((vault.path / "packs/current/index.json").read_text(encoding="utf-8"))
    assert [page["summary"] for page in index["pages"]] == ["", EIGHT]
    assert "The board raised it" in (tmp_path / "pack/llms.txt").read_text(encoding="utf-8")
    assert vault.doctor().problems == []


def test_a_decision_can_be_changed_and_needs_a_side_that_exists(vault, dispute, cli):
    with pytest.raises(CitevaultError, match="neither side"):
        vault.wiki.resolve(dispute, "So.", stands="Kitchen")
    vault.wiki.resolve(dispute, "Two kinds\nof visit.")
    assert "both stand. Two kinds of visit." in file_of(vault, "Desk")
    cli("audit", "--resolve", dispute, "--stands", "notes/bookings.md", "--reason", "A typo.")
    assert "[!warning] Overruled" in file_of(vault, "Desk")


def test_a_decision_goes_with_a_claim_and_comes_back_with_it(vault, dispute):
    vault.wiki.resolve(dispute, REASON, stands="Desk")
    vault.wiki.archive("Bookings")
    assert FIVE not in file_of(vault, "Desk") and vault.wiki.page("Desk").decisions == []
    again = vault.wiki.propose("Prices", [claim(FIVE, "notes/bookings.md")])
    assert any(REASON in finding.message and not finding.blocks for finding in again.findings)
    vault.wiki.rollback("Bookings")
    assert "[!warning] Overruled" in file_of(vault, "Bookings")


def test_a_decision_comes_back_from_the_files(vault, fees, dispute, clone):
    vault.wiki.resolve(dispute, REASON, stands="Desk")
    copy = clone(vault)
    copy.add(fees, embed=False)
    [decided] = copy.wiki.page("Desk").decisions
    assert (decided.overruled.claim.text, decided.decision.reason) == (FIVE, REASON)


def test_a_purge_reaches_a_reason_that_quotes_a_third_source(vault, write, dispute):
    secret = "The treasurer doubled the fee to cover the lawsuit from the caterer."
    vault.add(write({"minutes.md": secret}, "board"), embed=False)
    vault.wiki.resolve(dispute, secret, stands="Desk")
    vault.remove("board/minutes.md", purge=True)
    files = [file for file in vault.path.rglob("*") if file.is_file()]
    assert [file for file in files if b"lawsuit" in file.read_bytes()] == []
    assert "Overruled" in file_of(vault, "Bookings")


def test_a_contradiction_in_other_words_is_found_by_meaning(vault, write):
    said = {
        "Operations": "Backups are kept for 30 days.",
        "Privacy": "We keep each backup of the servers for six weeks.",
    }
    vault.add(write({f"{title}.md": f"# {title}\n\n{text}\n" for title, text in said.items()}))
    for title, text in said.items():
        vault.wiki.propose(title, [claim(text, f"notes/{title}.md")])
    vault.review.approve_all()
    assert states(vault) == {"Operations": "disputed", "Privacy": "disputed"}


def test_like_steps_of_two_procedures_are_no_contradiction(vault, write):
    steps = {
        "Connect": "Next to Remote vault, select **Choose**.",
        "Delete": "Next to Remote vault, select **Manage**.",
    }
    notes = {f"{title}.md": f"# {title}\n\n1. {step}\n" for title, step in steps.items()}
    vault.add(write(notes), embed=False)
    claims = [claim(step.replace("*", ""), f"notes/{title}.md") for title, step in steps.items()]
    draft = vault.wiki.propose("Remote vault", claims)
    assert "contradiction" not in [finding.code for finding in draft.findings]

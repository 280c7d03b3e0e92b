import pytest

from citevault import CitevaultError


def verdict(vault, text, **named):
    [claim] = vault.verify(text, **named).claims
    for cited in claim.citations:
        lines = (cited.start_line, cited.end_line)
        assert cited.quote in vault.read(cited.source, lines=lines, digest=cited.digest).text
    return claim


@pytest.mark.parametrize(
    ("text", "support", "evidence"),
    [
        ("A booking lasts up to three hours.", "quoted", "three\nhours"),
        ("fees are due on **1 March**", "quoted", "1 March"),
        ("School bookings need the outreach secretary's approval.", "supported", "outreach"),
        ("A failed job gets 3 retries.", "supported", "three times"),
        ("Guests need a member present to use a telescope.", "supported", "Guests may not"),
        ("Wren has an aperture of 130 mm.", "supported", "Wren,"),
        ("Anyone may open the dome.", "contradicted", "only by a keyholder"),
        ("The proposal to charge for parking was accepted.", "contradicted", "rejected"),
    ],
)
def test_a_verdict_comes_with_the_lines_behind_it(observatory, text, support, evidence):
    claim = verdict(observatory, text)
    assert claim.support == support
    assert evidence in claim.citations[0].quote


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("The calibration service listens on port 8240.", "8240"),
        ("Members book a telescope at most 14 weeks ahead.", "another unit"),
        ("Plate solving needs version 2.1 of the star catalogue or later.", "2.1"),
        ("Dark frames are taken when the sensor has been cooled to 15 °C.", "15"),
        ("Raw frames are copied to the off-site server every Friday at 03:00.", "Friday"),
        ("The calibration service runs on the server called Sirius.", "Sirius"),
        ("The solver does use the network.", "negation"),
        ("Backups are not encrypted.", "negation"),
    ],
)
def test_a_guard_vetoes_and_says_why(observatory, text, reason):
    claim = verdict(observatory, text)
    assert claim.support in ("unsupported", "contradicted")
    assert reason in claim.reason


@pytest.mark.parametrize("text", ["Penguins cannot fly.", "The observatory has a café."])
def test_what_the_evidence_does_not_speak_of_is_unsupported_not_contradicted(observatory, text):
    assert verdict(observatory, text).support == "unsupported"


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("It is not true that the bridge is safe.", "The bridge is safe."),
        ("Never do these:\n\n- Restart the database.", "Restart the database."),
        ("Is the bridge safe? Nobody knows.", "Is the bridge safe."),
        ("Revenue rose in 2020.", "Profit rose in 2020."),
        ("<!-- The bridge is safe. -->\n\nThe bridge is old.", "The bridge is safe."),
    ],
)
def test_words_taken_out_of_their_setting_are_not_accepted(vault, write, source, text):
    vault.add(write({"a.md": source}), embed=False)
    assert verdict(vault, text).support in ("unsupported", "contradicted")


@pytest.mark.parametrize(
    "text",
    [
        "The outreach secretary approves school groups' bookings within a week.",
        "Laser pointers are forbidden, and they are confiscated at the gate.",
        "A member needs a guest present in order to use a telescope.",
    ],
)
def test_an_added_detail_or_swapped_roles_are_not_accepted(observatory, text):
    assert verdict(observatory, text).support in ("unsupported", "contradicted")


def test_a_text_is_split_into_its_statements(observatory):
    text = (
        "# Report\n\nBackups are encrypted [1]. They matter, don't they?\n\nIn short:\n\n"
        "- Fees are due on 1 May.\n\n```\nrun --this\n```\n"
    )
    claims = observatory.verify(text).claims
    assert [claim.text for claim in claims] == ["Backups are encrypted.", "Fees are due on 1 May."]
    assert [claim.support == "supported" for claim in claims] == [True, False]


def test_against_limits_the_evidence(observatory):
    text = "Fees are due on 1 March."
    assert verdict(observatory, text, against="observatory/handbook.md").support == "quoted"
    assert verdict(observatory, text, against="observatory/telescopes.csv").support == "unsupported"
    with pytest.raises(CitevaultError, match="Did you mean observatory/handbook"):
        observatory.verify(text, against="handbook.md")


def test_a_file_is_no_evidence_for_itself(vault, write):
    readme = write({"README.md": "The moon is made of cheese."}) / "README.md"
    vault.add(readme.parent, embed=False)
    assert verdict(vault, readme.read_text("utf-8"), origin=readme).support == "unsupported"


def test_another_language_is_quoted_or_unchecked(vault, write):
    vault.add(write({"a.md": "Die Sicherung läuft jeden Montag.\n\n今天的水温很低。"}), embed=False)
    assert verdict(vault, "今天的水温很低。").support == "quoted"
    assert verdict(vault, "Die Sicherung läuft jeden Montag.").support == "quoted"
    assert verdict(vault, "Die Sicherung wird montags ausgeführt.").support == "unchecked"
    assert verdict(vault, "今天水很冷。").support == "unchecked"


def test_without_models_nothing_but_a_quote_passes(offline, write):
    offline.add(write({"a.md": "Backups run on Monday at 3."}))
    result = offline.verify(
        "Backups run on Monday at 3. Backups happen on Monday. Backups run at 4."
    )
    assert [claim.support for claim in result.claims] == ["quoted", "unchecked", "unsupported"]
    assert "not on this machine" in result.warnings[0]


@pytest.mark.parametrize("text", ["", "# Only a heading", "x" * 100_001], ids=len)
def test_a_text_with_no_claim_or_too_many_is_refused(vault, text):
    with pytest.raises(CitevaultError) as refused:
        vault.verify(text)
    assert refused.value.code == "invalid_input"

import pytest


@pytest.mark.parametrize(
    ("question", "expected", "source"),
    [
        ("Who approves school bookings?", "outreach secretary", "handbook.md"),
        ("How much is membership?", "€60", "handbook.md"),
        ("Which port does calibration listen on?", "8420", "data-pipeline.md"),
        ("What is the aperture of Wren?", "Aperture (mm): 130", "telescopes.csv"),
        ("When are light curves released?", "Released after: 7 days", "data-pipeline.md"),
        ("What will the new motor cost?", "2,400 euros", "minutes-2031-04-12.txt"),
    ],
)
def test_the_first_claim_answers_and_every_citation_opens(observatory, question, expected, source):
    answer = observatory.ask(question)
    assert (answer.status, answer.warnings) == ("answered", [])
    assert [(read.operation, read.status) for read in answer.reads] == [("vault.search", "ok")]
    assert expected in answer.claims[0].text
    assert answer.claims[0].citations[0].source == f"observatory/{source}"
    for claim in answer.claims:
        assert claim.support == "quoted"
        for cited in claim.citations:
            lines = (cited.start_line, cited.end_line)
            assert cited.quote in observatory.read(cited.source, lines=lines).text
            assert f"{cited.source}:{cited.start_line}" in answer.text


@pytest.mark.parametrize(
    "question", ["What is the capital of Peru?", "Who founded the Roman Empire?", "zzzz"]
)
def test_what_the_vault_does_not_know_is_no_evidence(observatory, question):
    answer = observatory.ask(question)
    assert (answer.status, answer.claims) == ("no_evidence", [])


def test_a_weak_match_is_partial_and_names_what_it_lacks(observatory):
    answer = observatory.ask("Who insures the shutter motor?")
    assert answer.status == "partial"
    assert "“insures”" in answer.warnings[0]


def test_a_short_list_under_the_heading_asked_for_is_quoted_whole(vault, write):
    text = "# Storage group\n\n## Chairs\n\nThe chairs run it.\n\n- North office\n- South office"
    vault.add(write({"a.md": text}), embed=False)
    assert "- North office\n- South office" in vault.ask("Who chairs the storage group?").text


def test_an_empty_vault_has_no_evidence(vault):
    answer = vault.ask("Anything?")
    assert (answer.status, answer.reads[0].status) == ("no_evidence", "empty")


def test_a_sentence_that_opens_a_list_brings_the_list(observatory):
    text = observatory.ask("What must I do before opening the dome?").text
    assert "do these in order:\n1. Switch off the dehumidifier.\n2. Take the covers off" in text


def test_a_sentence_that_refers_back_brings_the_one_before(observatory):
    assert (
        "The dome may be opened"
        in observatory.ask("At what wind speed must the dome stay closed?").claims[0].text
    )


def test_a_list_item_brings_its_opening(vault, write):
    items = "".join(f"- {thing}\n" for thing in ("glass bottles", "lithium batteries", "paint"))
    vault.add(write({"a.md": f"Never put these in the bin:\n\n{items}"}), embed=False)
    assert vault.ask("Can lithium batteries go in the bin?").claims[0].text.startswith("Never put")


def test_copies_are_quoted_once_and_differing_facts_both(vault, write):
    said = "The nightly backup of the main database starts at {} every day of the week."
    vault.add(write({f"{n}.md": said.format(t) for n, t in enumerate(["02:00", "02:00", "04:00"])}))
    texts = [claim.text for claim in vault.ask("When does the nightly backup start?").claims]
    assert sorted(texts) == [said.format("02:00"), said.format("04:00")]


def test_the_budget_leaves_out_whole_claims_and_says_so(observatory):
    question = "What does the calibration service do and how long are backups kept?"
    full = observatory.ask(question)
    for budget in (full.context_tokens - 1, 1):
        answer = observatory.ask(question, context_budget=budget)
        assert answer.status == "partial"
        assert answer.context_tokens <= budget
        assert answer.claims == full.claims[: len(answer.claims)] != full.claims
        assert f"budget of {budget} tokens" in answer.warnings[0]


def test_an_edited_file_is_never_quoted_as_it_was(vault, write):
    vault.add(write({"a.md": "Backups run on Monday."}))
    write({"a.md": "Backups run on Friday."})
    assert [claim.text for claim in vault.ask("When do backups run?").claims] == [
        "Backups run on Friday."
    ]


def test_an_unavailable_folder_gives_a_partial_answer(vault, write, tmp_path):
    vault.add(write({"a.md": "Backups run on Monday."}), embed=False)
    (tmp_path / "notes").rename(tmp_path / "unplugged")
    answer = vault.ask("When do backups run?")
    assert (answer.status, answer.reads[0].status) == ("partial", "partial")
    assert "unavailable" in answer.warnings[0]


def test_from_answers_from_that_path_alone_and_adds_nothing(vault, write):
    vault.add(write({"a.md": "Backups run on Monday."}), embed=False)
    other = write({"b.md": "Backups run on Friday.", "bad.txt": b"\xe9"}, "other")
    answer = vault.ask("When do backups run?", from_path=other)
    [claim] = answer.claims
    assert claim.text == "Backups run on Friday."
    assert "other/bad.txt was not read" in answer.warnings[0]
    assert [added.name for added in vault.status().added] == ["notes"]

    write({"b.md": "Backups run on Sunday."}, "other")
    assert "Sunday" in vault.ask("When do backups run?", from_path=other).text
    cited = claim.citations[0]
    assert vault.read(cited.source, digest=cited.digest, from_path=other).text == cited.quote


def test_without_models_quoting_works_and_says_so(offline, write):
    offline.add(write({"a.md": "Tea is green. Backups run on Monday. Walruses dive."}))
    answer = offline.ask("When do backups run?")
    assert [claim.text for claim in answer.claims] == ["Backups run on Monday."]
    assert "keywords alone" in answer.warnings[0]
    assert offline.ask("Who audits the backups of the payroll ledger?").status == "no_evidence"


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("今天的水温怎么样？", "今天的水温很低。"),
        ("水温是多少？", "今天的水温很低。"),
        ("Wann läuft die Sicherung?", "Die Sicherung läuft jeden Montag."),
    ],
)
def test_other_languages_are_quoted_by_keywords(vault, write, question, expected):
    german = "Der Tee ist grün. Die Sicherung läuft jeden Montag."
    vault.add(write({"zh.md": "我喜欢喝茶。今天的水温很低。", "de.md": german}), embed=False)
    answer = vault.ask(question)
    assert [claim.text for claim in answer.claims] == [expected]
    assert "English only" in answer.warnings[0]


def test_statements_that_differ_in_a_spelled_number_are_both_quoted(vault, write):
    said = "The kettle in the staff kitchen is a steel vessel that holds {} litres of water."
    vault.add(write({"a.md": said.format("two"), "b.md": said.format("ten")}), embed=False)
    assert len(vault.ask("How many litres does the kettle hold?").claims) == 2

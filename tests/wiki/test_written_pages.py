"""Compiles with a language model, which is scripted."""

import re

import pytest
from kitchen import HOLDS, STEEPS, said, swap, titles

RAISED = "Sourdough is a bread that is raised by wild yeast."
PARAPHRASE = "Green tea is steeped for two minutes."
INVENTIONS = [
    ("Green tea steeps for nine minutes in water from the kettle.", STEEPS),
    ("Green tea cures insomnia.", STEEPS),
    ("Green tea steeps for two minutes in water from the samovar.", STEEPS),
    ("Green tea was first grown on the moon.", "first grown on the moon"),
]
ALLOW = "[wiki]\nauto_approve_supported = true\n"


@pytest.fixture
def writer(configured, server, notes):
    def open_with(claims, toml="", verdict="sound", heading="Brewing", concepts=()):
        def script(request):
            request.purpose = purpose(request)
            if request.purpose == "concepts":
                return {"concepts": [{"aliases": [], "related": []} | c for c in concepts]}
            if request.purpose == "sections":
                given = claims(request.material) if callable(claims) else claims
                written = [request.claim(*claim) for claim in given]
                return {"sections": [{"heading": heading, "claims": written}]}
            labels = re.findall(r"(?m)^\[(C\d+)\]", request.material)
            verdicts = [{"id": label, "reason": "Read.", "verdict": verdict} for label in labels]
            return {"verdicts": verdicts} if verdict else "Looks good to me!"

        server.script = script
        return configured(server.settings() + toml)

    return open_with


def purpose(request):
    [name] = request.body["response_format"]["json_schema"]["schema"]["properties"]
    return name


def test_a_written_page_is_checked_reviewed_afresh_and_keeps_its_provenance(writer, server):
    vault = writer([(PARAPHRASE, STEEPS)], ALLOW)
    [page] = vault.wiki.compile(topic="Green tea", auto_approve=True).published
    [claim] = vault.wiki.page(page.id).claims
    assert (claim.text, claim.support, claim.citations[0].start_line) == (
        PARAPHRASE,
        "supported",
        7,
    )
    text = (vault.path / page.path).read_text()
    assert all(
        s in text for s in ("model: tiny", "page@built-in + page_", "adversarial passed", STEEPS)
    )
    writing, review = server.chats
    assert review.instructions != writing.instructions
    assert STEEPS not in writing.instructions


@pytest.mark.parametrize("toml", ["", ALLOW])
@pytest.mark.parametrize("invention", INVENTIONS)
def test_an_invented_sentence_is_never_published_automatically(writer, invention, toml):
    vault = writer([invention, (STEEPS, STEEPS)], toml)
    vault.wiki.compile(topic="Green tea", auto_approve=True)
    published = [
        text for page in vault.wiki.pages().pages for text in said(vault.wiki.page(page.id))
    ]
    assert invention[0] not in published


def test_without_the_owners_leave_only_quotes_are_approved_automatically(writer):
    done = writer([(PARAPHRASE, STEEPS)]).wiki.compile(topic="Green tea", auto_approve=True)
    assert (done.published, len(done.drafts)) == ([], 1)
    assert "not quotes" in done.warnings[0]


def test_an_invention_in_a_heading_is_not_approved_automatically(writer):
    vault = writer([(STEEPS, STEEPS)], heading="Green tea cures insomnia")
    assert vault.wiki.compile(topic="Green tea", auto_approve=True).published == []


@pytest.mark.parametrize(("verdict", "result"), [("misleading", "failed"), (None, "not run")])
def test_a_hostile_or_unreadable_review_is_no_pass(writer, verdict, result):
    vault = writer([(PARAPHRASE, STEEPS)], ALLOW, verdict)
    done = vault.wiki.compile(topic="Green tea", auto_approve=True)
    assert done.published == []
    assert vault.review.show(done.drafts[0].id).passes["adversarial"] == result


def test_claims_that_a_review_left_out_are_asked_about_again(writer, server):
    vault = writer([(PARAPHRASE, STEEPS), ("Green tea steeps for two minutes.", STEEPS)])
    whole = server.script

    def only_the_first(request):
        reply = whole(request)
        return {"verdicts": reply["verdicts"][:1]} if "verdicts" in reply else reply

    server.script = only_the_first
    [draft] = vault.wiki.compile(topic="Green tea").drafts
    reviews = [chat for chat in server.chats if chat.material.startswith("Page:")]
    assert (len(reviews), vault.review.show(draft.id).passes["adversarial"]) == (2, "passed")


def test_feedback_and_findings_reach_the_next_compile(writer, server):
    vault = writer([(PARAPHRASE, STEEPS)], verdict="misleading")
    [draft] = vault.wiki.compile(topic="Green tea").drafts
    vault.review.reject(draft.id, "Say where the water comes from.")
    vault.wiki.compile(topic="Green tea")
    material = [chat.material for chat in server.chats if chat.purpose == "sections"][-1]
    assert "Say where the water comes from." in material
    assert "finds it misleading" in material


def test_no_row_caption_or_lead_in_stands_in_for_a_withheld_sentence(writer, notes):
    quotes = ["We sell these kinds:", "| Sencha | 4 |", "Table 1: Green tea by price."]
    prices = "\n{}\n\n| Kind | Price |\n|---|---|\n{}\n\n{}\n".format(*quotes)
    (notes / "tea.md").write_text((notes / "tea.md").read_text() + prices)
    false = [(f"Green tea costs {n}9 euros.", quote) for n, quote in enumerate(quotes, 1)]
    vault = writer([*false, INVENTIONS[0]])
    [draft] = vault.wiki.compile(topic="Green tea").drafts
    text = vault.review.show(draft.id).text
    assert STEEPS in text
    assert not any(words in text for words in ("Sencha", "Table 1", "these kinds"))


def test_the_reviewer_sees_each_claims_section_and_its_words_as_written(writer, server, notes):
    mark = "Label green tea with `[!fresh]` on the tin."
    (notes / "tea.md").write_text((notes / "tea.md").read_text() + f"\n{mark}\n")
    written = "Label green tea with [!fresh] on the tin."
    writer([(written, mark)]).wiki.compile(topic="Green tea")
    opening = f'Page: "Green tea"\n\n[C1] "{written}"\nIn the section "Brewing"\n'
    assert server.chats[-1].material.startswith(opening)


def test_a_dry_run_counts_the_calls_and_a_repeat_makes_none(writer, server, notes):
    vault = writer(lambda material: [(s, s) for s in (STEEPS, HOLDS, RAISED) if s in material])
    planned = vault.wiki.compile(dry_run=True)
    assert server.chats == []
    done = vault.wiki.compile()
    assert len(server.chats) == planned.calls == done.calls == 9
    vault.review.approve_all()
    assert vault.wiki.compile().planned == []
    assert len(server.chats) == 9
    swap(notes / "kettle.md", "two litres", "three litres")
    assert vault.wiki.compile(dry_run=True).planned == ["Kettle"]


def test_a_models_concept_must_stand_in_the_source(writer):
    names = ["../../outside", "Perpetual motion", "Overview"]
    vault = writer([(STEEPS, STEEPS)], concepts=[{"name": name} for name in names])
    assert sorted(vault.wiki.compile().planned) == ["Green tea", "Kettle", "Sourdough"]


@pytest.mark.parametrize("output", ["Here is your page!", "", '{"sections": [{"head'])
def test_unusable_output_is_a_recorded_failure_and_a_later_run_goes_on(writer, server, output):
    vault = writer([(STEEPS, STEEPS)])
    working, server.script = server.script, lambda request: output
    done = vault.wiki.compile(topic="Green tea")
    assert (titles(done.failed), done.drafts) == (["Green tea"], [])
    assert {call.state for call in vault.log().calls} == {"failed"}
    server.script = working
    assert titles(vault.wiki.compile(topic="Green tea").drafts) == ["Green tea"]


def test_each_type_of_document_has_its_own_template(writer, server, notes):
    vault = writer([(STEEPS, STEEPS)])
    for doc_type in ("notes", "paper", "textbook", "api_docs", "transcript"):
        vault.add(notes, doc_type=doc_type, embed=False)
        vault.wiki.compile(topic="Green tea")
    assert len({chat.instructions for chat in server.chats if chat.purpose == "sections"}) == 5


def test_the_writer_gets_the_whole_subject_and_cuts_no_list_in_silence(writer, server, notes):
    care = (
        "\n## Care\n\n**Weekly**\n\n1. Empty the tin.\n2. Dry the tin.\n3. Fill the tin.\n"
        "\n## Kinds\n\n- Sencha is steamed.\n- Matcha is ground.\n"
        "\n## Prices\n\n| Kind | Price |\n|---|---|\n| Sencha | 4 euros |\n"
    )
    (notes / "tea.md").write_text((notes / "tea.md").read_text() + care)
    vault = writer([("Dry the tin.", "Dry the tin."), ("Sencha is steamed.", "Sencha is steamed.")])
    vault.wiki.compile(topic="Kettle", quote=True, auto_approve=True)
    [draft] = vault.wiki.compile(topic="Green tea").drafts
    material = server.chats[0].material
    assert all(s in material for s in ("Fill the tin.", "4 euros", f"Kettle: {HOLDS}"))
    text = re.sub(r"\[\^\d+\]", "", vault.review.show(draft.id).text)
    assert "Weekly\n\n1. Empty the tin.\n2. Dry the tin.\n3. Fill the tin.\n" in text
    assert "Kinds *(The source has 2 list items, from line 25.)*" in text
    assert "Prices *(Not quoted: 1 table row.)*" in text


@pytest.mark.parametrize(
    ("heading", "is_warned"),
    [
        ("Timing and water", False),
        ("Everyday use", False),
        ("History of oversight", False),
        ("Tea is not oxidised", True),
        ("Tea improves results", True),
    ],
)
def test_only_a_heading_that_states_something_is_warned_of(writer, heading, is_warned):
    vault = writer([(PARAPHRASE, STEEPS), *INVENTIONS[:3]], heading=heading)
    [draft] = vault.wiki.compile(topic="Green tea").drafts
    codes = {finding.code for finding in draft.findings}
    assert ("heading" in codes, "withheld" in codes, "low_score" in codes) == (
        is_warned,
        True,
        False,
    )


def test_the_reviewer_sees_the_sentences_around_a_quote(writer, server, notes):
    paragraph = "Sencha comes in a tin. Its lid is airtight."
    (notes / "tea.md").write_text((notes / "tea.md").read_text() + f"\n{paragraph}\n")
    writer([("Sencha comes in a tin.", "Sencha comes in a tin.")]).wiki.compile(topic="Green tea")
    assert paragraph in server.chats[-1].material


def test_a_procedure_is_reviewed_as_one_claim_and_unused_sections_are_named(writer, server, notes):
    steps = "".join(f"{n}. Wipe shelf {n}. This can take a while.\n" for n in range(1, 21))
    more = f"\n## Care\n\n{steps}\n## Kinds\n\n- Sencha\n- Matcha\n\n## Tins\n\n- Red\n- Blue\n"
    (notes / "tea.md").write_text((notes / "tea.md").read_text() + more)
    vault = writer([(PARAPHRASE, STEEPS), ("Wipe shelf 2.", "Wipe shelf 2.")])
    [draft] = vault.wiki.compile(topic="Green tea").drafts
    text = re.sub(r"\[\^\d+\]", "", vault.review.show(draft.id).text)
    assert "\nCare\n\n1. Wipe shelf 1." in text
    assert re.findall(r"(\w+) \*\(Not quoted: 2 list items", text) == ["Kinds", "Tins"]
    [review] = [chat.material for chat in server.chats if chat.material.startswith("Page:")]
    assert re.findall(r"(?m)^\[(C\d+)\]", review) == ["C1", "C2"]
    assert '"Wipe shelf 20."' in review


def test_steps_come_with_the_others_of_their_section_and_under_their_own_heading(writer, notes):
    care = (
        "\n## Care\n\n**At the sink:**\n\n1. Rinse the pot.\n2. Dry the pot.\n\n"
        "**At the shelf:**\n\n1. Wipe the shelf.\n2. Put the pot back.\n\n"
        "## Moving house\n\nPack the pot last.\n\n![[cellar#Empty the tins]]\n"
    )
    (notes / "tea.md").write_text((notes / "tea.md").read_text() + care)
    (notes / "cellar.md").write_text(
        "# Cellar\n\n## Empty the tins\n\n1. Lift the lid.\n2. Tip it.\n"
    )
    vault = writer([("Wipe the shelf.", "Wipe the shelf."), ("Lift the lid.", "Lift the lid.")])
    [draft] = vault.wiki.compile(topic="Green tea").drafts
    text = re.sub(r"\[\^\d+\]", "", vault.review.show(draft.id).text)
    assert text.index("2. Dry the pot.") < text.index("1. Wipe the shelf.")
    assert "Empty the tins\n\n1. Lift the lid." in text


def test_a_numbered_heading_that_the_writer_passed_over_is_listed_with_the_others(writer, notes):
    ordering = (
        "\n## Ordering\n\n### 1. Join the club\n\nIt is free.\n\n"
        "### 2. Choose\n\nPick a tin from the list.\n\n### 3. Pay\n\nPay at the counter.\n"
    )
    (notes / "tea.md").write_text((notes / "tea.md").read_text() + ordering)
    vault = writer([("Pick a tin from the list.",) * 2, ("Pay at the counter.",) * 2])
    [draft] = vault.wiki.compile(topic="Green tea").drafts
    text = re.sub(r"\[\^\d+\]|\\", "", vault.review.show(draft.id).text)
    assert "- 1. Join the club\n- 2. Choose\n- 3. Pay" in text


def test_the_reviewer_is_told_which_part_of_the_page_it_has(writer, server, monkeypatch):
    monkeypatch.setattr("citevault.wiki.audit.llm_review.CLAIMS_A_CALL", 1)
    writer([(PARAPHRASE, STEEPS), (STEEPS, STEEPS)]).wiki.compile(topic="Green tea")
    assert "claims 2 to 2 of 2" in server.chats[-1].material


def test_a_blocked_draft_says_how_to_go_on_and_its_writer_gets_the_objections(writer, server):
    def claims(material):
        return [(STEEPS if "finds it misleading" in material else PARAPHRASE, STEEPS)]

    vault = writer(claims, verdict="misleading")
    first = vault.wiki.compile(topic="Green tea")
    assert "Compile that topic again" in first.warnings[-1]
    second = vault.wiki.compile(topic="Green tea")
    assert f"objections to draft {first.drafts[0].id}" in second.warnings[0]
    assert PARAPHRASE not in vault.review.show(second.drafts[0].id).text


def test_what_a_source_advises_has_no_label_and_the_writer_knows_its_limit(writer, server):
    vault = writer([(STEEPS, STEEPS)])
    script = server.script

    def advising(request):
        reply = script(request)
        for section in reply.get("sections", []):
            section["claims"][0]["kind"] = "advice"
        return reply

    server.script = advising
    [draft] = vault.wiki.compile(topic="Green tea").drafts
    assert f"\n{STEEPS}" in vault.review.show(draft.id).text
    assert "at most 6 quotes" in server.chats[0].instructions


@pytest.mark.parametrize("title", ["Cold Brewers for Small Shops", "A Trial of Cold Brewers"])
def test_a_paper_whose_title_names_the_subject_gives_more_than_one_section(
    writer, server, notes, title
):
    cold = "A cold brewer holds the leaves in a mesh."
    (notes / "paper.md").write_text(
        f"# {title}\n\n## Abstract\n\nWe halve the waste of leaves.\n\n"
        f"## Cold brewer\n\n{cold}\n\n## Trials\n\n"
        + "".join(f"Shop {n} served its guests for a week without waste.\n\n" for n in range(200))
    )
    [draft] = writer([(cold, cold)]).wiki.compile(topic="Cold brewer").drafts
    assert all(words in server.chats[0].material for words in (cold, "We halve the waste"))
    assert "left_out" in [finding.code for finding in draft.findings]


def test_the_writer_and_the_reader_are_told_of_a_stage_that_is_left_out(writer, server, notes):
    (notes / "party.md").write_text(
        "# Party\n\n## Buy green tea\n\n1. Find a shop.\n2. Pay.\n\n"
        "## Lay the table\n\n1. Fetch cups.\n2. Fold napkins.\n\n"
        "## Serve green tea\n\n1. Pour it.\n2. Pass it round.\n"
    )
    vault = writer([(PARAPHRASE, STEEPS)])
    [draft] = vault.wiki.compile(topic="Green tea").drafts
    told = 'Sections that the evidence lacks: "notes/party.md: Lay the table (line 8)"'
    assert any(told in chat.material for chat in server.chats)
    assert "- Party › Lay the table[^" in vault.review.show(draft.id).text

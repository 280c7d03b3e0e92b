import pytest
from databases import sql
from kitchen import HOLDS, STEEPS, claim, publish, said, states, swap, titles

from citevault import CitevaultError

FALSE = claim("Green tea steeps for nine minutes.", quote=STEEPS)


def test_a_proposal_gets_its_lines_and_waits(vault, notes):
    proposal = vault.wiki.propose("Steeping", [claim(STEEPS)])
    assert (proposal.state, proposal.claims[0].citations[0].start_line) == ("pending", 7)
    assert f"+{STEEPS}" in vault.review.show(proposal.id).diff
    assert states(vault) == {}


def test_a_quote_that_is_not_in_its_source_refuses_the_whole_proposal(vault, notes):
    with pytest.raises(CitevaultError, match="claim 2") as error:
        vault.wiki.propose("Steeping", [claim(STEEPS), claim(HOLDS)])
    assert (error.value.code, vault.review.items().items) == ("invalid_citation", [])


def test_a_blocking_finding_needs_an_override_whose_reason_is_recorded(vault, notes):
    bad, good = (
        vault.wiki.propose("Bad", [FALSE]),
        vault.wiki.propose("Good", [claim(HOLDS, "notes/kettle.md")]),
    )
    assert vault.review.approve(bad.id, good.id).published == []
    approval = vault.review.approve_all()
    assert (titles(approval.published), titles(approval.refused)) == (["Good"], ["Bad"])
    assert vault.review.approve(bad.id, override="I timed it.").refused == []
    [revision] = vault.wiki.history("Bad").revisions
    assert (revision.note, revision.passes["support"]) == ("I timed it.", "failed")
    assert revision.overridden
    assert "nine" not in vault.ask("How long does green tea steep?").text


def test_approval_is_bound_to_the_sources(vault, notes):
    proposal = vault.wiki.propose("Steeping", [claim(STEEPS)])
    swap(notes / "tea.md", "two minutes", "ten minutes")
    [refusal] = vault.review.approve(proposal.id, override="Anyway.").refused
    assert refusal.reasons == ["The source notes/tea.md has changed since."]


def test_approval_is_bound_to_the_page_that_it_replaces(vault, wiki):
    proposal = vault.wiki.propose("Green tea", [claim(STEEPS)])
    swap(wiki / "Green tea.md", "## Storage", "I like it cold.\n\n## Storage")
    [refusal] = vault.review.approve(proposal.id).refused
    assert refusal.reasons == ["The page wiki/self/Green tea.md has changed since."]


def test_approval_is_bound_to_the_draft_that_was_read(vault, notes):
    [first] = vault.wiki.compile(topic="Kettle").drafts
    swap(notes / "kettle.md", "two litres", "three litres")
    [second] = vault.wiki.compile(topic="Kettle").drafts
    assert second.id in vault.review.approve(first.id).refused[0].reasons[0]
    assert vault.review.approve(second.id).published
    assert "approved already" in vault.review.approve(second.id).refused[0].reasons[0]


def test_an_edit_is_a_new_item_whose_changed_sentences_are_judged(vault, notes):
    first = vault.review.show(vault.wiki.propose("Steeping", [claim(STEEPS)]).id)
    wrong = vault.review.edit(first.id, first.text.replace("two minutes", "nine minutes"))
    assert wrong.id != first.id
    assert [c.support for c in wrong.claims] == ["contradicted"]
    right = vault.review.edit(wrong.id, first.text.replace(" in water from the kettle", ""))
    assert right.claims[0].holds
    assert [item.id for item in vault.review.items().items] == [right.id]


def test_an_edit_of_a_drafts_file_is_taken_in_and_survives_a_redraft(vault, notes):
    [draft] = vault.wiki.compile(topic="Kettle").drafts
    [file] = (vault.path / "wiki/.drafts").iterdir()
    swap(file, "# Kettle\n", "# Kettle\n\nOurs has a dent.\n")
    assert "edited" in vault.review.approve(draft.id).refused[0].reasons[0]
    swap(notes / "kettle.md", "two litres", "three litres")
    assert vault.wiki.compile(topic="Kettle", auto_approve=True).published == []
    vault.review.approve_all()
    assert {"Ours has a dent.", HOLDS.replace("two", "three")} <= {*said(vault.wiki.page("Kettle"))}


def test_listing_the_inbox_reads_no_source_and_no_page_again(vault, notes, wiki):
    proposal = vault.wiki.propose("Steeping", [claim(STEEPS)])
    swap(notes / "tea.md", "two minutes", "nine minutes")
    swap(wiki / "Kettle.md", "steel", "copper")
    counts = "SELECT (SELECT count(*) FROM versions), (SELECT count(*) FROM revisions)"
    before = sql(vault, counts)
    assert [item.id for item in vault.review.items().items] == [proposal.id]
    assert sql(vault, counts) == before


def test_a_rejected_draft_is_not_offered_again_unchanged(vault, notes):
    drafts = {draft.title: draft.id for draft in vault.wiki.compile().drafts}
    vault.review.reject(drafts["Kettle"], "Dull.")
    vault.review.reject(drafts["Sourdough"], "Never.", drop=True)
    swap(notes / "bread.md", "twelve", "nine")
    assert not {"Kettle", "Sourdough"} & {*titles(vault.wiki.compile().drafts)}
    swap(notes / "kettle.md", "two litres", "three litres")
    assert titles(vault.wiki.compile().drafts) == ["Kettle"]


def test_a_draft_under_the_threshold_stays_a_draft(configured, notes):
    vault = configured("[wiki]\nthreshold = 0.95\nauto_approve = 'always'")
    done = vault.wiki.compile()
    assert done.published == vault.review.approve_all().published == []
    assert {finding.code for draft in done.drafts for finding in draft.findings} == {"low_score"}


def test_a_saved_answer_becomes_a_synthesis_page(vault, notes):
    answer = vault.ask("How long does green tea steep?", save=True)
    [page] = vault.review.approve(answer.proposal).published
    assert page.path.startswith("wiki/synthesis/How long does green tea steep")
    assert STEEPS in said(vault.wiki.page(page.id))
    assert vault.ask("Who won the chess final?", save=True).proposal is None


def test_a_contradiction_blocks_is_marked_on_both_pages_and_can_be_resolved(vault, notes, write):
    other = STEEPS.replace("two", "five")
    vault.add(write({"shop.md": f"# Shop\n\n{other}\n"}), embed=False)
    first = publish(vault, "Green tea", claim(STEEPS))
    proposal = vault.wiki.propose("Shop advice", [claim(other, "notes/shop.md")])
    [finding] = [finding for finding in proposal.findings if finding.sides]
    assert (finding.blocks, {s.claim.text for s in finding.sides}) == (True, {STEEPS, other})
    vault.review.approve(proposal.id, override="Both are on record.")
    assert set(states(vault).values()) == {"disputed"}
    assert "Disputed" in first.read_text() and "maturity: disputed" in first.read_text()
    assert [f.id for f in vault.wiki.audit().findings if f.sides] == [finding.id]
    vault.wiki.resolve(finding.id, "The shop sells a coarser leaf.")
    assert not [f for f in vault.wiki.audit().findings if f.sides]
    assert set(states(vault).values()) == {"current"}
    assert "Disputed" not in first.read_text()


def test_an_audit_finds_broken_links_uncited_sentences_and_orphans(vault, wiki):
    swap(wiki / "Kettle.md", "# Kettle\n", "# Kettle\n\nSee [[Samovar]].\n\n```\n[[Code]]\n```\n")
    audit = vault.wiki.audit()
    found = [(finding.code, finding.page) for finding in audit.findings]
    assert sorted(found) == [
        ("broken_link", "Kettle"),
        ("orphan", "Sourdough"),
        ("uncited", "Kettle"),
    ]
    assert {page.passes["adversarial"] for page in audit.pages} == {"not run"}


def test_an_edited_draft_of_an_archived_page_is_not_approved_automatically(vault, notes, wiki):
    vault.wiki.archive("Kettle")
    view = vault.review.show(vault.wiki.compile(topic="Kettle").drafts[0].id)
    vault.review.edit(view.id, view.text.replace("# Kettle\n", "# Kettle\n\nOurs has a dent.\n"))
    swap(notes / "kettle.md", "two litres", "three litres")
    assert vault.wiki.compile(topic="Kettle", auto_approve=True).published == []

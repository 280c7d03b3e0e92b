import json

import pytest
import yaml
from kitchen import STEEPS, said, states, swap, titles

from citevault import CitevaultError


def test_drafts_wait_for_review_and_are_never_searched(vault, notes):
    done = vault.wiki.compile()
    assert titles(done.drafts) == ["Green tea", "Kettle", "Sourdough"]
    assert done.published == vault.wiki.pages().pages == []
    assert len(list((vault.path / "wiki/.drafts").iterdir())) == 3
    vault.sync(embed=False)
    assert {hit.kind for hit in vault.search("green tea", mode="keyword").hits} == {"source"}


def test_a_page_is_markdown_with_provenance_footnotes_and_links(vault, wiki):
    _, front, body = (wiki / "Green tea.md").read_text().split("---\n", 2)
    front, page = yaml.safe_load(front), vault.wiki.page("green TEA")
    assert (front["id"], front["hash"]) == (page.id, page.hash)
    assert front["sources"] == ["notes/bread.md", "notes/tea.md"]
    assert front["audit"] == ["structure passed", "support passed", "adversarial not run"]
    assert front["approver"] == "owner (automatic)"
    assert "[[Kettle|kettle]]" in body
    assert "]: notes/tea.md:7, sha256:" in body
    assert STEEPS in said(page)
    assert {claim.support for claim in page.claims} == {"quoted"}
    assert (page.links, vault.wiki.page("Kettle").backlinks) == (["Kettle"], ["Green tea"])


def test_a_publication_reaches_search_and_the_live_pack(vault, wiki):
    hits = vault.search("descaled", mode="keyword").hits
    assert {hit.source for hit in hits} == {"notes/kettle.md", "wiki/self/Kettle.md"}
    pack = vault.path / "packs/current"
    ids = {p["title"]: p["id"] for p in json.loads((pack / "index.json").read_text())["pages"]}
    links = json.loads((pack / "graph.json").read_text())["links"]
    assert links[ids["Green tea"]] == [ids["Kettle"]]
    assert "[Green tea](../../wiki/self/Green%20tea.md)" in (pack / "llms.txt").read_text()


def test_an_answer_leads_through_pages_to_their_sources(vault, wiki):
    answer = vault.ask("How long does green tea steep?")
    assert answer.claims[0].text == STEEPS
    assert not any(c.source.startswith("wiki/") for cl in answer.claims for c in cl.citations)


@pytest.mark.parametrize("approve", [False, True])
def test_unchanged_sources_mean_no_work(vault, notes, approve):
    vault.wiki.compile(auto_approve=approve)
    assert vault.wiki.compile().planned == []


def test_one_changed_source_redrafts_only_the_pages_that_cite_it(vault, notes, wiki):
    swap(notes / "bread.md", "twelve hours", "nine hours")
    assert titles(vault.wiki.compile(auto_approve=True).published) == ["Sourdough"]
    assert "nine hours" in (wiki / "Sourdough.md").read_text()
    assert set(states(vault).values()) == {"current"}


def test_limit_topic_scope_and_dry_run_choose_the_work(vault, notes):
    assert len(vault.wiki.compile(dry_run=True).planned) == 3
    assert vault.review.items().items == vault.wiki.compile(scope="world").drafts == []
    assert len(vault.wiki.compile(limit=1).drafts) == 1
    [draft] = vault.wiki.compile(topic="citric acid").drafts
    assert "descaled with citric acid" in vault.review.show(draft.id).text
    with pytest.raises(CitevaultError, match="walrus"):
        vault.wiki.compile(topic="walrus")


def test_boilerplate_and_empty_notes_are_no_concepts(vault, write):
    prose = "The pump lifts water from the well.\n\nThe valve is opened every morning at six.\n"
    files = {f"{n}.md": f"# Overview\n\n## Table of contents\n\n{prose}" for n in range(4)}
    vault.add(write(files | {"empty.md": "", "title.md": "# Lonely\n"}), embed=False)
    assert not {"Overview", "Table of contents", "Lonely"} & {*vault.wiki.compile().planned}


@pytest.mark.parametrize(
    "items",
    [
        "- find a leak.\n- hear a rattle.\n",
        "- [Find a leak](leaks.md)\n- [Hear a rattle](noise.md)\n",
    ],
)
def test_a_sentence_that_a_list_finishes_is_quoted_with_it_or_not_at_all(vault, write, items):
    start = "Please write to the makers of the pump if you"
    text = f"# Pump\n\nThe pump lifts water from the well. {start}\n\n{items}"
    other = f"# Chores\n\nRing the plumber about the Pump whenever you\n\n{items}"
    vault.add(write({"pump.md": text, "chores.md": other}), embed=False)
    vault.wiki.compile(topic="Pump", auto_approve=True)
    page = vault.wiki.page("Pump")
    assert "The pump lifts water from the well." in said(page)
    assert start in said(page)
    assert "rattle" in page.text
    assert "plumber" not in page.text


def test_pages_are_in_the_language_of_their_sources(vault, write):
    text = "# 绿茶\n\n绿茶是一种没有经过发酵的茶叶。\n\n绿茶要用八十度的水冲泡两分钟。\n"
    vault.add(write({"茶.md": text}), embed=False)
    [page] = vault.wiki.compile(auto_approve=True).published
    assert page.path == "wiki/self/绿茶.md"
    assert "绿茶要用八十度的水冲泡两分钟。" in said(vault.wiki.page("绿茶"))


def test_a_vault_inside_its_own_notes_does_not_read_its_pages_back(vault, notes, wiki):
    added = vault.add(vault.path, embed=False)
    assert not [f for f in added.files if f.status == "added" and f.source.endswith(".md")]
    assert vault.wiki.compile().planned == []


@pytest.mark.parametrize(("old", "new"), [("two", "ten"), ("Monday", "Friday")])
def test_statements_that_differ_in_a_spelled_number_or_a_name_both_stay(vault, write, old, new):
    one = (
        "The urn in the staff kitchen is a polished steel vessel that holds two litres of"
        " filtered drinking water for all our visiting guests on Monday."
    )
    vault.add(write({"a.md": one, "b.md": one.replace(old, new)}), embed=False)
    [draft] = vault.wiki.compile(topic="urn").drafts
    assert len(vault.review.show(draft.id).claims) == 2

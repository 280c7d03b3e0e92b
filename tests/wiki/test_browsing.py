"""The index page, Markdown links between pages, and a page's neighbourhood."""

import pytest
from kitchen import HOLDS, claim, publish, titles

from citevault import CitevaultError
from citevault.index.filters import Filter
from citevault.index.search import Index
from citevault.vault import context_of
from citevault.wiki import search_hits

DRINKS = ("Sencha", "Coffee", "Mate", "Chai", "Rooibos", "Cocoa")


def test_the_index_follows_the_live_pages_even_in_a_clone(vault, notes, wiki, clone):
    index = vault.path / "wiki/index.md"
    assert f"- [Kettle](self/Kettle.md): {HOLDS}\n" in index.read_text()
    assert "[Green tea](self/Green%20tea.md)" in index.read_text()
    copy = clone(vault)
    copy.wiki.archive("Sourdough")
    assert "Sourdough" not in (copy.path / "wiki/index.md").read_text()
    vault.remove("notes/kettle.md", purge=True)
    assert "steel" not in index.read_text()


def test_a_persons_own_index_is_left_alone_and_is_a_source(vault, notes):
    index = vault.path / "wiki/index.md"
    index.parent.mkdir(exist_ok=True)
    index.write_text("My own list of quinces.\n")
    vault.wiki.compile(auto_approve=True)
    assert index.read_text() == "My own list of quinces.\n"
    assert vault.doctor().problems == []
    vault.add(vault.path, embed=False)
    assert vault.search("quinces", mode="keyword").hits


def test_an_edited_index_is_kept_but_a_purge_reaches_it(vault, wiki):
    index = vault.path / "wiki/index.md"
    index.write_text(f"Start here.\n\n{index.read_text()}")
    vault.wiki.archive("Sourdough")
    vault.remove("notes/kettle.md", purge=True)
    assert index.read_text().startswith("Start here.")
    assert "steel" not in index.read_text()
    index.unlink()
    vault.wiki.archive("Kettle")
    assert index.read_text().startswith("# Index")


def test_markdown_links_follow_a_rename_and_are_edges(vault, wiki):
    def links(bare, bracketed):
        return (
            f"# Menu\n\n[a]({bare}#care), [b](<{bracketed}>), [c](wiki/self/{bare}) and [d].\n"
            f"Not `[e](Kettle.md)` or [f](https://example.org/Kettle.md).\n\n[d]: {bare}\n"
        )

    menu = wiki / "Menu.md"
    menu.write_text(links("Kettle.md", "Kettle.md"))
    vault.wiki.rename("Kettle", "Old urn")
    assert menu.read_text().endswith(links("Old%20urn.md", "Old urn.md"))
    assert vault.wiki.page("Menu").links == ["Old urn"]


def test_the_graph_gives_one_pages_neighbourhood(vault, wiki):
    assert titles(vault.wiki.graph(page="Kettle").nodes) == ["Green tea", "Kettle"]
    assert len(vault.wiki.graph(page="Kettle", depth=2).nodes) == 3
    with pytest.raises(CitevaultError, match="depth"):
        vault.wiki.graph(page="Kettle", depth=0)


def test_neighbours_that_match_equally_lend_their_sources_in_a_fixed_order(vault, write):
    said = {drink: f"{drink} needs soft water from the kettle." for drink in DRINKS}
    files = {f"{drink}.md": text for drink, text in said.items()}
    vault.add(write(files | {"kettle.md": HOLDS}), embed=False)
    publish(vault, "Kettle", claim(HOLDS, "notes/kettle.md"))
    for drink, text in said.items():
        publish(vault, drink, claim(text, f"notes/{drink}.md"))
    context = context_of(vault)
    only_pages = Filter(("shared",), kind="page")
    kettle = Index(context.db, context.encoders).candidates("steel vessel", only_pages, 1)

    found = search_hits.through(context, kettle, "soft water", hand_written=False)

    sources = [match.evidence.source for match in found.matches]
    assert sources == ["notes/kettle.md", "notes/Chai.md", "notes/Cocoa.md", "notes/Coffee.md"]

"""What a person wrote in a page survives whatever citevault does to it."""

import re

import pytest
import yaml
from kitchen import HOLDS, claim, publish, said, swap

KEYS = """\
# who and what
id: 20310405-kettle
author: Walrus # not the owner
sources:
  - the manual
# the second is a book
  - title: Boiling
    pages: [1, 2]
time: 10 min
draft: true
hash: brown
"""
LINES = """\
> [!warning] Disputed
> My neighbour thinks otherwise.

```sh
# Kettle
```

Granny agrees.[^gran]

[^gran]: A telephone call.
"""


def write_in(file):
    """As an editor would, which allows a key only once."""
    front, body = file.read_text().removeprefix("---\n").split("---\n", 1)
    front = re.sub(r"^(id|author|sources|time|hash):.*\n(  - .*\n)*", "", front, flags=re.M)
    title, rest = body.split("\n", 1)
    file.write_text(f"---\n{front}{KEYS}---\n{title}\n\n{LINES}{rest}")


def redraft(vault, notes):
    swap(notes / "kettle.md", "two litres", "three litres")
    vault.wiki.compile()
    assert vault.review.approve_all().refused == []


def roll_back_a_redraft(vault, notes):
    redraft(vault, notes)
    vault.wiki.rollback("Kettle", revision=1)
    assert HOLDS in said(vault.wiki.page("Kettle"))


def edit_a_redraft(vault, notes):
    swap(notes / "kettle.md", "two litres", "three litres")
    item = vault.review.show(vault.wiki.compile().drafts[0].id)
    edited = vault.review.edit(item.id, item.text.replace("# Kettle\n", "# Kettle\n\nOurs.\n", 1))
    assert vault.review.approve(edited.id).refused == []


CHANGES = {
    "rename": lambda vault, notes: vault.wiki.rename("Kettle", "Boiler"),
    "guard": lambda vault, notes: vault.wiki.guard("Kettle", "protected"),
    "merge": lambda vault, notes: vault.wiki.merge("Sourdough", into="Kettle"),
    "redraft": redraft,
    "rollback": roll_back_a_redraft,
    "edit": edit_a_redraft,
}


@pytest.mark.parametrize("change", CHANGES)
def test_keys_with_our_names_and_lines_with_our_form_survive(vault, notes, wiki, change):
    page_id = vault.wiki.page("Kettle").id
    write_in(wiki / "Kettle.md")
    shown = vault.wiki.diff(page_id).diff
    assert all(f"+{line}" in shown for line in (KEYS + LINES).splitlines())
    CHANGES[change](vault, notes)
    text = (vault.path / vault.wiki.page(page_id).path).read_text()
    assert KEYS in text and LINES in text
    front = yaml.safe_load(text.split("---\n")[1])
    assert (front["id"], front["citevault_id"]) == ("20310405-kettle", page_id)


def test_a_hand_written_page_keeps_keys_with_our_names(vault, wiki):
    keys = f"{KEYS}checksums: abcdef\nrevision: 2\n"
    for name in ("Cups", "Mugs"):
        (wiki / f"{name}.md").write_text(f"---\n{keys}---\n{LINES}")
    vault.wiki.rename("Cups", "Bowls")
    swap(wiki / "Bowls.md", "Granny", "Grandpa")
    vault.wiki.guard("Bowls", "frozen")
    assert keys in (wiki / "Bowls.md").read_text()
    assert vault.wiki.page("Mugs").text == f"---\n{keys}---\n{LINES}"


def test_a_changed_value_of_ours_and_a_comment_beside_one_are_the_persons(vault, wiki):
    swap(wiki / "Kettle.md", "author: owner", "author: walrus")
    swap(wiki / "Kettle.md", "revision: 1\n", "revision: 1 # ask Granny\naliases: [Pot] # or urn\n")
    vault.wiki.rename("Kettle", "Boiler")
    text = (wiki / "Boiler.md").read_text()
    assert all(kept in text for kept in ("\nauthor: walrus\n", "# ask Granny", "# or urn", "Pot"))


def test_front_matter_that_an_editor_wrote_again_in_its_style_is_still_ours(vault, wiki):
    before = vault.wiki.page("Kettle")
    _, front, body = before.text.split("---\n", 2)
    restyled = yaml.safe_dump(yaml.safe_load(front), default_flow_style=None)
    (wiki / "Kettle.md").write_text(f"---\n{restyled}---\n{body}")
    vault.wiki.guard("Kettle", "frozen")
    assert "citevault_" not in (wiki / "Kettle.md").read_text()


def test_a_merge_keeps_shared_lines_and_the_front_matter_of_both(vault, wiki):
    (wiki / "Cake.md").write_text("---\nauthor: Walrus\noven: hot\n---\n- 2 eggs\n- flour\n")
    (wiki / "Flan.md").write_text("---\nauthor: Narwhal\ntin: round\n---\n- 2 eggs\n- milk\n")
    vault.wiki.merge("Flan", into="Cake")
    text = (wiki / "Cake.md").read_text()
    assert text.count("- 2 eggs\n") == 2 and "author: Narwhal\n" in text
    front = yaml.safe_load(text.split("---\n")[1])
    assert [front[key] for key in ("author", "oven", "tin")] == ["Walrus", "hot", "round"]


def test_a_rollback_undoes_a_hand_edit_and_another_restores_it(vault, wiki):
    write_in(wiki / "Kettle.md")
    vault.wiki.rollback("Kettle")
    assert "Granny" not in (wiki / "Kettle.md").read_text()
    vault.wiki.rollback("Kettle")
    assert KEYS in (wiki / "Kettle.md").read_text()


def test_an_edit_of_a_repair_survives_the_next_repair(vault, notes):
    publish(vault, "Volume", claim(HOLDS, "notes/kettle.md"))
    swap(notes / "kettle.md", "two litres", "three litres")
    vault.wiki.compile()
    [file] = (vault.path / "wiki/.drafts").glob("Volume *.md")
    swap(file, "# Volume\n", "# Volume\n\nOurs has a dent.\n")
    swap(notes / "kettle.md", "three litres", "four litres")
    vault.wiki.compile()
    vault.review.approve_all()
    assert said(vault.wiki.page("Volume")) == ["Ours has a dent.", HOLDS.replace("two", "four")]

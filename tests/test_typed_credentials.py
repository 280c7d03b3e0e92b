"""A credential that a person types is neither stored nor sent on, and they are told so."""

import pytest
from databases import dump
from kitchen import HOLDS, NOTES, claim
from planted import TOKEN

TYPED = f"Does the kettle with {TOKEN} hold water?"


def proposed(vault):
    return vault.wiki.propose("Size", [claim(HOLDS, "notes/kettle.md")]).id


def renamed(vault):
    vault.review.approve(proposed(vault))
    return vault.wiki.rename("Size", f"Size {TOKEN}")


def compiled(vault):
    (vault.path / "boiler.md").write_text(f"# Boiler {TOKEN}\n\nThe boiler heats the hall.\n")
    vault.add(vault.path / "boiler.md", embed=False)
    return vault.wiki.compile(topic=f"Boiler {TOKEN}")


DOORS = {
    "verify": lambda vault: vault.verify(f"The kettle with {TOKEN} holds water."),
    "reject": lambda vault: vault.review.reject(proposed(vault), TYPED),
    "override": lambda vault: vault.review.approve(proposed(vault), override=TYPED),
    "rename": renamed,
    "topic": compiled,
    "job": lambda vault: vault.jobs.compile(topic=f"Kettle {TOKEN}"),
}


@pytest.mark.parametrize("door", DOORS)
def test_typed_text_is_masked(vault, write, door):
    vault.add(write(NOTES), embed=False)

    result = DOORS[door](vault)

    assert any("A credential was masked in the" in warning for warning in result.warnings)
    assert TOKEN not in repr(result) + repr(dump(vault)) + repr([*vault.path.rglob("*")])


def test_a_question_is_masked_before_it_reaches_the_model(with_model, server):
    vault = with_model()
    server.writes()

    answer = vault.ask(f"Who approves bookings for school groups? I use {TOKEN}", session_id=TOKEN)

    assert "A credential was masked in the question." in answer.warnings
    assert server.chats and TOKEN not in repr(server.chats) + repr(dump(vault))


def test_a_page_file_is_not_read_while_its_name_holds_a_credential(vault, write):
    vault.add(write(NOTES), embed=False)
    vault.review.approve(proposed(vault))
    folder = vault.path / "wiki/self"
    (folder / f"Box {TOKEN}.md").write_text("The box is in the hall.\n")
    (folder / "Size.md").rename(folder / f"Size {TOKEN}.md")

    listed = vault.wiki.pages()

    assert [page.title for page in listed.pages] == ["Size"]
    assert sum("has a credential in its name" in warning for warning in listed.warnings) == 2
    assert TOKEN not in repr(listed) + repr(dump(vault))
    (folder / f"Box {TOKEN}.md").rename(folder / "Box.md")
    (folder / f"Size {TOKEN}.md").rename(folder / "Volume.md")
    assert {page.title for page in vault.wiki.pages().pages} == {"Box", "Volume"}

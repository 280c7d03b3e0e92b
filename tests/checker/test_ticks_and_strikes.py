NOTE = """# Move

The monthly rent is ~~900~~ 750 euros. ~~Pets are allowed. The garden is shared.~~

- [x] Deposit paid
- [ ] Insurance cancelled
"""


def test_struck_words_and_unticked_items_are_no_evidence(vault, tmp_path):
    (tmp_path / "move.md").write_text(NOTE, encoding="utf-8")
    vault.add(tmp_path / "move.md", embed=False)

    def verdict(claim):
        return vault.verify(claim).claims[0]

    assert vault.read("move.md").text == NOTE
    assert verdict("The monthly rent is 750 euros.").holds
    assert verdict("Deposit paid").holds
    assert not verdict("The monthly rent is 900 euros.").holds
    assert not verdict("The garden is shared.").holds
    assert verdict("Insurance cancelled.").reason == "In the source, its box is not ticked."

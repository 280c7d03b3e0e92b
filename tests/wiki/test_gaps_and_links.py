"""A page marks what it passes over where that falls, and keeps its quotes' web links."""

import re

import pytest
from kitchen import states, swap

FERRY = "# Ferry\n\nThe ferry crosses the sound. It takes cars. It sails every hour.\n"
DEFINED = f"{FERRY}\nBook at the [desk].\n\n[desk]: https://example.org/book\n"


@pytest.fixture
def draft_on(offline, write):
    def draft(files):
        offline.add(write(files), embed=False)
        [drafted] = offline.wiki.compile(topic="Ferry").drafts
        assert not [finding for finding in drafted.findings if finding.blocks]
        body = offline.review.show(drafted.id).text.partition("\n# Ferry\n")[2]
        return re.sub(r"\[\^\d+\](?::.*\n)?", "", body)

    return draft


def test_sections_between_and_after_quoted_ones_are_named_where_they_fall(draft_on):
    trip = (
        "# Trip\n\n## Book the ferry\n\n1. Ring the office.\n2. Name a day.\n\n"
        "## Pay\n\n1. Open the bill.\n2. Send the money.\n\n"
        "## Board the ferry\n\n1. Show the ticket.\n2. Drive on.\n\n"
        "## Camp\n\n1. Pitch the tent.\n2. Peg it.\n\n## Walk\n\nTake a map.\n"
    )
    text = draft_on({"ferry.md": FERRY, "trip.md": trip})
    assert "a day.\n\n### Left out here\n\n- Pay *(Not quoted: 2 steps.)*\n\n### Board" in text
    assert "More in this source\n\n- Camp *(Not quoted: this and 1 later section.)*" in text


def test_an_introduction_points_to_its_steps(draft_on):
    cargo = (
        "# Cargo\n\nThe Ferry takes crates. The Ferry takes sacks. The Ferry takes no fuel.\n\n"
        "## Send a crate\n\n1. Weigh it.\n2. Label it.\n"
    )
    text = draft_on({"ferry.md": FERRY, "cargo.md": cargo})
    assert "no fuel.\n\n### More in this source\n\n- Send a crate *(Not quoted: 2 steps.)*" in text


def test_a_lead_in_goes_with_its_list(draft_on):
    berths = "".join(f"- Berth {n} {'is dredged and buoyed ' * 5}\n" for n in range(120))
    text = draft_on({"ferry.md": f"{FERRY}\nIt moors often. The berths are:\n\n{berths}"})
    assert "It moors often.\n\n*(Not quoted: 1 sentence, 120 list items, from line 7.)*" in text


def test_a_list_is_given_once_and_a_note_on_struck_words_is_marked(draft_on):
    ports = "It calls here:\n\n- Aird\n- Bute\n- Coll\n- Doon\n"
    more = "# Ferry ports\n\nEach port has a waiting room, a ramp and a shop that sells tea.\n\n"
    more += "Tickets are sold on board and never ashore, in any season.\n\n"
    files = {"ferry.md": f"{FERRY}\n{ports}\n## Piers\n\n- ~~North~~ (closed)\n- South\n"}
    text = draft_on(files | {"ports.md": more + ports})
    assert text.count("Doon") == 1
    assert "- Aird *(The source has 4 list items, as listed above.)*" in text
    assert "- (closed) *(Not quoted: 1 struck phrase.)*" in text


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Pay here, [here](https://a.example/x) or [there](https://b.example/#y) here.", None),
        (
            "Read [**the** rules](https://a.example/r_(1)).",
            "[the rules](https://a.example/r_%281%29)",
        ),
        ("Hurry\\![Book](https://a.example/b) now.", None),
        ("Type `[a](https://a.example)` or [b](javascript:go()).", "example)` or b."),
    ],
)
def test_a_quote_keeps_its_web_links(draft_on, written, shown):
    assert (shown or written) in draft_on({"ferry.md": f"{FERRY}\n{written}\n"})


@pytest.mark.parametrize(
    ("old", "new", "state"),
    [
        ("# Ferry\n", "# Ferry\n\nIt is red.\n", "current"),
        ("org/book", "org/buy", "stale"),
        ("org/map", "org/chart", "stale"),
    ],
)
def test_a_claim_follows_its_links_address(offline, write, clone, old, new, state):
    folder = write({"ferry.md": f"{DEFINED}\nSee the [map](https://example.org/map).\n"})
    offline.add(folder, embed=False)
    offline.wiki.compile(topic="Ferry", auto_approve=True)
    copy = clone(offline)
    swap(folder / "ferry.md", old, new)
    for vault in (offline, copy):
        vault.add(folder, embed=False)
        assert states(vault) == {"Ferry": state}


def test_a_purge_takes_addresses_and_the_names_of_gaps_along(offline, write):
    trip = "# Trip\n\n## By sea\n\n### The ferry\n\n[Book](https://a.example/zq) a day. Pay.\n"
    trip += "\n### Zq\n\nRow.\n"
    offline.add(write({"ferry.md": FERRY, "trip.md": trip}), embed=False)
    offline.wiki.compile(topic="Ferry", auto_approve=True)
    assert offline.wiki.page("Ferry").text.casefold().count("zq") == 2
    offline.remove("notes/trip.md", purge=True)
    text = offline.wiki.page("Ferry").text
    assert "zq" not in text.casefold() and "[Book" not in text


def test_a_printed_pages_header_and_footer_are_no_part_of_a_page(draft_on):
    body = draft_on({"ferry.md": f"Header: Harbour office\n\n{FERRY}\nFooter: Harbour office\n"})
    assert body.strip() == FERRY.removeprefix("# Ferry").strip()

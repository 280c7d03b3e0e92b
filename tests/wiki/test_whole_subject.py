"""A page has its whole subject or points to the rest, and is drafted unasked only if worth it."""

import pytest
from kitchen import said, swap, titles

HISTORY = """\
The ledger keeps every earlier form of a note.

## Recent changes

The sidebar lists what changed today.

## Version history

Old forms are kept for 12 months.

### Restore a note

**Desktop**
1. Select the note.
2. Select **Restore**.

**Mobile**
1. Select the note.
2. Press it for two seconds.
3. Select **Restore**.
"""
HANDBOOK = """\
# Staff handbook and travel rules

## Expenses

Staff are repaid for what they spend on duty.

### Limits

| Item | Limit |
|---|---|
| Hotel | 90 euros |
| Dinner | 25 euros |

### Never repaid

- Fines
- Alcohol
- Gifts
- Laundry
- Films

### Claiming

Send the receipts with this command:

```sh
claim --month May
  --sign
```

## Opening the dome

The dome is opened by a keyholder. It must stay closed when the wind is above 40 km/h.
"""
FERRY = "# Ferry\n\nThe ferry crosses the sound. It takes cars. It sails every hour.\n"
TICKETS = """\
# Tickets

## Ferry fares

A crossing costs 5 euros. A car costs 20 euros more. Children cross the sound for nothing.
"""


@pytest.fixture
def page_on(offline, write):
    def publish(topic, files=None):
        if files:
            offline.add(write(files), embed=False)
        offline.wiki.compile(topic=topic)
        assert offline.review.approve_all().refused == []
        return offline.wiki.page(topic)

    return publish


def in_order(text, *pieces):
    at = 0
    for piece in pieces:
        at = text.index(piece, at) + 1
    return True


def test_two_procedures_stay_apart_under_their_labels_and_headings(page_on):
    text = page_on("Version history", {"Version history.md": HISTORY}).text
    assert in_order(
        text,
        "## Recent changes",
        "## Version history",
        "12 months",
        "### Restore a note",
        "Desktop",
        "\n1. Select the note.",
        "\n2. Select Restore.",
        "Mobile",
        "\n1. Select the note.",
        "\n3. Select Restore.",
    )


def test_a_heading_brings_its_subsections_with_their_tables_lists_and_code(page_on):
    page = page_on("Expenses", {"handbook.md": HANDBOOK})
    wanted = {"Item: Dinner; Limit: 25 euros", "Fines", "Alcohol", "Gifts", "Laundry", "Films"}
    assert wanted | {"claim --month May\n  --sign"} <= {*said(page)}
    assert "```\nclaim --month May\n  --sign\n```\n[^" in page.text
    assert "dome" not in page.text
    assert {claim.support for claim in page.claims} == {"quoted"}


def test_code_turns_stale_is_redrafted_and_is_purged_like_any_quote(offline, page_on, write, clone):
    page_on("Expenses", {"handbook.md": HANDBOOK})
    folder = write({"handbook.md": HANDBOOK.replace("--sign", "--seal")})
    copy = clone(offline)
    copy.add(folder, embed=False)
    for vault in (offline, copy):
        stale = [claim.text for claim in vault.wiki.page("Expenses").claims if claim.stale]
        assert stale == ["claim --month May\n  --sign"]
    assert "--seal" in page_on("Expenses").text
    offline.remove("notes/handbook.md", purge=True)
    text = offline.wiki.page("Expenses").text
    assert not [words for words in ("--seal", "Claiming", "travel rules") if words in text]


def test_what_is_too_long_is_pointed_to_with_its_size(offline, write, clone):
    rows = "".join(f"| Berth {n} | {'is dredged and buoyed ' * 5}|\n" for n in range(120))
    folder = write({"ferry.md": f"{FERRY}\n## Berths\n\n| Berth | State |\n|---|---|\n{rows}"})
    offline.add(folder, embed=False)
    [draft] = offline.wiki.compile(topic="Ferry").drafts
    assert [(f.code, "120 table rows" in f.message) for f in draft.findings] == [("left_out", True)]
    offline.review.approve(draft.id)
    page = offline.wiki.page("Ferry")
    assert "- Berths[^4] *(Not quoted: 120 table rows.)*" in page.text
    assert "dredged" not in page.text

    swap(folder / "ferry.md", "| Berth 7 |", "| Pier | is new |\n| Berth 7 |")
    copy = clone(offline)
    copy.add(folder, embed=False)
    assert not any(claim.stale for claim in copy.wiki.page("Ferry").claims)
    offline.wiki.compile(auto_approve=True)
    assert "121 table rows" in offline.wiki.page("Ferry").text


def test_an_item_from_elsewhere_says_that_it_is_one_of_several(page_on):
    chores = "# Chores\n\n- Sweep the quay.\n- The ferry is painted in May.\n- Oil the winch.\n"
    text = page_on("Ferry", {"ferry.md": FERRY, "chores.md": chores}).text
    assert "Chores › The ferry is painted in May.[^4] *(One of 3 list items.)*" in text


@pytest.mark.parametrize(
    ("topic", "wanted"),
    [
        ("travel rules", "Staff are repaid for what they spend on duty."),
        ("wind", "It must stay closed when the wind is above 40 km/h."),
        ("hotel limit", "Item: Hotel; Limit: 90 euros"),
    ],
)
def test_a_part_of_a_title_or_any_words_of_a_source_are_a_topic(page_on, topic, wanted):
    assert wanted in said(page_on(topic, {"handbook.md": HANDBOOK, "ferry.md": FERRY}))


def test_a_topic_in_other_words_is_found_by_meaning(vault, write):
    vault.add(write({"handbook.md": HANDBOOK, "ferry.md": FERRY}))
    [draft] = vault.wiki.compile(topic="Reimbursement of staff costs").drafts
    text = vault.review.show(draft.id).text
    assert "Staff are repaid" in text
    assert "ferry" not in text


def test_other_senses_of_an_ordinary_word_are_left_out(page_on):
    files = {
        "Support.md": "Write to the help desk by email. The desk answers support tickets daily.\n",
        "billing.md": "# Billing\n\nRefunds are handled by support, so email the help desk.\n",
        "formats.md": "# Formats\n\nWe support email attachments. Support for tables is new.\n",
        "barn.md": "# Barn\n\nEach support is made of oak, and carries the roof.\n",
    }
    page = page_on("Support", files)
    assert {claim.citations[0].source for claim in page.claims} == {
        "notes/Support.md",
        "notes/billing.md",
    }


def test_stray_mentions_are_not_drafted_unasked_and_score_lowest(offline, write, page_on):
    files = {
        f"{name}.md": f"The {name} was painted in spring by the Harbour Trust.\n"
        for name in ("shed", "crane", "fence", "slipway")
    }
    offline.add(write(files | {"ferry.md": FERRY, "tickets.md": TICKETS}), embed=False)
    assert "Harbour Trust" not in offline.wiki.compile(dry_run=True).planned
    scores = [page_on(topic).confidence for topic in ("Ferry", "Tickets", "Harbour Trust")]
    assert scores == [0.9, 0.8, 0.7]


def test_a_page_that_joins_sources_comes_first_and_a_weaker_copy_never(offline, write):
    chapters = "".join(
        f"\n## Year {n}\n\n{'The crew mended the nets again. ' * 30}\n" for n in range(14)
    )
    files = {"almanac.md": f"# Almanac\n{chapters}", "ferry.md": FERRY, "tickets.md": TICKETS}
    offline.add(write(files), embed=False)
    assert offline.wiki.compile(dry_run=True, limit=1).planned == ["Ferry"]
    assert "Almanac" not in offline.wiki.compile(dry_run=True).planned


def test_a_page_whose_sources_are_gone_is_offered_for_archiving(offline, write, page_on):
    folder = write({"ferry.md": FERRY})
    offline.add(folder, embed=False)
    page = page_on("Ferry")
    (folder / "ferry.md").unlink()
    (folder / "diary.md").write_text("We missed the ferry again.\n")
    done = offline.wiki.compile()
    assert "Ferry" not in titles(done.drafts)
    assert [f"page archive {page.id}" in skipped.reason for skipped in done.skipped] == [True]


def test_two_nouns_of_one_spelling_are_told_apart_by_meaning(vault, write):
    files = {
        "Crane.md": "The crane lifts containers off the ships. Its boom reaches forty metres.\n",
        "safety.md": "# Safety\n\nNobody walks under the crane while it carries a load.\n",
        "birds.md": "# Birds\n\nThe crane nests in the marsh and eats frogs.\n",
    }
    vault.add(write(files), embed=False)
    text = vault.review.show(vault.wiki.compile(topic="Crane").drafts[0].id).text
    assert ("carries a load" in text, "frogs" in text) == (True, False)


def test_callouts_embeds_and_contacts_do_not_vanish(page_on):
    ferry = (
        f"{FERRY}\n> [!warning] It does not sail in fog.\n\n> [!tip] Bring a coat\n\n"
        "![[Timetable#Winter]]\n\n![[ferry.png]]\n\n"
        "## Contact\n\n- Chat: [#ferry](https://example.org/ferry)\n\n"
        "## See also\n\n- [[Tides]]\n"
    )
    assert in_order(
        page_on("Ferry", {"ferry.md": ferry}).text,
        "It does not sail in fog.",
        "Bring a coat",
        "Timetable#Winter",
        "*(Not quoted: 1 embedded file.)*",
        "*(Not quoted: 1 picture, from line 11.)*",
        "## Contact",
        "Chat: ",
        "- See also",
    )


def test_an_excerpt_keeps_the_next_paragraph_that_limits_it(page_on):
    dogs = "# Dogs\n\nThe ferry is open to dogs.\n\nHowever, they must stay on deck.\n"
    page = page_on("Ferry", {"ferry.md": FERRY, "dogs.md": dogs})
    assert "However, they must stay on deck." in said(page)


def test_a_procedure_in_two_stages_is_not_cut_between_them(page_on):
    steps = "".join(f"{n}. Check bolt {n} {'and then its washer ' * 20}.\n" for n in range(1, 7))
    intro = "The ferry is laid up each winter. " * 4
    care = f"# Care\n\n## Ferry repairs\n\n{intro}\n\nAshore:\n\n{steps}\nAboard:\n\n{steps}"
    text = page_on("Ferry", {"ferry.md": FERRY, "care.md": care}).text
    assert "12 steps" in text
    assert "Check bolt" not in text


def test_steps_stay_nested_after_a_line_without_its_indent(page_on):
    steps = (
        "1. Queue.\n1. Show your ticket. \nIf you have none, buy one. \n"
        f"{'Members of the harbour club do not need this step. ' * 16}Then the crew will:\n\n"
        "    1. Weigh the car.\n    1. Chain it.\n\n1. Go upstairs.\n1. Sit down.\n"
    )
    text = page_on("Ferry", {"ferry.md": f"{FERRY}\n{steps}"}).text
    assert in_order(text, "\n2. Show", "\n    1. Weigh", "\n    2. Chain", "\n3. Go", "\n4. Sit")


def test_parts_have_their_titles_and_unused_documents_are_named(page_on):
    title = "Notes for the first meeting about a new ferry"
    files = {
        f"{side}.md": f"# Ferry {side}\n\n{f'The ferry has {side} on board. ' * 6}\n"
        for side in ("cabins", "meals", "pets", "bikes", "lifts", "seats", "toilets")
    }
    files |= {"ferry.md": FERRY, "first.md": f"# {title}\n\n{'The ferry needs a crew. ' * 9}\n"}
    assert in_order(page_on("Ferry", files).text, "## From Ferry seats", f"## From {title}")
    more = {"shop.md": f"# Ferry shop\n\n{'The ferry sells maps. ' * 9}\n"}
    assert in_order(page_on("Ferry", more).text, "## More sources that name it", f"- {title}")


def test_a_page_has_no_debris_and_its_links_lead_somewhere(page_on):
    ferry = (
        "# Ferry\n\n**Table of Contents**\n\n- [Fares](#fares)\n\n"
        "Book at the [ticket desk].\n\nRead the [rules](https://example.org/r).\n\n"
        f"## {'Considerable ' * 30}\n\n| Day | Time |\n|---|---|\n| Monday | Noon<br>\n\n"
        "**NOTE**\n\n[ticket desk]: https://example.org/book\n"
    )
    page = page_on("Ferry", {"ferry.md": ferry})
    assert said(page) == [
        "Book at the ticket desk.",
        "Read the rules.",
        " ".join(["Considerable"] * 30),
        "Day: Monday; Time: Noon",
    ]
    assert "Book at the [ticket desk](https://example.org/book).[^" in page.text
    assert "Contents ›" not in page.text
    assert "Considerable…\n" in page.text


def test_one_file_with_scraps_does_not_count_as_joining_sources(offline, write):
    files = {"ferry.md": FERRY, "tickets.md": TICKETS}
    files["winch.md"] = f"# Winch\n\n{'The winch hauls the boats up the slipway. ' * 40}\n"
    for place in ("shed", "quay", "yard", "dock"):
        sentence = f"The winch at the {place} is oiled weekly by the {place} crew. "
        files[f"{place}.md"] = f"# The {place}\n\n## Winch at the {place}\n\n{sentence * 4}\n"
    offline.add(write(files), embed=False)
    assert offline.wiki.compile(dry_run=True, limit=1).planned == ["Ferry"]


def test_a_section_of_a_document_on_something_else_needs_a_tie(page_on):
    ports = "".join(f"## Port {n}\n\nThe ferry calls at port {n}.\n\n" for n in range(40))
    choir = f"# Choir\n\n## Ferry outing\n\n{'The ferry calls at a port for the singers. ' * 4}\n"
    files = {"boats/ferry.md": f"{FERRY}\n{ports}", "clubs/choir.md": choir}
    assert "singers" not in page_on("Ferry", files).text


def test_a_heading_that_is_too_long_is_quoted_whole_beneath_its_short_form(page_on):
    step = f"Book a place for {'your bicycle and ' * 12}yourself or else you will be left ashore."
    page = page_on(
        "Ferry", {"Ferry.md": f"# Ferry\n\nIt sails daily.\n\n## {step}\n\nCall us first."}
    )
    assert step in [claim.text for claim in page.claims]


def test_a_readers_marker_keeps_its_brackets_and_is_no_claim_by_itself(offline, page_on):
    ferry = (
        "# Ferry\n\n#boats #travel\n\nA ticket costs [not read: illegible text] euros.\n\n"
        "[not read: picture]\n\nIt sails daily.\n\n[not read: embedded object]\n\nDogs go free.\n"
    )
    page = page_on("Ferry", {"Ferry.md": ferry})
    marked = "A ticket costs [not read: illegible text] euros."
    assert [claim.text for claim in page.claims] == [marked, "It sails daily.", "Dogs go free."]
    assert in_order(page.text, "1 picture", "It sails daily.", "1 unreadable part")
    assert offline.ask("What does a ferry ticket cost?").claims[0].text == marked


def test_a_draft_that_was_given_another_title_is_not_drafted_again(offline, write):
    offline.add(write({"Version history.md": HISTORY}), embed=False)
    [draft] = offline.wiki.compile().drafts
    [file] = (offline.path / "wiki" / ".drafts").iterdir()
    offline.review.edit(draft.id, file.read_text().replace("# Version history", "# Old versions"))
    assert offline.wiki.compile().drafts == []
    assert [item.title for item in offline.review.items().items] == ["Old versions"]

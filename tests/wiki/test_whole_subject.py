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

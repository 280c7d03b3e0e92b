import pytest

from citevault import Vault

NOTES = {
    "rules.md": """# Allotment rules

## Allowed

1. Keep up to four hens in a secure run.

## Not allowed

1. Light a bonfire on the plot between April and September.
2. Sell produce from the plot at the gate.
3. Leave a hose running overnight.

## Myths

Slugs dislike eggshells.

## If the pump does not start

- Press the red reset button.
""",
    "cover.md": """# Staff cover

## Dental plan

The dental plan is run by Northfield Mutual. The club pays 60% of the premium.

## Travel plan

The travel plan is run by Harbour Assurance. The club pays 100% of the premium.
""",
    "boats.txt": """Otter is moored at the east jetty. It seats six people.

Pike is moored at the west jetty. It has an outboard motor.
""",
    "CHANGELOG.md": "# Changelog\n\n## Changed\n\n- The `keep_open` flag is now `persistent`.\n",
    "conduct.md": """# Conduct

**Grounds for dismissal**

- Share your door badge with visitors

## Known issues

- Sync fails on Windows

## Parental leave

Parents get 16 weeks. The People team approves each request.

## Sabbatical

A sabbatical lasts six weeks. The department head approves each request.
""",
    "releases.md": """# Releases

## 3.0.0

- Renamed `--dry` to `--preview`.
- Removed the FTP uploader.
- The `--quiet` flag hides the progress bar.

## 2.4.0

- Added the `--dry` flag, which prints the plan without deploying.
- The FTP uploader supports passive mode.
- The FTP mirror lists every build.
- Removed `--quiet`.
""",
    "bookings.md": """# Bookings

School groups pay a visiting fee of 5 euros per pupil.

The gate is locked at night.

Parking costs 3 euros a day.
""",
    "finance.md": """# Finance

We charge each child on a school visit 8 euros.

The gate is not locked at night.

A locker costs 2 euros a day.
""",
}


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")
    for name, text in NOTES.items():
        (folder / name).write_text(text, encoding="utf-8")
    with Vault.open(tmp_path_factory.mktemp("vault"), create=True) as vault:
        vault.add(folder, embed=False)
        yield vault


def last_claim(vault, text):
    return vault.verify(text).claims[-1]


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("You can sell produce from the plot at the gate.", False),
        ("Light a bonfire on the plot between April and September.", False),
        ("Slugs dislike eggshells.", False),
        ("## Forbidden\n\n- Keep up to four hens in a secure run.", False),
        ("Plot holders may not leave a hose running overnight.", True),
        ("## Forbidden\n\n- Leave a hose running overnight.", True),
        ("Press the red reset button.", True),
        ("Share your door badge with visitors.", False),
        ("You can share your door badge with visitors.", False),
        ("Do not share your door badge with visitors.", True),
        ("Sync fails on Windows.", True),
    ],
)
def test_a_label_that_denies_its_items_is_heeded_on_both_sides(notes, text, holds):
    assert last_claim(notes, text).holds == holds


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("The dental plan is run by Northfield Mutual. The club pays 100% of the premium.", False),
        ("The travel plan is run by Harbour Assurance. The club pays 100% of the premium.", True),
        ("## Dental plan\n\nThe club pays 100% of the premium.", False),
        ("Otter is moored at the east jetty. It has an outboard motor.", False),
        ("Pike is moored at the west jetty. It has an outboard motor.", True),
        ("Parental leave ends. A sabbatical too. The People team approves each request.", False),
        ("A sabbatical ends. Parental leave too. The People team approves each request.", True),
    ],
)
def test_the_same_words_about_another_subject_are_no_quote(notes, text, holds):
    assert last_claim(notes, text).holds == holds


def test_a_notice_of_renaming_does_not_support_using_the_old_name(notes):
    claim = last_claim(notes, "Pass `keep_open=True` to keep the connection open.")
    assert not claim.holds
    assert "renamed" in claim.reason
    assert last_claim(notes, "`keep_open` was renamed to `persistent`.").holds


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("Use the `--dry` flag to print the plan without deploying.", False),
        ("The FTP uploader supports passive mode.", False),
        ("## 2.4.0\n\nThe FTP uploader supports passive mode.", True),
        ("The FTP mirror lists every build.", True),
        ("The `--quiet` flag hides the progress bar.", True),
    ],
)
def test_the_latest_release_decides_whether_a_thing_is_there(notes, text, holds):
    assert last_claim(notes, text).holds == holds


def test_wishes_and_changes_of_topic_are_skipped(notes):
    idle = ["Hope your first week is going well!", "Now, on to expenses.", "Happy shipping!"]
    stated = "As for parking, it is free."
    checked = notes.verify(" ".join([stated, *idle]))
    assert [claim.text for claim in checked.claims] == [stated]
    assert [skipped.text for skipped in checked.skipped] == idle


@pytest.mark.parametrize(
    ("text", "sources"),
    [
        ("A school visit costs 8 euros per pupil.", ["finance.md", "bookings.md"]),
        ("The gate is locked at night.", ["bookings.md", "finance.md"]),
    ],
)
def test_sources_that_disagree_are_both_cited(notes, text, sources):
    claim = last_claim(notes, text)
    assert claim.reason.startswith("The sources disagree")
    assert [cited.source.rpartition("/")[2] for cited in claim.citations] == sources


def test_only_a_clear_reading_of_another_source_outweighs_a_denial(vault, write, monkeypatch):
    files = {
        "rules.md": "# Dogs\n\nDogs are not allowed in the garden.\n",
        "welcome.md": "# Visits\n\nVisitors may bring their dogs into the garden.\n",
    }
    vault.add(write(files), embed=False)
    assert last_claim(vault, "Dogs are allowed in the garden.").support == "supported"
    monkeypatch.setattr("citevault.checker.paraphrases.NARROWLY", 100)
    assert last_claim(vault, "Dogs are allowed in the garden.").support == "contradicted"


def test_another_things_figure_is_no_disagreement_and_no_contradiction(notes):
    parking = last_claim(notes, "Parking costs 3 euros a day.")
    assert (parking.support, parking.reason, parking.judged_by) == ("quoted", None, "match")
    towel = last_claim(notes, "A towel costs 4 euros a day.")
    assert (towel.support, towel.judged_by) == ("unsupported", "entailment")


def test_without_models_a_quote_is_confirmed_unless_its_heading_may_deny_it(offline, write):
    offline.add(write({"rules.md": NOTES["rules.md"]}))
    assert last_claim(offline, "Keep up to four hens in a secure run.").support == "quoted"
    assert last_claim(offline, "Leave a hose running overnight.").support == "contradicted"
    assert last_claim(offline, "Slugs dislike eggshells.").support == "unchecked"

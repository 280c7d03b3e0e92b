"""Which sources a page draws on, and how much of each."""

import re

import pytest

FERRY = "# Ferry\n\nThe ferry crosses the sound. It takes cars. It sails every hour.\n"


@pytest.fixture
def draft_on(offline, write):
    def draft(topic, files):
        offline.add(write(files), embed=False)
        [drafted] = offline.wiki.compile(topic=topic).drafts
        assert not [finding for finding in drafted.findings if finding.blocks]
        body = offline.review.show(drafted.id).text.partition(f"\n# {topic}\n")[2]
        return re.sub(r"\[\^\d+\](?::.*\n)?", "", body)

    return draft


def sentences(words, count):
    return " ".join(f"{words} {n}." for n in range(count))


def test_a_picture_that_stands_for_a_word_is_marked_and_an_ornament_is_not(draft_on):
    steps = "1. Click ![[gate.svg]] to open the gate.\n2. Select **Pay** ![[coin.svg]].\n"
    text = draft_on("Ferry", {"ferry.md": f"{FERRY}\n{steps}"})
    assert "to open the gate. *(Not quoted: 1 picture.)*\n2. Select Pay.\n" in text


def test_an_embedded_section_is_quoted_in_its_place_under_its_name(draft_on):
    files = {
        "ferry.md": f"{FERRY}\n![[Timetable#Winter]]\n\nDogs go free.\n",
        "Timetable.md": "## Summer\n\nBoats go until ten.\n\n## Winter\n\nBoats go until six.\n",
    }
    text = draft_on("Ferry", files)
    assert "Timetable › Winter\n\nBoats go until six.\n\nDogs go free." in text
    assert "until ten" not in text


def test_a_task_keeps_its_box(draft_on):
    files = {
        "ferry.md": f"{FERRY}\n- [ ] Paint the hull.\n- [x] Oil the winch.\n",
    }
    text = draft_on("Ferry", files)
    assert "- [ ] Paint the hull.\n- [x] Oil the winch." in text


def test_a_subjects_folder_gives_the_chapters_that_it_links_to_but_no_translation(draft_on):
    files = {
        "ferry/README.md": f"{FERRY}\nSee the [fares](fares.md), or [auf Deutsch](README-de.md).\n",
        "ferry/fares.md": "# Fares\n\nA crossing costs 5 euros.\n",
        "ferry/README-de.md": "# Fähre\n\nDas Schiff quert jede Stunde den Sund.\n",
        "ferry/scraps.md": "# Scraps\n\nBuy more rope.\n",
    }
    text = draft_on("Ferry", files)
    assert "A crossing costs 5 euros." in text
    assert "Schiff" not in text
    assert "rope" not in text


def test_of_two_tellings_the_one_that_other_sources_link_to_is_quoted(draft_on):
    rules = (
        "Every passenger shows a ticket to the purser before boarding.\n\n"
        "Drivers stay out of their vehicles for the length of the crossing.\n\n"
        "Bicycles are chained to the rail on the lower deck by their owners.\n\n"
        "Nobody smokes anywhere between the ramp and the upper saloon.\n\n"
    )
    files = {
        "ferry/README.md": f"{FERRY}\nSee [one](first.md), [two](rules.md) and [pets](pets.md).\n",
        "ferry/first.md": f"# First rules\n\n{rules}{sentences('Founders ride free on day', 9)}\n",
        "ferry/rules.md": f"# Rules\n\n{rules}{sentences('Guards check all bags at gate', 9)}\n",
        "ferry/pets.md": "# Pets\n\nDogs on the ferry follow the [rules](rules.md).\n",
    }
    text = draft_on("Ferry", files)
    assert "Guards check all bags" in text
    assert "Founders" not in text


def test_a_rule_is_not_quoted_without_the_cases_under_it(draft_on):
    cases = (
        f"# Ferry cargo\n\n{sentences('The ferry carries cargo of class', 8)}\n\n"
        "## Animals\n\nAnimals cannot travel as other cargo does.\n\n"
        f"### Horses\n\n{sentences('A horse goes in stall', 90)}\n\n"
        f"### Sheep\n\n{sentences('A sheep goes in pen', 90)}\n"
    )
    text = draft_on("Ferry", {"ferry.md": FERRY, "cargo.md": cases})
    assert "cannot travel" not in text
    assert "- Animals *(Not quoted: 181 sentences.)*" in text


def test_a_dated_document_leads_only_if_there_is_no_other_and_says_when(draft_on):
    files = {"2019/ferry.md": "# Ferry\n\nThe ferry sails twice a day. It takes no cars.\n"}
    assert draft_on("Ferry", files).startswith("\n## From notes/2019/ferry.md\n")
    assert draft_on("Ferry", {"boats/ferry.md": FERRY}).index("every hour") < 150


def test_the_finding_names_the_source_that_was_cut(offline, write):
    berths = "".join(f"- Berth {n} {'is dredged and buoyed ' * 5}\n" for n in range(120))
    long = f"{FERRY}\n## Berths\n\n{berths}"
    offline.add(write({"ferry.md": long}), embed=False)
    [finding] = offline.wiki.compile(topic="Ferry").drafts[0].findings
    assert finding.message == "Not quoted from notes/ferry.md: 120 list items."


def test_mail_is_quoted_under_its_date_and_without_its_recipients(draft_on):
    ports = "".join(f"## Port {n}\n\nThe Night Boat calls at port {n}.\n\n" for n in range(14))
    mail = (
        "From: purser@example.org\nTo: Night Boat crew <crew@example.org>\n"
        "Subject: Night Boat fares\nDate: 2 Mar 2024 10:00:00 +0000\n\n"
        "The Night Boat calls at each port, at 5 euros from May.\n"
    )
    text = draft_on("Night Boat", {"boat.md": f"# Night Boat\n\n{ports}", "fares.eml": mail})
    assert "2 March 2024" in text
    assert "5 euros from May" in text
    assert "To:" not in text

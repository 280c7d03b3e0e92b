import pytest

DISAGREE = [
    ("School groups pay 5 euros per pupil.", "School groups pay 8 euros per pupil."),
    ("Backups are kept for 30 days.", "We keep each backup of the servers for six weeks."),
    ("Dogs are allowed in the reading room.", "Visitors may not bring dogs into the reading room."),
    ("Spell checking is enabled by default.", "Spell checking is disabled by default."),
    ("The deadline for grant reports is 3 May.", "The deadline for grant reports is 17 May."),
    ("Badges are case-sensitive.", "Badges are case-insensitive."),
    tuple(
        f"To send the accounts to the auditor, export the whole ledger as a {kind} first."
        for kind in ("spreadsheet", "picture")
    ),
    tuple(f"A {time} before a loan ends, we send you a reminder." for time in ("week", "month")),
    tuple(f"Posters are printed at a ratio of {ratio}." for ratio in ("16:9", "1:1")),
    tuple(f"A visitor may book {rooms} at a time." for rooms in ("only one room", "three rooms")),
    tuple(f"The car park gate is locked at {hour}:00 every night." for hour in (22, 23)),
]
# Each would be a conflict, but for what sets its two statements apart.
AGREE = {
    "a/loans.md": "A book may be borrowed for two weeks.",
    "b/lending.md": "A book may be borrowed for 14 days.",
    "a/members.md": "Membership costs 40 euros a year.",
    "b/families.md": "Family membership costs 70 euros a year.",
    "a/gym.md": "The gym costs €5 a month.",
    "b/fitness.md": "The gym costs €60 a year.",
    "a/basic.md": "On the Basic plan, uploads are limited to 5 MB.",
    "b/pro.md": "On the Pro plan, uploads are limited to 50 MB.",
    "a/then.md": "In 2019 the locker deposit was 10 euros.",
    "b/later.md": "In 2023 the locker deposit was 15 euros.",
    "a/vote.md": "The 2020 election of trustees takes place by post.",
    "b/ballot.md": "The 2022 election of trustees takes place by post.",
    "a/old.md": "Version 1.2.0 supports signed plug-ins.",
    "b/new.md": "Version 2.0.0 does not support signed plug-ins.",
    "days/2024-01-02.md": "The ferry carried 120 passengers across the sound.",
    "days/2024-02-01.md": "The ferry carried 95 passengers across the sound.",
    "choir/README.md": "The weekly rehearsal starts at 18:00 in the hall.",
    "band/README.md": "The weekly rehearsal starts at 20:00 in the hall.",
    "a/sauna.md": "It stays open for 6 hours on public holidays.",
    "b/pool.md": "It stays open for 9 hours on public holidays.",
    "a/hire.md": (
        "# Hire\n\n## City bikes\n\nThe deposit is 50 euros per bike.\n\n"
        "## Cargo bikes\n\nThe deposit is 200 euros per bike."
    ),
    "a/changes.md": (
        "# Changes\n\n## 2.1\n\n- The session timeout is 30 minutes.\n\n"
        "## 2.0\n\n- The session timeout is 10 minutes."
    ),
    "minutes-2021.md": (
        "# Minutes\n\n## Roof\n\n- The roof repair should take 3 weeks\n\n"
        "## Budget\n\n- The roof repair should take 5 weeks"
    ),
    "a/results.md": "# Results\n\nOne year term:\n\n- Ann\n\nTwo year term:\n\n- Ben",
    "a/opening.md": "1. On the alarm panel, select **Day**.",
    "b/closing.md": "1. On the alarm panel, select **Night**.",
}


def notes_of(pairs):
    return {
        "handbook.md": "# Handbook\n\n" + "\n\n".join(one for one, _ in pairs),
        "welcome.md": "# Welcome\n\n" + "\n\n".join(other for _, other in pairs),
    }


def pairs_in(found):
    return {frozenset(side.claim.text for side in finding.sides) for finding in found.findings}


@pytest.mark.parametrize("embed", [True, False])
def test_other_values_and_denials_are_found_and_look_alikes_are_not(vault, write, embed):
    vault.add(write(notes_of(DISAGREE) | AGREE), embed=embed)
    found = vault.conflicts.find()
    assert (pairs_in(found), found.warnings) == (set(map(frozenset, DISAGREE)), [])
    for side in (side for finding in found.findings for side in finding.sides):
        [cited] = side.claim.citations
        lines = (cited.start_line, cited.end_line)
        assert side.claim.text in vault.read(cited.source, lines=lines, digest=cited.digest).text


LIFT = [f"The lift holds {n} people at most." for n in (6, 8)]
GLUE = [f"The glue needs {n} minutes to dry." for n in (2, 5)]
PROBATION = [f"The probation period lasts {n} months." for n in ("three", "six")]
REPAIR = ["Service: Puncture repair; Price: 12 euros", "A puncture repair costs 15 euros."]
TABLE = "| Service | Price |\n|---|---|\n| Tune-up | 45 euros |\n| Puncture repair | 12 euros |"


@pytest.mark.parametrize(
    ("notes", "pair"),
    [
        ({"lift.md": "\n\n".join(LIFT)}, LIFT),
        ({"2.md": GLUE[0], "5.md": GLUE[1]}, GLUE),
        (
            {"staff.md": "# Staff\n\n## 1. Joining\n\n{}\n\n## 2. FAQ\n\n{}".format(*PROBATION)},
            PROBATION,
        ),
        ({"prices.md": f"# Prices\n\n{TABLE}\n\n{REPAIR[1]}"}, REPAIR),
    ],
)
def test_one_file_can_contradict_itself_and_numbering_sets_nothing_apart(vault, write, notes, pair):
    vault.add(write(notes), embed=False)
    assert pairs_in(vault.conflicts.find()) == {frozenset(pair)}


def test_without_small_models_the_same_words_are_compared_and_it_says_so(
    offline, configured, write
):
    denied = ("Pets are allowed in the garden.", "Pets are not allowed in the garden.")
    offline.add(write(notes_of([*DISAGREE[:2], denied]) | AGREE), embed=False)
    for _ in range(2):
        found = offline.conflicts.find()
        assert pairs_in(found) == {frozenset(DISAGREE[0]), frozenset(denied)}
        assert "nearly the same words" in found.warnings[0]
    assert frozenset(DISAGREE[1]) in pairs_in(configured("").conflicts.find())


def test_a_language_that_the_models_cannot_read_is_compared_by_its_words(vault, write):
    pair = [f"Der Eintritt für die Schulklassen kostet {n} Euro pro Kind." for n in (5, 8)]
    vault.add(write(notes_of([pair])), embed=False)
    assert pairs_in(vault.conflicts.find()) == {frozenset(pair)}


def test_only_what_changed_is_compared_again(vault, write):
    def compared():
        totals = [0]
        found = vault.conflicts.find(
            progress=lambda step, _, total: step == "Comparing" and totals.append(total)
        )
        return totals[-1], len(found.findings)

    five, eight = DISAGREE[0]
    assert compared() == (0, 0)
    vault.add(write({"a.md": five, "b.md": "The hall is cleaned daily."}), embed=False)
    assert [compared(), compared()] == [(2, 0), (0, 0)]
    write({"c.md": eight})
    assert compared() == (1, 1)
    write({"c.md": five})
    mended = vault.conflicts.list()
    assert (mended.findings, mended.uncompared) == ([], 1)

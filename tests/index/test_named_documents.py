"""Among similar documents, a query goes to the one that it names."""

import pytest
from databases import sql

MODELS = {"AQUAPURE_X200": 6, "AQUAPURE_X300": 9, "CLEARFLOW_X200": 12}
MEETINGS = {
    "2023-03-04": "roof",
    "2024-03-04": "boiler",
    "2024-03-18": "gate",
    "2024-04-03": "path",
}
PARTIES = {"Harbour Freight": 30, "Northwind Traders": 60, "Kestrel Labs": 90}
CLAUSE = (
    "Neither party is liable for a delay caused by flood, fire, strike, war or any act of state."
)


def sections(**texts):
    return "\n".join(f"## {heading}\n\n{text}\n" for heading, text in texts.items())


def manual(months):
    return sections(
        Unpacking="Lift the unit out of its box and remove the tape.",
        Filter=f"Replace the filter every {months} months.",
        Cleaning="Wipe the housing with a damp cloth.",
        Parts="The filter of the Aqua Pure X300 or the Clear Flow X200 may not fit. See a dealer.",
    )


def contract(party, days):
    return sections(
        Parties=f"This agreement is made with {party}, which is called the supplier below.",
        Payment="The supplier sends an invoice each month.",
        Ending=f"Either side may end this agreement with {days} days of notice.",
        Delays=CLAUSE,
    )


def report(year, stock):
    return sections(
        Welcome=f"Green Grocer thanks its members. Green Grocer will grow in {year + 1}.",
        Stock=f"The stock in the warehouse was worth {stock} pounds.",
        Staff="Two people joined us.",
        Outlook=f"We expect less stock in {year + 1}.",
    )


FILES = {
    **{f"{model}.md": manual(months) for model, months in MODELS.items()},
    **{
        f"minutes {date}.md": f"The committee decided to repair the {thing}."
        for date, thing in MEETINGS.items()
    },
    **{
        f"scan{number}.md": contract(party, days)
        for number, (party, days) in enumerate(PARTIES.items())
    },
    **{f"GREENGROCER_{year}.md": report(year, stock=year - 1500) for year in (2018, 2019, 2020)},
}
QUESTIONS = [
    ("How often do I replace the filter of the Aqua Pure X-300?", "every 9 months"),
    ("when to replace the clear flow x200 filter", "every 12 months"),
    ("What did the committee decide on 4th March 2024?", "boiler"),
    ("What did the committee decide on March 18, 2024?", "gate"),
    ("What did the committee decide in April 2024?", "path"),
    ("What did the committee decide on 18/03/2024?", "gate"),
    ("How many days of notice end the agreement with Northwind Traders?", "60 days"),
    ("What was Green Grocer's stock worth in FY2019?", "519 pounds"),
    ("What was Green Grocer's stock worth in FY20?", "520 pounds"),
]


def names(result):
    return [hit.source.removeprefix("notes/") for hit in result.hits]


@pytest.mark.parametrize("mode", ["keyword", "best"])
def test_the_first_hit_is_what_was_asked_of_the_named_document(vault, write, mode):
    vault.add(write(FILES), embed=mode == "best")
    for question, answer in QUESTIONS:
        assert answer in vault.search(question, mode=mode).hits[0].quote, question


def test_ask_quotes_the_named_document_and_not_its_look_alikes(vault, write):
    vault.add(write(FILES))
    for question, answer in QUESTIONS:
        claims = vault.ask(question).claims
        assert answer in claims[0].text, question
        assert len({cited.source for claim in claims for cited in claim.citations}) == 1, question


def test_a_name_alone_finds_its_document(vault, write):
    vault.add(write(FILES), embed=False)
    assert names(vault.search("18 March 2024"))[0] == "minutes 2024-03-18.md"
    assert names(vault.search("green grocer 2019"))[0] == "GREENGROCER_2019.md"


def test_both_documents_of_a_comparison_are_found(vault, write):
    vault.add(write(FILES), embed=False)
    hits = vault.search("days of notice for Kestrel Labs and Harbour Freight", top_k=4).hits
    assert {hit.source for hit in hits if "notice" in hit.quote} == {
        "notes/scan0.md",
        "notes/scan2.md",
    }


def test_a_note_about_the_named_thing_competes_with_its_document(vault, write):
    note = "The Aqua Pure X300 in the kitchen leaks at the tap."
    vault.add(write(FILES | {"repairs.md": note}), embed=False)
    assert names(vault.search("Where does the Aqua Pure X300 leak?"))[0] == "repairs.md"


def test_a_word_that_the_whole_vault_uses_names_no_document(vault, write):
    files = {f"study{number}.md": f"Sample {number} held DNA." for number in range(20)}
    files["repair.md"] = "Enzymes repair broken DNA."
    files["DNA.md"] = sections(Shape="A helix.", Size="Long.", Tools="Repair them.", Use="Many.")
    vault.add(write(files), embed=False)
    assert names(vault.search("repair of broken DNA"))[0] == "repair.md"
    assert "DNA.md" not in names(vault.search("enzymes or samples of DNA"))


def test_the_name_of_a_very_long_document_does_not_crowd_out_what_is_asked(vault, write):
    praise = {f"Part{n}": f"Green Grocer is proud of Green Grocer shop {n}." for n in range(40)}
    report = sections(**praise, Accounts="The stock in the warehouse was worth 519 pounds.")
    vault.add(write({"GREENGROCER.md": report, "other.md": "Our stock is low."}), embed=False)
    hits = vault.search("What was Green Grocer's stock worth?").hits
    assert "519" in hits[0].quote


def test_the_name_of_a_short_page_stays_in_the_query(vault, write):
    files = {
        "Sync.md": sections(About="Use Sync.", Setup="Sign in.", Limits="Ten.", Help="Write."),
        "prices.md": "We sell Sync, and Sync will cost 4 pounds a month.",
        "formulas.md": "Cost is cost times count. Cost is kept by Sync.",
    } | {f"other{number}.md": f"Shelf {number} holds paper." for number in range(9)}
    vault.add(write(files))
    assert names(vault.search("How much does Sync cost?"))[0] == "prices.md"


def test_a_name_is_the_same_however_its_accents_are_stored(vault, write):
    vault.add(write(FILES | {"MU\u0308LLERBAU_K7.md": manual(3)}), embed=False)
    assert "every 3 months" in vault.search("replace the Müller Bau filter").hits[0].quote


def test_naming_a_document_does_not_pass_a_filter(vault, write):
    vault.add(write(FILES), embed=False)
    found = vault.search("Aqua Pure X300 filter", path="notes/CLEARFLOW_X200.md")
    assert set(names(found)) == {"CLEARFLOW_X200.md"}


def test_a_hidden_document_is_neither_found_nor_named(vault, write, as_agent):
    vault.add(write({"AQUAPURE_X200.md": manual(6)}), embed=False)
    agent = as_agent("helper")
    before = (
        names(agent.search("Clear Flow filter")),
        agent.search("Clear Flow filter").hits[0].quote,
    )
    vault.add(write({"CLEARFLOW.md": manual(12)}, "own"), embed=False)
    sql(vault, "UPDATE sources SET visibility = 'private:other' WHERE name = 'own/CLEARFLOW.md'")
    after = agent.search("Clear Flow filter")
    assert (names(after), after.hits[0].quote) == before


def test_a_renamed_document_goes_by_its_new_name(vault, write):
    folder = write(FILES)
    vault.add(folder, embed=False)
    (folder / "AQUAPURE_X300.md").rename(folder / "RIVERSTONE_Z9.md")
    vault.sync(embed=False)
    assert "every 9 months" in vault.search("replace the River Stone Z-9 filter").hits[0].quote


def test_every_part_of_a_long_table_is_found_by_its_title(vault, write):
    def table(title):
        rows = "\n\n".join(f"Bolt size M{size} | {size * 7} | {size * 9}" for size in range(150))
        return f"{title}\n\n{rows}\n\nThese figures are for dry threads.\n\n"

    text = "".join(map(table, ["Shear loads", "Tightening torques", "Weights", "Prices"]))
    vault.add(write({"bolts.md": text}), embed=False)
    shear = vault.search("shear loads of M75").hits[0]
    torque = vault.search("tightening torques of M75").hits[0]
    assert "M75 " in shear.quote
    assert "M75 " in torque.quote
    assert shear.end_line < torque.start_line


def test_copies_leave_room_for_other_hits_unless_a_figure_differs(vault, write):
    files = {f"copy{number}.md": CLAUSE for number in range(12)}
    files["changed.md"] = f"{CLAUSE} See 14."
    files["insurance.md"] = "Our insurer pays for the harm that a flood does, after some delay."
    files |= {f"other{number}.md": f"Shelf {number} holds paper." for number in range(20)}
    vault.add(write(files), embed=False)
    assert {"changed.md", "insurance.md"} < set(names(vault.search("delay by flood", top_k=4)))
    assert len(vault.search("delay by flood", top_k=20).hits) == 14

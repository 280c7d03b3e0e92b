"""Search, Ask and Verify on the web: filters, pages of hits, kept results and conversations."""

import lxml.html
import pytest
from planted import TOKEN

from citevault.vault import context_of

SETTINGS = "[watch]\nenabled = false\n[server]\nrequests_per_minute = 100000"
GROUPS = "Who approves bookings for school groups?"


@pytest.fixture(scope="module")
def asker(served):
    return served.signed_in("asker")


@pytest.fixture(scope="module")
def operator(served):
    return served.signed_in("operator", operator=True)


@pytest.fixture
def add(served, write):
    def add_folder(name, files):
        served.vault.add(folder := write(files, name), embed=False)
        return folder

    return add_folder


def page(client, address, **query):
    response = client.get(address, params=query or None)
    assert response.status_code == 200, response.text
    return lxml.html.fromstring(response.text)


def sent(client, address, **fields):
    """Send a form, and return the address of its result."""
    response = client.post(address, data={"csrf": client.csrf, **fields})
    assert response.status_code == 303, response.text
    return response.headers["Location"].partition("#")[0]


def cites(screen):
    return [link.text.rpartition(":")[0] for link in screen.find_class("cite")]


def test_the_filters_in_the_address_narrow_a_search(served, asker, add):
    tagged = "---\ntags: [wet, cold]\n---\nThe quoll swims."
    add("fauna", {"Über/land.md": "The quoll walks.", "sea.md": tagged})
    memory = served.vault.memory.remember("The quoll bites.", project="zoo", approve=True).id

    def found(**filters):
        return cites(page(asker, "/search", q="quoll", mode="keyword", **filters))

    assert len(found()) == 3
    assert found(path="ÜBER") == ["fauna/Über/land.md"]
    assert found(tag="wet, cold") == ["fauna/sea.md"]
    assert found(project="zoo") == [f"memory/{memory}"]
    assert found(scope="world") == found(as_of="2001-01-01") == []
    refused = asker.get("/search", params={"q": "quoll", "as_of": "soon"})
    assert refused.status_code == 422 and 'value="soon"' in refused.text


def test_a_snippet_is_cut_round_the_match_and_marks_it(asker, add):
    add("long", {"a.txt": "Plain words go by here. " * 30 + "The <b>numbat</b> digs & naps."})
    [hit] = page(asker, "/search", q="numbats", mode="keyword").find_class("hit")
    [snippet] = hit.xpath("p")
    assert snippet.xpath("mark/text()") == ["numbat"] and snippet.text.startswith("… ")


def test_hits_are_counted_and_come_in_pages(asker, add):
    add("many", {f"{n}.md": f"The bilby number {n} has {n * 7} burrows." for n in range(25)})
    first = page(asker, "/search", q="bilby", mode="keyword", path="many")
    second = page(asker, "/search" + first.xpath("//a[.='Next']/@href")[0])
    assert first.get_element_by_id("count").text_content().strip() == "25 passages"
    assert (len(cites(first)), len({*cites(first), *cites(second)})) == (20, 25)


def test_a_part_of_a_name_is_enough_unless_it_fits_several(asker, add):
    add("clubs", {"chess-rules.md": "Chess is on Monday.", "choir-rules.md": "Choir is on Friday."})
    verdict = page(asker, sent(asker, "/verify", text="Chess is on Monday.", against="CHESS"))
    assert "1 of 1 claims are borne out by clubs/chess-rules.md" in verdict.text_content()
    refused = asker.send_form("/verify", form="verify", text="A draft.", against="-rules")
    assert "clubs/chess-rules.md, clubs/choir-rules.md" in refused.text


def test_a_question_can_be_kept_to_one_folder(asker, add):
    add(
        "boats",
        {f"{side}/a.md": f"The skiff moors at the {side} buoy." for side in ("east", "west")},
    )
    answer = page(asker, sent(asker, "/", q="Where does the skiff moor?", path="west"))
    assert cites(answer) == ["boats/west/a.md"]


def test_a_draft_is_shown_whole_with_each_sentence_marked_in_place(asker):
    true, false = (
        "Fees are **due** on 1 March.",
        "Membership costs €90 a year, and students pay half.",
    )
    draft = f"# <i>Notes</i>\n\n{true} {false}\n\n- Zebras hum at night.\n- {true}"

    verdict = page(asker, sent(asker, "/verify", text=draft))

    [shown] = verdict.find_class("draft")
    marks = [(mark.text, mark.get("class").split()[1]) for mark in shown.find_class("judged")]
    assert marks == [
        (true, "quoted"),
        (false, "contradicted"),
        ("Zebras hum at night.", "unsourced"),
        (true, "quoted"),
    ]
    assert shown.text == "# <i>Notes</i>\n\n"


def test_the_citation_that_bears_a_claim_out_opens_first(asker, add):
    add("kit", {"kit.md": "Take these on a walk:\n\n- A red torch with spare cells\n- A map\n"})
    text = "Take a red torch with spare cells."
    verdict = page(asker, sent(asker, "/verify", text=text, against="kit.md"))
    [first, *_] = verdict.xpath("//*[@data-open-first]//a[@data-pane]")
    assert first.text == "kit/kit.md:3"


def test_a_result_is_its_askers_alone_until_it_is_forgotten(asker, operator):
    answer = sent(asker, "/", q=GROUPS)
    verdict = sent(asker, "/verify", text=f"Fees are due on 1 March. The token is {TOKEN} now.")
    assert "outreach secretary" in page(asker, answer).text_content()
    assert {answer, verdict} <= set(page(asker, "/conversations").xpath("//a/@href"))
    assert TOKEN not in asker.get(verdict).text + asker.get("/conversations").text
    assert not page(operator, "/conversations").find_class("rows")
    assert operator.send_form(answer, q="Why?").status_code == 404
    for address in (answer, verdict):
        assert operator.get(address).status_code == 404
        assert operator.send_form(f"{address}/forget").status_code == 404
        sent(asker, f"{address}/forget")
        assert asker.get(address).status_code == 404


def test_a_follow_up_begins_a_conversation_that_can_be_forgotten(served, asker):
    first = sent(asker, "/", q="How far ahead can a booking be made?")
    second = sent(asker, first, q="How long does it last?")

    answer = page(asker, second)

    assert "three" in answer.xpath("//section[@aria-label='Answer']")[0].text_content()
    assert "Taken as" in answer.text_content() and first in answer.xpath("//a/@href")
    [whole] = answer.xpath("//a[.='The whole conversation']/@href")
    assert page(asker, first).xpath("//a[.='Continue the conversation']/@href") == [whole]
    sent(asker, whole, q=GROUPS)
    conversation = page(asker, whole)
    assert len(conversation.xpath("//ol[@class='thread']/li")) == 3
    sent(asker, conversation.xpath("//form[contains(@action, 'forget')]/@action")[0])
    assert [asker.get(address).status_code for address in (first, second, whole)] == [404] * 3


def test_a_kept_result_follows_its_source_through_a_change_a_removal_and_a_purge(
    served, asker, add
):
    said = "The ferry leaves from the zqnorth pier at dawn."
    folder = add("ferry", {"times.md": said, "other.md": "So that the folder is never empty."})
    answer = sent(asker, "/", q="Where does the ferry leave from?")
    verdict = sent(asker, "/verify", text="The ferry leaves at dawn.")
    follow_up = sent(asker, answer, q="When does it leave?")
    unrelated = sent(asker, "/", q=GROUPS)
    results = (answer, verdict, follow_up)

    (folder / "times.md").write_text(said.replace("dawn", "noon"))
    for address in results:
        assert page(asker, address).xpath("//li[contains(@class, 'stale')]")

    (folder / "times.md").unlink()
    for address in results:
        text = asker.get(address).text
        assert "is withheld" in text
        assert "zqnorth" not in text and "times.md" not in text

    served.vault.remove("ferry/times.md", purge=True)
    assert [asker.get(one).status_code for one in (*results, unrelated)] == [404, 404, 404, 200]
    with context_of(served.vault).db.read() as tx:
        assert not tx.rows("SELECT id FROM results WHERE body LIKE '%zqnorth%'")


def test_an_old_result_is_dropped_and_releases_what_it_cites(served, asker):
    old = sent(asker, "/", q=GROUPS)
    db, result_id = context_of(served.vault).db, old.rpartition("/")[2]
    with db.write() as tx:
        tx.run("UPDATE results SET created_at = 0 WHERE id = ?", result_id)
    assert asker.get(old).status_code == 404

    sent(asker, "/", q=GROUPS)

    with db.read() as tx:
        assert not tx.rows("SELECT 1 FROM citations WHERE holder = ?", f"result:{result_id}")

"""The web pages over HTTP: who gets in, forged forms, and what a refusal keeps."""

import lxml.html
import pytest
from kitchen import claim, publish
from model_server import eventually
from serving import Served, ended

from citevault.server.web.pages import ROUTES

SETTINGS = "[watch]\nenabled = false\n[server]\nrequests_per_minute = 100000"
SOURCE = "observatory/handbook.md"
KINDS = {"loader": ["ingest"], "guest": ["read"], "person": None}
ALL, READ, PERSON = set(KINDS), {"guest", "person"}, {"person"}
# Who is let in, and what they get for an empty form or an id that is not there. Others get 403.
PAGES = {
    "POST /": (READ, 422),
    "GET /answers/{result}": (READ, 404),
    "POST /answers/{result}": (READ, 404),
    "POST /answers/{result}/forget": (READ, 404),
    "GET /verdicts/{result}": (READ, 404),
    "POST /verdicts/{result}/forget": (READ, 404),
    "GET /conversations": (READ, 200),
    "GET /conversation": (READ, 422),
    "POST /conversation": (READ, 422),
    "POST /conversation/forget": (READ, 422),
    "GET /search": (READ, 200),
    "GET /verify": (READ, 200),
    "POST /verify": (READ, 422),
    "GET /wiki": (READ, 200),
    "POST /wiki/compile": (PERSON, 303),
    "GET /wiki/{page:path}": (READ, 404),
    "GET /wiki/{page}/history": (READ, 404),
    "POST /wiki/{page}/rollback": (PERSON, 404),
    "POST /wiki/{page}/resolve/{dispute}": (PERSON, 404),
    "GET /review": (ALL, 200),
    "GET /review/{item}": (ALL, 404),
    "POST /review": (PERSON, 404),
    "POST /review/{item}/approve": (PERSON, 404),
    "POST /review/{item}/reject": (PERSON, 404),
    "POST /review/{item}/edit": (PERSON, 404),
    "POST /review/{item}/overrule": (PERSON, 404),
    "GET /source": (READ, 404),
    "GET /source/page": (READ, 404),
    "GET /sources": (READ, 200),
    "POST /sources": (ALL - {"guest"}, 303),
    "POST /sources/dismiss": (READ, 303),
    "GET /sources/versions": (READ, 404),
    "GET /sources/folders": (READ, 200),
    "POST /sources/folders": (ALL - {"guest"}, 422),
    **{f"{verb} /sources/remove": (ALL - {"guest"}, 404) for verb in ("GET", "POST")},
    "GET /wiki/{page}/change": (PERSON, 404),
    **{f"POST /wiki/{{page}}/{end}": (PERSON, 404) for end in ("merge", "guard", "archive")},
    "POST /wiki/{page}/rename": (PERSON, 404),
    "GET /audit": (READ, 200),
    "POST /audit": (PERSON, 303),
    "GET /memories": (READ, 200),
    "POST /memories": (PERSON, 422),
    "GET /memories/{memory}": (READ, 404),
    "POST /memories/{memory}/correct": (PERSON, 422),
    "POST /memories/{memory}/forget": (PERSON, 404),
    "POST /memories/{memory}/purge": (set(), 0),
    "GET /conflicts": (READ, 200),
    "POST /conflicts": (PERSON, 303),
    **{f"POST /conflicts/{{conflict}}/{end}": (PERSON, 404) for end in ("decide", "reopen")},
    "GET /pins": (READ, 200),
    "GET /pins/file": (READ, 404),
    **{f"{verb} /pins/settle": (PERSON, 404) for verb in ("GET", "POST")},
    **{f"POST /pins{end}": (set(), 0) for end in ("", "/file", "/forget")},
    "GET /tokens": (set(), 0),
    **{f"POST /tokens{end}": (set(), 0) for end in ("", "/{name}/replace", "/{name}/revoke")},
    "GET /activity": (ALL, 200),
    "GET /activity/calls/{call:int}": (READ, 404),
    "GET /activity/jobs/{job}": (ALL, 404),
    "POST /activity/jobs/{job}/cancel": (ALL, 404),
    "POST /activity/jobs/{job}/retry": (ALL, 404),
    "GET /cases": (PERSON, 200),
    "GET /cases/new": (PERSON, 200),
    "GET /cases/room": (PERSON, 200),
    "POST /cases/new": (PERSON, 422),
    **{f"GET /cases/{{case}}{end}": (PERSON, 404) for end in ("", "/successor")},
    **{f"GET /cases/{{case}}/{end}": (PERSON, 404) for end in ("report.md", "bundle.zip")},
    **{f"POST /cases/{{case}}/{end}": (PERSON, 404) for end in ("cancel", "assess", "propose")},
    **{f"POST /cases/{{case}}/{end}": (set(), 0) for end in ("continue", "release")},
    "POST /cases/{case}/decide": (set(), 0),
    "POST /cases/{case}/successor": (PERSON, 404),
}
OPEN = {"GET /", "GET /signin", "POST /signin", "POST /signout"}
OPEN |= {"GET /static/{version}/{name}"}


def parsed(response):
    return lxml.html.fromstring(response.text)


def answered(client, question):
    return client.get(client.send_form("/", q=question).headers["Location"])


def cause(response):
    return " ".join(parsed(response).get_element_by_id("error").text_content().split())


@pytest.fixture(scope="module")
def clients(served):
    return {name: served.signed_in(name, scopes=scopes) for name, scopes in KINDS.items()}


@pytest.fixture
def person(clients):
    return clients["person"]


def test_the_table_has_every_page():
    routes = {f"{verb} {route.path}" for route in ROUTES for verb in route.methods - {"HEAD"}}
    assert routes == {*PAGES, *OPEN}


@pytest.mark.parametrize("page", PAGES)
def test_each_page_lets_in_exactly_those_it_should(page, served, clients):
    (allowed, status), (verb, pattern) = PAGES[page], page.split()
    path = "/".join("12345678" if "{" in part else part for part in pattern.split("/"))
    if path in ("/source", "/sources/versions", "/sources/remove"):
        path += "?name=none"
    files = {"file": ("a.md", b"Text.")} if page == "POST /sources" else None
    form = {"item": "none", "topic": "Nothing", "action": "hold", "reason": "No.", "claim": "1"}
    form |= dict.fromkeys(("assessment", "assessment_digest"), "x")

    def sent(client):
        return client.get(path) if verb == "GET" else client.send_form(path, files, **form)

    stranger = served.client().request(verb, path)
    answers = {name: sent(client) for name, client in clients.items()}

    assert stranger.status_code == 401 and parsed(stranger).xpath("//input[@name='token']")
    assert {name: answer.status_code for name, answer in answers.items()} == {
        name: status if name in allowed else 403 for name in KINDS
    }
    for answer in answers.values():
        assert (
            answer.is_redirect or "default-src 'none'" in answer.headers["Content-Security-Policy"]
        )
        assert answer.headers["Cache-Control"] == "no-store"
    if verb == "POST":
        person = clients["person"]
        for csrf in ("", clients["guest"].csrf):
            assert "not from your sign-in" in cause(person.post(path, data={"csrf": csrf}))
        forged = person.post(path, data={"csrf": person.csrf}, headers={"Origin": "http://a.test"})
        assert forged.status_code == 403 and "a.test" in cause(forged)


def test_the_cookie_opens_the_pages_and_nothing_else(served, person):
    token = served.vault.tokens.create("visitor").token
    answer = served.client().post("/signin", data={"token": token, "next": "//elsewhere.test"})
    cookie = answer.headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and token not in cookie
    assert answer.headers["Location"] == "/"
    assert person.get("/api/me").status_code == person.post("/mcp").status_code == 401


@pytest.mark.parametrize("ending", ["revoke", "rotate", "sign out"])
def test_a_sign_in_ends_with_its_token(served, ending):
    client = served.signed_in("passing")
    cookies = dict(client.cookies)
    if ending == "sign out":
        client.send_form("/signout")
    else:
        (served.vault.tokens.revoke if ending == "revoke" else served.vault.tokens.create)(
            "passing"
        )
    client.cookies = cookies

    refused = client.send_form("/verify", text="A long <b>draft</b>.")

    assert refused.status_code == 401
    assert parsed(refused).xpath("//textarea")[0].text.strip() == "A long <b>draft</b>."


def test_open_gives_the_browser_a_link_that_works_once(offline, write):
    browser = write({"browser": '#!/bin/sh\necho "$1" > "$0.opened"\n'}, "bin") / "browser"
    browser.chmod(0o755)
    opened = browser.with_suffix(".opened")
    with Served(offline, "--open", env={"BROWSER": str(browser)}) as served:
        eventually(lambda: opened.exists() and opened.read_text().strip() == served.link)
        first, second = (served.client().get(served.link, follow_redirects=True) for _ in "12")
    assert first.status_code == 200 and "The vault is empty" in first.text
    assert second.status_code == 401 and "has been used" in cause(second)
    assert served.link.partition("=")[2] not in served.log


def test_a_refused_form_comes_back_with_the_cause_and_what_was_typed(served, person):
    item = served.vault.memory.remember("The ladder is behind the door.").id
    typed = "\n</textarea>" + "Long. " * 2000

    refused = person.send_form(f"/review/{item}/edit", form="edit", text=typed)

    assert refused.status_code == 422 and "limit" in cause(refused)
    assert parsed(refused).xpath("//details[@open]//textarea")[0].text == "\n" + typed


def test_the_start_page_leads_each_to_what_they_may_see(served, clients):
    answers = [client.get("/") for client in (served.client(), clients["loader"], clients["guest"])]
    assert [answer.status_code for answer in answers] == [401, 303, 200]


def test_what_was_typed_is_kept_when_another_has_decided_meanwhile(served, person):
    item = served.vault.memory.remember("The rope is in the shed.").id
    served.vault.review.approve(item)
    refused = person.send_form(f"/review/{item}/edit", form="edit", text="It is in the loft.")
    assert refused.status_code == 409 and "It is in the loft." in refused.text


def test_a_memory_shows_its_reach_and_is_not_selected_with_all_if_it_conflicts(served, person):
    memory = served.vault.memory
    memory.remember("The staging port is 8080.", project="atlas", approve=True)
    item = memory.remember("The staging port is 9090.", project="atlas", expires="7d").id
    page = parsed(person.get(f"/review/{item}"))
    assert "project atlas · expires 2" in page.find_class("diff")[0].text_content()
    assert item in page.xpath("//input[@data-blocked]/@value")


def test_a_live_answer_says_what_was_read(served):
    answer = answered(served.signed_in("admin", operator=True), "Which jobs have failed?")
    assert parsed(answer).xpath("//h2/text()")[0] == "vault.jobs" and "state=failed" in answer.text


def test_a_quote_is_shown_under_what_governs_it(served, person, write):
    rules = "**Not allowed <here>**\n\n- Sell marrows at the gate.\n"
    served.vault.add(write({"plots.md": rules}, "plots"), embed=False)
    answer = parsed(answered(person, "Can I sell marrows at the gate?"))
    [claim] = answer.xpath("//li[contains(@class, 'claim')][contains(., 'marrows')]")
    assert "Not allowed <here>" in claim.text_content().partition("Sell marrows")[0]


def test_with_no_answer_the_nearest_passages_are_shown(served, person, write):
    text = "# Pay and promotion\n\nEveryone in a grade earns the same. We review grades in March.\n"
    served.vault.add(write({"pay.md": text}, "pay"))
    answer = parsed(answered(person, "How is my salary decided?"))
    assert "earns the same" in answer.text_content().partition("Nearest passages")[2]


def test_a_batch_is_published_whole_or_not_at_all(served, person):
    wiki = served.vault.wiki
    sound = wiki.propose("Secretary", [claim("outreach secretary", SOURCE)]).id
    unsound = wiki.propose("Zebras", [claim("Zebras hum.", SOURCE, "outreach secretary")]).id

    refused = person.send_form("/review", item=[sound, unsound])

    assert refused.status_code == 409 and "Zebras" in cause(refused)
    assert parsed(refused).xpath("//input[@checked]/@value") == [sound, unsound]
    assert {served.vault.review.show(item).state for item in (sound, unsound)} == {"pending"}


def test_an_upload_is_listed_with_the_reason_why_it_failed(served, person):
    files = [("file", ("<i>café.md", b"Caf\xe9.")), ("file", ("plain.md", b"Plain."))]
    assert person.send_form("/sources", files).status_code == 303
    for job in served.vault.jobs.list().jobs:
        ended(served.vault, job.id)

    [row] = parsed(person.get("/sources")).xpath("//*[@id='dropped']//li")

    assert "<i>café.md" in row.text_content() and "not valid utf-8" in row.text_content()
    listed = parsed(person.get("/sources?q=PLAIN")).xpath("//ul[@class='rows']//div/a/text()")
    assert listed == ["uploads/person/plain.md"]


def test_what_is_private_is_on_no_page_of_another(served, person):
    other = served.enrol("confidant")
    other.post("/api/remember", json={"content": "I dislike ladders.", "private": True})
    note = {"content": "I dislike stools.", "private": True, "approve": True}
    name = f"memory/{other.post('/api/remember', json=note).json()['id']}"
    paths = ("/review", "/sources", "/search?q=stools&mode=keyword", f"/source?name={name}")
    assert [path for path in paths if "dislike" in person.get(path).text] == []
    assert [path for path in paths if "dislike" in other.get(path).text] == [paths[0], *paths[2:]]


def test_a_page_marks_disputes_links_its_neighbours_and_can_be_restored(served, person, write):
    vault, said = served.vault, "The annex kettle boils for {} minutes."
    vault.add(write({f"{n}.md": said.format(n) for n in ("two", "five")}), embed=False)
    publish(vault, "Kettle", claim(said.format("two"), "notes/two.md"))
    other = vault.wiki.propose("Annex", [claim(said.format("five"), "notes/five.md")])
    vault.review.approve(other.id, override="Both are on record.")

    page = parsed(person.get("/wiki/Kettle"))
    disputed = parsed(person.get("/wiki?state=disputed")).xpath("//ul[@class='rows']//b/text()")

    assert page.find_class("sentence")[0].get("class") == "sentence disputed"
    assert disputed == ["Annex", "Kettle"]
    annex = vault.wiki.page("Annex").id
    assert f"/wiki/{annex}" in page.xpath("//svg//a/@href")
    [resolve] = page.xpath("//form[contains(@action, 'resolve')]/@action")
    assert person.send_form(resolve, reason="Two kettles.").status_code == 303
    assert not parsed(person.get("/wiki/Kettle")).find_class("disputed")
    vault.wiki.rename("Annex", "Outbuilding")
    assert "+# Outbuilding" in person.get(f"/wiki/{annex}/history").text
    person.send_form(f"/wiki/{annex}/rollback", revision=1)
    assert vault.wiki.history(annex).revisions[-1].note == "To revision 1."


def test_rows_that_answer_best_stand_before_the_quotes(configured, write):
    vault = configured(SETTINGS + '\n[readers.host]\ntype = "host"')
    vault.add(write({"a.md": "The uptime is 99.9% each month."}), embed=False)

    with Served(vault) as served:
        page = answered(served.signed_in("keeper", operator=True), "What is the uptime?")

    [answer] = parsed(page).xpath("//section[@aria-label='Answer']")
    assert answer.xpath(".//h2/text()") == ["host.uptime", "Documents"]
    assert answer.text_content().index("booted") < answer.text_content().index("99.9%")

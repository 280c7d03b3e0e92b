"""The web interface in the system's Chromium. A console error fails any test."""

import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import samples
from casework import CODE, QUESTION, asked, candidate, plays
from kitchen import NOTES, STEEPS, claim, publish, swap
from model_server import eventually
from playwright.sync_api import expect
from serving import Served

from citevault.server.web.rendering import source_url

MARKUP = '<img src=x onerror="alert(1)"><script>alert(2)</script><b>bold</b>'
expect.set_options(timeout=60_000)


def answer(tab, dialog):
    """A dialog is an error, unless the test has said that it agrees."""
    if tab.agrees:
        dialog.accept()
    else:
        tab.errors.append("a dialog")
        dialog.dismiss()


@pytest.fixture
def visit(chromium):
    """Serve a vault, and return a tab that `serve --open` has signed in."""
    with ExitStack() as stack:

        def open_tab(vault):
            served = stack.enter_context(Served(vault, "--open", env={"BROWSER": "true"}))
            tab = stack.enter_context(chromium.new_context(base_url=served.url)).new_page()
            tab.errors, tab.served = [], served
            tab.on("console", lambda said: said.type == "error" and tab.errors.append(said.text))
            tab.on("pageerror", lambda error: tab.errors.append(str(error)))
            tab.agrees = False
            tab.on("dialog", partial(answer, tab))
            tab.on(
                "request", lambda sent: "//127.0.0.1:" in sent.url or tab.errors.append(sent.url)
            )
            tabs.append(tab)
            tab.goto(served.link)
            return tab

        tabs = []
        yield open_tab
        assert [tab.errors for tab in tabs] == [[]] and "crashed" not in tabs[0].served.log


@pytest.fixture
def notes(vault, write):
    vault.add(folder := write(NOTES))
    return folder


@pytest.fixture
def lab(reading, server):
    plays(server)
    return reading(server.settings("ollama"))


def logged(tab, *causes):
    """Chromium logs each request that fails, also those that a test has made to."""
    assert len(tab.errors) == len(causes), tab.errors
    assert all(cause in error for cause, error in zip(causes, tab.errors, strict=True)), tab.errors
    tab.errors.clear()


def button(tab, name):
    return tab.get_by_role("button", name=name, exact=True)


def fill_intake(tab):
    tab.goto("/cases/new")
    tab.get_by_label("Question", exact=True).fill(QUESTION)
    file = {"name": "dome.py", "mimeType": "text/plain", "buffer": CODE.encode()}
    tab.get_by_label("Source files").set_input_files(file)


def test_a_citation_opens_the_version_that_was_cited(visit, vault, notes):
    tab = visit(vault)
    tab.get_by_label("Question").fill("How long does green tea steep?")
    tab.keyboard.press("Enter")
    expect(tab.locator("#evidence .marked")).to_have_text(f"7{STEEPS}")
    swap(notes / "tea.md", "two minutes", "nine minutes")

    tab.get_by_role("link", name="notes/tea.md:7").click()

    expect(tab.locator("#evidence")).to_contain_text("has changed since this version")
    expect(tab.locator("#evidence .marked")).to_have_text(f"7{STEEPS}")
    tab.get_by_role("link", name="See it as it is now").click()
    expect(tab.locator("#evidence")).to_contain_text("nine minutes")


def test_a_cited_page_is_shown_and_an_answer_survives_stop_reload_and_back(visit, vault, write):
    filler = "".join(f"Shelf {number} holds cups.\n\n" for number in range(26))
    folder = write({"cups.txt": filler})
    (folder / "tea.pdf").write_bytes(samples.pdf([filler + STEEPS]))
    vault.add(folder, embed=False)
    tab = visit(vault)
    tab.route("**/", lambda route: None, times=1)  # the first question gets no reply
    tab.get_by_label("Question").fill("How long does green tea steep?")
    with tab.expect_request("**/"):
        button(tab, "Ask").click()
    tab.evaluate("stop()")
    expect(tab.locator("form[aria-busy]")).to_have_count(0)

    with tab.expect_response("**/source/page?*") as picture:
        button(tab, "Ask").click()

    assert picture.value.ok
    expect(tab.locator("#evidence rect")).to_be_in_viewport()
    tab.reload()
    tab.goto("/wiki")
    tab.go_back()
    expect(tab.locator(".claim")).to_contain_text(STEEPS)
    tab.goto("/source?name=notes/cups.txt&lines=51")
    tab.get_by_role("link", name="Earlier lines").click()
    expect(tab.locator("#here")).to_have_text("11Shelf 5 holds cups.")
    expect(tab.locator("#here")).to_be_in_viewport()


def test_pasted_text_is_verified_sentence_by_sentence(visit, vault, notes):
    tab = visit(vault)
    tab.get_by_role("link", name="Verify").click()
    tab.get_by_label("Text").fill(f"{STEEPS} The kettle holds nine litres.")
    button(tab, "Verify").click()
    expect(tab.locator(".claim.quoted")).to_contain_text(STEEPS)
    expect(tab.locator(".claim:is(.unsupported, .contradicted)")).to_contain_text("nine litres")


def test_back_brings_the_question_back_and_an_edit_is_not_dropped_unasked(visit, vault, notes):
    item = vault.memory.remember("The tin is on the shelf.").id
    tab = visit(vault)
    tab.get_by_label("Question").fill("How long does green tea steep?")
    tab.keyboard.press("Enter")
    expect(tab.locator("#evidence .marked")).to_be_visible()
    tab.goto("/wiki")
    tab.go_back()
    expect(tab.get_by_label("Question")).to_have_value("How long does green tea steep?")

    tab.goto("/review")
    for key in ("e", "X", "Escape", "a"):
        tab.keyboard.press(key)

    logged(tab, "a dialog")
    assert vault.review.show(item).state == "pending"


def test_a_draft_is_rejected_recompiled_approved_and_then_goes_stale(visit, vault, notes):
    vault.wiki.compile(topic="Green tea")
    tab = visit(vault)
    tab.goto("/review")
    tab.keyboard.press("r")
    tab.keyboard.type("Not: A second infusion of the same leaves tastes sweeter than the first.\n")
    expect(tab.get_by_role("status")).to_contain_text("Rejected")
    tab.goto("/wiki")
    tab.get_by_label("Draft what is missing").fill("Green tea")
    button(tab, "Compile").click()
    tab.get_by_role("link", name="Go to Review").click()  # which appears with no reload
    expect(tab.locator("#detail .beside")).to_contain_text(STEEPS)
    expect(tab.locator("#detail .beside")).not_to_contain_text("second infusion")
    tab.keyboard.press("a")
    expect(tab.get_by_role("status")).to_contain_text("Approved “Green tea”")

    swap(notes / "tea.md", "two minutes", "nine minutes")
    tab.goto("/wiki")
    tab.get_by_role("link", name="Green tea").click()

    expect(tab.locator(".sentence.stale")).to_have_text(STEEPS)
    expect(tab.locator(".finding")).to_contain_text("nine minutes")
    tab.goto("/wiki?state=stale")
    expect(tab.locator(".rows b")).to_have_text("Green tea")


def test_twenty_items_are_cleared_by_keyboard_alone(visit, vault, write):
    names = [f"Pump {first}{second}" for first in "ABCD" for second in "aeiou"]
    texts = {f"{name}.md": f"# {name}\n\n{name} is a device in the cellar.\n" for name in names}
    vault.add(write(texts))
    assert len(vault.wiki.compile().drafts) == 20
    tab = visit(vault)
    tab.goto("/review")

    def press(keys, left):
        for key in keys:
            tab.keyboard.press(key)
        expect(tab.locator(".list li")).to_have_count(left)
        tab.wait_for_load_state()

    press("a", 19)
    press([*"rNo", "Enter"], 18)
    press("xjjxP", 16)
    press("AP", 0)

    assert len(vault.wiki.pages().pages) == 19


def test_a_case_is_submitted_followed_assessed_and_held(visit, lab, server):
    plays(server, constructor=lambda request: request.hang() or candidate())
    tab = visit(lab)
    fill_intake(tab)
    expect(tab.locator("#counts")).to_contain_text(f"{len(CODE)} of 131,072")
    tab.get_by_label("Profile", exact=False).first.select_option("strict")
    expect(tab.locator("#counts")).to_contain_text(f"{len(CODE)} of 4,096")
    button(tab, "Submit").click()
    expect(tab.locator("#outcome")).to_contain_text("public")
    tab.get_by_label("Profile", exact=False).first.select_option("standard")
    button(tab, "Submit").click()
    expect(tab.locator(".facts")).to_contain_text("running")
    server.release.set()
    expect(tab.get_by_role("region", name="Verdict")).to_contain_text("if wind >= 40:")

    tab.get_by_text("Assess", exact=True).click()
    tab.get_by_label("Disposition").select_option("partial")
    tab.get_by_label("Report").fill("It reads only one branch.")
    tab.get_by_label("It is").select_option("partial")
    tab.get_by_label("Because").fill("This line is not cited.")
    tab.get_by_label("Lines").fill("4")
    button(tab, "Record the assessment").click()
    tab.get_by_text("Decide", exact=True).click()
    tab.get_by_label("Reason").fill("Wait for a test.")
    button(tab, "Hold").click()

    expect(tab.get_by_role("region", name="Decisions")).to_contain_text("Wait for a test.")
    expect(tab.get_by_role("region", name="Assessments")).to_contain_text("return True")
    [case] = lab.cases.list().cases
    assert (case.disposition, case.review) == ("accepted", "hold")
    assert tab.url == f"{tab.served.url}/cases/{case.case}"
    assert tab.evaluate("localStorage.length + sessionStorage.length") == 0
    tab.get_by_role("link", name="Authorise a successor").click()
    tab.get_by_label("What is different").fill("The other branch matters.")
    tab.get_by_label("Name of a pasted source").fill("dome.py")
    tab.get_by_label("Its text").fill(CODE)
    button(tab, "Submit").click()
    expect(tab.get_by_role("region", name="Lineage")).to_contain_text("Its parent")
    logged(tab, "status of 4")


@pytest.mark.parametrize("arrived", [True, False])
def test_a_submission_with_no_reply_is_kept_and_never_resent_unasked(visit, lab, server, arrived):
    tab, sent = visit(lab), []

    def lose(route):
        sent.append(route.request)
        if arrived:  # Playwright cannot pass on a body that holds a file
            case = tab.locator("[name=id]").input_value()
            lab.cases.investigate(asked(id=case))
        route.abort()

    fill_intake(tab)
    tab.route("**/cases/new", lose, times=1)
    button(tab, "Submit").click()
    expect(tab.locator("#doubt")).to_be_visible()
    expect(tab.get_by_label("Question", exact=True)).to_have_value(QUESTION)
    address = tab.url
    if not arrived:
        button(tab, "Check").click()
        expect(tab.locator("#outcome")).to_contain_text("does not show that it was refused")
        assert lab.cases.list().cases == []

    button(tab, "Send the same again").click()

    expect(tab.get_by_role("region", name="Verdict")).to_be_visible()
    assert (tab.url, len(sent), len(lab.cases.list().cases), len(server.chats)) == (
        address,
        1,
        1,
        2,
    )
    logged(tab, "ERR_FAILED", *([] if arrived else ["404"]))


def test_a_slow_reply_does_not_replace_a_later_choice_and_a_refusal_clears_all(visit, lab):
    first, *_ = (lab.cases.investigate(asked(question=f"{n}?")) for n in ("One", "Two", "Three"))
    tab, held = visit(lab), []
    tab.goto("/cases")
    tab.route(f"**/cases/{first.case}", lambda route: held.append((route, route.fetch())), times=1)
    tab.get_by_role("link", name="One?").click()
    eventually(lambda: tab.wait_for_timeout(10) or held)
    tab.get_by_role("link", name="Two?").click()
    expect(tab.locator("#detail h1")).to_have_text("Two?")
    held[0][0].fulfill(response=held[0][1])
    tab.wait_for_timeout(300)
    assert tab.locator("#detail h1").text_content() == "Two?"

    lab.tokens.revoke("owner")
    tab.get_by_role("link", name="Three?").click()

    expect(tab.get_by_label("Your token")).to_be_visible()
    assert "Two?" not in tab.content()
    logged(tab, "401")


def test_a_revoked_token_ends_a_live_view(visit, lab, server):
    plays(server, constructor=lambda request: request.hang())
    tab = visit(lab)
    tab.goto(f"/cases/{lab.cases.investigate(asked(), background=True).case}")
    lab.tokens.revoke("owner")
    expect(tab.get_by_label("Your token")).to_be_visible()
    assert QUESTION not in tab.content()
    logged(tab, "401")


def test_markup_stays_text_on_every_page(visit, lab, server, write):
    line = f"The banner says `{MARKUP}` in large letters."
    image = "![a chart](http://elsewhere.test/a.png) [a link](javascript:alert(3))"
    name = "<img src=x onerror=alert(4)>.md"
    lab.add(write({name: f"# Banner\n\n{line}\n\n{MARKUP} {image}\n"}), embed=False)
    file = (
        lab.path
        / lab.review.approve(
            lab.wiki.propose("Banner", [claim(line, f"notes/{name}")]).id, override=MARKUP
        )
        .published[0]
        .path
    )
    swap(file, "# Banner\n", f"# Banner\n\n{MARKUP} {image}\n")
    item = lab.memory.remember(MARKUP).id
    plays(server, constructor=candidate(answer=MARKUP))
    call = lab.cases.investigate(asked(question=MARKUP)).calls[0].call
    tab = visit(lab)

    for path in (
        "/wiki/Banner",
        "/wiki/Banner/history",
        "/wiki",
        f"/review/{item}",
        "/sources",
        "/cases",
        "/search?q=banner&mode=keyword",
        f"/source?name=notes/{name}",
        f"/activity/calls/{call}",
    ):
        tab.goto(path, wait_until="networkidle")
        assert "<img src=x onerror=" in tab.locator("main").inner_text(), path
        assert tab.locator("main :is(img, script, [href^=javascript])").count() == 0, path


def test_a_form_of_another_origin_does_nothing(visit, offline, write):
    item = offline.memory.remember("The ladder is behind the door.").id
    tab = visit(offline)
    # Another port is the same site, so the cookie is sent. It has even learnt the CSRF token.
    csrf = tab.locator("[name=csrf]").first.input_value()
    form = f'<form method="post" action="{tab.served.url}/review/{item}/approve">'
    page = f'<link rel="icon" href="data:,">{form}<button name="csrf" value="{csrf}">Win</button>'
    handler = partial(SimpleHTTPRequestHandler, directory=write({"index.html": page}, "site"))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        tab.goto(f"http://127.0.0.1:{other.server_port}/")
        other.shutdown()

    button(tab, "Win").click()

    expect(tab.get_by_role("alert")).to_contain_text("may not use this server")
    assert offline.review.show(item).state == "pending"
    logged(tab, "403")


def test_no_page_is_wider_than_a_phone(visit, vault, notes):
    publish(vault, "Green tea", claim(STEEPS))
    vault.wiki.compile()
    tab = visit(vault)
    tab.set_viewport_size({"width": 360, "height": 700})
    for path in ("/", "/wiki", "/review", "/sources", "/activity", "/cases/new", "/wiki/Green tea"):
        tab.goto(path)
        assert tab.evaluate("document.documentElement.scrollWidth") == 360, path
    tab.get_by_role("link", name="notes/tea.md:7").click()
    expect(tab.locator("#evidence .marked")).to_be_in_viewport()


def test_a_phone_shows_every_line_of_a_printed_quote_and_no_unseen_heading(visit, offline, write):
    lines = "The kettle stands on the upper shelf. " * 2 + "Green tea\nsteeps for two minutes."
    folder = write({"cups.txt": "The shelf holds cups."})
    (folder / "tea.pdf").write_bytes(samples.pdf([lines]))
    offline.add(folder, embed=False)
    cited = offline.verify("Green tea steeps for two minutes.").claims[0].citations[0]
    tab = visit(offline)
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.goto(source_url(cited))
    expect(tab.locator("rect")).to_have_count(2)
    for mark in tab.locator("rect").all():
        expect(mark).to_be_in_viewport(ratio=1)
    tab.goto("/search?q=cups&mode=keyword")
    assert tab.locator("h1").bounding_box()["width"] <= 1


def test_an_upload_asks_before_it_replaces_and_keeps_the_namespace(visit, vault):
    def upload(text, said):
        file = {"name": "<b>tea.md", "mimeType": "text/plain", "buffer": text.encode()}
        tab.get_by_label("Upload").set_input_files(file)
        button(tab, "Upload").click()
        if said:
            expect(tab.locator(".notice")).to_contain_text(f"{said}: <b>tea.md.")

    def found():
        return [hit.quote for hit in vault.search("tea", mode="keyword", scope="world").hits]

    tab = visit(vault)
    tab.goto("/sources")
    tab.get_by_label("Namespace").select_option("world")
    upload("Tea is green.", "New")
    upload("Tea is green.", "Unchanged")
    eventually(lambda: found() == ["Tea is green."])

    with tab.expect_event("dialog") as asked:
        upload("Tea is black.", None)
    assert "would replace <b>tea.md" in asked.value.message
    expect(tab.locator("#upload")).not_to_have_attribute("aria-busy", "true")
    logged(tab, "409", "a dialog")
    assert len([job for job in vault.jobs.list().jobs if job.kind == "ingest"]) == 2

    tab.agrees = True
    upload("Tea is black.", "Replacement")
    logged(tab, "409")
    eventually(lambda: found() == ["Tea is black."])


def test_typing_survives_a_dropped_network_a_refusal_and_a_lost_race(visit, offline):
    item = offline.memory.remember("The tin is on the shelf.").id
    tab = visit(offline)
    tab.goto("/review")
    tab.keyboard.press("e")
    text = tab.get_by_role("textbox", name="Text")
    tab.route("**/edit", lambda route: route.abort(), times=1)
    for typed, said in [("It is in the loft.", "No reply came"), ("Long. " * 2000, "limit")]:
        text.fill(typed)
        button(tab, "Save").click()
        expect(tab.locator("#error")).to_contain_text(said)
        expect(text).to_have_value(typed)
    offline.review.approve(item)

    text.fill("It is in the cellar.")
    held = []
    tab.route("**/edit", lambda route: held.append(route), times=1)
    button(tab, "Save").click()
    expect(tab.locator("#error")).to_have_count(0)  # the last refusal goes at once
    while not held:
        tab.wait_for_timeout(20)
    held[0].continue_()

    expect(tab.locator("#error")).to_contain_text("approved already, by owner")
    expect(tab.locator(".kept textarea")).to_have_value("It is in the cellar.")
    assert tab.url.endswith("/review")
    logged(tab, "ERR_FAILED", "422", "409")


def test_a_case_keeps_what_is_typed_and_says_when_the_server_is_lost(visit, lab, server):
    plays(server, constructor=lambda request: request.hang())
    tab = visit(lab)
    fill_intake(tab)
    tab.get_by_label("Name of a pasted source").fill("long.txt")
    tab.get_by_label("Its text").fill("x = 1; " * 2000)
    expect(tab.locator("#counts .over")).to_have_count(1)  # of the model's room, not the profile's
    button(tab, "Submit").click()
    expect(tab.locator("#outcome")).to_contain_text("packet")
    with tab.expect_event("dialog"):
        tab.get_by_role("link", name="Wiki").click(no_wait_after=True)
    logged(tab, "413", "a dialog")
    for label in ("Name of a pasted source", "Its text"):
        tab.get_by_label(label).fill("")
    button(tab, "Submit").click()
    eventually(lambda: tab.wait_for_timeout(10) or server.chats)
    button(tab, "Cancel the case").click()
    tab.get_by_text("Release the slot").click()
    tab.keyboard.press("Tab")
    tab.keyboard.type("It was")

    for _ in "12":  # by the second, the first has been shown
        tab.wait_for_event("response")
    tab.keyboard.type(" restarted.")
    tab.served.process.kill()

    expect(tab.locator("#lost")).to_be_visible()
    expect(tab.get_by_label("How you know")).to_have_value("It was restarted.")
    assert all("ERR_" in error for error in tab.errors)
    tab.close()
    tab.errors.clear()

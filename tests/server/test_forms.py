"""What Review, Cases, Activity and Sign-in offer, and what they say when they refuse."""

import re
from contextlib import ExitStack

import lxml.html
import pytest
from casework import CODE, asked, assessment, decision, plays_on_any_name
from crawling import SETTINGS, Site
from kitchen import NOTES, STEEPS, swap
from model_server import eventually
from serving import Served

from citevault.access import CARETAKER
from citevault.server.web import messages
from citevault.server.web.pages import activity
from citevault.vault import acting


class Visitor:
    def __init__(self, client):
        self.client = client
        self.csrf = self.get("/review").xpath("//input[@name='csrf']/@value")[0]

    def get(self, path):
        return lxml.html.fromstring(self.client.get(path, follow_redirects=True).text)

    def send(self, path, **fields):
        sent = self.client.post(path, data={"csrf": self.csrf, **fields}, follow_redirects=True)
        return lxml.html.fromstring(sent.text)


@pytest.fixture
def visit(tmp_path):
    with ExitStack() as stack:
        yield lambda vault: Visitor(stack.enter_context(Site(vault, tmp_path).signed_in("owner")))


@pytest.fixture
def kitchen(reading, write):
    vault = reading(SETTINGS)
    vault.add(write(NOTES), embed=False)
    return vault


@pytest.fixture
def lab(reading, server):
    plays_on_any_name(server)
    return reading(SETTINGS + server.settings("ollama"))


def words(page, xpath="//main"):
    return " ".join(" ".join(part.text_content() for part in page.xpath(xpath)).split())


def buttons(page):
    return [
        button.text.strip() for button in page.xpath("//main//*[self::button or self::summary]")
    ]


def error(page):
    return words(page, "//*[@id='error']")


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("It is gone. --purge erases it.", "It is gone."),
        ("It is late. Reject it, or use --keep-both.", "It is late. Reject it, or keep both."),
        ("No. `citevault jobs list` gives ids.", 'No. <a href="/activity">Go to Activity.</a>'),
        (
            "It clashes. It says “Use --force. Or <b>.”",
            "It clashes. It says “Use --force. Or &lt;b&gt;.”",
        ),
        ("a --b.md is not there.", "a --b.md is not there."),
        ("Item 0123456789 won.", '<a href="/review/0123456789">“Tea &amp; cake”</a> won.'),
        ("Until 2031-04-12T09:30:00+00:00.", 'Until <time datetime="2031-04-12T09:30:00+00:00">'),
        ("Wait... What?! 1.5 s", "Wait... What?! 1.5 s"),
    ],
)
def test_a_message_is_worded_for_a_page_and_users_words_stay(said, shown):
    worded = messages.for_page(said, lambda ids: {"0123456789": "Tea & cake"})
    assert re.sub('(?<=:00">).*', "", worded) == shown


def test_open_signs_the_owner_in_to_the_server_that_is_running(offline, cli):
    with Served(offline) as served:
        found = cli("serve", "--open", "--json", BROWSER="true").json
        browser = served.client()
        first, again = (browser.get(found["sign_in"], follow_redirects=True) for _ in "12")
    with Served(offline, "--open", env={"BROWSER": "true"}) as after_a_kill:
        assert after_a_kill.client().get(after_a_kill.link).is_redirect

    assert (found["url"], first.status_code, again.status_code) == (served.url, 200, 200)
    assert "already signed in" in again.text


def test_a_lost_race_stays_on_its_screen_and_says_who_won(visit, kitchen):
    lost, other = (kitchen.memory.remember(text).id for text in ("Rope is red.", "Cats purr."))
    person = visit(kitchen)
    kitchen.review.approve(lost)

    page = person.send(f"/review/{lost}/reject", form="reject", reason="It is blue.")

    assert "“Rope is red.” was approved already, by owner" in error(page)
    assert lost not in words(page).replace(f"{lost}:", "")
    assert page.xpath("//textarea[@readonly]")[0].text.strip() == "It is blue."
    assert page.xpath("//a[starts-with(., 'Go on to')]/@href") == [f"/review/{other}"]


def test_an_outdated_draft_is_left_out_of_all_and_can_be_redrafted(visit, kitchen, tmp_path):
    drafts = {draft.title: draft.id for draft in kitchen.wiki.compile().drafts}
    swap(tmp_path / "notes/kettle.md", "two litres", "three litres")
    kitchen.sync()
    person = visit(kitchen)

    listed = person.get(f"/review/{drafts['Sourdough']}")
    page = person.get(f"/review/{drafts['Kettle']}")

    assert listed.xpath("//input[@data-blocked]/@value") == [drafts["Kettle"]]
    assert "Redraft" in buttons(page) and "Approve" not in buttons(page)
    kitchen.wiki.compile(topic=page.xpath("//button[@name='topic']/@value")[0])
    assert kitchen.review.show(drafts["Kettle"]).state == "superseded"


def test_a_rejected_memory_is_no_longer_a_conflict(visit, kitchen):
    old, new = (kitchen.memory.remember(f"The staging port is {n}.").id for n in (8080, 9090))
    person = visit(kitchen)
    assert "Approve, and keep both" in buttons(person.get(f"/review/{new}"))

    kitchen.review.reject(old, "No.")

    page = person.get(f"/review/{new}")
    assert not page.xpath("//*[@data-blocked]") and "8080" not in words(page)
    assert "Approve, and keep both" not in buttons(page)
    assert kitchen.review.show(new).findings == []


def test_a_drafts_changes_are_its_words_alone(visit, kitchen, tmp_path):
    kitchen.wiki.compile()
    kitchen.review.approve_all()
    swap(tmp_path / "notes/tea.md", "two minutes", "nine minutes")
    [draft] = kitchen.wiki.compile(topic="Green tea").drafts

    page = visit(kitchen).get(f"/review/{draft.id}")

    changed = [line.text for line in page.xpath("//del | //ins")]
    assert changed == [f"-{STEEPS}", f"+{STEEPS.replace('two', 'nine')}"]


def test_generated_links_are_no_changes(visit, kitchen, tmp_path):
    kitchen.wiki.compile()
    [tea] = [page for page in kitchen.review.approve_all().published if page.title == "Green tea"]
    swap(kitchen.path / tea.path, "# Green tea\n", "# Green tea\n\nWe all drink it.\n")
    swap(tmp_path / "notes/tea.md", "two minutes", "nine minutes")
    [draft] = kitchen.wiki.compile(topic="Green tea").drafts
    assert "[[" in kitchen.review.show(draft.id).diff

    def changed(address):
        return [line.text for line in visit(kitchen).get(address).xpath("//del | //ins")]

    assert changed(f"/review/{draft.id}") == [f"-{STEEPS}", f"+{STEEPS.replace('two', 'nine')}"]
    assert changed(f"/wiki/{tea.id}/history") == ["+We all drink it."]


@pytest.mark.parametrize("is_published", [False, True])
def test_a_changed_heading_gives_the_page_its_title(kitchen, tmp_path, is_published):
    if is_published:
        kitchen.wiki.compile(topic="Kettle", auto_approve=False)
        kitchen.review.approve_all()
        swap(tmp_path / "notes/kettle.md", "two litres", "three litres")
    [draft] = kitchen.wiki.compile(topic="Kettle").drafts
    text = kitchen.review.show(draft.id).text

    edited = kitchen.review.edit(draft.id, text.replace("# Kettle", "# Our boiler"))
    [page] = kitchen.review.approve(edited.id).published

    assert edited.title == page.title == "Our boiler"
    assert "Kettle" not in [draft.title for draft in kitchen.wiki.compile().drafts]
    assert [page.title for page in kitchen.wiki.pages().pages] == ["Our boiler"]


def test_an_edit_conflict_lasts_until_its_sentences_are_edited(visit, kitchen, tmp_path):
    kitchen.wiki.compile(topic="Kettle")
    [page] = kitchen.review.approve_all().published
    swap(kitchen.path / page.path, "steel vessel", "copper vessel")
    swap(tmp_path / "notes/kettle.md", "two litres", "three litres")
    view = kitchen.review.show(kitchen.wiki.compile(topic="Kettle").drafts[0].id)
    refused = visit(kitchen).send(f"/review/{view.id}/edit", form="edit", text=view.text)
    assert "unchanged" in error(refused)

    lasts = []
    for old, new in [("", ""), ("Monday", "Friday"), (r"[^.\]\n]*copper[^.]*\.(\[\^\d+\])?", "")]:
        view = kitchen.review.edit(view.id, re.sub(old, new, view.text))
        lasts.append("edit_conflict" in [finding.code for finding in view.findings])

    assert lasts == [True, True, False]


def test_a_job_says_what_it_waits_for_and_is_retried_once(visit, kitchen):
    job = f"/activity/jobs/{kitchen.jobs.embed().id}"
    person = visit(kitchen)
    page = person.get(job)
    assert "It waits for a worker, and none is running" in words(page) and "Cancel" in buttons(page)
    assert "Retry" in buttons(person.send(f"{job}/cancel"))
    assert "owner cancelled it" in error(person.send(f"{job}/cancel"))

    notices = [words(person.send(f"{job}/retry"), "//*[@class='notice']") for _ in "12"]

    assert notices == ["Queued again.", "It had already been retried, as this job."]
    assert "Retry" not in buttons(person.get(job)) + buttons(person.get("/activity"))


def test_the_vaults_own_embed_jobs_do_not_crowd_out_those_that_were_asked_for(visit, kitchen):
    asked_for = kitchen.jobs.cancel(kitchen.jobs.embed().id)
    caretaker = acting(kitchen, CARETAKER)
    ended = [caretaker.jobs.cancel(caretaker.jobs.embed().id) for _ in range(activity.JOBS)]
    waiting = caretaker.jobs.embed()

    links = visit(kitchen).get("/activity").xpath("//ul[@class='rows']//a/@href")

    assert links == [f"/activity/jobs/{job.id}" for job in (waiting, ended[-1], asked_for)]


def test_work_that_waits_for_an_agent_says_so(reading):
    vault = reading(SETTINGS + '[models.default]\napi = "agent"\n')
    with Served(vault) as served:
        case = vault.cases.investigate(asked(), background=True)
        eventually(lambda: vault.cases.show(case.case).calls)
        person = served.signed_in("keeper", operator=True)
        for path in ("/activity", f"/activity/jobs/{case.runs[0].job}", f"/cases/{case.case}"):
            flags = lxml.html.fromstring(person.get(path).text).find_class("waiting")
            assert "waits for an agent" in [flag.text for flag in flags], path


def test_a_case_marks_its_quotes_and_its_calls_are_readable(visit, lab):
    case = lab.cases.investigate(asked())
    person = visit(lab)

    page = person.get(f"/cases/{case.case}")
    call = person.get(f"/activity/calls/{case.calls[0].call}")

    assert page.xpath("//figure//mark/text()") == ["wind >= 40"] * 2
    line = page.get_element_by_id(page.xpath("//figcaption/a/@href")[0].removeprefix("#"))
    assert line.text_content() == "2    if wind >= 40:"
    assert "Propose as a page" not in buttons(page) and "dome.py is not in the vault" in words(page)
    assert "2|    if wind >= 40:\n3|" in call.xpath("//details[summary='User']/pre")[0].text


def test_a_successor_needs_a_decision_and_starts_from_its_parent(visit, lab, write):
    folder = write({"dome.py": CODE.replace("\n", "\r\n")})
    lab.add(folder, embed=False)
    criteria = {"question": "wind == 40 is covered"}
    parent = lab.cases.investigate(asked(sources=[str(folder / "dome.py")], criteria=criteria))
    address, person = f"/cases/{parent.case}/successor", visit(lab)
    assert "needs a current decision" in error(person.get(address))
    lab.cases.decide(parent.case, decision(lab.cases.assess(parent.case, assessment(parent))))

    form = dict(person.get(address).get_element_by_id("intake").form_values())
    person.send(address, **form | {"hypothesis": "It differs.", "text": ""})

    child = lab.cases.show(lab.cases.lineage(parent.case).lineage.child)
    assert child.request.sources == parent.request.sources
    assert [each.text for each in child.request.criteria] == ["wind == 40 is covered"]
    lab.remove("notes/dome.py", purge=True)
    assert lab.cases.show(child.case).request is None


def test_a_case_with_no_verdict_is_tried_again_once_the_slot_is_free(visit, lab):
    first, person = lab.cases.investigate(asked(), background=True), visit(lab)
    assert "not submit it yet. The case holds the slot" in words(person.get("/cases/new"))
    [address] = person.send(f"/cases/{first.case}/cancel").xpath("//a[contains(., 'again')]/@href")

    form = person.get(address).get_element_by_id("intake")
    person.send(form.action, **dict(form.form_values()) | {"text": ""})

    [second] = [entry.case for entry in lab.cases.list().cases if entry.case != first.case]
    again = lab.cases.show(second).request
    assert (again.question, again.sources) == (first.question, first.request.sources)


def test_a_decision_on_an_overtaken_assessment_says_who_added_another(visit, lab):
    case = lab.cases.investigate(asked())
    lab.cases.assess(case.case, assessment(case))
    person = visit(lab)
    [form] = person.get(f"/cases/{case.case}").xpath("//form[contains(@action, 'decide')]")
    lab.cases.assess(case.case, assessment(case, report="Later."))

    typed = {"reason": "Wait for it.", "action": "hold"}
    page = person.send(form.action, **dict(form.form_values()) | typed)

    assert "owner has added a newer assessment" in error(page)
    assert words(page, "//form[@data-refused]//textarea") == "Wait for it."

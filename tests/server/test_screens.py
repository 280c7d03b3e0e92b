"""Looking after sources, pages, memories, pins and tokens, through the forms that pages offer."""

import json
import re
from urllib.parse import quote

import lxml.html
import pytest
from kitchen import claim, publish
from serving import Served, ended

from citevault.vault import context_of

SETTINGS = "[watch]\nenabled = false\n[server]\nrequests_per_minute = 100000\nupload_megabytes = 1"


@pytest.fixture
def owner(served):
    return served.as_owner()


@pytest.fixture(scope="module")
def person(served):
    return served.signed_in("person")


@pytest.fixture(scope="module")
def guest(served):
    return served.signed_in("guest", scopes=["read"])


def opened(client, path):
    response = client.get(path)
    assert response.status_code == 200, text_of(response)
    return main_of(response)


def main_of(response):
    return lxml.html.fromstring(response.text).get_element_by_id("main")


def text_of(response):
    return words(main_of(response))


def words(element):
    return " ".join(element.text_content().split())


def rows(client, path):
    return [words(row) for row in opened(client, path).xpath(".//*[contains(@class, 'rows')]/li")]


def buttons(client, path):
    found = opened(client, path).xpath(".//form[@method='post']//button | .//a[@class='button']")
    return [words(button) for button in found]


def link(page, label):
    return page.xpath(".//a[normalize-space() = $label]/@href", label=label)[0]


def press(client, page, label, **typed):
    """Send the form that has this button, as a browser would, and follow where it leads."""
    page = opened(client, page) if isinstance(page, str) else page
    [button] = page.xpath(".//button[normalize-space() = $b or @aria-label = $b]", b=label)
    form = next(button.iterancestors("form"))
    assert typed.keys() <= set(form.inputs.keys())
    fields = {}
    for name, value in form.form_values():
        fields.setdefault(name, []).append(value)
    if button.get("name"):
        fields[button.get("name")] = button.get("value")
    return client.post(form.action, data=fields | typed, follow_redirects=True)


def upload(served, client, name, data):
    client.send_form("/sources", [("file", (name, data))], replace="on")
    jobs = [job for job in served.vault.jobs.list().jobs if job.kind == "ingest"]
    return ended(served.vault, jobs[0].id)


def dropped(client):
    return [words(row) for row in opened(client, "/sources").xpath(".//*[@id='dropped']//li")]


# The owner's rights


def test_only_the_link_gives_the_owners_rights_and_a_token_named_owner_does_not(served, write):
    folder = write({"a.md": "The gate is green."})
    memory = served.vault.memory.remember("The shed is locked.", approve=True).id
    pasted = served.signed_in("owner", operator=True)
    linked = served.as_owner()
    assert "Make the token" in buttons(linked, "/tokens")

    assert pasted.get("/tokens").status_code == 403
    assert set(buttons(pasted, "/sources/folders")) == {"Remove…"}
    for path, fields in {
        "/tokens": {"name": "friend"},
        "/sources/folders": {"path": str(folder)},
        "/sources/remove?name=observatory&purge=1": {},
        f"/memories/{memory}/purge": {},
        "/pins": {"path": "README.md"},
    }.items():
        assert pasted.send_form(path, **fields).status_code == 403, path
    [(name, secret)] = pasted.cookies.items()
    pasted.cookies = {name: f"owner.{secret}"}
    assert pasted.get("/tokens").status_code == 401

    assert "Your own sign-in has ended" in text_of(
        press(linked, "/tokens", "Replace the token of owner")
    )
    assert linked.get("/tokens").status_code == 401


def test_a_token_is_shown_once_and_is_never_replaced_by_mistake(served, owner):
    def token_in(response):
        return main_of(response).get_element_by_id("token").value

    def rights(token):
        return served.client(token).get("/api/me")

    made = press(owner, "/tokens", "Make the token", name="Zoë B", kind="agent", scope="read")
    first = token_in(made)
    assert rights(first).json()["scopes"] == ["read"]
    assert first not in owner.get("/tokens").text

    again = press(owner, "/tokens", "Make the token", name="zoë b", kind="agent")
    assert "has a token already" in text_of(again) and rights(first).is_success

    seen = opened(owner, "/tokens")
    second = token_in(press(owner, seen, "Replace the token of Zoë B"))
    assert press(owner, seen, "Replace the token of Zoë B").status_code == 409
    assert (rights(first).status_code, rights(second).json()["scopes"]) == (401, ["read"])

    press(owner, "/tokens", "Revoke the token of Zoë B")
    assert rights(second).status_code == 401


def test_an_empty_vault_says_how_each_can_start_and_the_owner_adds_a_folder(offline, write):
    folder = write({"gate.md": "The gate is green.", "drafts/door.md": "It is red."}, "my notes")
    with Served(offline) as served:
        owner, guest = served.as_owner(), served.signed_in("guest", scopes=["read"])
        assert "Ask the vault's owner" in words(opened(guest, "/"))
        form = link(opened(owner, "/"), "Add a folder or a web page")

        refused = press(owner, form, "Add", path="my notes")
        assert "whole path" in text_of(refused) and 'value="my notes"' in refused.text
        begun = press(owner, form, "Add", path=f'"{folder}"', namespace="world", exclude="drafts/")

        assert ended(offline, begun.url.path.split("/")[-1]).state == "succeeded"
        [row] = rows(guest, "/sources")
        assert row.startswith("my notes/gate.md world")
        assert str(folder) in words(opened(owner, begun.url.path).find(".//h1"))
        publish(offline, "The gate", claim("The gate is green.", "my notes/gate.md"))
        assert "1 passage" in words(opened(guest, "/sources"))
        assert "without drafts/" in rows(owner, form)[0]


# Sources


def test_a_name_keeps_its_quotes_and_is_found_in_any_case(served, person):
    upload(served, person, '\u00dcber "tea".md', b"Tea is green.")
    for typed in ("\u00fcber", "\u00dcBER", "u\u0308ber tea"):
        [row] = rows(person, f"/sources?q={quote(typed)}")
        assert row.startswith('uploads/person/\u00dcber "tea".md self ·') and "1 version" in row


def test_a_failed_upload_is_listed_until_it_is_mended_or_dismissed(served):
    client = served.signed_in("sender")
    upload(served, client, "first.md", b"Caf\xe9.")
    upload(served, client, "second.md", b"Th\xe9.")
    for _ in range(11):
        client.send_form("/sources", [("file", ("same.md", b"Same."))])
    upload(served, client, "second.md", b"Tea.")

    [row] = dropped(client)
    assert "first.md" in row

    seen = opened(client, "/sources")
    upload(served, client, "third.md", b"Cr\xe8me.")
    press(client, seen, "Dismiss")
    [row] = dropped(client)
    assert "third.md" in row


def test_a_file_that_was_taken_in_before_a_crash_is_not_called_dropped(served):
    client = served.signed_in("unlucky")
    job = upload(served, client, "kept.md", b"It is kept.")
    [file] = job.result["files"]
    second_attempt = job.result | {"files": [file | {"status": "skipped"}]}
    with context_of(served.vault).db.write() as tx:
        tx.run("UPDATE jobs SET result = ? WHERE id = ?", json.dumps(second_attempt), job.id)
    assert dropped(client) == []


def test_an_upload_over_the_limit_is_refused_on_its_own_screen(person):
    refused = person.send_form("/sources", [("file", ("big.md", b"a" * 1_100_000))])
    assert refused.status_code == 413 and "limit" in text_of(refused)
    assert main_of(refused).xpath(".//input[@type='file']/@data-most-megabytes") == ["1"]


def test_a_source_shows_its_versions_and_is_removed_and_purged_after_a_preview(
    served, owner, person, write
):
    vault, name = served.vault, "pond/heron.md"
    vault.add(write({"heron.md": "The heron comes at dawn."}, "pond"), embed=False)
    publish(vault, "Heron", claim("The heron comes at dawn.", name))
    write({"heron.md": "The heron comes at dusk now."}, "pond")
    versions = f"/sources/versions?name={name}"

    new, old = rows(person, versions)
    assert "current" in new and "Cited by Heron" in old
    old_text = opened(person, versions).xpath(".//li//a[b]/@href")[1]
    assert "at dawn" in words(opened(person, old_text))
    assert buttons(person, versions) == []

    preview = link(opened(owner, versions), "Remove…")
    assert "turns stale" in rows(owner, preview)[1] and vault.read(name).state == "current"
    assert "Removed pond/heron.md" in text_of(press(owner, preview, "Remove"))
    assert person.get(versions).status_code == 404
    assert rows(person, "/sources?state=removed") == []

    assert link(opened(owner, "/sources?state=removed"), name).startswith("/sources/versions")
    purged = press(owner, link(opened(owner, versions), "Purge…"), "Erase it for good")
    assert "Git history" in text_of(purged)
    assert "at dawn" not in owner.get(old_text).text and rows(owner, versions) == []


def test_no_more_is_removed_than_the_preview_showed(served, owner, write):
    served.vault.add(write({"a.md": "Ash is pale."}, "trees"), embed=False)
    seen = opened(owner, "/sources/remove?name=trees")
    served.vault.add(write({"b.md": "Beech is smooth."}, "trees"), embed=False)

    refused = press(owner, seen, "Remove")

    assert refused.status_code == 409 and "trees/b.md" in text_of(refused)
    assert served.vault.status("trees").counts["indexed"] == 2


def test_anyone_may_remove_their_own_upload_only(served, person):
    upload(served, person, "mine.md", b"It is mine.")
    versions = "/sources/versions?name=uploads/person/mine.md"
    assert buttons(served.signed_in("neighbour"), versions) == []
    assert buttons(person, versions) == ["Remove…"]
    assert "Removed" in text_of(press(person, link(opened(person, versions), "Remove…"), "Remove"))


# The wiki


def test_a_page_is_renamed_compared_merged_archived_and_restored(served, person, guest, write):
    vault = served.vault
    said = {"kiln.md": "The kiln starts with `fire now`.", "glaze.md": "Glaze dries overnight."}
    vault.add(write(said, "pottery"), embed=False)
    publish(vault, "Kiln", claim(said["kiln.md"], "pottery/kiln.md"))
    publish(vault, "Glaze", claim(said["glaze.md"], "pottery/glaze.md"))
    kiln, glaze = (vault.wiki.page(title).id for title in ("Kiln", "Glaze"))
    assert opened(guest, "/wiki?q=kiln").xpath(".//li//code/text()") == ["fire now"]
    change = link(opened(person, "/wiki/Kiln"), "Rename, merge or archive")

    assert press(person, change, "Rename", title="Glaze").status_code == 409
    press(person, change, "Rename", title="Oven")
    merged = press(person, f"/wiki/{glaze}/change", "Merge", item=kiln)
    assert "Glaze dries overnight" in text_of(merged)
    press(person, change, "Set the guard", guard="frozen")
    assert vault.wiki.page(kiln).guard == "frozen"

    history = opened(guest, f"/wiki/{kiln}/history?old=1&new=3")
    assert history.xpath(".//option[@selected]/@value") == ["1", "3"]
    assert {"+# Oven", "+## Glaze"} <= set(history.xpath(".//ins/text()"))
    assert buttons(person, f"/wiki/{kiln}/history") == ["Restore"] * 2  # 3 and 4 say the same

    press(person, change, "Archive")
    archived = opened(guest, "/wiki?state=archived").xpath(".//li//b/text()")
    assert {"Glaze", "Oven"} <= set(archived) and buttons(guest, f"/wiki/{kiln}") == []
    press(person, f"/wiki/{kiln}", "Restore")
    assert vault.wiki.page("Oven").state == "current"

    vault.wiki.rename("Oven", "Glaze")
    assert buttons(person, f"/wiki/{glaze}") == buttons(person, f"/wiki/{glaze}/history") == []


def test_an_audit_shows_its_findings_under_their_pages(served, person, guest, write):
    vault = served.vault
    vault.add(write({"bell.md": "The bell rings at noon."}, "tower"), embed=False)
    publish(vault, "Bell", claim("The bell rings at noon.", "tower/bell.md"))
    write({"bell.md": "The bell rings at six."}, "tower")
    assert buttons(guest, "/audit") == []

    ended(vault, press(person, "/audit", "Audit the pages").url.params["job"])

    audit = opened(person, "/audit")
    assert link(audit, "Bell") == f"/wiki/{vault.wiki.page('Bell').id}"
    assert "rings at six" in words(audit)


# Memories


def test_a_memory_is_added_corrected_forgotten_and_purged(served, owner, person, guest):
    made = press(person, "/memories", "Remember", content="Öl is in bay 4.", tags="shed, oil")
    first = made.url.path
    assert len(rows(guest, "/memories?q=öl&tag=oil")) == 1
    assert rows(guest, "/memories?tag=gate") == buttons(guest, first) == []

    second = press(person, first, "Save", content="Öl is in bay 7.").url.path
    now, before = rows(guest, first)
    assert "bay 7" in now and "bay 4" in before and ". Superseded by person" in before
    assert buttons(person, first) == []

    press(person, second, "Forget")
    assert rows(guest, "/memories?q=öl") == []
    assert len(rows(guest, "/memories?q=öl&state=forgotten")) == 1

    press(owner, second, "Erase it for good")
    assert "bay 7" not in owner.get(second).text + owner.get("/memories?state=all").text


def test_without_review_a_memory_is_only_proposed_and_a_private_one_stays_so(served, person):
    writer = served.signed_in("writer", scopes=["read", "propose"])
    made = press(writer, "/memories", "Propose", content="I dislike stairs.", private="on")
    assert "awaits review" in text_of(made) and buttons(writer, made.url.path) == ["Forget"]
    assert person.get(made.url.path).status_code == 404
    assert "stairs" not in person.get("/memories?state=all").text


def test_a_reader_is_not_told_that_nothing_awaits_review(served, guest):
    served.vault.memory.remember("The ladder is in the shed.")
    assert "Nothing of yours awaits review" in words(opened(guest, "/review"))


# Pins


def test_a_stale_pin_shows_both_texts_and_is_settled(served, owner, person, guest, write):
    vault = served.vault
    project = vault.path / "project"
    project.mkdir()
    (project / "README.md").write_text("A crate holds 12 jars.\n\nZebras hum loudly at night.\n")
    (project / "spec.md").write_text("A crate holds 12 jars.\n")
    vault.add(project, embed=False)

    assert press(owner, "/pins", "Pin", path="project/none.md").status_code == 404
    outside = press(owner, "/pins", "Pin", path=str(write({"a.md": "Hm."}, "away") / "a.md"))
    assert "only files there can be pinned. Move it there" in text_of(outside)
    press(owner, "/pins", "Pin", path="project/README.md")
    job = ended(vault, vault.jobs.latest("pin").id)
    assert "1 open 1 pinned" in rows(owner, "/pins")[0]
    operator = served.enrol("operator", operator=True)
    assert "README" not in operator.get(f"/api/jobs/{job.id}").raise_for_status().text
    file = link(opened(owner, "/pins"), "project/README.md")
    (project / "spec.md").write_text("A crate holds 16 jars.\n")

    assert "1 stale" in rows(guest, "/pins")[0]
    was, now = map(words, opened(guest, file).find_class("quote"))
    assert "12 jars" in was and "16 jars" in now
    assert opened(guest, file).xpath(".//mark/text()") == ["12", "16"]
    assert "Settle" not in words(opened(guest, file))
    stale, unproven = opened(owner, file).xpath(".//a[. = 'Settle…']/@href")

    proposed = press(person, unproven, "It needs no evidence")
    assert re.fullmatch("/review/[0-9a-f]+", proposed.url.path)
    assert press(owner, stale, "Pin to these lines").status_code == 422
    seen = opened(owner, stale)
    [offered] = seen.xpath(".//input[@name='item']/@value")
    (project / "spec.md").write_text("A crate holds 18 jars.\n")
    assert press(owner, seen, "Pin to these lines", item=offered).status_code == 409
    [offered] = opened(owner, stale).xpath(".//input[@name='item']/@value")
    press(owner, stale, "Pin to these lines", item=offered)
    press(owner, unproven, "It needs no evidence")
    press(owner, file, "Look for evidence again")
    again = ended(vault, vault.jobs.latest("pin").id)
    assert again.id != job.id and again.result["statements"] == {"pinned": 1, "skipped": 1}
    assert "18 jars" in vault.pins.all().statements[0].citations[0].quote

    (project / "README.md").unlink()
    press(owner, "/pins", "Forget its pins")
    assert rows(owner, "/pins") == []


# Conflicts


def test_a_conflict_is_found_decided_once_and_reopened(served, owner, person, guest, write):
    said = "The annex kettle boils for {} minutes."
    served.vault.add(write({"a.md": said.format(2), "b.md": said.format(5)}, "annex"), embed=False)
    listed = "/conflicts?path=annex"
    assert "not compared yet" in words(opened(guest, listed))

    press(person, listed, "Compare the sources")
    ended(served.vault, served.vault.jobs.latest("conflicts").id)

    assert all(said.format(n) in words(opened(guest, listed)) for n in (2, 5))
    assert buttons(guest, listed) == []
    seen = opened(owner, listed)
    press(person, listed, "Resolve", stands="second", reason="It was measured.")
    late = press(owner, seen, "No conflict", reason="Two kettles.")
    assert "person decided this meanwhile" in text_of(late) and "Two kettles." in late.text
    closed = link(opened(guest, listed), "Closed 1")
    assert "the second stands. It was measured." in words(opened(guest, closed))

    press(person, closed, "Reopen")
    assert "It is dismissed" in text_of(press(person, listed, "No conflict"))

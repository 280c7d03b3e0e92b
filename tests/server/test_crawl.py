"""Follow every link and send every form that the pages offer, as each kind of principal."""

import re
from urllib.parse import urljoin

import lxml.html
import pytest
from casework import CODE
from crawling import PRINCIPALS, crawl, is_page, stocked

pytestmark = pytest.mark.sqlite_only
# What a person might enter into a field of this name. Others that are required get a few words.
ENTERED = {"q": "How long does green tea steep?", "title": "A new title", "into": "Leaves"}
MESSAGES = (
    "//*[contains(@class, 'alert') or contains(@class, 'notice') or @class='why' or @class='soft']"
)


@pytest.fixture(scope="module")
def site(tmp_path_factory, own_database):
    with own_database(), stocked(tmp_path_factory.mktemp("crawl")) as site:
        yield site


def filled(form, site):
    """Return what a form sends once a person has filled it in, and its files."""
    fields, files = {}, None
    for field in form.xpath(".//*[self::input or self::textarea or self::select][@name]"):
        name, kind = field.get("name"), field.get("type")
        if kind == "file":
            files = {name: ("dome.py", CODE.encode())}
        elif kind in ("checkbox", "radio"):
            is_batch = name == "item" and field.get("data-blocked") is None
            is_first_required = field.get("required") is not None and name not in fields
            if field.checked or is_batch or is_first_required:
                fields.setdefault(name, []).append(field.get("value", "on"))
        elif field.tag == "select":
            options = list(filter(None, field.value_options))
            is_needed = field.get("required") is not None
            fields[name] = [field.value or (options[0] if is_needed else "")]
        elif field.tag == "textarea" and name == "text" and field.value.strip():
            fields[name] = [f"{field.value.strip()}\n\nThat is all."]
        elif name == "title" or (
            field.get("required") is not None and not (field.value or "").strip()
        ):
            path = site.vault.path / (
                "notes/README.md" if form.get("action") == "/pins" else "notes"
            )
            fields[name] = [(ENTERED | {"path": str(path)}).get(name, "Green tea")]
        else:
            fields.setdefault(name, []).append((field.value or "").removeprefix("\n"))
    return fields, files


def actions(address, page, site):
    """Yield each button's name, address, fields and files."""
    for form in page.xpath("//form[@method='post']"):
        fields, files = filled(form, site)
        if form.get("id") == "batch" and "item" not in fields:
            continue
        for button in form.xpath(".//button[not(@type='button')]"):
            pressed = {button.get("name"): [button.get("value", "")]} if button.get("name") else {}
            target = urljoin(address, button.get("formaction") or form.get("action"))
            yield " ".join(button.text_content().split()), target, fields | pressed, files


def cause(response):
    found = lxml.html.fromstring(response.text).xpath("//*[@id='error']") if response.text else []
    return f"{response.status_code} {' '.join(found[0].text_content().split()) if found else ''}"


def terminal_words(page):
    """Return the messages that name a flag or a raw time."""
    texts = (" ".join(part.text_content().split()) for part in page.xpath(MESSAGES))
    return [text for text in texts if re.search(r"(?<!\w)--[a-z]|\dT\d\d:\d\d", text)]


@pytest.mark.parametrize("name", PRINCIPALS)
def test_every_link_leads_somewhere_and_every_action_can_work(site, name):
    faults, offered = [], {}
    with site.signed_in(name) as client:
        for address, origin, response in crawl(client):
            if response.status_code >= 400:
                faults.append(f"{origin} links to {address}: {cause(response)}")
            elif is_page(response):
                page = lxml.html.fromstring(response.text)
                faults += [f"{address} says: {text}" for text in terminal_words(page)]
                for label, target, fields, files in actions(address, page, site):
                    offered.setdefault((label, target), (address, fields, files))
        with site.undoing() as undo:
            cookies = dict(client.cookies)
            for (label, target), (address, fields, files) in offered.items():
                response = client.post(target, data=fields, files=files)
                if response.is_redirect:
                    following = client.get(response.headers["location"], follow_redirects=True)
                    if following.status_code != 401:  # one may revoke one's own token
                        response = following
                if response.status_code >= 400:
                    faults.append(f"{address} offers {label}: {cause(response)}")
                undo()
                client.cookies = cookies

    assert not faults, "\n".join(faults)
    labels = {label for label, _ in offered}
    if name == "guest":
        assert labels <= {"Sign out", "Ask", "Verify"}
    if name == "owner":
        assert {"Redraft", "Retry", "Cancel", "Propose", "Hold", "Submit", "Save"} <= labels
        assert "Cancel the case" in labels

import socket
from base64 import b64encode

import pytest
import samples
from kitchen import claim
from live import stand_in

from citevault import Vault
from citevault.errors import Forbidden, InvalidInput, Purged
from citevault.sources import formats, limits
from citevault.sources.download import leads_inwards

STEEPS = "Green tea steeps for two minutes."


def html(text, status=200, encoding="utf-8"):
    return status, text.encode(encoding), {"Content-Type": f"text/html; charset={encoding}"}


def moved(to):
    return 302, b"", {"Location": to}


@pytest.fixture
def site():
    with stand_in({"/tea": html(f"<h1>Tea</h1><p>{STEEPS}")}) as server:
        server.host = server.url.removeprefix("http://")
        yield server


def add(vault, address):
    [file] = vault.add(address, embed=False).files
    return file


def test_a_page_is_kept_in_world_with_its_address_and_time(cli, vault, site):
    assert cli("add", f"{site.url}/tea#top", "--no-embed").returncode == 0
    [file] = vault.status().files
    assert (file.source, file.namespace) == (f"{site.host}/tea", "world")
    reading = vault.read(f"{site.url}/tea")
    assert reading.text == f"# Tea\n\n{STEEPS}\n"
    assert reading.address == file.address == f"{site.url}/tea"
    assert reading.fetched_at == file.fetched_at and reading.fetched_at.endswith("+00:00")


def test_only_adding_it_again_fetches_it_and_makes_its_claims_stale(vault, site, monkeypatch):
    name = add(vault, f"{site.url}/tea").source
    first = vault.read(name)
    vault.wiki.propose("Steeping", [claim(STEEPS, name)], namespace="world")
    vault.review.approve_all()
    site.pages["/tea"] = html("<h1>Tea</h1><p>Green tea steeps for five minutes.")
    monkeypatch.setattr(formats, "VERSION", formats.VERSION + 1)  # so the kept bytes are read again
    assert vault.check().findings == []
    assert (vault.read(name), len(site.requests)) == (first, 1)

    assert add(vault, f"{site.url}/tea").status == "updated"
    assert [(found.code, found.claim) for found in vault.check().findings] == [("stale", STEEPS)]
    assert vault.read(name, digest=first.digest).fetched_at == first.fetched_at


def test_sheets_come_from_the_pages_own_site_and_are_kept_with_it(vault, site, monkeypatch):
    css = {"Content-Type": "text/css"}
    with stand_in({"/far.css": (200, b"p { display: none }", css)}) as other:
        hrefs = ["css/a.css?v=2", "/gone.css", "/away.css", "/big.css", f"{other.url}/far.css"]
        links = "".join(f'<link rel="stylesheet" href="{href}">' for href in hrefs)
        site.pages["/shop"] = html(f"{links}<p>Чай costs <i>9</i> 7 euros.", encoding="koi8-r")
        site.pages["/css/a.css"] = site.pages["/css/a.css?v=2"] = 200, b"@import '../b.css';", css
        site.pages["/b.css"] = 200, b"i { text-decoration: line-through }", css
        site.pages["/gone.css"] = 404, b"", css
        site.pages["/away.css"] = moved(f"{other.url}/far.css")
        site.pages["/big.css"] = 200, b" " * 2000, css
        monkeypatch.setattr(limits, "STYLE_BYTES", 1000)
        added = add(vault, f"{site.url}/shop")
        assert other.requests == []
    for cause in ("gone.css. The server answered HTTP 404", "far.css. It is on another site"):
        assert cause in added.reason
    assert "away.css. It redirects to another" in added.reason and "over the limit" in added.reason

    requests = len(site.requests)
    monkeypatch.setattr(formats, "VERSION", formats.VERSION + 1)  # so the kept bytes are read again
    assert [file.reason for file in vault.sync(embed=False).files] == [added.reason]
    assert vault.read(added.source).text == "Чай costs 7 euros.\n"
    assert len(site.requests) == requests


def test_the_reply_tells_the_format_and_the_encoding(vault, site):
    site.pages["/get.php"] = 200, samples.pdf([STEEPS]), {"Content-Type": "application/pdf"}
    site.pages["/old"] = moved("/new.php")
    site.pages["/new.php"] = html("<p>Зелёный чай", encoding="koi8-r")
    assert vault.read(add(vault, f"{site.url}/get.php?id=7").source).locator == "p. 1"
    assert vault.read(add(vault, f"{site.url}/old").source).text == "Зелёный чай\n"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (html("<p>We are sorry.", status=503), "HTTP 503"),
        (html("<title>404 Not Found</title><p>Try the menu."), "error page"),
        (moved("/sign-in"), "signing in"),
        (moved("/tea"), "redirects more than"),
        (moved("ftp://127.0.0.1/tea"), "not a usable"),
        (html("<p>" + "tea " * 500), "over the limit"),
        ((200, b"<p>Half", {"Content-Length": 900}), "cut short"),
        ((200, b"\0\1", {"Content-Type": "application/zip"}), "application/zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_reply_leaves_the_earlier_version(vault, site, monkeypatch, reply, cause):
    monkeypatch.setattr(limits, "DOWNLOAD_BYTES", 1000)
    add(vault, f"{site.url}/tea")
    site.pages |= {"/tea": reply, "/sign-in": html("<p>Password: <input type=password>")}
    file = add(vault, f"{site.url}/tea")
    assert file.status == "failed" and cause in file.reason
    assert STEEPS in vault.read(file.source).text


def test_a_server_that_never_answers_is_given_up(vault, monkeypatch):
    monkeypatch.setattr(limits, "DOWNLOAD_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        file = add(vault, f"http://127.0.0.1:{silent.getsockname()[1]}/")
    assert "no whole reply" in file.reason
    assert vault.status().files == []


@pytest.mark.sqlite_only
def test_credentials_are_sent_to_their_own_site_and_never_stored(vault, site):
    with stand_in({"/tea": site.pages["/tea"]}) as other:
        site.pages["/tea"] = moved(f"{other.url}/tea?sig=plum-jam")
        address = f"http://ann:quince-pie@{site.host}/tea?id=7&access_token=fig-roll"
        file = add(vault, address)
    assert b64encode(b"ann:quince-pie").decode() in site.requests[0].headers["Authorization"]
    assert site.requests[0].query["access_token"] == "fig-roll"
    assert "Authorization" not in other.requests[0].headers
    assert file.source.startswith(f"{site.host}/tea?id=7&access_token=(removed ")
    assert vault.read(address).source == file.source
    with pytest.raises(InvalidInput, match="credential"):
        vault.jobs.ingest(address)
    stored = b"".join(path.read_bytes() for path in vault.path.rglob("*") if path.is_file())
    for secret in ("quince-pie", "fig-roll", "plum-jam"):
        assert secret.encode() not in stored + repr(file).encode()


def test_only_the_owner_adds_an_address(vault, as_agent, site):
    agent = as_agent("scout")
    for door in (agent.add, agent.jobs.ingest):
        with pytest.raises(Forbidden, match="owner"):
            door(f"{site.url}/tea")
    assert site.requests == []


def test_a_page_is_purged_without_those_below_it(vault, site):
    site.pages["/tea/black"] = html("<p>Black tea steeps longer.")
    name, below = (add(vault, site.url + path).source for path in ("/tea", "/tea/black"))
    assert vault.remove(name, purge=True).sources == [name]
    with pytest.raises(Purged):
        vault.read(name)
    assert vault.remove(f"{site.url}/tea/black").sources == [below]
    assert vault.status().files == []


@pytest.mark.sqlite_only
def test_a_backup_holds_the_page(vault, site, tmp_path):
    kept = vault.read(add(vault, f"{site.url}/tea").source)
    vault.backup(tmp_path / "saved")
    Vault.restore(tmp_path / "saved", tmp_path / "again")
    with Vault.open(tmp_path / "again") as again:
        assert [file.status for file in again.sync(embed=False).files] == ["unchanged"]
        assert again.read(kept.source) == kept


@pytest.mark.parametrize(
    ("named", "target", "is_refused"),
    [
        ("8.8.8.8", "127.0.0.1", True),
        ("8.8.8.8", "::ffff:10.0.0.1", True),
        ("10.0.0.1", "169.254.0.1", True),
        ("10.0.0.1", "10.0.0.2", False),
        ("10.0.0.1", "8.8.8.8", False),
    ],
)
def test_a_redirect_may_not_lead_further_in_than_what_was_named(named, target, is_refused):
    """Only the numbers are compared: nothing is sent."""
    assert leads_inwards(named, target) == is_refused

"""Verdicts of a model or a person: where they are kept, and what a policy may admit."""

import pytest
from kitchen import NOTES, STEEPS, claim, swap
from serving import Served

from citevault import CitevaultError, Quote

SAID = "Green tea is ready after a couple of minutes."
WRONG = "Green tea steeps for nine minutes in water from the kettle."
NO_SMALL_MODELS = '[encoders]\ndownload = false\nfolder = "no-models"\n'
POLICY = (
    '[wiki]\nauto_approve = "always"\nauto_approve_supported = true\nthreshold = 0.1\n'
    '[memory]\nauto_approve_principals = ["owner"]\n'
)


@pytest.fixture
def reviewed(configured, server, write):
    """A vault whose model writes SAID, settles it, and as an adversary gives this verdict."""

    def open_with(toml, adversary="sound"):
        def script(request):
            [asked] = request.body["response_format"]["json_schema"]["schema"]["properties"]
            if request.is_second_opinion:
                return request.verdicts("supported")
            if asked == "sections":
                return {"sections": [{"heading": "", "claims": [request.claim(SAID, STEEPS)]}]}
            if asked == "facts":
                return {"facts": [{"turn": 1, "quote": "I drink tea.", "text": "Owner likes tea."}]}
            verdicts = request.verdicts(adversary)["verdicts"]
            return {"verdicts": [each | {"reason": "Read."} for each in verdicts]}

        server.script = script
        vault = configured(server.settings() + NO_SMALL_MODELS + toml)
        vault.add(write(NOTES), embed=False)
        return vault

    return open_with


def test_a_policy_admits_no_page_that_a_model_settled(reviewed, clone):
    vault = reviewed(POLICY)
    assert vault.wiki.compile(topic="Green tea").published == []
    [item] = vault.review.items().items
    assert set(vault.review.show(item.id).passes.values()) == {"passed"}
    [page] = vault.review.approve(item.id).published
    for each in (vault, clone(vault)):
        [kept] = each.wiki.page(page.title).claims
        assert (kept.text, kept.support, kept.judged_by) == (SAID, "supported", "model")


def test_a_policy_admits_no_memory_that_a_model_settled(reviewed):
    vault = reviewed(POLICY)
    vault.ask("I drink tea. How long does it steep?", session_id="s", quote=True)
    [learned] = vault.memory.learn("s", share=True).memories
    assert learned.state == "proposed"
    vault.review.approve(learned.id)
    [memory] = vault.memory.list().memories
    assert (memory.support, memory.judged_by) == ("supported", "model")


def test_an_unchecked_claim_stops_a_policy_and_only_warns_a_person(reviewed):
    vault = reviewed(POLICY.replace("threshold = 0.1\n", ""))
    proposal = vault.wiki.propose("Tea", [claim(SAID, quote=STEEPS)])
    remembered = vault.memory.remember(SAID, citations=[Quote("notes/tea.md", STEEPS)])
    for item in (proposal.id, remembered.id):
        view = vault.review.show(item)
        assert (view.state, view.findings[0].code) == ("pending", "unchecked")
        assert vault.review.approve(item).refused == []


def test_a_persons_verdict_holds_until_its_evidence_changes(reviewed, tmp_path):
    vault = reviewed("", adversary="unsupported")
    other = "Old tea leaves stay good for half a year."
    claims = [claim(SAID, quote=STEEPS), claim(other, quote="The leaves keep their aroma")]
    view = vault.review.overrule(vault.wiki.propose("Tea", claims).id, 1, "A couple is two.")
    assert [finding.claim for finding in view.findings if finding.blocks] == [other]
    assert vault.review.approve(view.id).refused
    view = vault.review.overrule(view.id, 2, "Six months.")
    assert vault.review.approve(view.id).refused == []
    first = vault.wiki.page("Tea").claims[0]
    assert (first.support, first.judged_by) == ("supported", "person")
    assert first.reason == "Overruled by owner: A couple is two."
    assert not any(finding.blocks for finding in vault.wiki.audit().findings)
    swap(tmp_path / "notes" / "tea.md", "two minutes", "five minutes")
    assert [f.claim for f in vault.wiki.audit().findings if f.code == "stale"] == [SAID]
    claims[0] = claim(SAID, quote=STEEPS.replace("two", "five"))
    again = vault.review.show(vault.wiki.propose("Tea", claims).id)
    assert [each.judged_by for each in again.claims] == [None, "person"]


def test_every_door_overrules_and_only_for_a_person(vault, notes, cli):
    item = vault.wiki.propose("Tea", [claim(WRONG, quote=STEEPS)]).id
    for number, reason, message in [(0, "Why", "no claim 0"), (1, " ", "reason")]:
        with pytest.raises(CitevaultError, match=message):
            vault.review.overrule(item, number, reason)
    done = cli("review", "overrule", item, 1, "--reason", "I timed it.")
    assert "1. supported, by a person" in done.stdout and "I timed it." in done.stdout
    [item] = [entry.id for entry in vault.review.items().items]
    with Served(vault) as served:
        body = {"claim": 1, "reason": "Misread.", "support": "unsupported"}
        address = f"/api/review/{item}/overrule"
        assert served.enrol("bot", agent=True).post(address, json=body).status_code == 403
        view = served.enrol("editor").post(address, json=body).json()
        assert view["findings"][0]["severity"] == "blocking"
        browser = served.signed_in("reader")
        assert "Record verdict" in browser.get(f"/review/{view['id']}").text
        browser.send_form(f"/review/{view['id']}/overrule", claim="1", reason="<b>Right</b>")
        page = browser.get("/review").text
        assert "by a person" in page and "Overruled by reader: &lt;b&gt;Right" in page


def test_a_memorys_verdict_can_be_overruled(vault, notes):
    proposed = vault.memory.remember(WRONG, citations=[Quote("notes/tea.md", STEEPS)])
    view = vault.review.overrule(proposed.id, 1, "I timed it.")
    assert (view.findings, vault.review.show(proposed.id).successor) == ([], view.id)
    vault.review.approve(view.id)
    [memory] = vault.memory.list().memories
    assert (memory.support, memory.judged_by) == ("supported", "person")
    assert vault.doctor().problems == []

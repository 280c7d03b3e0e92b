import json
import re
from concurrent.futures import ThreadPoolExecutor

import casework
import pytest
from live import NO_SMALL_MODELS
from model_server import eventually

from citevault import CitevaultError
from citevault.agent_work.api import Tasks
from citevault.prompts import intervals
from citevault.vault import context_of

CAREFUL = '{% include "built-in/NAME.jinja" %}\nBe careful.'
FEE = "The yearly fee is 60 euros."
ASKED = "What is the yearly fee?"


def lines(*cases):
    return "\r\n".join(map(json.dumps, cases)) + "\r\n\r\n"


def claims(count):
    return lines(
        *(
            {"claim": f"Hut {n} is red.", "evidence": f"Hut {n} of the north camp is painted blue."}
            | {"label": "contradicted"}
            for n in range(count)
        )
    )


def careful(write, name):
    write({f"{name}@careful.jinja": CAREFUL.replace("NAME", name)}, "vault/prompts")


def judges(request):
    return request.verdicts("contradicted" if "careful" in request.instructions else "supported")


@pytest.fixture
def plain(configured, server):
    return configured(NO_SMALL_MODELS + server.settings() + "input_price = 2\noutput_price = 10\n")


def test_claims_are_checked_and_what_was_taken_out_is_not_sent_again(plain, server, write):
    notes = write({"fees.md": f"# Fees\n\n{FEE}\n"})
    plain.add(notes, embed=False)
    careful(write, "answer")
    careful(write, "page")

    def script(request):
        quote = FEE if "careful" in request.instructions else "The yearly fee is 600 euros."
        written = [request.claim(quote, quote)]
        if request.material.startswith("Subject"):
            return {"sections": [{"heading": "", "claims": written}]}
        return {"claims": written, "complete": True}

    server.script = script
    plain.ask(ASKED)
    for name, case in [
        ("answer", {"question": ASKED}),
        ("answer", {"call": 1}),
        ("page", {"subject": "yearly fee"}),
    ]:
        cases = lines(case | {"expected": ["60 EUROS"]})
        [pair] = plain.prompts.compare(name, versions=["careful"], cases=cases).cases
        assert (pair.a.kept, len(pair.a.withheld), pair.a.agrees) == ([], 1, False)
        assert (pair.b.kept, pair.b.agrees) == ([FEE], True)
    assert len({chat.material for chat in server.chats[:5]}) == 1
    assert not plain.review.items().items

    write({"fees.md": f"\n\n# Fees\n\n{FEE}\n"})
    plain.sync(embed=False)
    [pair] = plain.prompts.compare("answer", versions=["careful"], recorded=5).cases
    assert (pair.case, pair.b.kept) == ("call 1", [FEE])

    sent = len(server.chats)
    for purge, reason in [(False, "taken out"), (True, "purged")]:
        plain.remove("notes/fees.md", purge=purge)
        with pytest.raises(CitevaultError, match=reason):
            plain.prompts.compare("answer", versions=["careful"], cases=lines({"call": 1}))
    assert len(server.chats) == sent
    assert [plain.call_record(call.id).request for call in plain.log().calls] == [None] * sent


def test_a_rejection_counts_against_a_model_and_a_servers_failure_does_not(plain, server, cli):
    def script(request):
        if request.body["model"] == "tiny":
            return request.verdicts("contradicted")
        if "Hut 0" in request.material:
            return request.send(400, {"error": "No."})
        return "Certainly!"

    server.script = script
    done = cli("prompts", "compare", "second_opinion", "--model=big", "--cases=-", stdin=claims(9))
    report = re.sub(" +", " ", done.stdout)
    assert "Agrees with label 100% (68% to 100%) 0% (0% to 32%) -100% (-100% to -43%) *" in report
    assert "Rejected replies 0% (0% to 32%) 100% (68% to 100%)" in report
    assert "Tokens in 200 (200 to 200) 200 (200 to 200)" in report
    assert "0.90 (0.90 to 0.90) no price" in report
    assert "Skipped:\n- line 1: The server rejected" in report


def test_an_investigations_role_is_replayed_and_its_citations_are_checked(plain, server, write):
    casework.plays(server)
    plain.cases.investigate(casework.asked())
    careful(write, "construct")
    misquoted = casework.candidate(claims=[casework.point(quote="wind >= 50")])
    server.script = lambda r: misquoted if "careful" in r.instructions else casework.candidate()
    cases = lines({"call": 1, "label": "yes"})
    [pair] = plain.prompts.compare("construct", versions=["careful"], cases=cases).cases
    assert pair.a.agrees and not pair.b.agrees and "The quote is not in" in pair.b.rejection
    assert server.chats[2].body["messages"] == server.chats[0].body["messages"]


def test_a_call_that_an_agent_answered_is_replayed(configured, server, write):
    vault = configured(NO_SMALL_MODELS + server.settings() + '[models.chat]\napi = "agent"\n')
    vault.add(write({"fees.md": f"# Fees\n\n{FEE}\n"}), embed=False)
    tasks = Tasks(context_of(vault))
    with ThreadPoolExecutor() as pool:
        pool.submit(vault.ask, ASKED)
        task = eventually(tasks.take)
        tasks.submit(task.id, {"claims": [], "complete": False})

    server.script = lambda request: {"claims": [request.claim(FEE, FEE)], "complete": True}
    [pair] = vault.prompts.compare("answer", models=["fast", "heavy"], recorded=5).cases
    assert pair.a.kept == pair.b.kept == [FEE]
    assert server.chats[0].material == task.input


def test_a_faulty_case_is_named_before_any_call(plain, server):
    good = {"claim": "A.", "evidence": "B."}
    for text, problem in [
        ("", "no cases"),
        (lines(good) + "{", "line 3 is not valid JSON"),
        (lines(good, {"claim": "A."}), "line 2 has claim"),
        (lines(good | {"label": "true"}), "one of supported, unsupported"),
        (lines(good | {"lable": "supported"}), "lable"),
        (lines(good | {"claim": " "}), "empty"),
        (lines([good]), "the whole"),
    ]:
        with pytest.raises(CitevaultError, match=problem):
            plain.prompts.compare("second_opinion", models=["big"], cases=text)
    assert not server.chats


def test_tuning_keeps_to_its_budget_and_is_scored_on_unseen_cases(plain, server):
    additions = iter(["{{ 1 }}", "Careful: 4 of the north camp is painted blue.", "Be careful."])

    def script(request):
        if not request.instructions.startswith("You improve"):
            return judges(request)
        return rewritten(request, next(additions))

    server.script = script
    with pytest.raises(CitevaultError, match="may take 19"):
        plain.prompts.tune("second_opinion", cases=claims(9), budget=18)
    tuned = plain.prompts.tune("second_opinion", cases=claims(9), budget=21)
    assert tuned.calls == len(server.chats) == plain.log().totals.calls == 21
    assert ["tags" in tuned.warnings[0], "copied" in tuned.warnings[1]] == [True, True]
    agreement = tuned.held_out.measures["agreement"]
    assert (agreement.cases, agreement.a.value, agreement.b.value) == (3, 0, 1)
    searched = " ".join(chat.material for chat in server.chats[:-6])
    for chat in server.chats[-6:]:
        assert re.search(r"Hut \d", chat.material)[0] not in searched
    [entry] = plain.prompts.list("second_opinion").prompts
    assert (entry.version, entry.versions) == ("built-in", ["built-in", "tuned-1"])
    assert plain.prompts.list("second_opinion", version="tuned-1").prompts[0].text.endswith("ul.\n")


def rewritten(request, addition):
    text = json.loads(request.material.split("\n")[0].removeprefix("Template: "))
    return {"template": text + addition}


def test_a_search_that_gets_nowhere_ends_early(plain, server):
    server.script = lambda r: rewritten(r, "") if "Template: " in r.material else judges(r)
    tuned = plain.prompts.tune("second_opinion", cases=claims(9))
    assert (tuned.version, tuned.rewrites, len(server.chats)) == (None, 8, 14)


def test_a_purge_deletes_a_proposal_that_was_tuned_on_it_and_names_the_rest(plain, server, write):
    plain.add(write({"fees.md": f"# Fees\n\n{FEE}\n", "other.md": "Owls hoot."}), embed=False)

    def script(request):
        if "Template: " in request.material:
            return rewritten(request, "Be careful: it is sixty.")
        quote = FEE if "careful" in request.instructions else "The yearly fee is 600 euros."
        return {"claims": [request.claim(quote, quote)], "complete": True}

    server.script = script
    cases = lines(*({"question": ASKED + "?" * count} for count in range(6)))
    assert plain.prompts.tune("answer", cases=cases).version == "tuned-1"
    assert not any("sha256" in chat.instructions for chat in server.chats)
    folder = plain.path / "prompts"
    proposal = (folder / "answer@tuned-1.jinja").read_text()
    write({"answer@tuned-2.jinja": f"New. {proposal}", "page@mine.jinja": FEE}, "vault/prompts")
    plain.prompts.adopt("answer", "tuned-2")

    assert "template" not in str(plain.remove("notes/other.md", purge=True).unreachable)
    assert (folder / "answer@tuned-1.jinja").exists()
    left = " ".join(plain.remove("notes/fees.md", purge=True).unreachable)
    kept = sorted(file.name for file in folder.iterdir())
    assert kept == ["answer.jinja", "answer@tuned-2.jinja", "page@mine.jinja"]
    assert all(name in left for name in kept)
    assert "sixty" not in str([plain.call_record(call.id) for call in plain.log().calls])


def test_what_was_compared_before_a_server_went_down_is_reported(plain, server):
    server.script = lambda r: judges(r) if len(server.chats) <= 4 else r.send(500, b"Down.")
    found = plain.prompts.compare("second_opinion", models=["big"], cases=claims(9))
    assert (len(found.cases), len(found.skipped), len(server.chats)) == (2, 7, 7)


def test_intervals_have_their_textbook_values():
    share = intervals.share([1] * 8 + [0] * 2)
    assert (share.low, share.high) == pytest.approx((0.490, 0.943), abs=0.001)
    mean = intervals.mean([1, 2, 3, 4, 5])
    assert (mean.low, mean.high) == pytest.approx((1.037, 4.963), abs=0.01)
    assert not intervals.change_of_share([1, 1, 0]).excludes_zero

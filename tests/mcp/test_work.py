"""An agent in a model's role: real MCP clients over stdio and HTTP, with outputs scripted."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from agent import connected
from casework import CODE, QUESTION, asked, candidate, point, verdict
from databases import sql
from model_server import eventually
from serving import Served

from citevault import ProposedClaim, Quote, Vault
from citevault.access.principal import agent
from citevault.agent_work.api import Tasks
from citevault.vault import acting, context_of

CASE = {"question": QUESTION, "sources": [{"name": "dome.py", "text": CODE}]}
TEA = "Green tea steeps for two minutes."
NO_SMALL_MODELS = '[encoders]\ndownload = false\nfolder = "no-models"\n[watch]\nenabled = false\n'
POLICY = '[wiki]\nauto_approve = "always"\nauto_approve_supported = true\n'


def claim(text=TEA, quote=TEA):
    evidence = [{"id": "E1", "quote": quote}]
    return {"evidence": evidence, "calculation": "", "kind": "observation", "text": text}


def verdicts(task, **fields):
    labels = re.findall(r"^\[(C\d+)\]", task["input"], re.MULTILINE)
    return {"verdicts": [{"id": label, "reason": ""} | fields for label in labels]}


def answer(call, reply, output):
    return call("kb_work", id=reply["task"]["id"], output=output)


def result_of(call, work):
    return eventually(lambda: call("kb_work", id=work).get("result"))


def next_task(vault, name, **rights):
    """What `kb_work` would give, without its wait when there is nothing."""
    return Tasks(context_of(acting(vault, agent(name, **rights)))).take()


def test_two_agents_on_stdio_play_the_roles_of_cases_with_no_model_set(configured):
    vault = configured(NO_SMALL_MODELS)
    with connected(["--as", "first"]) as first, connected(["--as", "second"]) as second:
        abandoned = first("kb_investigate", **CASE)
        assert abandoned["task"]["role"] == "constructor"
        assert "2|    if wind >= 40:" in abandoned["task"]["input"]
        assert not abandoned["holds_slot"]
        assert first("kb_work")["task"] == abandoned["task"]

        alone = first("kb_investigate", **CASE)
        assert answer(second, alone, candidate()).startswith("not_found: You have no task")
        misfit = answer(first, alone, candidate(claims=[point(start_line="2")]))
        assert "output.claims.0.citations.0.start_line: '2' is not of type 'integer'" in misfit
        verifying = answer(first, alone, candidate(answer="It is. password=Xk9#mQ2vLp7wZ"))
        assert "its answer already" in answer(first, alone, candidate())
        assert "not independent" in verifying["task"]["warnings"][0]
        assert next_task(vault, "second") is None
        case = answer(first, verifying, verdict())["result"]
        assert (case["disposition"], case["verdict"]["independent"]) == ("accepted", False)
        assert "Xk9" not in case["candidate"]["answer"]
        assert "not independent" in vault.cases.export(case["case"]).files["report.md"]

        shared = first("kb_investigate", **CASE, verifier="second")
        assert shared["task"]["work"] == shared["work"] and "digests" not in shared
        waiting = answer(first, shared, candidate())
        assert "waits for second" in waiting["next"]
        assert (waiting["task"], waiting["open_tasks"]) == (None, [abandoned["task"]["id"]])
        taken = second("kb_work")
        assert answer(second, taken, verdict()) == {"submitted": taken["task"]["id"], "task": None}
        case = result_of(first, shared["work"])
        assert case["verdict"]["independent"]
        assert [role["model"] for role in case["bindings"].values()] == [
            "agent:first",
            "agent:second",
        ]

        misquoted = first("kb_investigate", **CASE)
        case = answer(first, misquoted, candidate(claims=[point(quote="wind > 40")]))["result"]
        assert case["noncompletion"]["code"] == "invalid_citation"

        sql(vault, "UPDATE agent_tasks SET deadline = 0")
        assert "its deadline has passed" in answer(first, abandoned, candidate())
        assert result_of(first, abandoned["work"])["noncompletion"]["code"] == "unanswered"
    assert vault.log().calls[0].model == "agent:first"


@pytest.fixture(scope="module")
def team(tmp_path_factory, own_database):
    """A server with no model, and a connection for each of three agents."""
    home = tmp_path_factory.mktemp("team")
    (home / "notes").mkdir()
    for name, text in {
        "tea": f"# Green tea\n\n{TEA}\n",
        "coffee": "# Coffee\n\nCoffee brews for four minutes.\n",
        "walrus": "# Walrus\n\nA walrus dives for ten minutes.\n",
        "seal": "# Seal\n\nA seal sleeps for six hours.\n",
    }.items():
        (home / "notes" / f"{name}.md").write_text(text, encoding="utf-8")
    (home / "citevault.toml").write_text(POLICY, encoding="utf-8")
    with own_database():
        vault = Vault.open(home)
    with vault, ExitStack() as stack:
        vault.add(home / "notes")
        served = stack.enter_context(Served(vault))
        scopes = ["read", "compile", "investigate"]
        for name in ("writer", "checker", "operator"):
            token = vault.tokens.create(name, scopes=scopes, operator=name == "operator").token
            setattr(served, name, stack.enter_context(connected([served.url, token])))
        yield served


def test_an_agent_writes_an_answer_only_when_it_asks_to(team):
    question = "How long does green tea steep?"
    assert "task" not in team.writer("kb_ask", question=question)
    writing = team.writer("kb_ask", question=question, write=True)
    assert team.checker("kb_work", id=writing["work"]).startswith("not_found")
    inferred = claim("Green tea steeps for only a short time.") | {"kind": "inference"}
    invented = claim("Green tea is sweet.", quote="Green tea is sweet.")
    reviewing = answer(team.writer, writing, {"claims": [inferred, invented], "complete": True})
    assert next_task(team.vault, "checker") is None
    done = answer(team.writer, reviewing, verdicts(reviewing["task"], verdict="supported"))
    result = done["result"]
    assert result["model"] == "agent:writer"
    assert "short time" in result["text"]
    assert "sweet" not in result["text"]
    assert result["claims"][0]["judged_by"] == "agent"
    assert "not independent" in result["claims"][0]["reason"]


def test_only_another_agents_review_counts_towards_automatic_approval(team):
    def compiled(topic, written, reviewer, **options):
        writing = team.writer("kb_compile", topic=topic, write=True, **options)
        answer(team.writer, writing, {"sections": [{"heading": "", "claims": [written]}]})
        review = reviewer("kb_work")
        answer(reviewer, review, verdicts(review["task"], reason="", verdict="sound"))
        return result_of(team.writer, writing["work"])

    alone = compiled("Green tea", claim("Green tea is steeped for two minutes."), team.writer)
    assert alone["published"] == []
    assert "The adversarial pass: not independent." in " ".join(alone["warnings"])
    coffee = claim("Coffee is brewed for four minutes.", "Coffee brews for four minutes.")
    checked = compiled("Coffee", coffee, team.checker)
    assert [page["title"] for page in checked["published"]] == ["Coffee"]
    # A compile with no agent leaves what the agent wrote.
    assert not {"Green tea", "Coffee"} & {*team.vault.wiki.compile(dry_run=True).planned}


@pytest.mark.parametrize(("animal", "purge"), [("walrus", True), ("seal", False)])
def test_a_task_ends_when_its_source_is_taken_out(team, animal, purge):
    question = f"How long does a {animal} {'dive' if purge else 'sleep'}?"
    writing = team.writer("kb_ask", question=question, write=True)
    team.vault.remove(f"notes/{animal}.md", purge=purge)
    assert "takes no output" in answer(team.writer, writing, {"claims": [], "complete": False})
    ending = team.writer("kb_work", id=writing["work"])
    assert not re.search("ten minutes|six hours", str(ending))
    assert isinstance(ending, str)
    assert next_task(team.vault, "writer") is None


def test_any_agent_may_verify_a_public_case_and_then_its_writer_cannot(team):
    begun = team.writer("kb_investigate", **CASE, public=True)
    verifying = answer(team.writer, begun, candidate())
    taken = team.checker("kb_work")
    assert (taken["task"]["id"], taken["task"]["warnings"]) == (verifying["task"]["id"], [])
    assert "checker has taken it" in answer(team.writer, verifying, verdict())
    answer(team.checker, taken, verdict())
    assert result_of(team.writer, begun["work"])["verdict"]["independent"]


def test_an_answer_that_its_agent_abandons_falls_back_to_quotes(team):
    writing = team.writer("kb_ask", question="How long does green tea steep?", write=True)
    sql(team.vault, "UPDATE agent_tasks SET deadline = 0")
    result = result_of(team.writer, writing["work"])
    assert result["text"].startswith(TEA)
    assert "writer took its task, and gave no output" in " ".join(result["warnings"])


def test_the_strict_profile_refuses_an_agent(team):
    refusal = team.operator("kb_investigate", **CASE, profile="strict", public=True)
    assert "no agent can play its roles" in refusal


def test_a_role_that_is_set_to_agent_waits_for_one_that_may_read_the_task(configured, write):
    vault = configured(f'{NO_SMALL_MODELS}[models.default]\napi = "agent"')
    vault.add(write({"tea.md": TEA}), embed=False)

    def waiting():
        return [call for call in vault.log().calls if call.state == "claimed"]

    def submit(name, task, output):
        Tasks(context_of(acting(vault, agent(name, operator=True)))).submit(task.id, output)

    with ThreadPoolExecutor() as pool:
        private = pool.submit(vault.cases.investigate, asked())
        eventually(waiting)
        assert next_task(vault, "stranger") is None
        task = next_task(vault, "trusted", operator=True)
        assert next_task(vault, "other", operator=True) is None
        submit("trusted", task, candidate())
        eventually(waiting)
        sql(vault, "UPDATE agent_tasks SET deadline = 0")
        assert private.result().noncompletion.code == "untaken"

        asking = pool.submit(vault.ask, "How long does green tea steep?")
        task = eventually(lambda: next_task(vault, "stranger"))
        submit("stranger", task, {"claims": [claim()], "complete": True})
        assert (asking.result().model, asking.result().status) == ("agent:stranger", "answered")


def test_an_agent_is_still_its_pages_writer_after_another_repairs_it(configured, write):
    vault = configured(f'{NO_SMALL_MODELS}[models.reviewer]\napi = "agent"')
    milk = "Milk goes in last."
    folder = write({"tea.md": f"{TEA}\n\n{milk}\n"})
    vault.add(folder, embed=False)
    [file] = vault.status().files
    scribe = acting(vault, agent("scribe"))
    claims = [ProposedClaim(text, [Quote(file.source, text)]) for text in (TEA, milk)]

    def review():
        task = eventually(lambda: next_task(vault, "scribe"))
        assert "not independent" in task.warnings[0]
        Tasks(context_of(scribe)).submit(task.id, verdicts(vars(task), reason="", verdict="sound"))

    with ThreadPoolExecutor() as pool:
        proposing = pool.submit(scribe.wiki.propose, "Tea", claims)
        review()
        vault.review.approve(proposing.result().id)
        (folder / "tea.md").write_text(f"{TEA}\n\nMilk goes in first.\n", encoding="utf-8")
        compiling = pool.submit(vault.wiki.compile, topic=None, limit=1)
        review()
        assert "not independent" in " ".join(compiling.result().warnings)

"""One cited plan from an inquiry's evidence, challenged by the reviewer and left for a person."""

from dataclasses import asdict, replace
from typing import Literal

from pydantic import Field

from citevault.ask import documents
from citevault.ask.answer import Answer
from citevault.ask.collect_evidence import Gathered
from citevault.ask.inquiry import checkpoints, review_handler
from citevault.ask.inquiry.checkpoints import Inquiry
from citevault.ask.inquiry.next_by_model import Shown, show
from citevault.checker.check_generated import MOST_QUOTES, Quote
from citevault.context import Context
from citevault.errors import InvalidCitation, InvalidSettings
from citevault.evidence.findings import Finding
from citevault.evidence.locating import locate
from citevault.evidence.passage import Evidence
from citevault.evidence.source import Claim
from citevault.llm.failures import CallFailed
from citevault.llm.prompt import Output, Prompt, inline
from citevault.review import items
from citevault.store import versions

MOST_STEPS = 10
TITLE_CHARS = 120
_ADVICE = "A step is advice. Its quotes were found; that it is wise was not checked."


class _Step(Output):
    evidence: list[Quote] = Field(min_length=1, max_length=MOST_QUOTES)
    action: str = Field(min_length=1)


class _Plan(Output):
    steps: list[_Step] = Field(max_length=MOST_STEPS)


class _Objection(Output):
    step: int
    problem: str


class _Challenge(Output):
    objections: list[_Objection] = Field(max_length=2 * MOST_STEPS)
    verdict: Literal["sound", "flawed"]


def added(context: Context, inquiry: Inquiry, got: Gathered, given: Answer, budget: int) -> Answer:
    why = "The inquiry has not finished."
    try:
        if inquiry.finished and not inquiry.plan:
            why = "What was read bears out no plan."
            _propose(context, inquiry, got, budget)
    except (CallFailed, InvalidCitation, InvalidSettings) as error:
        why = str(error)
    if inquiry.plan:
        return replace(given, proposal=inquiry.plan)
    return replace(given, status="partial", warnings=[*given.warnings, f"There is no plan. {why}"])


def _propose(context: Context, inquiry: Inquiry, got: Gathered, budget: int) -> None:
    live = [passage for outcome in got.live for passage in outcome.evidence]
    passages = documents.joined(got.findings, live).passages
    with context.db.read() as tx:
        rows = {p: versions.source_of(tx, p.source, p.digest) for p in passages}
    # Others review it, so nothing that is the caller's alone goes into it.
    seen_by = {p: row["visibility"] for p, row in rows.items() if row}
    passages = [p for p in passages if seen_by.get(p) in ("shared", "operator")]
    steps, shown = _draft(context, inquiry.question, passages, budget)
    if not steps:
        return
    findings, passes = _challenge(context, inquiry.question, steps, shown)
    findings += [Finding("incomplete", "warning", gap) for gap in got.gaps]
    strictest = min(seen_by[passage] for passage in shown.passages.values())  # operator < shared
    payload = {"question": inquiry.question, "steps": [*map(asdict, steps)], "passes": passes}
    with context.db.write() as tx:
        cited = [citation for step in steps for citation in step.citations]
        for citation in cited:
            versions.resolve(tx, citation)
        title = " ".join(inquiry.question.split())
        title = title if len(title) <= TITLE_CHARS else f"{title[: TITLE_CHARS - 1]}…"
        author = context.principal.name
        item = items.add(
            tx, review_handler.KIND, title, inquiry.id, author, payload, findings, strictest
        )
        versions.bind(tx, f"{review_handler.KIND}:{item.id}", cited)
        checkpoints.save(tx, replace(inquiry, plan=item.id))
    inquiry.plan = item.id


def _draft(
    context: Context, question: str, passages: list[Evidence], budget: int
) -> tuple[list[Claim], Shown]:
    template, model = context.models().template("plan"), context.models().bind("heavy")
    instructions, asked = template.render(most_steps=MOST_STEPS), f"Question: {inline(question)}"
    # The reviewer must be able to read the same evidence, and the plan besides.
    shown = show(model, passages, min(budget, model.room(instructions, asked) * 2 // 3))
    if not shown.passages:
        return [], shown
    prompt = Prompt(template.digest, instructions, f"{asked}\n\n{shown.text}", shown.sources)
    drafted = model.call(prompt, _Plan, purpose="plan", priority="chat", reuse=True).output
    return [_cited(number, step, shown) for number, step in enumerate(drafted.steps, 1)], shown


def _cited(number: int, step: _Step, shown: Shown) -> Claim:
    citations = []
    for quote in step.evidence:
        passage = shown.passages.get(quote.id.strip("[] "))
        if not (place := passage and locate(passage, quote.quote)):
            raise InvalidCitation(f"A quote of step {number} is not in the passage that it names.")
        citations.append(place.citation)
    action = " ".join(step.action.split())
    return Claim(action, list(dict.fromkeys(citations)), "unchecked", "advice", _ADVICE)


def _challenge(
    context: Context, question: str, steps: list[Claim], shown: Shown
) -> tuple[list[Finding], dict[str, str]]:
    """With fresh messages. A challenge that cannot be read is never a pass."""
    listed = [
        f"Step {number}: {inline(step.text)}, citing"
        f" {inline(', '.join(citation.reference for citation in step.citations))}"
        for number, step in enumerate(steps, 1)
    ]
    material = "\n\n".join([f"Question: {inline(question)}", "\n".join(listed), shown.text])
    try:
        template, model = context.models().template("challenge"), context.models().bind("reviewer")
        prompt = Prompt(template.digest, template.render(), material, shown.sources)
        reply = model.call(prompt, _Challenge, purpose="challenge", priority="chat", reuse=True)
    except (CallFailed, InvalidSettings) as error:
        failed = Finding("unchallenged", "blocking", f"The reviewer gave no verdict. {error}")
        return [failed], {"citations": "passed", "challenge": "failed"}
    actions = {number: step.text for number, step in enumerate(steps, 1)}
    findings = [
        Finding("objection", "warning", objection.problem, claim=actions.get(objection.step))
        for objection in reply.output.objections
    ]
    if reply.output.verdict == "flawed":
        findings.insert(0, Finding("flawed", "blocking", "The reviewer's model finds it flawed."))
    return findings, {"citations": "passed", "challenge": reply.output.verdict}

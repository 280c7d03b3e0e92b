"""Write a cited plan from an inquiry's evidence, and leave it for a person to review."""

from dataclasses import asdict, replace
from typing import Literal

from pydantic import Field

from citevault.ask.answer import Answer
from citevault.ask.inquiry import checkpoints, review_handler
from citevault.ask.inquiry.checkpoints import Inquiry
from citevault.ask.inquiry.next_by_model import Shown, show
from citevault.ask.material import Material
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


class WrittenPlan(Output):
    steps: list[_Step] = Field(max_length=MOST_STEPS)


class _Objection(Output):
    step: int
    problem: str


class Challenge(Output):
    objections: list[_Objection] = Field(max_length=2 * MOST_STEPS)
    verdict: Literal["sound", "flawed"]


def add_plan(
    context: Context, inquiry: Inquiry, material: Material, answer: Answer, budget: int
) -> Answer:
    """Propose a plan once, and name it in the answer. If there is none, the answer says why."""
    why = "The inquiry has not finished."
    try:
        if inquiry.finished and not inquiry.plan:
            why = "What was read bears out no plan."
            inquiry.plan = _propose(context, inquiry, material, budget)
    except (CallFailed, InvalidCitation, InvalidSettings) as error:
        why = str(error)
    if inquiry.plan:
        return replace(answer, proposal=inquiry.plan)
    warnings = [*answer.warnings, f"There is no plan. {why}"]
    return replace(answer, status="partial", warnings=warnings)


def _propose(context: Context, inquiry: Inquiry, material: Material, budget: int) -> str | None:
    """Draft a plan, have it challenged, and put it in the inbox. Returns its item's id."""
    passages = material.passages_with(item for read in material.live for item in read.evidence)
    visibilities = {}
    with context.db.read() as tx:
        for passage in passages:
            row = versions.source_of(tx, passage.source, passage.digest)
            # Others review the plan, so nothing that is the caller's alone goes into it.
            if row and row["visibility"] in ("shared", "operator"):
                visibilities[passage] = row["visibility"]
    steps, shown, author = _draft(context, inquiry.question, list(visibilities), budget)
    if not steps:
        return None
    findings, passes = _challenge(context, inquiry.question, steps, shown, author)
    findings += [Finding("incomplete", "warning", gap) for gap in material.gaps]
    used = {visibilities[passage] for passage in shown.passages.values()}
    strictest = "operator" if "operator" in used else "shared"
    payload = {
        "question": inquiry.question,
        "steps": [asdict(step) for step in steps],
        "passes": passes,
    }
    with context.db.write() as tx:
        cited = [citation for step in steps for citation in step.citations]
        for citation in cited:
            versions.resolve(tx, citation)
        title = " ".join(inquiry.question.split())
        if len(title) > TITLE_CHARS:
            title = f"{title[: TITLE_CHARS - 1]}…"
        item = items.add(
            tx,
            kind=review_handler.KIND,
            title=title,
            subject=inquiry.id,
            author=context.principal.name,
            payload=payload,
            findings=findings,
            visibility=strictest,
        )
        versions.bind(tx, f"{review_handler.KIND}:{item.id}", cited)
        checkpoints.save(tx, replace(inquiry, plan=item.id))
    return item.id


def _draft(
    context: Context, question: str, passages: list[Evidence], budget: int
) -> tuple[list[Claim], Shown, str | None]:
    """Have the heavy model write the steps. Returns them, what it saw, and who it was."""
    template = context.models().template("plan")
    model = context.models().bind("heavy")
    instructions = template.render(WrittenPlan, most_steps=MOST_STEPS)
    asked = f"Question: {inline(question)}"
    # The reviewer must be able to read the same evidence, and the plan besides.
    shown = show(model, passages, min(budget, model.room(instructions, asked) * 2 // 3))
    if not shown.passages:
        return [], shown, None
    prompt = Prompt(template.digest, instructions, f"{asked}\n\n{shown.text}", shown.sources)
    reply = model.call(prompt, WrittenPlan, purpose="plan", priority="chat", reuse=True)
    steps = [_cited(number, step, shown) for number, step in enumerate(reply.output.steps, 1)]
    return steps, shown, reply.model


def _cited(number: int, step: _Step, shown: Shown) -> Claim:
    citations = []
    for quote in step.evidence:
        passage = shown.passages.get(quote.id.strip("[] "))
        place = locate(passage, quote.quote) if passage else None
        if not place:
            raise InvalidCitation(f"A quote of step {number} is not in the passage that it names.")
        citations.append(place.citation)
    action = " ".join(step.action.split())
    return Claim(
        text=action,
        citations=list(dict.fromkeys(citations)),
        support="unchecked",
        kind="advice",
        reason=_ADVICE,
    )


def _challenge(
    context: Context, question: str, steps: list[Claim], shown: Shown, author: str | None
) -> tuple[list[Finding], dict[str, str]]:
    """Have the reviewer model criticise the plan. Returns its findings, and each check's result.

    It sees none of the planner's messages. A verdict that cannot be read is never a pass.
    """
    listed = [
        f"Step {number}: {inline(step.text)}, citing"
        f" {inline(', '.join(citation.reference for citation in step.citations))}"
        for number, step in enumerate(steps, 1)
    ]
    material = "\n\n".join([f"Question: {inline(question)}", "\n".join(listed), shown.text])
    try:
        template = context.models().template("challenge")
        model = context.models().bind("reviewer")
        prompt = Prompt(
            template.digest, template.render(Challenge), material, shown.sources, author=author
        )
        reply = model.call(prompt, Challenge, purpose="challenge", priority="chat", reuse=True)
    except (CallFailed, InvalidSettings) as error:
        failed = Finding("unchallenged", "blocking", f"The reviewer gave no verdict. {error}")
        return [failed], {"citations": "passed", "challenge": "failed"}
    actions = {number: step.text for number, step in enumerate(steps, 1)}
    findings = [
        Finding("objection", "warning", objection.problem, claim=actions.get(objection.step))
        for objection in reply.output.objections
    ]
    if not reply.independent:
        message = "The challenge is not independent: the plan's writer made it."
        findings.append(Finding("not_independent", "warning", message))
    if reply.output.verdict == "flawed":
        findings.insert(0, Finding("flawed", "blocking", "The reviewer's model finds it flawed."))
    return findings, {"citations": "passed", "challenge": reply.output.verdict}

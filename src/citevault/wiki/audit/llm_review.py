"""The third pass: the reviewer's model, with fresh messages, looks for fault in each claim."""

from typing import Literal

from pydantic import Field

from citevault.context import Context
from citevault.errors import InvalidSettings, StoreError
from citevault.evidence.findings import Finding
from citevault.evidence.source import Claim
from citevault.llm.failures import CallFailed
from citevault.llm.prompt import Output, Prompt, inline, numbered
from citevault.wiki.text.content import Content

CLAIMS_A_CALL = 30
REASON_CHARS = 300


class _Reading(Output):
    id: str
    reason: str
    verdict: Literal["sound", "unsupported", "contradicted", "misleading"]


class _Readings(Output):
    verdicts: list[_Reading] = Field(max_length=CLAIMS_A_CALL)


def check(context: Context, content: Content, warnings: list[str]) -> tuple[list[Finding], bool]:
    """Its objections, and whether every claim got a verdict. Without that, nothing was passed."""
    waiting = {f"C{n}": c for n, c in enumerate((c for c in content.claims if c.citations), 1)}
    findings: list[Finding] = []
    whole = True
    try:
        while waiting:
            sent, readings = _ask(context, content, dict([*waiting.items()][:CLAIMS_A_CALL]))
            whole = whole and bool(sent) and sorted(r.id for r in readings) == sorted(sent)
            findings += [
                Finding(
                    "adversary",
                    "blocking",
                    f"The reviewer's model finds it {r.verdict}: {r.reason[:REASON_CHARS]}",
                    *(content.title, waiting[r.id].text),
                )
                for r in readings
                if r.id in sent and r.verdict != "sound"
            ]
            waiting = {label: c for label, c in waiting.items() if sent and label not in sent}
    except (CallFailed, InvalidSettings, StoreError) as error:
        warnings.append(f"The adversarial review of {content.title} did not run. {error}")
        return findings, False
    if not whole:
        warnings.append(f"The reviewer's model gave no clear verdict on all of {content.title}.")
    return findings, whole


def _ask(
    context: Context, content: Content, claims: dict[str, Claim]
) -> tuple[list[str], list[_Reading]]:
    models = context.models()
    template, model = models.template("audit"), models.bind("reviewer")
    instructions = template.render()
    frame = f"Page: {inline(' › '.join(content.headings))}"
    labels = list(claims)
    blocks = [_shown(label, claims[label]) for label in labels]
    kept = model.fitting(blocks, model.room(instructions, frame))
    if not kept:
        return [], []
    sent = [labels[at] for at in kept]
    sources = {(c.source, c.digest) for claim in content.claims for c in claim.citations}
    material = "\n\n".join([frame, *(blocks[at] for at in kept)])
    prompt = Prompt(template.digest, instructions, material, sources)
    reply = model.call(prompt, _Readings, purpose="audit", priority="audit", attempts=2, reuse=True)
    return sent, reply.output.verdicts


def _shown(label: str, claim: Claim) -> str:
    lines = [f"[{label}] {inline(claim.text)}"]
    for cited in claim.citations:
        lines.append(f"Evidence from {inline(cited.source)}, under {inline(cited.section or '')}")
        lines += numbered(cited.start_line, cited.quote)
    return "\n".join(lines)

"""Ask the reviewer's model, in one call, to decide the claims that the judge found borderline."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from pydantic import Field

from citevault.checker.judge import Judgement
from citevault.errors import InvalidSettings, StoreError
from citevault.evidence.source import Claim
from citevault.llm.failures import CallFailed
from citevault.llm.prompt import Output, Prompt, cited_lines, inline
from citevault.llm.queue import Priority
from citevault.llm.roles import Models

MOST_CLAIMS = 40
_REASONS = {
    "supported": "The reviewer's model settled it.",
    "unsupported": "The reviewer's model finds that the evidence does not establish it.",
    "contradicted": "The reviewer's model finds that the evidence says otherwise.",
}


class _Verdict(Output):
    id: str
    verdict: Literal["supported", "unsupported", "contradicted"]


class _Verdicts(Output):
    verdicts: list[_Verdict] = Field(max_length=MOST_CLAIMS)


def ask_reviewer(
    models: Models, judged: Sequence[Judgement], priority: Priority, warnings: list[str]
) -> list[Claim]:
    """Return the claims with the reviewer's verdicts. It sees none that a guard objected to."""
    claims = [judgement.claim for judgement in judged]
    doubtful = {f"C{number}": position for number, position in enumerate(_borderline(judged), 1)}
    if not doubtful:
        return claims
    try:
        verdicts = _ask(
            models, {label: judged[position] for label, position in doubtful.items()}, priority
        )
    except (CallFailed, InvalidSettings, StoreError) as error:
        warnings.append(f"There is no second opinion. {error}")
        return claims
    for label, verdict in verdicts.items():
        position = doubtful[label]
        claims[position] = replace(
            claims[position],
            support=verdict.verdict,
            citations=judged[position].borderline or [],
            reason=_REASONS[verdict.verdict],
        )
    if len(verdicts) < len(doubtful):
        warnings.append(
            f"The reviewer's model settled {len(verdicts)} of {len(doubtful)} borderline claims;"
            " the rest did not fit its window or got no clear verdict."
        )
    return claims


def _borderline(judged: Sequence[Judgement]) -> list[int]:
    return [position for position, judgement in enumerate(judged) if judgement.borderline]


def _ask(models: Models, doubtful: dict[str, Judgement], priority: Priority) -> dict[str, _Verdict]:
    """Return the verdicts by label. A claim that got none, or two, is left out."""
    template = models.template("second_opinion")
    instructions = template.render()
    model = models.bind("reviewer")
    labels = list(doubtful)[:MOST_CLAIMS]
    blocks = [_shown(label, doubtful[label]) for label in labels]
    kept = model.fitting(blocks, model.room(instructions))
    if not kept:
        return {}
    sent = [labels[position] for position in kept]
    sources = [
        (cited.source, cited.digest) for label in sent for cited in doubtful[label].borderline or []
    ]
    prompt = Prompt(
        template.digest, instructions, "\n\n".join(blocks[position] for position in kept), sources
    )
    reply = model.call(prompt, _Verdicts, purpose="second_opinion", priority=priority).output
    ids = [verdict.id for verdict in reply.verdicts]
    return {
        verdict.id: verdict
        for verdict in reply.verdicts
        if verdict.id in sent and ids.count(verdict.id) == 1
    }


def _shown(label: str, judgement: Judgement) -> str:
    lines = [f"[{label}] {inline(judgement.claim.text)}"]
    for cited in sorted(judgement.borderline or [], key=lambda c: (c.source, c.start_line)):
        lines += cited_lines(cited)
    return "\n".join(lines)

"""One call to the reviewer's model, which settles the claims that the judge found borderline."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from pydantic import Field

from citevault.checker.judge import Judgement
from citevault.errors import InvalidSettings, StoreError
from citevault.evidence.source import Claim
from citevault.llm.failures import CallFailed
from citevault.llm.prompt import Output, Prompt, inline, numbered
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
    """A claim that a guard objects to is never borderline, so the reviewer never sees it."""
    claims = [judgement.claim for judgement in judged]
    doubtful = {f"C{n}": at for n, at in enumerate(_borderline(judged), 1)}
    if not doubtful:
        return claims
    try:
        verdicts = _ask(models, {label: judged[at] for label, at in doubtful.items()}, priority)
    except (CallFailed, InvalidSettings, StoreError) as error:
        warnings.append(f"There is no second opinion. {error}")
        return claims
    for label, verdict in verdicts.items():
        at = doubtful[label]
        claims[at] = replace(
            claims[at],
            support=verdict.verdict,
            citations=judged[at].borderline or [],
            reason=_REASONS[verdict.verdict],
        )
    if len(verdicts) < len(doubtful):
        warnings.append(
            f"The reviewer's model settled {len(verdicts)} of {len(doubtful)} borderline claims;"
            " the rest did not fit its window or got no clear verdict."
        )
    return claims


def _borderline(judged: Sequence[Judgement]) -> list[int]:
    return [at for at, judgement in enumerate(judged) if judgement.borderline]


def _ask(models: Models, cases: dict[str, Judgement], priority: Priority) -> dict[str, _Verdict]:
    template = models.template("second_opinion")
    instructions = template.render()
    model = models.bind("reviewer")
    labels = list(cases)[:MOST_CLAIMS]
    blocks = [_shown(label, cases[label]) for label in labels]
    kept = model.fitting(blocks, model.room(instructions))
    if not kept:
        return {}
    sent = [labels[at] for at in kept]
    sources = [(c.source, c.digest) for label in sent for c in cases[label].borderline or []]
    prompt = Prompt(template.digest, instructions, "\n\n".join(blocks[at] for at in kept), sources)
    given = model.call(prompt, _Verdicts, purpose="second_opinion", priority=priority).output
    ids = [verdict.id for verdict in given.verdicts]
    return {v.id: v for v in given.verdicts if v.id in sent and ids.count(v.id) == 1}


def _shown(label: str, judgement: Judgement) -> str:
    lines = [f"[{label}] {inline(judgement.claim.text)}"]
    for cited in sorted(judgement.borderline or [], key=lambda c: (c.source, c.start_line)):
        lines.append(f"Evidence from {inline(cited.source)}, under {inline(cited.section or '')}")
        lines += numbered(cited.start_line, cited.quote)
    return "\n".join(lines)

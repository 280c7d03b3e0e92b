"""The third pass: ask the reviewer's model to find fault with each claim."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from pydantic import Field

from citevault.checker.second_opinion import BATCH_TOKENS
from citevault.context import Context
from citevault.errors import InvalidSettings, StoreError
from citevault.evidence.findings import Finding
from citevault.evidence.passage import Evidence
from citevault.evidence.patches import parse as parse_patch
from citevault.evidence.source import Claim
from citevault.index import passages
from citevault.llm.failures import CallFailed
from citevault.llm.model import Model, Reply
from citevault.llm.prompt import Output, Prompt, inline, shown
from citevault.review.handler import Patch
from citevault.wiki.audit.review_items import ReviewItem, items_of
from citevault.wiki.text.content import Content

CLAIMS_A_CALL = 30
REASON_CHARS = 300
Ruling = Literal["sound", "unsupported", "contradicted", "misleading"]


class _Reading(Output):
    id: str = Field(examples=["C1"])
    reason: str
    verdict: Ruling


class Readings(Output):
    verdicts: list[_Reading] = Field(max_length=CLAIMS_A_CALL)


@dataclass(frozen=True)
class Review:
    findings: list[Finding]
    is_complete: bool
    """Whether every claim got a verdict, as a pass requires."""
    is_independent: bool
    """False if the agent that wrote the page gave any of the verdicts."""


def check(
    context: Context,
    content: Content,
    patches: Sequence[Patch],
    warnings: list[str],
    *,
    author: str,
) -> Review:
    """Have the model judge what `author` wrote, and return its objections."""
    items = items_of(content)
    done = 0
    findings: list[Finding] = []
    is_complete = True
    is_independent = True
    while done < len(items):
        try:
            batch, reply = _ask(
                context,
                content,
                items,
                start=done,
                patches=patches,
                warnings=warnings,
                author=author,
            )
        except (CallFailed, InvalidSettings, StoreError) as error:
            warnings.append(f"The adversarial review of {content.title} did not run. {error}")
            return Review(findings, is_complete=False, is_independent=is_independent)
        if not reply:  # the next item does not fit the model's window
            if len(items[done].claims) > 1:
                items[done : done + 1] = items[done].split()
            else:
                is_complete = False
                done += 1
            continue
        readings = reply.output.verdicts
        is_independent = is_independent and reply.independent
        judged = [reading.id for reading in readings]
        if judged and judged == list(batch)[: len(judged)]:
            # A list that ends early, as a client's limit on output may make it, goes on next call.
            batch = {label: batch[label] for label in judged}
        if sorted(judged) != sorted(batch):
            is_complete = False
        for reading in readings:
            if reading.id in batch and reading.verdict != "sound":
                claim = batch[reading.id].claims[0]
                if claim.judged_by != "person":
                    findings.append(_objection(content.title, claim, reading))
        done += len(batch)
    if not is_complete:
        warnings.append(f"The reviewer's model gave no clear verdict on all of {content.title}.")
    if not is_independent:
        warnings.append(f"The review of {content.title} is not independent: its writer made it.")
    return Review(findings, is_complete=is_complete, is_independent=is_independent)


def _objection(title: str, claim: Claim, reading: _Reading) -> Finding:
    message = f"The reviewer's model finds it {reading.verdict}: {reading.reason[:REASON_CHARS]}"
    return Finding(
        code="adversary", severity="blocking", message=message, page=title, claim=claim.text
    )


def _ask(
    context: Context,
    content: Content,
    items: Sequence[ReviewItem],
    *,
    start: int,
    patches: Sequence[Patch],
    warnings: list[str],
    author: str,
) -> tuple[dict[str, ReviewItem], Reply[Readings] | None]:
    """Send the items from `start` that fit, then the patches and the passages that do.

    Returns the items by their labels, and the verdicts.
    """
    models = context.models()
    template = models.template("audit")
    model = models.bind("reviewer")
    instructions = template.render(Readings)
    longest_frame = _frame(content, start, len(items), len(items), is_part=True)
    room = model.room(instructions, longest_frame)
    hunks = [hunk for patch in patches for hunk in _hunks(patch)]
    for_patches = sum(model.fitting(hunks, room // 2).values())
    batch, around = _next_batch(context, model, items, start, min(room - for_patches, BATCH_TOKENS))
    blocks = [item.shown(label) for label, item in batch.items()]
    kept = model.fitting(blocks, room)
    if len(kept) < len(blocks):
        return {}, None
    room -= sum(kept.values())
    sources = {(c.source, c.digest) for claim in content.claims for c in claim.citations}
    sources |= {(patch.source, patch.digest) for patch in patches}
    kept_hunks = model.fitting(hunks, room)
    if len(kept_hunks) < len(hunks):
        warnings.append(
            f"The reviewer's model had room for {len(kept_hunks)} of the {len(hunks)} parts"
            f" of the patches behind {content.title}."
        )
    around = [around[at] for at in model.fitting(around, room - sum(kept_hunks.values()))]
    frame = _frame(content, start, start + len(batch), len(items), is_part=len(batch) < len(items))
    material = "\n\n".join([frame, *blocks, *(hunks[at] for at in kept_hunks), *around])
    prompt = Prompt(
        template_digest=template.digest,
        instructions=instructions,
        material=material,
        sources=sources,
        author=author,
    )
    reply = model.call(prompt, Readings, purpose="audit", priority="audit", attempts=2, reuse=True)
    return batch, reply


def _next_batch(
    context: Context, model: Model, items: Sequence[ReviewItem], start: int, room: int
) -> tuple[dict[str, ReviewItem], list[str]]:
    """Take one item, and more while they fit together with the passages that they quote."""
    batch: dict[str, ReviewItem] = {}
    around: dict[Evidence, str] = {}
    for number, item in enumerate(items[start : start + CLAIMS_A_CALL], start + 1):
        with context.db.read() as tx:
            holding = [each for cited in item.citations for each in passages.holding(tx, cited)]
        new = [each for each in dict.fromkeys(holding) if each not in around]
        texts = {each: shown(f"P{at}", each) for at, each in enumerate(new, len(around) + 1)}
        label = f"C{number}"
        room -= sum(model.count(f"{text}\n\n") for text in (item.shown(label), *texts.values()))
        if batch and room < 0:
            break
        batch[label] = item
        around |= texts
    return batch, list(around.values())


def _frame(content: Content, start: int, end: int, total: int, *, is_part: bool) -> str:
    """Name the page, and the part of it that a call has."""
    frame = f"Page: {inline(content.title)}"
    if is_part:
        frame += f"\nThese are claims {start + 1} to {end} of {total}. The rest are reviewed apart."
    return frame


def _hunks(patch: Patch) -> Iterator[str]:
    """Format each run of a patch's lines, with their marks and their numbers in the file."""
    lines = (line for line in parse_patch(patch.text) if line.mark or line.starts_hunk)
    for file, run in groupby(lines, key=lambda line: line.file):
        if file:
            heading = f'Evidence for all claims: a patch of {inline(file)} ("-" removed, "+" added)'
            yield "\n".join([heading, *(f"{line.label}|{line.text.rstrip()}" for line in run)])

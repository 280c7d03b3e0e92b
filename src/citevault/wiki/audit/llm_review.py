"""The third pass: ask the reviewer's model to find fault with each claim."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Literal

from pydantic import Field

from citevault.context import Context
from citevault.errors import InvalidSettings, StoreError
from citevault.evidence.blocks import Block
from citevault.evidence.context import SEPARATOR
from citevault.evidence.findings import Finding
from citevault.evidence.patches import parse as parse_patch
from citevault.evidence.source import Claim
from citevault.evidence.syntax.markdown import scan
from citevault.llm.failures import CallFailed
from citevault.llm.model import Reply
from citevault.llm.prompt import Output, Prompt, cited_lines, inline
from citevault.review.handler import Patch
from citevault.wiki.text.content import Content, Sentence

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
    cited = [sentence for sentence in content.sentences if sentence.claim.citations]
    waiting = {f"C{number}": sentence for number, sentence in enumerate(cited, 1)}
    findings: list[Finding] = []
    is_complete = True
    is_independent = True
    while waiting:
        batch = dict(islice(waiting.items(), CLAIMS_A_CALL))
        try:
            sent, reply = _ask(context, content, batch, patches, warnings, author)
        except (CallFailed, InvalidSettings, StoreError) as error:
            warnings.append(f"The adversarial review of {content.title} did not run. {error}")
            return Review(findings, is_complete=False, is_independent=is_independent)
        if not reply:  # no claim fits the model's window
            is_complete = False
            break
        readings = reply.output.verdicts
        is_independent = is_independent and reply.independent
        if sorted(reading.id for reading in readings) != sorted(sent):
            is_complete = False
        for reading in readings:
            is_objection = reading.id in sent and reading.verdict != "sound"
            if is_objection and batch[reading.id].claim.judged_by != "person":
                findings.append(_objection(content.title, batch[reading.id].claim, reading))
        for label in sent:
            del waiting[label]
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
    claims: dict[str, Sentence],
    patches: Sequence[Patch],
    warnings: list[str],
    author: str,
) -> tuple[list[str], Reply[Readings] | None]:
    """Send the claims that fit, and then the patches that do. Returns their labels and verdicts."""
    models = context.models()
    template = models.template("audit")
    model = models.bind("reviewer")
    instructions = template.render(Readings)
    frame = f"Page: {inline(content.title)}"
    labels = list(claims)
    headings = [block for block in scan(content.body) if block.kind == "heading"]
    blocks = [
        _shown(label, sentence.claim, _section(content, headings, sentence))
        for label, sentence in claims.items()
    ]
    room = model.room(instructions, frame)
    kept = model.fitting(blocks, room)
    if not kept:
        return [], None
    sent = [labels[at] for at in kept]
    sources = {(c.source, c.digest) for claim in content.claims for c in claim.citations}
    sources |= {(patch.source, patch.digest) for patch in patches}
    hunks = [hunk for patch in patches for hunk in _hunks(patch)]
    kept_hunks = model.fitting(hunks, room - sum(kept.values()))
    if len(kept_hunks) < len(hunks):
        warnings.append(
            f"The reviewer's model had room for {len(kept_hunks)} of the {len(hunks)} parts"
            f" of the patches behind {content.title}."
        )
    material = "\n\n".join([frame, *(blocks[at] for at in kept), *(hunks[at] for at in kept_hunks)])
    prompt = Prompt(
        template_digest=template.digest,
        instructions=instructions,
        material=material,
        sources=sources,
        author=author,
    )
    reply = model.call(prompt, Readings, purpose="audit", priority="audit", attempts=2, reuse=True)
    return sent, reply


def _hunks(patch: Patch) -> Iterator[str]:
    """Format each run of a patch's lines, with their marks and their numbers in the file."""
    lines = (line for line in parse_patch(patch.text) if line.mark or line.starts_hunk)
    for file, run in groupby(lines, key=lambda line: line.file):
        if file:
            heading = f'Evidence for all claims: a patch of {inline(file)} ("-" removed, "+" added)'
            yield "\n".join([heading, *(f"{line.label}|{line.text.rstrip()}" for line in run)])


def _section(content: Content, headings: Sequence[Block], sentence: Sentence) -> str:
    """Name the headings that a sentence stands under, without the page's title."""
    above: dict[int, str] = {}
    for block, name in zip(headings, content.headings, strict=True):
        if block.start < sentence.start:
            above = {level: each for level, each in above.items() if level < block.level}
            above[block.level] = name
    return SEPARATOR.join(name for name in above.values() if name != content.title)


def _shown(label: str, claim: Claim, section: str) -> str:
    lines = [f"[{label}] {inline(claim.text)}"]
    if section:
        lines.append(f"In the section {inline(section)}")
    for cited in claim.citations:
        lines += cited_lines(cited)
    return "\n".join(lines)

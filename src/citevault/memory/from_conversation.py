"""Have a model pick the lasting facts and preferences out of a conversation."""

from dataclasses import dataclass, replace

from pydantic import Field

from citevault.context import Context
from citevault.conversations import turns
from citevault.errors import InvalidInput
from citevault.evidence.locating import locate
from citevault.evidence.passage import Evidence
from citevault.evidence.source import Source
from citevault.evidence.splitting import split_passages
from citevault.llm.prompt import Output, Prompt, inline
from citevault.memory import propose
from citevault.memory.remember import Remembered, remember

MOST_FACTS = 10
"""From one call."""


class _Fact(Output):
    turn: int
    quote: str
    text: str


class _Facts(Output):
    facts: list[_Fact] = Field(max_length=2 * MOST_FACTS)


@dataclass(frozen=True)
class Learned:
    memories: list[Remembered]
    warnings: list[str]


def learn(context: Context, session_id: str, project: str | None, *, share: bool) -> Learned:
    """From the principal's own words alone. An answer is never evidence."""
    context.settings.require_model("fast")
    source = turns.retained(context, session_id)
    model = context.models().bind("fast").settings.name
    warnings: list[str] = []
    memories = []
    said = _said(source)
    for fact in _facts(context, source, said, warnings):
        places = list(filter(None, (locate(e, fact.quote) for e in said.get(fact.turn, []))))
        if not places:
            warnings.append(f"A fact was dropped, since its quote is not in turn {fact.turn}.")
            continue
        try:
            record = propose.draft(context, fact.text, project=project, private=not share)
            record = propose.supported(context, record, places[:1], warnings)
        except InvalidInput as error:
            warnings.append(f"A fact of turn {fact.turn} was dropped. {error.message}")
            continue
        memories.append(remember(context, replace(record, worded_by=model), [], approve=False))
    return Learned(memories, list(dict.fromkeys(warnings)))


def _said(source: Source) -> dict[int, list[Evidence]]:
    """The passages of each turn."""
    said: dict[int, list[Evidence]] = {}
    for passage in split_passages(source.text, "turns", "", source.locators):
        evidence = Evidence(passage, source.name, source.digest, kind=source.kind)
        said.setdefault(passage.start_line, []).append(evidence)
    return said


def _facts(
    context: Context, source: Source, said: dict[int, list[Evidence]], warnings: list[str]
) -> list[_Fact]:
    """A long conversation takes several calls. One that was made before is not made again."""
    template, model = context.models().template("learn"), context.models().bind("fast")
    instructions = template.render(most_facts=MOST_FACTS)
    blocks = {
        turn: f"[{turn}] {inline(' '.join(evidence.passage.prose for evidence in passages))}"
        for turn, passages in said.items()
    }
    room, facts = model.room(instructions), []
    while blocks and (fitting := model.fitting(list(blocks.values()), room)):
        material = "\n\n".join(map(blocks.pop, [t for at, t in enumerate(blocks) if at in fitting]))
        prompt = Prompt(template.digest, instructions, material, [(source.name, source.digest)])
        reply = model.call(prompt, _Facts, purpose="learn", priority="compile", reuse=True)
        facts += reply.output.facts
    warnings += [f"Turn {turn} is too long for the model's window." for turn in blocks]
    return facts

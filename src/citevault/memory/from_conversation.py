"""Have a model pick the lasting facts and preferences out of a conversation."""

from dataclasses import dataclass, replace

from pydantic import Field

from citevault.checker import second_opinion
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
"""The most that one model call is asked for."""


class _Fact(Output):
    turn: int
    quote: str
    text: str


class Facts(Output):
    facts: list[_Fact] = Field(max_length=2 * MOST_FACTS)


@dataclass(frozen=True)
class Learned:
    memories: list[Remembered]
    warnings: list[str]


def learn(context: Context, session_id: str, project: str | None, *, share: bool) -> Learned:
    """Propose the facts in the principal's own turns. The vault's answers are never evidence."""
    context.settings.require_model("fast")
    source = turns.retained(context, session_id)
    passages = _passages_by_turn(source)
    facts, model, warnings = _facts(context, source, passages)
    drafted = []
    checked = []
    for fact in facts:
        tries = (locate(passage, fact.quote) for passage in passages.get(fact.turn, []))
        place = next(filter(None, tries), None)
        if not place:
            warnings.append(f"A fact was dropped, since its quote is not in turn {fact.turn}.")
            continue
        try:
            record = propose.draft(context, fact.text, project=project, private=not share)
            judgement = propose.judge(context, record, [place], warnings)
        except InvalidInput as error:
            warnings.append(f"A fact of turn {fact.turn} was dropped. {error.message}")
            continue
        drafted.append((replace(record, worded_by=model), place))
        checked.append((judgement, place.statements))
    claims = second_opinion.settle(context, "fast", checked, warnings, author=model)
    memories = [
        remember(context, propose.with_verdict(record, [place], claim), approve=False)
        for (record, place), claim in zip(drafted, claims, strict=True)
    ]
    return Learned(memories, list(dict.fromkeys(warnings)))


def _passages_by_turn(source: Source) -> dict[int, list[Evidence]]:
    by_turn: dict[int, list[Evidence]] = {}
    for passage in split_passages(source.text, "turns", "", source.locators):
        evidence = Evidence(passage, source.name, source.digest, kind=source.kind)
        by_turn.setdefault(passage.start_line, []).append(evidence)
    return by_turn


def _facts(
    context: Context, source: Source, by_turn: dict[int, list[Evidence]]
) -> tuple[list[_Fact], str, list[str]]:
    """Ask the model for the facts, in as many calls as its window needs.

    Also returns who worded them, and warnings.
    """
    template = context.models().template("learn")
    model = context.models().bind("fast")
    instructions = template.render(Facts, most_facts=MOST_FACTS)
    unread = {
        turn: f"[{turn}] {inline(' '.join(evidence.passage.prose for evidence in passages))}"
        for turn, passages in by_turn.items()
    }
    room = model.room(instructions)
    facts = []
    worded_by = model.settings.name
    while unread and (fitting := model.fitting(list(unread.values()), room)):
        batch = [turn for position, turn in enumerate(unread) if position in fitting]
        material = "\n\n".join(unread.pop(turn) for turn in batch)
        prompt = Prompt(template.digest, instructions, material, [(source.name, source.digest)])
        reply = model.call(prompt, Facts, purpose="learn", priority="compile", reuse=True)
        facts += reply.output.facts
        worded_by = reply.model
    return facts, worded_by, [f"Turn {turn} is too long for the model's window." for turn in unread]

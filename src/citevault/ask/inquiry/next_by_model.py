"""What to read next, by one call to the chat model."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import Field

from citevault.ask.report import section_of
from citevault.evidence.passage import Evidence
from citevault.llm.model import Model
from citevault.llm.prompt import Output, Prompt, inline, shown
from citevault.readers.execution.outcome import ReadOutcome
from citevault.readers.execution.run import Call
from citevault.readers.registry import Registry
from citevault.readers.routing import by_model

AT_ONCE = 3


class _Next(Output):
    reads: list[by_model.Proposed] = Field(max_length=2 * AT_ONCE)


class Shown(NamedTuple):
    text: str
    passages: dict[str, Evidence]
    """By their labels."""

    @property
    def sources(self) -> list[tuple[str, str]]:
        return [(passage.source, passage.digest) for passage in self.passages.values()]


def show(model: Model, passages: Sequence[Evidence], room: int) -> Shown:
    """The whole passages that fit, earlier ones first."""
    blocks = [shown(f"E{at + 1}", passage) for at, passage in enumerate(passages)]
    kept = model.fitting(blocks, room)
    return Shown(
        "\n\n".join(blocks[at] for at in kept), {f"E{at + 1}": passages[at] for at in kept}
    )


def steer(
    registry: Registry,
    question: str,
    outcomes: Sequence[ReadOutcome],
    budget: int,
    warnings: list[str],
) -> list[Call] | None:
    """No reads if it has enough; None if it proposed some and all were refused."""
    models = registry.context.models()
    template, model = models.template("inquire"), models.bind("chat")
    instructions = template.render(most_reads=AT_ONCE)
    made = [f"Read already: {inline(section_of(outcome).heading or '')}" for outcome in outcomes]
    head = "\n".join([f"Question: {inline(question)}", *made])
    usable = sorted(registry.usable(), key=lambda o: "project" not in o.name)
    offered = by_model.inventory(model, usable, model.room(instructions, head) // 3, warnings)
    latest = [passage for outcome in reversed(outcomes) for passage in outcome.evidence[:6]]
    seen = show(model, latest, min(budget, model.room(instructions, head, offered)))
    material = "\n\n".join([head, offered, seen.text])
    prompt = Prompt(template.digest, instructions, material, seen.sources)
    proposed = model.call(
        prompt, _Next, purpose="inquire", priority="chat", reuse=True
    ).output.reads
    return by_model.validated(proposed, usable, warnings) or (None if proposed else [])

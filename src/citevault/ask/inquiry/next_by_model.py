"""Choose an inquiry's next reads with one call to the chat model."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import Field

from citevault.ask.layout import section_of
from citevault.evidence.passage import Evidence
from citevault.llm.model import Model
from citevault.llm.prompt import Output, Prompt, inline, shown
from citevault.readers.execution.outcome import ReadOutcome
from citevault.readers.operation import Call
from citevault.readers.permissions import Registry
from citevault.readers.routing import by_model

AT_ONCE = 3
PASSAGES_PER_READ = 6


class NextReads(Output):
    reads: list[by_model.Proposed] = Field(max_length=2 * AT_ONCE)


class Shown(NamedTuple):
    """Passages as a prompt shows them."""

    text: str
    passages: dict[str, Evidence]
    """By their labels."""

    @property
    def sources(self) -> list[tuple[str, str]]:
        return [(passage.source, passage.digest) for passage in self.passages.values()]


def show(model: Model, passages: Sequence[Evidence], room: int) -> Shown:
    """Label the whole passages that fit in `room` tokens, earlier ones first."""
    blocks = [shown(f"E{at + 1}", passage) for at, passage in enumerate(passages)]
    kept = model.fitting(blocks, room)
    return Shown(
        "\n\n".join(blocks[at] for at in kept), {f"E{at + 1}": passages[at] for at in kept}
    )


def next_reads(
    registry: Registry, question: str, outcomes: Sequence[ReadOutcome], budget: int
) -> tuple[list[Call] | None, list[str]]:
    """Ask the model what to read next. Returns the reads, and warnings.

    The list is empty if the model has enough, and None if all that it proposed was refused.
    """
    models = registry.context.models()
    template = models.template("inquire")
    model = models.bind("chat")
    instructions = template.render(NextReads, most_reads=AT_ONCE)
    history = [f"Read already: {inline(section_of(each).heading or '')}" for each in outcomes]
    head = "\n".join([f"Question: {inline(question)}", *history])
    # Project readers go first, since not all the operations may fit.
    usable = sorted(registry.usable(), key=lambda operation: "project" not in operation.name)
    offered, warnings = by_model.inventory(model, usable, model.room(instructions, head) // 3)
    latest = [item for each in reversed(outcomes) for item in each.evidence[:PASSAGES_PER_READ]]
    evidence = show(model, latest, min(budget, model.room(instructions, head, offered)))
    material = "\n\n".join([head, offered, evidence.text])
    prompt = Prompt(template.digest, instructions, material, evidence.sources)
    reply = model.call(prompt, NextReads, purpose="inquire", priority="chat", reuse=True)
    calls, refusals = by_model.validated(reply.output.reads, usable)
    if refusals and not calls:
        return None, warnings + refusals
    return calls, warnings + refusals

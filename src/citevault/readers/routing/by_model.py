"""Reads that a model proposes. It names them as text, and they are validated like any other."""

from collections.abc import Sequence

from pydantic import Field

from citevault.errors import InvalidInput, InvalidSettings, StoreError
from citevault.llm.failures import CallFailed
from citevault.llm.model import Model
from citevault.llm.prompt import Output, Prompt, inline
from citevault.llm.roles import Models
from citevault.readers.execution.run import MOST_READS, Call
from citevault.readers.operation import Operation, parsed, validated_arguments
from citevault.settings.parameters import expected

# To wait and again to run, so that there is time left to admit the reads.
SECONDS = 10


class _Argument(Output):
    name: str
    value: str


class Proposed(Output):
    operation: str
    arguments: list[_Argument] = Field(max_length=8)


class _Selection(Output):
    reads: list[Proposed] = Field(max_length=2 * MOST_READS)


def propose(
    models: Models, asked: Sequence[str], operations: Sequence[Operation], warnings: list[str]
) -> list[Call]:
    """`operations` are the likeliest first, since not all may fit the window."""
    try:
        template, model = models.template("select"), models.bind("fast")
        instructions = template.render(most_reads=MOST_READS)
        questions = "\n".join(f"Question: {inline(text)}" for text in asked)
        offered = inventory(model, operations, model.room(instructions, questions), warnings)
        prompt = Prompt(template.digest, instructions, f"{questions}\n\n{offered}")
        reply = model.call(prompt, _Selection, purpose="select", priority="chat", seconds=SECONDS)
    except (CallFailed, InvalidSettings, StoreError) as error:
        warnings.append(f"The model chose no reads. {error}")
        return []
    return validated(reply.output.reads, operations, warnings)


def inventory(model: Model, operations: Sequence[Operation], room: int, warnings: list[str]) -> str:
    blocks = [_described(operation) for operation in operations]
    fitting = model.fitting(blocks, room)
    if len(fitting) < len(blocks):
        warnings.append(f"The model's window held {len(fitting)} of {len(blocks)} operations.")
    return "\n".join(["Operations:", *(blocks[at] for at in fitting)])


def validated(
    proposed: Sequence[Proposed], operations: Sequence[Operation], warnings: list[str]
) -> list[Call]:
    """A refusal does not repeat the model's words, which a source may have dictated."""
    offered, calls = {operation.name: operation for operation in operations}, []
    for read in proposed:
        if not (operation := offered.get(read.operation)):
            warnings.append("The model proposed an operation that it was not offered.")
            continue
        try:
            arguments = parsed(operation, [(given.name, given.value) for given in read.arguments])
            calls.append(Call(operation, validated_arguments(operation, arguments)))
        except InvalidInput:
            warnings.append(f"The model proposed arguments that {operation.name} does not take.")
    return calls


def _described(operation: Operation) -> str:
    parameters = [
        f"  {name} ({'required, ' * p.required}{expected(p)}) {p.description}".rstrip()
        for name, p in operation.parameters.items()
    ]
    return "\n".join([f"{operation.name}: {inline(operation.description)}", *parameters])

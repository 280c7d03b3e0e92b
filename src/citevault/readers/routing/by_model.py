"""Let a model propose reads. It names them as text, and they are validated like any other."""

from collections.abc import Sequence
from datetime import date

from pydantic import Field

from citevault.errors import InvalidInput, InvalidSettings, StoreError
from citevault.llm.failures import CallFailed
from citevault.llm.model import Model
from citevault.llm.prompt import Output, Prompt, inline
from citevault.llm.roles import Models
from citevault.readers.operation import MOST_READS, OR, Call, Operation, parsed, validated_arguments
from citevault.settings.parameters import expected

# How long the call may wait for its turn, and then run. Time must be left to start the reads.
SECONDS = 10


class _Argument(Output):
    name: str
    value: str


class Proposed(Output):
    operation: str = Field(examples=["its.name"])
    arguments: list[_Argument] = Field(max_length=8)


class Selection(Output):
    reads: list[Proposed] = Field(max_length=2 * MOST_READS)


def propose(
    models: Models, asked: Sequence[str], operations: Sequence[Operation]
) -> tuple[list[Call], list[str]]:
    """Ask the fast model which reads would answer. Returns the valid ones, and warnings.

    Give the likeliest `operations` first, since not all may fit its window.
    """
    warnings: list[str] = []
    try:
        template = models.template("select")
        model = models.bind("fast")
        instructions = template.render(Selection, most_reads=MOST_READS)
        questions = "\n".join(f"Question: {inline(text)}" for text in asked)
        questions += f"\nToday is {date.today():%A %Y-%m-%d}."
        offered, warnings = inventory(model, operations, model.room(instructions, questions))
        prompt = Prompt(template.digest, instructions, f"{questions}\n\n{offered}")
        reply = model.call(prompt, Selection, purpose="select", priority="chat", seconds=SECONDS)
    except (CallFailed, InvalidSettings, StoreError) as error:
        return [], [*warnings, f"The model chose no reads. {error}"]
    calls, refusals = validated(reply.output.reads, operations)
    return calls, warnings + refusals


def inventory(model: Model, operations: Sequence[Operation], room: int) -> tuple[str, list[str]]:
    """Describe as many operations as fit in `room` tokens. Returns the text, and warnings."""
    blocks = [_described(operation) for operation in operations]
    fitting = model.fitting(blocks, room)
    warnings = []
    if len(fitting) < len(blocks):
        warnings.append(f"The model's window held {len(fitting)} of {len(blocks)} operations.")
    return "\n".join(["Operations:", *(blocks[at] for at in fitting)]), warnings


def validated(
    proposed: Sequence[Proposed], operations: Sequence[Operation]
) -> tuple[list[Call], list[str]]:
    """Keep the proposed reads that are valid. Returns them, and a warning for each other one.

    A warning does not repeat the model's words, which a source may have dictated.
    """
    offered = {operation.name: operation for operation in operations}
    calls = []
    warnings = []
    for read in proposed:
        if not (operation := offered.get(read.operation)):
            warnings.append("The model proposed an operation that it was not offered.")
            continue
        try:
            arguments = parsed(operation, [(given.name, given.value) for given in read.arguments])
            calls.append(Call(operation, validated_arguments(operation, arguments)))
        except InvalidInput:
            warnings.append(f"The model proposed arguments that {operation.name} does not take.")
    return calls, warnings


def _described(operation: Operation) -> str:
    lines = [f"{operation.name}: {inline(operation.description)}"]
    for name, parameter in operation.parameters.items():
        required = "required, " if parameter.required else ""
        several = f'; or several, with "{OR}" between' if name in operation.several else ""
        takes = f"{required}{expected(parameter)}{several}"
        lines.append(f"  {name} ({takes}) {parameter.description}".rstrip())
    return "\n".join(lines)

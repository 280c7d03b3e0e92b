"""Judge a completion: that the model saw its whole input, and that its output has the shape."""

from typing import TypeVar

from pydantic import ValidationError

from citevault.errors import Malformed
from citevault.evidence import strict_json
from citevault.llm.client import Completion, problem
from citevault.llm.failures import CallFailed
from citevault.llm.ledger import Usage
from citevault.llm.prompt import Output, Prompt
from citevault.settings import ModelSettings

Shape = TypeVar("Shape", bound=Output)

# No server cuts to less than this. A smaller count is of only the part that it had not cached.
SMALLEST_CUT = 1000


def usage(completion: Completion, model: ModelSettings) -> Usage:
    counts = (completion.input_tokens, completion.output_tokens)
    prices = (model.input_price, model.output_price)
    if None in counts or prices == (None, None):
        return Usage(*counts)
    cost = sum((count or 0) * (price or 0) for count, price in zip(counts, prices, strict=True))
    return Usage(*counts, cost / 1e6)


def check_usage(completion: Completion, prompt: Prompt, context: int) -> None:
    counted = completion.input_tokens or 0
    # Every word takes a token at least.
    words = len(prompt.instructions.split()) + len(prompt.material.split())
    if SMALLEST_CUT <= counted < words:
        message = f"The server cut the input: it read {counted:,} tokens of {words:,} words."
        raise CallFailed("input_cut", message)
    if counted > context:
        message = f"The input came to {counted:,} tokens, over the context of {context:,}."
        raise CallFailed("over_context", message)


def read(completion: Completion, shape: type[Shape]) -> Shape:
    """Nothing is mended: output that is nearly right is a failure too."""
    if completion.cut:
        raise CallFailed("length_cut", "The output was cut off at its length limit.")
    if not completion.content.strip():
        raise CallFailed("empty_output", "The output is empty.")
    try:
        read = shape.model_validate_json(completion.content)
        strict_json.parsed(completion.content.encode())
    except Malformed:
        raise CallFailed("invalid_json", "The output gives a key twice.") from None
    except ValidationError as error:
        if error.errors()[0]["type"] == "json_invalid":
            raise CallFailed("invalid_json", "The output is not valid JSON.") from None
        message = f"The output does not keep to the schema: {problem(error)}."
        raise CallFailed("invalid_output", message) from None
    return read

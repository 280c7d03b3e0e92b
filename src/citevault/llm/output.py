"""Check a completion: that the model saw its whole input, and that its output fits the schema."""

import json
import re
from typing import Any, TypeVar

from pydantic import ValidationError

from citevault.errors import Malformed
from citevault.evidence import strict_json
from citevault.llm.client import Completion
from citevault.llm.failures import CallFailed
from citevault.llm.ledger import Usage
from citevault.llm.prompt import Output, Prompt, schema_of
from citevault.llm.responses import describe_error, one_line
from citevault.settings import ModelSettings

Shape = TypeVar("Shape", bound=Output)

# No server truncates input to fewer tokens. A smaller count covers only the uncached part.
SMALLEST_CUT = 1000
_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)


def usage(completion: Completion, model: ModelSettings) -> Usage:
    """Return the token counts, with the cost if both counts and a price are known."""
    input_tokens, output_tokens = completion.input_tokens, completion.output_tokens
    has_price = model.input_price is not None or model.output_price is not None
    if input_tokens is None or output_tokens is None or not has_price:
        return Usage(input_tokens, output_tokens)
    input_price = model.input_price or 0
    output_price = model.output_price or 0
    cost = (input_tokens * input_price + output_tokens * output_price) / 1e6
    return Usage(input_tokens, output_tokens, cost)


def check_usage(completion: Completion, prompt: Prompt, context: int) -> None:
    """Raise if the reported token count shows that the input was cut or overran the context."""
    counted = completion.input_tokens or 0
    # Every word takes a token at least.
    words = len(prompt.instructions.split()) + len(prompt.material.split())
    if SMALLEST_CUT <= counted < words:
        message = f"The server cut the input: it read {counted:,} tokens of {words:,} words."
        raise CallFailed("input_cut", message)
    if counted > context:
        message = f"The input came to {counted:,} tokens, over the context of {context:,}."
        raise CallFailed("over_context", message)


def check_not_shifted(completion: Completion, window: int) -> None:
    """Raise if the output outgrew the window, which a server allows by forgetting input."""
    total = (completion.input_tokens or 0) + (completion.output_tokens or 0)
    if total > window:
        message = f"Input and output came to {total:,} tokens, over the window of {window:,}."
        raise CallFailed("over_context", message)


def unwrapped(content: str) -> str:
    """Take off what a server that ignores the schema leaves around the JSON.

    That is the thinking before it, and a code fence around the whole of it.
    """
    text = content.strip()
    if text.startswith("<think>"):
        text = text.partition("</think>")[2].strip()
    fenced = _FENCED.fullmatch(text)
    return fenced[1].strip() if fenced else text


def read(completion: Completion, shape: type[Shape], prompt: Prompt) -> Shape:
    """Parse the output as `shape`. Nothing is repaired: nearly right output is a failure too."""
    if completion.cut:
        raise CallFailed("length_cut", "The output was cut off at its length limit.")
    if completion.refusal:
        raise CallFailed("refused", f"The model did not finish: {one_line(completion.refusal)}.")
    content = unwrapped(completion.content)
    if not content:
        raise CallFailed("empty_output", "The output is empty.")
    spelled = content
    if completion.any_case:
        spelled = _respelled(content, schema_of(shape, prompt.choices))
    try:
        parsed = shape.model_validate_json(spelled)
        strict_json.parsed(content.encode())
    except Malformed:
        raise CallFailed("invalid_json", "The output gives a key twice.") from None
    except ValidationError as error:
        if error.errors()[0]["type"] == "json_invalid":
            raise CallFailed("invalid_json", "The output is not valid JSON.") from None
        message = f"The output does not keep to the schema: {describe_error(error)}."
        raise CallFailed("invalid_output", message) from None
    return parsed


def _respelled(content: str, schema: dict[str, Any]) -> str:
    """Spell each choice in the JSON as the schema does, where only its capitals differ."""

    def respell(value: Any, node: dict[str, Any]) -> Any:
        if isinstance(value, dict):
            properties = node.get("properties", {})
            return {key: respell(part, properties.get(key, {})) for key, part in value.items()}
        if isinstance(value, list):
            return [respell(item, node.get("items", {})) for item in value]
        alike = [choice for choice in node.get("enum", ()) if choice.lower() == str(value).lower()]
        return alike[0] if isinstance(value, str) and len(alike) == 1 else value

    try:
        return json.dumps(respell(json.loads(content), schema))
    except (ValueError, RecursionError):
        return content  # validation says what is wrong with it

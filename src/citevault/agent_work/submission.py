"""Check an agent's output against its task's schema, as a server's decoder does for a model.

An output that is refused here is no answer, so the agent may send another. That is sound only
because a refusal says nothing of the evidence. All else is checked later, as for any model.
"""

import json
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from citevault.errors import InvalidInput, TooLarge
from citevault.evidence.secrets import without_credentials

OUTPUT_BYTES = 262_144
LISTED_FAULTS = 5
FAULT_CHARS = 200
_AGAIN = "The task is still open: send the whole output again."


def encode(output: dict[str, Any], schema: dict[str, Any]) -> bytes:
    """Return the output as JSON with its credentials masked, or raise if it does not fit."""
    try:
        size = len(json.dumps(output, ensure_ascii=False).encode())
    except UnicodeEncodeError:
        raise InvalidInput("The output holds text that is not valid Unicode.", _AGAIN) from None
    if size > OUTPUT_BYTES:
        raise TooLarge(f"The output has {size:,} bytes; the limit is {OUTPUT_BYTES:,}.", _AGAIN)
    if faults := list(islice(Draft202012Validator(schema).iter_errors(output), LISTED_FAULTS)):
        listed = " ".join(_describe(fault) for fault in faults)
        raise InvalidInput(f"The output does not fit the task's schema. {listed}", _AGAIN)
    return json.dumps(_masked(output), ensure_ascii=False).encode()


def _describe(fault: ValidationError) -> str:
    path = ".".join(["output", *map(str, fault.absolute_path)])
    if len(fault.message) > FAULT_CHARS:  # it begins with the whole faulty value
        return f"{path}: it breaks {fault.validator} = {fault.validator_value}."
    return f"{path}: {fault.message}."


def _masked(value: Any) -> Any:
    """Unlike a server's model, an agent knows more than it was shown, such as its own keys."""
    if isinstance(value, dict):
        return {key: _masked(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_masked(item) for item in value]
    return without_credentials(value) if isinstance(value, str) else value

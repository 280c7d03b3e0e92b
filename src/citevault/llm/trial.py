"""The tiny call of `citevault models --test`. It holds nothing from the vault."""

from typing import Literal

from pydantic import Field

from citevault.evidence.source import digest_of
from citevault.llm.failures import CallFailed
from citevault.llm.model import Model
from citevault.llm.prompt import Output, Prompt

_INSTRUCTIONS = 'Name the colours in the text. Reply with JSON only, as in {"colours": ["red"]}.'


class _Colours(Output):
    # A bounded list of choices, as in the real schemas, so that a service that refuses them shows.
    colours: list[Literal["red", "green", "blue"]] = Field(max_length=3)


def try_model(model: Model) -> tuple[int | None, str | None]:
    """Make the call. Returns its id in the ledger and, if it failed, why and what to change."""
    prompt = Prompt(
        template_digest=digest_of(_INSTRUCTIONS),
        instructions=_INSTRUCTIONS,
        material="The door is green.",
    )
    try:
        reply = model.call(prompt, _Colours, purpose="test", priority="chat")
    except CallFailed as failure:
        return failure.call, str(failure)
    return reply.call, None

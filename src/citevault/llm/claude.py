"""The client for Claude's Messages API."""

from urllib.parse import quote

from pydantic import BaseModel

from citevault.llm.client import PROBE_SECONDS, Completion, Json, Server
from citevault.llm.failures import CallFailed
from citevault.llm.prompt import portable_schema
from citevault.llm.responses import parse_response
from citevault.llm.transport import Response, Transport
from citevault.settings import ModelSettings
from citevault.settings.services import SERVICES

API_VERSION = "2023-06-01"
_SERVICE = SERVICES["claude"]


class _ModelDetails(BaseModel):
    id: str
    max_input_tokens: int | None = None
    max_tokens: int | None = None


class _Block(BaseModel):
    type: str
    text: str = ""


class _Usage(BaseModel):
    input_tokens: int | None = None
    output_tokens: int | None = None


class _Message(BaseModel):
    content: list[_Block]
    stop_reason: str | None = None
    usage: _Usage = _Usage()


class Claude:
    def __init__(self, model: ModelSettings) -> None:
        self._model = model
        self.transport = Transport(
            model, key_header="x-api-key", headers={"anthropic-version": API_VERSION}
        )
        self._api = f"{model.url.rstrip('/').removesuffix('/v1')}/v1"
        self.chat_url = f"{self._api}/messages"

    def probe(self) -> Server:
        # The list of models leaves out their aliases, which this route resolves.
        url = f"{self._api}/models/{quote(self._model.name, safe='')}"
        try:
            details = parse_response(self.transport.send(url, None, PROBE_SECONDS), _ModelDetails)
        except CallFailed as failure:
            if failure.failure != "missing_model":
                raise
            return Server(listed=False)
        return Server(
            listed=True,
            window=details.max_input_tokens or None,
            most_output=details.max_tokens or None,
            service=_SERVICE,
        )

    def count(self, server: Server, text: str) -> None:
        """Its route for counting would send the text away before the call is in the ledger."""

    def request(
        self, server: Server, messages: list[Json], schema: Json, context: int, output: int
    ) -> Json:
        instructions, *turns = messages
        schema = _with_a_choice_last(portable_schema(schema))
        return {
            "model": self._model.name,
            "system": instructions["content"],
            "messages": turns,
            _SERVICE.output_field: output,
            "output_config": {"format": {"type": "json_schema", "schema": schema}},
        }

    def completion(self, response: Response) -> Completion:
        message = parse_response(response, _Message)
        cut = message.stop_reason in ("max_tokens", "model_context_window_exceeded")
        finished = cut or message.stop_reason in ("end_turn", None)
        texts = [block.text for block in message.content if block.type == "text"]
        return Completion(
            content=texts[-1] if texts else "",
            cut=cut,
            input_tokens=message.usage.input_tokens,
            output_tokens=message.usage.output_tokens,
            refusal=None if finished else message.stop_reason,
            any_case=True,
        )


def _with_a_choice_last(schema: Json, *, in_list: bool = False) -> Json:
    """End each item of a list with one of its choices, if it has any.

    Claude's documentation warns that a list whose items end in free text may stop after the first.
    """
    if "items" in schema:
        return schema | {"items": _with_a_choice_last(schema["items"], in_list=True)}
    if "properties" not in schema:
        return schema
    properties = {name: _with_a_choice_last(part) for name, part in schema["properties"].items()}
    choices = [name for name, part in properties.items() if "enum" in part]
    if in_list and choices and list(properties.values())[-1] == {"type": "string"}:
        properties[choices[-1]] = properties.pop(choices[-1])
    return schema | {"properties": properties, "required": list(properties)}

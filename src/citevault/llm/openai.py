"""The client for the OpenAI-compatible API of vLLM, llama.cpp, LM Studio and hosted services."""

from contextlib import suppress

from pydantic import BaseModel, Field

from citevault.llm import output as outputs
from citevault.llm import sizes
from citevault.llm.client import PROBE_SECONDS, Completion, Json, Server, encode_body
from citevault.llm.failures import CallFailed
from citevault.llm.prompt import portable_schema
from citevault.llm.responses import parse_response
from citevault.llm.transport import Response, Transport
from citevault.settings import ModelSettings
from citevault.settings.services import SERVICES, UNNAMED

# OpenRouter lists hundreds of models, each with a description.
LISTING_BYTES = 20_000_000
_BY_OWNER = {service.owned_by: service for service in SERVICES.values() if service.owned_by}


class _Meta(BaseModel):
    n_ctx: int | None = None


class _Provider(BaseModel):
    max_completion_tokens: int | None = None


class _Listed(BaseModel):
    id: str
    owned_by: str | None = None
    max_model_len: int | None = None  # vLLM
    meta: _Meta | None = None  # llama.cpp
    loaded_context_length: int | None = None  # LM Studio
    context_length: int | None = None  # OpenRouter
    top_provider: _Provider | None = None  # OpenRouter

    @property
    def loaded_window(self) -> int | None:
        llamacpp_window = self.meta.n_ctx if self.meta else None
        return self.max_model_len or llamacpp_window or self.loaded_context_length or None


class _Models(BaseModel):
    data: list[_Listed]
    has_more: bool = False


class _Tokens(BaseModel):
    tokens: list[int]


class _Message(BaseModel):
    content: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None
    refusal: str | None = None

    @property
    def reply(self) -> str:
        if self.content and self.content.strip():
            return self.content
        # LM Studio and vLLM may apply the schema to the thinking, and leave the JSON there.
        thinking = outputs.unwrapped(self.reasoning_content or self.reasoning or "")
        return thinking if thinking.startswith("{") else ""


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None

    @property
    def output_tokens(self) -> int | None:
        if self.total_tokens and self.prompt_tokens:  # Gemini counts thinking only in the total
            return max(self.total_tokens - self.prompt_tokens, self.completion_tokens or 0)
        return self.completion_tokens


class _Chat(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class OpenAI:
    def __init__(self, model: ModelSettings) -> None:
        self._model = model
        self.transport = Transport(model)
        self._api = model.url.rstrip("/")
        self._root = self._api.removesuffix("/v1")
        self.chat_url = f"{self._api}/chat/completions"

    def probe(self) -> Server:
        listing = self._list(f"{self._api}/models")
        entry = self._find(listing.data)
        if not entry:
            return Server(listed=None if listing.has_more else False)
        said = Server(service=_BY_OWNER.get(entry.owned_by or "", UNNAMED))
        service = sizes.service_of(self._model, said)
        if service.details_path:
            with suppress(CallFailed):
                entry = self._find(self._list(self._root + service.details_path).data) or entry
        return Server(
            listed=True,
            loaded=True if entry.loaded_window and service.owned_by else None,
            window=entry.loaded_window or entry.context_length or None,
            service=service,
            most_output=entry.top_provider.max_completion_tokens if entry.top_provider else None,
            may_think=service.fields.get("reasoning_effort") != "none",
        )

    def count(self, server: Server, text: str) -> int | None:
        if field := server.service.tokenize_field:
            url = f"{self._root}/tokenize"
            body = encode_body({"model": self._model.name, field: text})
            with suppress(CallFailed):
                response = self.transport.send(url, body, PROBE_SECONDS)
                return len(parse_response(response, _Tokens).tokens)
        return None

    def request(
        self, server: Server, messages: list[Json], schema: Json, context: int, output: int
    ) -> Json:
        service = sizes.service_of(self._model, server)
        if not service.takes_bounds:
            schema = portable_schema(schema)
        return {
            "model": self._model.name,
            "messages": messages,
            "stream": False,
            service.output_field: output,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": schema},
            },
            **service.fields,
        }

    def completion(self, response: Response) -> Completion:
        chat = parse_response(response, _Chat)
        choice = chat.choices[0]
        usage = chat.usage or _Usage()
        refusal = choice.message.refusal
        if (choice.finish_reason or "").startswith(("content_filter", "error")):
            refusal = refusal or choice.finish_reason
        return Completion(
            content=choice.message.reply,
            cut=choice.finish_reason == "length",
            input_tokens=usage.prompt_tokens,
            output_tokens=usage.output_tokens,
            refusal=refusal,
        )

    def _list(self, url: str) -> _Models:
        return parse_response(self.transport.send(url, None, PROBE_SECONDS, LISTING_BYTES), _Models)

    def _find(self, listing: list[_Listed]) -> _Listed | None:
        name = self._model.name
        by_id = {entry.id: entry for entry in listing}
        # As Ollama and Gemini list it.
        spellings = [name, f"{name}:latest", f"models/{name}"]
        if "/" in name:  # OpenRouter lists a model without a routing suffix such as ":nitro"
            spellings.append(name.partition(":")[0])
        for spelling in spellings:
            if spelling in by_id:
                return by_id[spelling]
        if len(listing) == 1 and listing[0].owned_by == "llamacpp":
            return listing[0]  # it answers to any name
        return None

"""The client for the OpenAI-compatible API of vLLM, llama.cpp, LM Studio and hosted services."""

from contextlib import suppress

from pydantic import BaseModel, Field

from citevault.llm.client import (
    PROBE_SECONDS,
    Completion,
    Json,
    Server,
    encode_body,
    parse_response,
)
from citevault.llm.failures import CallFailed
from citevault.llm.transport import Response, Transport
from citevault.settings import ModelSettings

# These serve only what they have loaded, and offer /tokenize, each with its own name for the text.
_TOKENIZE_FIELD = {"vllm": "prompt", "llamacpp": "content"}


class _Meta(BaseModel):
    n_ctx: int | None = None


class _Listed(BaseModel):
    id: str
    owned_by: str | None = None
    max_model_len: int | None = None
    meta: _Meta | None = None


class _Models(BaseModel):
    data: list[_Listed]


class _Tokens(BaseModel):
    tokens: list[int]


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Chat(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class OpenAI:
    def __init__(self, model: ModelSettings) -> None:
        self._model = model
        self.transport = Transport(model)
        self._api = model.url.rstrip("/")
        self.chat_url = f"{self._api}/chat/completions"

    def probe(self) -> Server:
        response = self.transport.send(f"{self._api}/models", None, PROBE_SECONDS)
        listing = parse_response(response, _Models).data
        names = (self._model.name, f"{self._model.name}:latest")
        entry = next((entry for entry in listing if entry.id in names), None)
        if not entry and len(listing) == 1 and listing[0].owned_by == "llamacpp":
            entry = listing[0]  # it answers to any name
        if not entry:
            return Server(listed=False)
        llamacpp_window = entry.meta.n_ctx if entry.meta else None
        window = entry.max_model_len or llamacpp_window or None
        loaded = True if window and entry.owned_by in _TOKENIZE_FIELD else None
        return Server(listed=True, loaded=loaded, window=window, owned_by=entry.owned_by)

    def count(self, server: Server, text: str) -> int | None:
        if field := _TOKENIZE_FIELD.get(server.owned_by or ""):
            url = f"{self._api.removesuffix('/v1')}/tokenize"
            body = encode_body({"model": self._model.name, field: text})
            with suppress(CallFailed):
                response = self.transport.send(url, body, PROBE_SECONDS)
                return len(parse_response(response, _Tokens).tokens)
        return None

    def request(
        self, server: Server, messages: list[Json], schema: Json, context: int, output: int
    ) -> Json:
        return {
            "model": self._model.name,
            "messages": messages,
            "stream": False,
            "temperature": 0,
            "max_tokens": output,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": schema},
            },
            **self._no_thinking(server),
        }

    def completion(self, response: Response) -> Completion:
        chat = parse_response(response, _Chat)
        choice = chat.choices[0]
        usage = chat.usage or _Usage()
        return Completion(
            content=choice.message.content or "",
            cut=choice.finish_reason == "length",
            input_tokens=usage.prompt_tokens,
            output_tokens=usage.completion_tokens,
        )

    def _no_thinking(self, server: Server) -> Json:
        """Return the request fields that turn thinking off on this server."""
        if server.owned_by == "library":  # Ollama's name for itself here
            return {"reasoning_effort": "none"}
        # A hosted service may reject a field that it does not know.
        hosted = self._api.lower().startswith("https") and server.owned_by not in _TOKENIZE_FIELD
        return {} if hosted else {"chat_template_kwargs": {"enable_thinking": False}}

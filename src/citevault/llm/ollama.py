"""The client for Ollama's own API, which (unlike /v1) can set the context and forbid truncation."""

from contextlib import suppress

from pydantic import BaseModel, Field

from citevault.llm import sizes
from citevault.llm.client import PROBE_SECONDS, Completion, Json, Server, encode_body
from citevault.llm.failures import CallFailed
from citevault.llm.responses import parse_response
from citevault.llm.transport import Response, Transport
from citevault.settings import ModelSettings
from citevault.settings.services import SERVICES


class _Thinking(BaseModel):
    values: list[bool | str] = Field(default_factory=list)


class _ModelDetails(BaseModel):
    model_info: Json = Field(default_factory=dict)
    thinking: _Thinking | None = None

    @property
    def largest_window(self) -> int | None:
        architecture = self.model_info.get("general.architecture")
        window = self.model_info.get(f"{architecture}.context_length")
        return window if isinstance(window, int) else None


class _Listed(BaseModel):
    name: str
    digest: str | None = None
    context_length: int | None = None
    remote_host: str | None = None


class _Models(BaseModel):
    models: list[_Listed]


class _Message(BaseModel):
    content: str = ""


class _Chat(BaseModel):
    message: _Message
    done: bool = True
    done_reason: str | None = None
    prompt_eval_count: int | None = None
    eval_count: int | None = None


class Ollama:
    def __init__(self, model: ModelSettings) -> None:
        self._model = model
        self.transport = Transport(model)
        self._api = f"{model.url.rstrip('/').removesuffix('/v1')}/api"
        self.chat_url = f"{self._api}/chat"
        self._details: dict[str | None, _ModelDetails] = {}

    def probe(self) -> Server:
        installed = self._find_in_list("tags")
        if not installed:
            return Server(listed=False, loaded=False)
        try:
            running = self._find_in_list("ps")
            loaded = running is not None
        except CallFailed:  # a proxy in front may not pass this route on
            running = loaded = None
        digest = installed.digest
        if digest:
            digest = f"sha256:{digest.removeprefix('sha256:')}"
        # Ollama sets aside memory for the whole window, so a model's largest is not the default.
        window = self._model.context or sizes.default_context(self._model)
        self._fetch_details(digest)
        if largest := self._details.get(digest, _ModelDetails()).largest_window:
            window = min(window, largest)
        return Server(
            listed=True,
            loaded=loaded,
            window=window,
            digest=digest,
            loaded_window=running.context_length if running else None,
            relayed=bool(installed.remote_host),
            service=SERVICES["ollama"],
            may_think=bool(self._least_thinking(digest)),
        )

    def count(self, server: Server, text: str) -> None:
        """Ollama has no route to its tokenizer."""

    def request(
        self, server: Server, messages: list[Json], schema: Json, context: int, output: int
    ) -> Json:
        return {
            "model": self._model.name,
            "messages": messages,
            "stream": False,
            "format": schema,
            "think": self._least_thinking(server.digest),
            # No "shift": one that differs from another client's loads the model again.
            "truncate": False,
            # The same window in every call, since a change loads the model again.
            "options": {"temperature": 0, "num_ctx": context, "num_predict": output},
        }

    def completion(self, response: Response) -> Completion:
        chat = parse_response(response, _Chat)
        cut = chat.done_reason == "length" or not chat.done
        return Completion(
            content=chat.message.content,
            cut=cut,
            input_tokens=chat.prompt_eval_count,
            output_tokens=chat.eval_count,
        )

    def _fetch_details(self, digest: str | None) -> None:
        """Ask about the model once for each digest, since Ollama reads its file to answer."""
        if digest not in self._details:
            body = encode_body({"model": self._model.name})
            with suppress(CallFailed):
                response = self.transport.send(f"{self._api}/show", body, PROBE_SECONDS)
                self._details[digest] = parse_response(response, _ModelDetails)

    def _least_thinking(self, digest: str | None) -> bool | str:
        """Return False, or the lowest level of a model whose thinking cannot be turned off."""
        details = self._details.get(digest, _ModelDetails())
        if details.thinking and details.thinking.values:
            values = details.thinking.values
            if False in values:
                return False
            return "low" if "low" in values else values[0]
        # An older Ollama lists no values. Given false, gpt-oss writes nothing.
        architecture = details.model_info.get("general.architecture")
        is_gpt_oss = architecture in ("gptoss", "gpt-oss") or "gpt-oss" in self._model.name
        return "low" if is_gpt_oss else False

    def _find_in_list(self, route: str) -> _Listed | None:
        response = self.transport.send(f"{self._api}/{route}", None, PROBE_SECONDS)
        listing = parse_response(response, _Models)
        names = (self._model.name.lower(), f"{self._model.name.lower()}:latest")
        return next((entry for entry in listing.models if entry.name.lower() in names), None)

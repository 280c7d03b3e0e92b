"""The client for Ollama's own API, which (unlike /v1) can set the context and forbid truncation."""

from contextlib import suppress

from pydantic import BaseModel

from citevault.llm.client import (
    DEFAULT_CONTEXT,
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


class _ModelDetails(BaseModel):
    model_info: Json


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
        self._api = f"{model.url.rstrip('/')}/api"
        self.chat_url = f"{self._api}/chat"
        self._windows: dict[str, int | None] = {}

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
        window = self._model.context or DEFAULT_CONTEXT
        if largest := self._largest_window(digest):
            window = min(window, largest)
        return Server(
            listed=True,
            loaded=loaded,
            window=window,
            digest=digest,
            loaded_window=running.context_length if running else None,
            relayed=bool(installed.remote_host),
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
            "think": False,
            "truncate": False,
            "shift": False,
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

    def _largest_window(self, digest: str | None) -> int | None:
        """Return the model's largest context. Cached, since Ollama reads its file to answer."""
        if digest and digest not in self._windows:
            body = encode_body({"model": self._model.name})
            with suppress(CallFailed):
                response = self.transport.send(f"{self._api}/show", body, PROBE_SECONDS)
                info = parse_response(response, _ModelDetails).model_info
                window = info.get(f"{info.get('general.architecture')}.context_length")
                self._windows[digest] = window if isinstance(window, int) else None
        return self._windows.get(digest or "")

    def _find_in_list(self, route: str) -> _Listed | None:
        response = self.transport.send(f"{self._api}/{route}", None, PROBE_SECONDS)
        listing = parse_response(response, _Models)
        names = (self._model.name.lower(), f"{self._model.name.lower()}:latest")
        return next((entry for entry in listing.models if entry.name.lower() in names), None)

"""Ollama's own API, which unlike its /v1 can be told the window and not to cut the input."""

from contextlib import suppress

from pydantic import BaseModel

from citevault.llm.client import (
    DEFAULT_CONTEXT,
    PROBE_SECONDS,
    Completion,
    Json,
    Server,
    encoded,
    parsed,
)
from citevault.llm.failures import CallFailed
from citevault.llm.transport import Response, Transport
from citevault.settings import ModelSettings


class _Shown(BaseModel):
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
        installed = self._entry("tags")
        if not installed:
            return Server(listed=False, loaded=False)
        loaded, running = None, None
        with suppress(CallFailed):  # a proxy in front may not pass this route on
            loaded = bool(running := self._entry("ps"))
        # Ollama sets aside memory for the whole window, so a model's largest is not the default.
        wanted = self._model.context or DEFAULT_CONTEXT
        digest = installed.digest and f"sha256:{installed.digest.removeprefix('sha256:')}"
        return Server(
            *(True, loaded, min(wanted, self._largest_window(digest) or wanted), digest),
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
        chat = parsed(response, _Chat)
        cut = chat.done_reason == "length" or not chat.done
        return Completion(chat.message.content, cut, chat.prompt_eval_count, chat.eval_count)

    def _largest_window(self, digest: str | None) -> int | None:
        """Asked once for each digest, since Ollama reads the model's file to answer."""
        if digest and digest not in self._windows:
            body = encoded({"model": self._model.name})
            with suppress(CallFailed):
                response = self.transport.send(f"{self._api}/show", body, PROBE_SECONDS)
                info = parsed(response, _Shown).model_info
                window = info.get(f"{info.get('general.architecture')}.context_length")
                self._windows[digest] = window if isinstance(window, int) else None
        return self._windows.get(digest or "")

    def _entry(self, route: str) -> _Listed | None:
        listing = parsed(self.transport.send(f"{self._api}/{route}", None, PROBE_SECONDS), _Models)
        names = (self._model.name.lower(), f"{self._model.name.lower()}:latest")
        return next((entry for entry in listing.models if entry.name.lower() in names), None)

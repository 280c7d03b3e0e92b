"""The interface that a client of a model server implements."""

import json
from dataclasses import dataclass
from typing import Any, Protocol

from citevault.llm.transport import Response, Transport
from citevault.settings.services import UNNAMED, Service

Json = dict[str, Any]

PROBE_SECONDS = 5


@dataclass(frozen=True)
class Server:
    """What a server reports about a model without running it. None means "not reported"."""

    listed: bool | None = None
    loaded: bool | None = None
    window: int | None = None
    digest: str | None = None
    service: Service = UNNAMED
    """The service that it says it is."""
    most_output: int | None = None
    """The largest output limit that it accepts."""
    may_think: bool = True
    """False if its thinking is known to be turned off."""
    loaded_window: int | None = None
    """The context size it is loaded with. Asking for another size reloads the model."""
    relayed: bool = False
    """Whether the server passes its calls on to another machine."""


@dataclass(frozen=True)
class Completion:
    content: str
    cut: bool
    """Whether the output stopped at its length limit."""
    input_tokens: int | None
    output_tokens: int | None
    refusal: str | None = None
    """Why the model or its service would not finish, in the service's words."""
    any_case: bool = False
    """Whether the service holds the model to a schema's choices but not to their capitals."""


class Client(Protocol):
    chat_url: str
    transport: Transport

    def probe(self) -> Server:
        """Ask the server about the model, without running it."""

    def count(self, server: Server, text: str) -> int | None:
        """Count tokens with the server's tokenizer. None if it offers none."""

    def request(
        self, server: Server, messages: list[Json], schema: Json, context: int, output: int
    ) -> Json:
        """Build the body of a chat request. `context` and `output` are in tokens."""

    def completion(self, response: Response) -> Completion:
        """Parse the response to a chat request, or raise `CallFailed`."""


def encode_body(body: Json) -> bytes:
    return json.dumps(body, ensure_ascii=False, default=str).encode()

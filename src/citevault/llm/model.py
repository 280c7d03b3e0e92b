"""One role's model, and the one way to call it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from citevault.evidence import token_estimate
from citevault.evidence.source import digest_of
from citevault.llm import ledger, output, queue
from citevault.llm.call_limits import Terms, enforced
from citevault.llm.client import DEFAULT_CONTEXT, Client, Json, Server, encoded
from citevault.llm.failures import CallFailed
from citevault.llm.prompt import Output, Prompt, schema_of
from citevault.llm.transport import RESPONSE_BYTES, Response
from citevault.settings import Role, Settings
from citevault.store import Database, liveness

Shape = TypeVar("Shape", bound=Output)

MAX_OUTPUT = 2048
# For the markers that a chat template puts around the messages.
FRAME_TOKENS = 48
LONGEST_PAUSE = 30
# As `ollama list` shows it.
SHORT_DIGEST = 12


@dataclass(frozen=True)
class Reply(Generic[Shape]):
    output: Shape
    call: int
    usage: ledger.Usage


@dataclass(frozen=True)
class _Request:
    entry: ledger.Entry
    prompt: Prompt
    body: bytes
    seconds: float
    refusal: CallFailed | None = None
    terms: Terms | None = None


class Model:
    def __init__(
        self, db: Database, vault: Settings, principal: str, role: Role, client: Client
    ) -> None:
        self._db, self._vault, self._principal, self._client = db, vault, principal, client
        # What became of a call is recorded even if its job was stopped meanwhile.
        self._record = db.acting(None)
        self.role = role
        self.settings = settings = vault.require_model(role)
        # Not every server lists its models, so a failed probe stops no call.
        self.server, self.probe_failure = self._probe()
        self.context = min(
            filter(None, [settings.context, self.server.window]), default=DEFAULT_CONTEXT
        )
        self._output = settings.max_output or min(MAX_OUTPUT, self.context // 4)
        self.slots = vault.slots(settings.endpoint)
        self._has_tokenizer = True

    def counted(self, text: str) -> int | None:
        """None if the server offers no tokenizer."""
        counted = self._client.count(self.server, text) if self._has_tokenizer else None
        self._has_tokenizer = counted is not None
        return counted

    def count(self, text: str) -> int:
        counted = self.counted(text)
        return token_estimate.estimate(text) if counted is None else counted

    def room(self, *texts: str) -> int:
        """The tokens that are left for more input, once these and the output are allowed for."""
        return self.context - self._output - FRAME_TOKENS - self.count("\n".join(texts))

    def fitting(self, blocks: Sequence[str], room: int) -> dict[int, int]:
        """The sizes, by position, of the whole blocks that fit, earlier ones first."""
        kept: dict[int, int] = {}
        for position, block in enumerate(blocks):
            if (size := self.count(f"{block}\n\n")) <= room:
                kept[position] = size
                room -= size
        return kept

    def call(
        self,
        prompt: Prompt,
        shape: type[Shape],
        *,
        purpose: str,
        priority: queue.Priority,
        attempts: int = 1,
        reuse: bool = False,
        seconds: float | None = None,
    ) -> Reply[Shape]:
        """Each attempt is a row in the ledger; only a retryable failure gets another.

        With `reuse`, a retained response to the same input is returned instead.
        `seconds` shortens the time that it may wait, and again run.
        """
        request = self._request(prompt, shape, purpose, priority)
        request = replace(request, seconds=min(request.seconds, seconds or request.seconds))
        claimed = ledger.claimed_by_earlier_attempt(self._db, request.entry)
        may_reuse = (reuse or claimed) and not self.pin_failure(self.server)
        if may_reuse and (earlier := ledger.completed_before(self._db, request.entry)):
            completion = self._client.completion(Response(200, earlier["response"]))
            return Reply(output.read(completion, shape), earlier["id"], ledger.Usage())
        if claimed:
            message = f"Call {claimed['id']} had this input before the job was interrupted."
            request = replace(request, refusal=CallFailed("not_repeated", message))
        for attempt in range(1, attempts):
            try:
                return self._attempt(request, shape)
            except CallFailed as failure:
                if not failure.retryable or failure.retry_after > LONGEST_PAUSE:
                    raise
                time.sleep(failure.retry_after or attempt)
        return self._attempt(request, shape)

    def call_once(
        self, prompt: Prompt, shape: type[Shape], purpose: str, terms: Terms
    ) -> Reply[Shape]:
        """The caller has seen to it that the prompt fits."""
        request = self._request(prompt, shape, purpose, "chat", terms)
        return self._attempt(replace(request, seconds=_left(terms)), shape)

    def pin_failure(self, server: Server) -> CallFailed | None:
        pinned = (self.settings.digest or "").lower().removeprefix("sha256:")
        actual = (server.digest or "").removeprefix("sha256:")
        if not pinned or pinned in (actual, actual[:SHORT_DIGEST]):
            return None
        has = f"the server has {server.digest}" if actual else "the server gives no digest for it"
        return CallFailed("digest_mismatch", f"{self.settings.name} is pinned, and {has}.")

    def _probe(self) -> tuple[Server, CallFailed | None]:
        try:
            return self._client.probe(), None
        except CallFailed as failure:
            return Server(), failure

    def _request(
        self,
        prompt: Prompt,
        shape: type[Output],
        purpose: str,
        priority: queue.Priority,
        terms: Terms | None = None,
    ) -> _Request:
        messages: list[Json] = [
            {"role": "system", "content": prompt.instructions},
            {"role": "user", "content": prompt.material},
        ]
        sizes = (terms.window, terms.output) if terms else (self.context, self._output)
        ours = self._client.request(self.server, messages, schema_of(shape, prompt.choices), *sizes)
        fields = {**ours}
        for key, value in self.settings.extra.items():
            both = isinstance(value, dict) and isinstance(fields.get(key), dict)
            fields[key] = fields[key] | value if both else value
        fields = {key: value for key, value in fields.items() if key not in self.settings.omit}
        body = encoded(enforced(ours, fields) if terms else fields)
        entry = ledger.Entry(
            *(self._principal, purpose, self.role, priority),
            *(self.settings.endpoint, self.settings.name, self.server.digest),
            *(prompt.template_digest, digest_of(body.decode())),
        )
        seconds = getattr(self._vault.queue, f"{priority}_seconds")
        return _Request(entry, prompt, body, seconds, terms=terms)

    def _attempt(self, request: _Request, shape: type[Shape]) -> Reply[Shape]:
        prompt, terms, usage = request.prompt, request.terms, ledger.Usage()
        refusal = None if terms else request.refusal or self._refusal(prompt)
        with liveness.present(self._db) as holder:
            with self._db.write() as tx:
                ledger.prune(tx, self._vault.store.keep_calls_days)
                call = ledger.enter(
                    tx, request.entry, request.body, prompt.sources, holder, request.seconds
                )
                ticket = queue.Ticket(
                    call,
                    self.settings.endpoint,
                    self.slots,
                    request.seconds,
                    terms.at_claim if terms else None,
                )
                claimed = not refusal and queue.claim(tx, ticket)
            try:
                if refusal:
                    raise refusal
                if not claimed:
                    queue.wait(self._db, ticket)
                    if terms:
                        terms.after_wait()
                completion = self._client.completion(self._send(call, request))
                usage = output.usage(completion, self.settings)
                output.check_usage(completion, prompt, terms.window if terms else self.context)
                reply = Reply(output.read(completion, shape), call, usage)
            except CallFailed as failure:
                with self._record.write() as tx:
                    ledger.finish_call(tx, call, failure, usage)
                failure.call = call
                raise
            except BaseException:  # such as Ctrl-C
                with self._record.write() as tx:
                    ledger.give_up(tx, call)
                raise
            with self._record.write() as tx:
                ledger.finish_call(tx, call, None, usage)
        return reply

    def _refusal(self, prompt: Prompt) -> CallFailed | None:
        if (room := self.room(prompt.instructions, prompt.material)) < 0:
            return CallFailed(
                "too_long",
                f"The input is {-room:,} tokens too long for a window of {self.context:,},"
                f" of which {self._output:,} are kept for the output.",
            )
        return None

    def _send(self, call: int, request: _Request) -> Response:
        if self.settings.digest:  # asked again, since the wait may have been long
            server, failure = self._probe()
            if failure and failure.outcome == "not_sent":
                raise failure
            if mismatch := self.pin_failure(server):
                raise mismatch
        began = time.monotonic()
        terms = request.terms
        limits = (
            (_left(terms), terms.response_bytes) if terms else (request.seconds, RESPONSE_BYTES)
        )
        response = self._client.transport.send(self._client.chat_url, request.body, *limits)
        took = time.monotonic() - began
        if not ledger.retain(self._record, call, response.status, response.body, took):
            raise CallFailed("interrupted", "The response came after the call was given up on.")
        return response


def _left(terms: Terms) -> float:
    return max(round(terms.until - time.monotonic(), 1), 0.1)

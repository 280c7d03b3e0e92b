"""Call one role's model: record the call, wait for its turn, send it and read the reply."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from citevault.evidence import token_estimate
from citevault.evidence.source import digest_of
from citevault.llm import adjustments, backoff, ledger, output, queue, sizes, tasks
from citevault.llm.call_limits import CallLimits, restore_fixed_fields
from citevault.llm.client import Client, Server, encode_body
from citevault.llm.failures import CallFailed
from citevault.llm.prompt import Output, Prompt, schema_of
from citevault.llm.transport import RESPONSE_BYTES, Response
from citevault.settings import Role, Settings
from citevault.store import Database, Transaction, liveness

Shape = TypeVar("Shape", bound=Output)

# For the markers that a chat template puts around the messages.
FRAME_TOKENS = 48
# The length of a digest as `ollama list` shows it.
SHORT_DIGEST = 12


@dataclass(frozen=True)
class Reply(Generic[Shape]):
    output: Shape
    call: int
    usage: ledger.Usage
    model: str
    """Who answered: the model's name, or `agent:NAME`."""
    independent: bool
    """False if an agent judged its own work. A server's model remembers no earlier call."""


@dataclass(frozen=True)
class Request:
    entry: ledger.Entry
    prompt: Prompt
    body: bytes
    seconds: float
    refusal: CallFailed | None = None
    """If set, the call is recorded with this failure and is not sent."""
    limits: CallLimits | None = None


class Model:
    def __init__(
        self, db: Database, settings: Settings, principal: str, role: Role, client: Client
    ) -> None:
        self._db = db
        # Not tied to a job, so that a call's outcome is recorded even if its job was stopped.
        self._ledger_db = db.acting(None)
        self._vault_settings = settings
        self._principal = principal
        self._client = client
        self.role = role
        self.settings = settings.require_model(role)
        # Not every server lists its models, so a failed probe stops no call.
        self.server, self.probe_failure = self._probe()
        self.context = sizes.context(self.settings, self.server)
        self._output_tokens = self.settings.max_output or min(sizes.MAX_OUTPUT, self.context // 4)
        self.slots = settings.slots(self.settings.endpoint)
        self._has_tokenizer = True
        self._stayed_busy = False

    def count_exactly(self, text: str) -> int | None:
        """Count tokens with the server's tokenizer. None if it offers none."""
        tokens = self._client.count(self.server, text) if self._has_tokenizer else None
        self._has_tokenizer = tokens is not None
        return tokens

    def count(self, text: str) -> int:
        """Count tokens exactly if the server can, and estimate them otherwise."""
        tokens = self.count_exactly(text)
        return token_estimate.estimate(text) if tokens is None else tokens

    def room(self, *texts: str) -> int:
        """Return how many tokens are left for more input, after these texts and the output."""
        return self.context - self._output_tokens - FRAME_TOKENS - self.count("\n".join(texts))

    def fitting(self, blocks: Sequence[str], room: int) -> dict[int, int]:
        """Pick the whole blocks that fit, earlier ones first. Returns their sizes by position."""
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
        """Send the prompt and return the output as `shape`, or raise `CallFailed`.

        Each attempt is a row in the ledger, and only a retryable failure gets another attempt.
        A call that a busy server turns away does not count as one.
        With `reuse`, a stored response to the same input is returned if there is one.
        `seconds` shortens both the time that the call may wait and the time that it may run.
        """
        request = self._request(prompt, shape, purpose, priority)
        if seconds:
            request = replace(request, seconds=min(request.seconds, seconds))
        interrupted = ledger.claimed_by_earlier_attempt(self._db, request.entry)
        if (reuse or interrupted) and not self.pin_failure(self.server):
            earlier = ledger.completed_before(self._db, request.entry)
            if earlier:
                completion = self._client.completion(Response(200, earlier["response"]))
                parsed = output.read(completion, shape, prompt)
                reply = self._reply(parsed, earlier["id"], ledger.Usage(), prompt)
                if reply.independent or interrupted:  # or else another agent gets its chance
                    return reply
        if interrupted:
            message = f"Call {interrupted['id']} had this input before the job was interrupted."
            request = replace(request, refusal=CallFailed("not_repeated", message))
        is_answer = priority == "chat"
        patience = backoff.ANSWER_PATIENCE_SECONDS if is_answer else backoff.PATIENCE_SECONDS
        patience = min(patience, request.seconds)
        for attempt in range(1, attempts):
            try:
                return self._attempt_when_free(request, shape, patience)
            except CallFailed as failure:
                if not failure.retryable:
                    raise
                time.sleep(attempt)
        return self._attempt_when_free(request, shape, patience)

    def call_once(
        self, prompt: Prompt, shape: type[Shape], purpose: str, limits: CallLimits
    ) -> Reply[Shape]:
        """Have the model run at most once, under `limits`. The caller has checked that it fits."""
        request = self._request(prompt, shape, purpose, "chat", limits)
        # Half of the time is kept for the model to run in.
        patience = 0 if limits.fixed else limits.seconds_left() / 2
        return self._attempt_when_free(request, shape, patience)

    def unready(self) -> CallFailed | None:
        """Say why, going by what its server reports, the model cannot be relied on."""
        failure = self.probe_failure
        # A server need not have a route that lists its models, and a busy one is waited for.
        if failure and failure.failure not in ("wrong_url", "rejected") and not failure.is_busy:
            return failure
        if self.server.listed is False:
            return CallFailed("missing_model", f"The server does not list {self.settings.name}.")
        return self.pin_failure(self.server)

    def pin_failure(self, server: Server) -> CallFailed | None:
        """Return a failure if the settings pin a digest that the server's model does not have."""
        pinned = (self.settings.digest or "").lower().removeprefix("sha256:")
        actual = (server.digest or "").removeprefix("sha256:")
        if not pinned or pinned in (actual, actual[:SHORT_DIGEST]):
            return None
        found = f"the server has {server.digest}" if actual else "the server gives no digest for it"
        return CallFailed("digest_mismatch", f"{self.settings.name} is pinned, and {found}.")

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
        limits: CallLimits | None = None,
    ) -> Request:
        body = self._body(prompt, shape, limits)
        entry = ledger.Entry(
            principal=self._principal,
            purpose=purpose,
            role=self.role,
            priority=priority,
            endpoint=self.settings.endpoint,
            model=self.settings.name,
            model_digest=self.server.digest,
            template_digest=prompt.template_digest,
            input_digest=digest_of(body.decode()),
        )
        seconds = queue.seconds_allowed(self._vault_settings, priority)
        return Request(entry=entry, prompt=prompt, body=body, seconds=seconds, limits=limits)

    def _body(self, prompt: Prompt, shape: type[Output], limits: CallLimits | None) -> bytes:
        """Build the request's body, and apply the `extra` and `omit` settings to it."""
        original = self._client.request(
            self.server,
            messages=[
                {"role": "system", "content": prompt.instructions},
                {"role": "user", "content": prompt.material},
            ],
            schema=schema_of(shape, prompt.choices),
            context=limits.context_tokens if limits else self.context,
            output=self._output_limit(prompt, limits),
        )
        fields = adjustments.adjusted(original, self.settings)
        if limits and limits.fixed:
            fields = restore_fixed_fields(original, fields)
        return encode_body(fields)

    def _output_limit(self, prompt: Prompt, limits: CallLimits | None) -> int:
        if limits and limits.fixed:
            return limits.output_tokens
        return sizes.output_limit(
            self.settings,
            self.server,
            reply=limits.output_tokens if limits else self._output_tokens,
            input_tokens=FRAME_TOKENS + self.count(f"{prompt.instructions}\n{prompt.material}"),
        )

    def _attempt_when_free(
        self, request: Request, shape: type[Shape], patience: float
    ) -> Reply[Shape]:
        """Make a call, and again while the server is busy, for up to `patience` seconds."""
        # Once a limit has outlasted one call, the rest of a long run does not wait for it again.
        pauses = backoff.Backoff(0 if self._stayed_busy else patience)
        self._stayed_busy = False
        while True:
            if request.limits:
                request = replace(request, seconds=request.limits.seconds_left())
            try:
                return self._attempt(request, shape)
            except CallFailed as failure:
                if failure.is_busy and pauses.pause(self._db, failure):
                    continue
                self._stayed_busy = failure.is_busy
                failure.hint = self._hint(failure, request, pauses.waited)
                raise

    def _hint(self, failure: CallFailed, request: Request, waited: float) -> str:
        """Say what to do about a failure, as far as the request and the settings tell."""
        if failure.failure == "rejected":
            return adjustments.advice(failure.message, json.loads(request.body), self.settings)
        hints = []
        if failure.is_busy and waited:
            hints.append(f"It was tried again for {waited:.0f} seconds.")
        if failure.is_busy and failure.retry_after:
            hints.append(f"It asks for a pause of {failure.retry_after:,} seconds.")
        hints.append(failure.hint)
        if failure.is_busy and self.slots > 1:
            hints.append("A lower concurrency may help.")
        return " ".join(hints)

    def _attempt(self, request: Request, shape: type[Shape]) -> Reply[Shape]:
        """Make one call, and record its outcome however it ends."""
        limits = request.limits
        refusal = None if limits else (request.refusal or self._length_failure(request.prompt))
        usage = ledger.Usage()
        with liveness.present(self._db) as holder:
            with self._db.write() as tx:
                ticket = self._join_queue(tx, request, holder)
                claimed = not refusal and queue.claim(tx, ticket)
            call = ticket.call
            try:
                if refusal:
                    raise refusal
                if not claimed:
                    queue.wait(self._db, ticket)
                    if limits:
                        limits.after_wait()
                completion = self._client.completion(self._send(call, request))
                usage = output.usage(completion, self.settings)
                context = limits.context_tokens if limits else self.context
                output.check_usage(completion, request.prompt, context)
                if self.server.window:
                    output.check_not_shifted(completion, max(context, self.server.window))
                parsed = output.read(completion, shape, request.prompt)
                reply = self._reply(parsed, call, usage, request.prompt)
            except CallFailed as failure:
                with self._ledger_db.write() as tx:
                    ledger.finish_call(tx, call, failure, usage)
                failure.call = call
                raise
            except BaseException:  # such as Ctrl-C
                with self._ledger_db.write() as tx:
                    ledger.give_up(tx, call)
                raise
            with self._ledger_db.write() as tx:
                ledger.finish_call(tx, call, None, usage)
        return reply

    def _reply(self, parsed: Shape, call: int, usage: ledger.Usage, prompt: Prompt) -> Reply[Shape]:
        model = self._answered_by(call)
        is_own_work = tasks.names_agent(model) and model == prompt.author
        return Reply(
            output=parsed, call=call, usage=usage, model=model, independent=not is_own_work
        )

    def _answered_by(self, call: int) -> str:
        return self.settings.name

    def _join_queue(self, tx: Transaction, request: Request, holder: str) -> queue.Ticket:
        ledger.prune(tx, self._vault_settings.store.keep_calls_days)
        call = ledger.add_call(
            tx,
            request.entry,
            request=request.body,
            sources=request.prompt.sources,
            holder=holder,
            seconds=request.seconds,
        )
        return queue.Ticket(
            call=call,
            endpoint=self.settings.endpoint,
            slots=self.slots,
            seconds=request.seconds,
            at_claim=request.limits.at_claim if request.limits else None,
        )

    def _length_failure(self, prompt: Prompt) -> CallFailed | None:
        if (room := self.room(prompt.instructions, prompt.material)) < 0:
            return CallFailed(
                "too_long",
                f"The input is {-room:,} tokens too long for a window of {self.context:,},"
                f" of which {self._output_tokens:,} are kept for the output.",
            )
        return None

    def _send(self, call: int, request: Request) -> Response:
        """Send the request, and store the response before anything parses it."""
        if self.settings.digest:  # checked again, since the wait may have been long
            server, failure = self._probe()
            if failure and failure.outcome == "not_sent":
                raise failure
            if mismatch := self.pin_failure(server):
                raise mismatch
        started = time.monotonic()
        limits = request.limits
        response = self._client.transport.send(
            self._client.chat_url,
            request.body,
            seconds=limits.seconds_left() if limits else request.seconds,
            max_bytes=limits.response_bytes if limits else RESPONSE_BYTES,
        )
        elapsed = time.monotonic() - started
        if not ledger.store_response(
            self._ledger_db, call, response.status, response.body, elapsed
        ):
            raise CallFailed("interrupted", "The response came after the call was given up on.")
        return response

"""`citevault log`: list the calls to language models."""

import click

from citevault.cli.options import open_vault, shared_options
from citevault.cli.terminal import finish, local_time, say, say_wrapped
from citevault.llm.log import Call, CallRecord, Log

_COLOURS = {"failed": "red", "unknown": "red", "not_sent": "yellow"}


@click.command("log")
@click.argument("call", type=int, required=False)
@click.option("--limit", type=int, default=20, show_default=True, help="How many calls to list.")
@shared_options
def command(call: int | None, limit: int) -> int:
    """List the calls to language models, or show one with its request and response."""
    with open_vault() as vault:
        if call is None:
            return finish(vault.log(limit=limit), _show_log)
        return finish(vault.call_record(call), _show_record)


def _show_log(log: Log) -> None:
    for call in reversed(log.calls):
        _show_call(call)
    totals = log.totals
    cost = "" if totals.cost is None else f"; cost {totals.cost:.4f}"
    tokens = f"{totals.input_tokens:,} tokens in, {totals.output_tokens:,} out"
    say(f"Calls: {totals.calls:,}; {tokens}{cost}.", bold=True)


def _show_call(call: Call) -> None:
    line = f"{call.id:>5} {local_time(call.time)} {call.state:<9} {', '.join(_details(call))}"
    say(line, fg=_COLOURS.get(call.state))
    if call.failure:
        say_wrapped(f"{call.failure}: {call.message or ''}", " " * 6, dim=True)


def _details(call: Call) -> list[str]:
    details = [f"{call.purpose} for {call.principal}"]
    if call.model:
        details.append(call.model)
    if call.seconds is not None:
        details.append(f"{call.seconds:.1f} s")
    if (call.waited_seconds or 0) >= 0.1:
        details.append(f"waited {call.waited_seconds:.1f} s")
    if call.input_tokens is not None:
        details.append(f"{call.input_tokens}+{call.output_tokens or 0} tokens")
    if call.cost is not None:
        details.append(f"cost {call.cost:.4f}")
    if call.retry_of:
        details.append(f"repeats {call.retry_of}")
    return details


def _show_record(record: CallRecord) -> None:
    call = record.call
    _show_call(call)
    say(f"Model    {call.role} role at {call.endpoint}, {call.model_digest or 'with no digest'}")
    say(f"Template {call.template_digest}")
    say(f"Input    {call.input_digest}")
    say(f"Sources  {', '.join(record.sources)}")
    for name, body in (("Request", record.request), ("Response", record.response)):
        say(name, bold=True)
        say("None is retained." if body is None else body)

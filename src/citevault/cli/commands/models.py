"""`citevault models`: show the language models."""

import click

from citevault.cli.options import open_vault, shared_options
from citevault.cli.terminal import finish, say, say_wrapped
from citevault.llm.roles import ModelList

_LOADED = {True: "loaded", False: "not loaded", None: "does not say if it is loaded"}


@click.command("models")
@click.option(
    "--test", is_flag=True, help="Make one tiny call for each role, and say what to change."
)
@shared_options
def command(test: bool) -> int:
    """Show each role's language model, and whether it is ready. Only --test runs it."""
    with open_vault() as vault:
        result = vault.models(test=test)
    return finish(result, _show, ok=not any(model.problem for model in result.models))


def _show(result: ModelList) -> None:
    indent = " " * 9
    for model in result.models:
        if model.api == "agent":
            say(f"{model.role:<8} a connected agent", bold=True)
            say(f"{indent}its calls wait for kb_work; context {model.context:,}")
            continue
        service = model.service or model.api
        say(f"{model.role:<8} {model.name} at {model.url} ({service})", bold=True)
        state = f"answers; {_LOADED[model.loaded]}" if model.answers else "does not answer"
        say(f"{indent}{state}; context {model.context:,}; {model.concurrency} at a time")
        if model.digest:
            say(f"{indent}{model.digest}{' (pinned)' if model.pinned else ''}", dim=True)
        if model.test_call and not model.problem:
            say(f"{indent}The test passed (call {model.test_call}).", fg="green")
        if model.problem:
            say_wrapped(model.problem, indent, fg="red")
    if not result.models:
        say("No language model is set, so answers are quotes.")
        say("To set one, fill in [models.default] in the vault's citevault.toml.")

"""`citevault operations`: list and run live reads."""

import click

from citevault.ask.operations_api import OperationList, ReadResult, from_text
from citevault.cli.options import open_vault, shared_options
from citevault.cli.reports import say_report
from citevault.cli.terminal import finish, local_time, say, say_wrapped
from citevault.readers.operation import Contract
from citevault.settings.parameters import expected


@click.group("operations", invoke_without_command=True)
@shared_options
@click.pass_context
def command(context: click.Context) -> int:
    """List and run the read-only operations that `ask` composes."""
    return 0 if context.invoked_subcommand else int(context.invoke(listing))


@command.command("list")
@shared_options
def listing() -> int:
    """List the operations that you may use."""
    with open_vault() as vault:
        return finish(vault.operations.list(), _show_list)


@command.command()
@click.argument("name")
@click.argument("arguments", metavar="[KEY=VALUE]...", nargs=-1)
@shared_options
def run(name: str, arguments: tuple[str, ...]) -> int:
    """Perform one read, such as: run app.git_history limit=5"""
    if any("=" not in argument for argument in arguments):
        raise click.UsageError("Write each argument as KEY=VALUE.")
    typed = [(key, value) for key, _, value in (text.partition("=") for text in arguments)]
    with open_vault() as vault:
        operations = vault.operations
        return _finish(operations.run(name, from_text(operations, name, typed)))


@command.command()
@click.argument("read", metavar="ID")
@shared_options
def show(read: str) -> int:
    """Show a retained read as it was."""
    with open_vault() as vault:
        return _finish(vault.operations.show(read))


def _finish(result: ReadResult) -> int:
    return finish(result, _show_read, ok=result.status in ("ok", "empty"), warn=False)


def _show_read(result: ReadResult) -> None:
    say_report(result.text)
    if retained := result.retained:
        say(f"\nRead at {local_time(retained.read_at)}, and retained as {retained.id}.", dim=True)


def _show_list(found: OperationList) -> None:
    for operation in found.operations:
        _show_contract(operation)
    for withheld in found.withheld:
        say()
        say_wrapped(f"{withheld.name} is withheld. {withheld.reason}", fg="yellow")
        for operation in withheld.operations:
            _show_contract(operation)


def _show_contract(operation: Contract) -> None:
    say(f"{operation.name}  ({operation.policy})", bold=True)
    say_wrapped(operation.description, "  ")
    for name, parameter in operation.parameters.items():
        required = "required; " if parameter.required else ""
        about = f"{required}{expected(parameter)}. {parameter.description}"
        say_wrapped(f"{name}: {about}", "    ", dim=True)

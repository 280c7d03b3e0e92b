"""The command line. Each command parses its arguments, calls the vault and prints the result.

Start here for the list of commands. Each is `commands/NAME.py`, and prints through `terminal.py`.
"""

import io
import os
import sys
from importlib import import_module

import click

from citevault.cli.options import Invocation, shared_options
from citevault.cli.terminal import print_error
from citevault.errors import CitevaultError, InvalidInput

# Each is a module with a `command`, imported only when it is run or listed.
SECTIONS = {
    "Asking": ("ask", "verify", "search", "read", "operations"),
    "Sources": ("init", "add", "sync", "remove", "status", "conflicts"),
    "Your own writing": ("pin", "check"),
    "The wiki": ("compile", "review", "pages", "page", "audit", "pack"),
    "Investigations": ("investigate", "cases"),
    "Memory": ("remember", "memory", "conversation"),
    "Serving": ("serve", "mcp", "worker", "token", "jobs", "activity"),
    "Upkeep": ("backup", "restore", "migrate", "keeper", "doctor", "completion"),
    "Language models": ("models", "log", "prompts"),
}
COMMANDS = tuple(name for names in SECTIONS.values() for name in names)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            from difflib import get_close_matches

            if near := get_close_matches(args[0], COMMANDS, n=1, cutoff=0.7):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {near[0]}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the commands in sections, with whole summaries, which click would cut short."""
        width = max(map(len, COMMANDS))
        for title, names in SECTIONS.items():
            rows = [
                (name.ljust(width), _command(name).get_short_help_str(sys.maxsize))
                for name in names
            ]
            with formatter.section(title):
                formatter.write_dl(rows)


def _command(name: str) -> click.Command:
    command: click.Command = import_module(f"citevault.cli.commands.{name}").command
    return command


@click.group("citevault", cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="citevault")
@shared_options
def group() -> None:
    """A knowledge vault in which every statement cites the lines that it rests on.

    To start: citevault ask "Your question" --from ./your-folder
    """


def main() -> None:
    """Run the command line. Any error is printed in one form, with the exit code 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Known before parsing, so that a usage error comes as JSON too.
    invocation = Invocation(json="--json" in sys.argv[1:])
    try:
        sys.exit(group.main(prog_name="citevault", standalone_mode=False, obj=invocation))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        sys.exit(0)
    except click.Abort:
        click.echo("Interrupted. What was finished is kept; run it again to go on.", err=True)
        sys.exit(130)
    except Exception as error:
        if os.environ.get("CITEVAULT_DEBUG"):
            raise
        print_error(_as_citevault_error(error), as_json=invocation.json)
        sys.exit(2)


def _as_citevault_error(error: Exception) -> CitevaultError:
    if isinstance(error, CitevaultError):
        return error
    if isinstance(error, click.ClickException):
        context = getattr(error, "ctx", None)
        command = context.command_path if context else "citevault"
        return InvalidInput(error.format_message(), f"See `{command} --help`.")
    return CitevaultError(
        f"Unexpected {type(error).__name__}: {error}",
        "Set CITEVAULT_DEBUG=1 to see where, and please report it.",
    )

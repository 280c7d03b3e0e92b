"""Write docs/command-reference.md from the click commands."""

import inspect
from collections.abc import Iterator
from pathlib import Path

import click

from citevault.cli import group

HEAD = """\
<!-- Generated from src/citevault/cli/ by `make generate`. -->
# Command reference

[Commands](commands.md) has their JSON and exit codes. Every command takes these options, before or
after its name, and `--help`. `citevault --version` prints the version.
"""
SHARED = [option for option in group.params if option.name != "version"]


def commands(context: click.Context | None = None) -> Iterator[click.Context]:
    """Yield the context of the program, and of every command below it."""
    context = context or click.Context(group, info_name="citevault")
    yield context
    parent = context.command
    if isinstance(parent, click.Group):
        for name in parent.list_commands(context):
            if command := parent.get_command(context, name):
                yield from commands(click.Context(command, context, name))


def page() -> str:
    program, *rest = commands()
    listed = [_section(context) for context in rest if not context.command.hidden]
    return "\n".join([HEAD, *_options(SHARED, program), *listed])


def _section(context: click.Context) -> str:
    command = context.command
    name = context.command_path.removeprefix("citevault ")
    shared = {option.name for option in SHARED}
    own_options: list[click.Parameter] = [
        parameter
        for parameter in command.params
        if isinstance(parameter, click.Option) and parameter.name not in shared
    ]
    pieces = command.collect_usage_pieces(context)
    if not own_options:
        pieces = pieces[1:]  # without [OPTIONS]
    heading = "#" * (2 + name.count(" "))
    usage = " ".join([context.command_path, *pieces])
    about = inspect.cleandoc(command.help or "").replace("\b\n", "")
    lines = [f"{heading} {name}", "", f"`{usage}`", "", about, ""]
    return "\n".join(lines + _options(own_options, context))


def _options(options: list[click.Parameter], context: click.Context) -> list[str]:
    records = filter(None, (option.get_help_record(context) for option in options))
    cells = [[" ".join(cell.split()).replace("|", r"\|") for cell in record] for record in records]
    rows = [f"| `{usage}` | {meaning} |" for usage, meaning in cells]
    return ["| Option | Meaning |", "|---|---|", *rows, ""] if rows else []


if __name__ == "__main__":
    Path("docs/command-reference.md").write_text(page(), encoding="utf-8")

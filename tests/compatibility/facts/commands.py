"""The commands, with their arguments, options and choices."""

import click
import command_reference


def facts(program=None):
    for context in command_reference.commands(program):
        yield (command := context.command_path)
        if isinstance(context.command, click.Group) and context.command.invoke_without_command:
            yield f"{command} runs alone"
        parameters = context.command.params
        if default := getattr(context.command, "default_command", None):  # its name may be left out
            parameters = context.command.commands[default].params
        arguments = [p for p in parameters if isinstance(p, click.Argument)]
        for parameter in parameters:
            names = parameter.opts + parameter.secondary_opts
            if parameter in arguments:  # users never type its name
                names = [f"<{arguments.index(parameter) + 1}>"]
            if parameter.required:
                yield f"{command} requires {max(names, key=len)}"
            yield from (f"{command} {name}: {what}" for name in names for what in _takes(parameter))


def _takes(parameter):
    if getattr(parameter, "is_flag", False) or getattr(parameter, "_flag_needs_value", False):
        yield "no value"
    if isinstance(parameter.type, click.Choice):
        yield from map(repr, parameter.type.choices)
    elif not getattr(parameter, "is_flag", False):
        yield parameter.type.name.removesuffix(" range")
    if parameter.multiple or parameter.nargs < 0:
        yield "any number"
    if parameter.nargs > 1:
        yield f"{parameter.nargs} values"

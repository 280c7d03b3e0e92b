"""`citevault completion`: print a shell's completion script."""

import click
from click import shell_completion

from citevault.cli.options import shared_options
from citevault.cli.terminal import finish

_SHELLS = {
    "bash": shell_completion.BashComplete,
    "zsh": shell_completion.ZshComplete,
    "fish": shell_completion.FishComplete,
}


@click.command("completion")
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@shared_options
@click.pass_context
def command(context: click.Context, shell: str) -> int:
    """Print a shell's completion script.

    For bash, put this in ~/.bashrc: eval "$(citevault completion bash)"
    """
    root = context.find_root().command
    script = _SHELLS[shell](root, {}, "citevault", "_CITEVAULT_COMPLETE").source()
    return finish({"script": script}, lambda _: click.echo(script))

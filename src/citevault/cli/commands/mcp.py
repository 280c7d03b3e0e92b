"""`citevault mcp`: serve an agent on standard input and output."""

import logging

import click

from citevault.cli.options import open_as_agent, shared_options

# A client waits only a moment for its server to end.
GRACE_SECONDS = 1


@click.command("mcp")
@click.option("--as", "name", default="agent", show_default=True, help="The agent's name.")
@click.option("--operator", is_flag=True, help="Make the agent an operator.")
@shared_options
def command(name: str, operator: bool) -> None:
    """Serve the vault to an agent, by MCP on standard input and output."""
    # These are slow to import, and --help lists this command.
    from citevault import logs
    from citevault.mcp.caller import caller
    from citevault.mcp.server import Server
    from citevault.worker.lifecycle import run_in_background

    logs.start(logging.WARNING)
    with open_as_agent(name, operator=operator) as vault:
        caller.set(vault)
        Server(lambda: run_in_background(vault, lazily=True, grace=GRACE_SECONDS)).run("stdio")

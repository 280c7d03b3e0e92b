"""`citevault mcp`: serve an agent on standard input and output, or print what sets one up."""

import logging

import click

from citevault import access
from citevault.cli.options import invocation, open_as_agent, shared_options
from citevault.cli.terminal import finish, say
from citevault.maintenance import vault_folder
from citevault.mcp import client_setup, workflows
from citevault.settings import FILE_NAME

# A client waits only a moment for its server to end.
GRACE_SECONDS = 1
DEFAULT_NAME = "agent"


@click.command("mcp")
@click.option("--as", "name", default=DEFAULT_NAME, show_default=True, help="The agent's name.")
@click.option("--operator", is_flag=True, help="Make the agent an operator.")
@click.option(
    "--setup",
    "client",
    type=click.Choice(list(client_setup.CLIENTS)),
    help="Only print this client's settings for the vault.",
)
@click.option("--skill", is_flag=True, help="Only print a SKILL.md that teaches the tools.")
@shared_options
def command(name: str, operator: bool, client: str | None, skill: bool) -> int:
    """Serve the vault to an agent, by MCP on standard input and output."""
    if client and skill:
        raise click.UsageError("Give --setup or --skill, not both.")
    if skill:
        return finish({"text": workflows.skill()}, _show_skill, warn=False)
    if client:
        return finish(_snippet(client, name, operator=operator), _show_snippet)
    _serve(name, operator=operator)
    return 0


def _serve(name: str, *, operator: bool) -> None:
    # These are slow to import, and --help lists this command.
    from citevault import logs
    from citevault.mcp.caller import caller
    from citevault.mcp.server import Server
    from citevault.worker.child_process import ChildProcess

    logs.start(logging.WARNING)
    with open_as_agent(name, operator=operator) as vault:
        caller.set(vault)
        Server(lambda: ChildProcess(vault, work="when needed", grace=GRACE_SECONDS)).run("stdio")


def _snippet(client: str, name: str, *, operator: bool) -> client_setup.Snippet:
    settings = vault_folder.settings_for(invocation().vault, invocation().config, create=False)
    options = []
    if settings.file and settings.file != settings.vault / FILE_NAME:
        options += ["--config", str(settings.file)]
    if name != DEFAULT_NAME:
        options += ["--as", access.agent(name).name]
    if operator:
        options.append("--operator")
    return client_setup.snippet(client, settings, options)


def _show_skill(skill: dict[str, str]) -> None:
    click.echo(skill["text"], nl=False)


def _show_snippet(snippet: client_setup.Snippet) -> None:
    click.echo(snippet.text)
    say(f"Add this to {snippet.file}.", err=True)

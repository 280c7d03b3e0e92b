import click

from citevault import access, home
from citevault.cli.options import invocation, shared_options
from citevault.vault import Vault


@click.command("mcp")
@click.option("--as", "name", default="agent", show_default=True, help="The agent's name.")
@click.option("--operator", is_flag=True, help="Make the agent an operator.")
@shared_options
def command(name: str, operator: bool) -> None:
    """Serve the vault to an agent, by MCP on standard input and output."""
    from citevault.mcp.server import build  # slow to import, and --help lists this command

    settings = home.settings_for(invocation().vault, invocation().config, create=False)
    with Vault(settings, access.agent(name, operator=operator)) as vault:
        build(vault).run("stdio")

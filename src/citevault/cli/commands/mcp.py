import click

from citevault.cli.options import open_as_agent, shared_options


@click.command("mcp")
@click.option("--as", "name", default="agent", show_default=True, help="The agent's name.")
@click.option("--operator", is_flag=True, help="Make the agent an operator.")
@shared_options
def command(name: str, operator: bool) -> None:
    """Serve the vault to an agent, by MCP on standard input and output."""
    from citevault.mcp.server import build  # slow to import, and --help lists this command

    with open_as_agent(name, operator=operator) as vault:
        build(vault).run("stdio")

"""`citevault prompts`: show the prompt templates."""

from dataclasses import asdict

import click

from citevault.cli.options import open_vault, shared_options
from citevault.cli.terminal import finish, say
from citevault.llm import templates
from citevault.vault import context_of


@click.command("prompts")
@click.argument("name", required=False, type=click.Choice(templates.names()))
@shared_options
def command(name: str | None) -> int:
    """List the instructions that models are given, or print one.

    To change one, save your version as prompts/NAME.jinja in the vault.
    """
    names = [name] if name else templates.names()
    with open_vault() as vault:
        found = [templates.load(context_of(vault).settings, each) for each in names]

    def show(_: object) -> None:
        for template in found:
            if name:
                say(template.text.rstrip())
            else:
                say(f"{template.name:<16} {template.digest} {template.file or 'built in'}")

    return finish(
        {
            "prompts": [
                asdict(template) | {"digest": template.digest, "override": template.file}
                for template in found
            ]
        },
        show,
    )

"""The options that several commands take, and opening the vault that they name."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import click

from citevault import access
from citevault.errors import CitevaultError
from citevault.index.filters import NAMESPACES
from citevault.maintenance import vault_folder
from citevault.vault import Vault, context_of

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass
class Invocation:
    """The values of the options that every command takes."""

    json: bool = False
    vault: str | None = None
    config: str | None = None


def invocation() -> Invocation:
    return click.get_current_context().ensure_object(Invocation)


def open_vault(*, create: bool = False) -> Vault:
    return Vault.open(invocation().vault, create=create, config=invocation().config)


def open_as_agent(name: str, *, operator: bool = False) -> Vault:
    """Open the vault with the rights of the named agent, instead of the owner's."""
    from citevault.access import tokens

    settings = vault_folder.settings_for(invocation().vault, invocation().config, create=False)
    agent = access.agent(name, operator=operator)
    vault = Vault(settings, agent)
    with context_of(vault).db.read() as tx:
        tokens.refuse_person(tx, agent.name)
    return vault


def shared_options(function: Function) -> Function:
    """Add --json, --vault and --config, which may come before or after a command's name."""

    def remember(context: click.Context, option: click.Parameter, value: Any) -> None:
        if value:
            setattr(context.ensure_object(Invocation), str(option.name), value)

    shared: dict[str, Any] = {"expose_value": False, "callback": remember}
    for option in (
        click.option("--config", type=click.Path(), help="Another settings file.", **shared),
        click.option("--vault", type=click.Path(), help="The vault's folder.", **shared),
        click.option("--json", is_flag=True, help="Print one JSON object.", **shared),
    ):
        function = option(function)
    return function


def complete_source(context: click.Context, option: click.Parameter, typed: str) -> list[str]:
    """List the source names that begin with what was typed, for shell completion."""
    with suppress(CitevaultError), context, open_vault() as vault:
        return [file.source for file in vault.status().files if file.source.startswith(typed)]
    return []


scope = click.option(
    "--scope", type=click.Choice(["all", *NAMESPACES]), default="all", help="A namespace."
)
no_embed = click.option("--no-embed", is_flag=True, help="Index keywords only; skip vectors.")
reviewer = click.option(
    "--reviewer/--no-reviewer",
    default=None,
    help="Let the reviewer's model settle doubtful claims, as it does for written answers.",
)

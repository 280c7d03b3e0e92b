"""`citevault prompts`: show, compare, tune and adopt the templates."""

from collections.abc import Callable
from typing import Any

import click

from citevault.cli.options import open_vault, shared_options
from citevault.cli.read_input import read_text
from citevault.cli.terminal import finish, progress_bars, say
from citevault.llm import templates
from citevault.prompts.api import BUDGET
from citevault.prompts.versions import Adoption, TemplateList

CASE_FILE_BYTES = 10_000_000
_NAMES = click.Choice(templates.names())


class _Group(click.Group):
    """Takes `prompts answer` for `prompts show answer`."""

    default_command = "show"

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.commands:
            args = [self.default_command, *args]
        return super().resolve_command(ctx, args)


@click.group("prompts", cls=_Group, invoke_without_command=True)
@shared_options
@click.pass_context
def command(context: click.Context) -> object:
    """List, compare and improve the instructions that models are given.

    `citevault prompts NAME` prints one. To change it, save yours as prompts/NAME.jinja in the
    vault. To try one first, save it as prompts/NAME@VERSION.jinja.
    """
    return None if context.invoked_subcommand else context.invoke(show)


def _inputs(function: Callable[..., Any]) -> Callable[..., Any]:
    cases = click.option(
        "--cases",
        type=click.Path(exists=True, dir_okay=False, allow_dash=True),
        help="A file of cases, as JSON lines.",
    )
    recorded = click.option(
        "--recorded", type=int, metavar="N", help="Use the inputs of the latest N calls instead."
    )
    return cases(recorded(function))


def _text_of(file: str | None) -> str | None:
    return read_text(file, CASE_FILE_BYTES) if file else None


@command.command()
@click.argument("name", required=False, type=_NAMES, metavar="[NAME]")
@click.argument("version", default=templates.IN_USE)
@shared_options
def show(name: str | None, version: str) -> int:
    """List the templates with their versions, or print one."""
    with open_vault() as vault:
        found = vault.prompts.list(name, version=version)
    return finish(found, _show_text if name else _show_list)


@command.command()
@click.argument("name", type=_NAMES, metavar="NAME")
@click.argument("versions", nargs=-1, metavar="[VERSION [VERSION]]")
@click.option(
    "--model", "models", multiple=True, help="A role, or a model's name. Give it once or twice."
)
@_inputs
@shared_options
def compare(
    name: str,
    versions: tuple[str, ...],
    models: tuple[str, ...],
    cases: str | None,
    recorded: int | None,
) -> int:
    """Run two versions, or two models, over the same inputs.

    One alone is compared with the one in use. Nothing is published.
    """
    from citevault.cli.comparisons import show_comparison

    text = _text_of(cases)
    with open_vault() as vault, progress_bars() as progress:
        found = vault.prompts.compare(
            name, versions=versions, models=models, cases=text, recorded=recorded, progress=progress
        )
    return finish(found, show_comparison)


@command.command()
@click.argument("name", type=_NAMES, metavar="NAME")
@_inputs
@click.option(
    "--budget", type=int, default=BUDGET, show_default=True, help="The most model calls to make."
)
@shared_options
def tune(name: str, cases: str | None, recorded: int | None, budget: int) -> int:
    """Propose a version, and score it on cases that it did not see.

    It is not put in use. This needs the extra `tune`.
    """
    from citevault.cli.comparisons import show_tuning

    text = _text_of(cases)
    with open_vault() as vault, progress_bars() as progress:
        found = vault.prompts.tune(
            name, cases=text, recorded=recorded, budget=budget, progress=progress
        )
    return finish(found, show_tuning)


@command.command()
@click.argument("name", type=_NAMES, metavar="NAME")
@click.argument("version")
@shared_options
def adopt(name: str, version: str) -> int:
    """Put a version in use. The text that it replaces is kept."""
    with open_vault() as vault:
        return finish(vault.prompts.adopt(name, version), _show_adoption)


def _show_text(found: TemplateList) -> None:
    say(found.prompts[0].text.rstrip())


def _show_list(found: TemplateList) -> None:
    for entry in found.prompts:
        others = ", ".join(version for version in entry.versions if version != entry.version)
        line = f"{entry.name:<16} {entry.digest[:19]}  {entry.version}"
        say(f"{line}  (also {others})" if others else line)


def _show_adoption(done: Adoption) -> None:
    say(f"{done.template}@{done.version} is in use.")
    if done.replaced != done.version:
        say(f"To go back: citevault prompts adopt {done.template} {done.replaced}", dim=True)

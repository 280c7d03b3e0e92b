"""Settle pins in a terminal: show each open statement, and ask what it rests on."""

import re
from dataclasses import replace
from pathlib import Path

import click

from citevault.cli.terminal import print_error, say, say_reference, say_wrapped
from citevault.errors import CitevaultError, InvalidInput
from citevault.evidence.source import Citation
from citevault.pins.choices import Choice
from citevault.pins.views import PinnedStatement, Pinning
from citevault.vault import Vault

MOST_QUOTED_LINES = 8
_CHOICES = "Numbers, SOURCE:LINES, (n)one needed, (s)kip, (q)uit"


def settle_each(vault: Vault, result: Pinning) -> Pinning:
    """Ask about each unsettled statement, until the person quits. Each answer is saved at once."""
    statements = list(result.statements)
    waiting = [position for position, each in enumerate(statements) if not each.is_settled]
    for number, position in enumerate(waiting, 1):
        say(f"\n── {number} of {len(waiting)} ──", dim=True)
        say_unsettled(statements[position], vault.path, most_nearest=None)
        settled = _ask(vault, statements[position])
        if settled is None:
            break
        statements[position] = settled
    return replace(result, statements=statements)


def say_unsettled(statement: PinnedStatement, folder: Path, *, most_nearest: int | None) -> None:
    say(f'{statement.file}:{statement.line}  "{statement.text}"', bold=True)
    say_wrapped(statement.reason or "", "  ", fg="red" if statement.state == "stale" else "yellow")
    for number, cited in enumerate(statement.nearest[:most_nearest], 1):
        say_reference(
            by_path(cited, folder), f"  {number}. " if most_nearest is None else "  nearest: "
        )
        lines = cited.quote.splitlines()
        for line in lines[:MOST_QUOTED_LINES]:
            say(f"     │ {line}", dim=True)
        if len(lines) > MOST_QUOTED_LINES:
            say(f"     │ … and {len(lines) - MOST_QUOTED_LINES} more lines", dim=True)


def by_path(cited: Citation, folder: Path) -> Citation:
    """Name a file in the vault's folder as the lock and the person's editor do."""
    if cited.path and Path(cited.path).is_relative_to(folder):
        return replace(cited, source=Path(cited.path).relative_to(folder).as_posix())
    return cited


def _ask(vault: Vault, statement: PinnedStatement) -> PinnedStatement | None:
    """Return the statement as the person leaves it, or None if they quit."""
    while True:
        typed = click.prompt(_CHOICES, default="s", show_default=False).strip()
        if typed.lower() in ("s", "q"):
            return statement if typed.lower() == "s" else None
        try:
            evidence = [] if typed.lower() == "n" else _evidence(typed, statement.nearest)
            choice = Choice(line=statement.line, evidence=evidence, words=statement.text)
            return vault.pins.settle(vault.path / statement.file, choice).statements[0]
        except CitevaultError as error:
            print_error(error, as_json=False)


def _evidence(typed: str, nearest: list[Citation]) -> list[str | Citation]:
    if not re.fullmatch(r"[0-9, ]{1,40}", typed):
        return [reference.strip() for reference in re.split(r"(?<=\d),", typed)]
    numbers = list(map(int, re.findall(r"\d+", typed)))
    if not numbers or not all(1 <= number <= len(nearest) for number in numbers):
        raise InvalidInput(f"{typed} is not among the {len(nearest)} that are listed.")
    return [nearest[number - 1] for number in numbers]

"""`citevault pin`: bind the statements of your own files to their evidence."""

from collections import Counter
from functools import partial
from pathlib import Path

import click

from citevault.cli.interactive_pin import by_path, say_unsettled, settle_each
from citevault.cli.options import complete_source, open_vault, shared_options
from citevault.cli.terminal import finish, is_interactive, progress_bars, say
from citevault.evidence.lines import split_reference
from citevault.pins.choices import Choice
from citevault.pins.views import Pinning


@click.command("pin")
@click.argument("files", nargs=-1, type=click.Path())
@click.option(
    "--against",
    metavar="SOURCE",
    shell_complete=complete_source,
    help="Use only this source, or folder of sources, as evidence.",
)
@click.option(
    "--to",
    "evidence",
    metavar="SOURCE:LINES",
    multiple=True,
    help="Pin the statement at FILE:LINE to these lines, on your word.",
)
@click.option("--none-needed", is_flag=True, help="The statement at FILE:LINE needs no evidence.")
@click.option("--words", default="", help="Words of that statement, if its line has several.")
@click.option("--forget", is_flag=True, help="Take these files out of the lock.")
@click.option("--no-input", is_flag=True, help="Ask nothing, even in a terminal.")
@shared_options
def command(
    files: tuple[str, ...],
    against: str | None,
    evidence: tuple[str, ...],
    none_needed: bool,
    words: str,
    forget: bool,
    no_input: bool,
) -> int:
    """Bind the statements of your own files to their evidence, for `check`.

    FILE:LINES takes only some lines. With no FILES, the pinned ones are brought up to date.
    """
    if sum(map(bool, (against, evidence, none_needed, forget))) > 1:
        raise click.UsageError("Give only one of --against, --to, --none-needed and --forget.")
    if forget and not files:
        raise click.UsageError("Name the files to forget.")
    with open_vault() as vault:
        if forget:
            return finish(vault.pins.forget(*files), lambda _: say("Forgotten.", bold=True))
        if evidence or none_needed:
            file, line = _one_line(files)
            choice = Choice(line=line, evidence=evidence, words=words)
            return finish(vault.pins.settle(file, choice), partial(_show, folder=vault.path))
        with progress_bars() as progress:
            result = vault.pins.pin(*files, against=against, progress=progress)
        if is_interactive() and not no_input:
            result = settle_each(vault, result)
            return finish(result, partial(_say_counts, folder=vault.path), ok=_is_settled(result))
    return finish(result, partial(_show, folder=vault.path), ok=_is_settled(result))


def _one_line(files: tuple[str, ...]) -> tuple[str, int]:
    file, line = split_reference(files[0]) if len(files) == 1 else ("", None)
    if not line or not line.isdigit():
        raise click.UsageError("Name one statement by its line, as in README.md:18.")
    return file, int(line)


def _is_settled(result: Pinning) -> bool:
    return all(statement.is_settled for statement in result.statements)


def _show(result: Pinning, *, folder: Path) -> None:
    for statement in result.statements:
        if not statement.is_settled:
            # What a stale one's source says now is in its reason.
            most_nearest = 1 if statement.state == "open" else 0
            say_unsettled(statement, folder, most_nearest=most_nearest)
    _say_counts(result, folder=folder)
    if not _is_settled(result):
        say("Next: run it in a terminal, or `citevault pin FILE:LINE --to SOURCE:LINES`.")


def _say_counts(result: Pinning, *, folder: Path) -> None:
    for statement in result.statements:
        if statement.state == "renewed":
            references = ", ".join(
                by_path(cited, folder).reference for cited in statement.citations
            )
            say(f"{statement.file}:{statement.line} still holds, by {references}.")
    states = Counter(statement.state for statement in result.statements)
    pinned = states["pinned"] + states["renewed"]
    waived = sum(each.state == "skipped" and bool(each.judged_by) for each in result.statements)
    counts = [
        (states["stale"], "out of date"),
        (states["open"], "without evidence"),
        (waived, "needing none"),
        (states["skipped"] - waived, "state nothing"),
    ]
    said = [f"{pinned:,} statement{'' if pinned == 1 else 's'} pinned"]
    said += [f"{count:,} {what}" for count, what in counts if count]
    say(f"{', '.join(said)}.", bold=True)

"""`citevault verify`: check the claims in a text."""

import os
from collections import Counter

import click

from citevault.checker.verify import TEXT_CHARS, Verification
from citevault.cli.findings import say_claim
from citevault.cli.options import complete_source, open_vault, reviewer, shared_options
from citevault.cli.read_input import read_text
from citevault.cli.terminal import (
    counted,
    finish,
    progress_bars,
    say,
    say_wrapped,
)


@click.command("verify")
@click.argument("text", required=False)
@click.option("--file", type=click.Path(exists=True, dir_okay=False), help="Verify this text file.")
@click.option("--encoding", help="The encoding of the text, if it is not UTF-8.")
@click.option(
    "--against",
    metavar="SOURCE",
    shell_complete=complete_source,
    help="Use only this source, or folder of sources, as evidence.",
)
@reviewer
@shared_options
def command(
    text: str | None,
    file: str | None,
    encoding: str | None,
    against: str | None,
    reviewer: bool | None,
) -> int:
    """Check each claim in a text against the vault.

    With - for TEXT, it is read from standard input.
    """
    if (text is None) == (file is None):
        raise click.UsageError("Give either a text, or - for standard input, or --file.")
    if text is None or text == "-":
        text = read_text(file or "-", 4 * TEXT_CHARS, encoding)
    elif os.path.isfile(text):  # noqa: PTH113 (pathlib raises on a long text)
        raise click.UsageError(f"{text} is a file. To verify its text, give it with --file.")
    with open_vault() as vault, progress_bars() as progress:
        result = vault.verify(
            text, against=against, origin=file, reviewer=reviewer, progress=progress
        )
    return finish(result, _show, ok=all(claim.holds for claim in result.claims))


def _show(result: Verification) -> None:
    for claim in result.claims:
        say_claim(claim, f"Line {claim.line}: ")
        say()
    if result.skipped:
        say("Skipped, since they state nothing:", bold=True)
        for sentence in result.skipped:
            say_wrapped(f"Line {sentence.line}: {sentence.text}", "  ", dim=True)
        say()
    counts: list[tuple[str, int]] = [
        *Counter(claim.support for claim in result.claims).most_common()
    ]
    if result.skipped:
        counts.append(("skipped", len(result.skipped)))
    say(counted(counts) + ".", bold=True)

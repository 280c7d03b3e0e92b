"""`citevault check`: find the claims and pinned statements whose sources have changed."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

import click

from citevault.cli import check_formats
from citevault.cli.findings import say_changes
from citevault.cli.options import invocation, open_vault, shared_options
from citevault.cli.terminal import finish, progress_bars, say, say_warnings, say_wrapped
from citevault.errors import StoreError
from citevault.evidence.findings import Check, Finding
from citevault.maintenance import check, vault_folder
from citevault.memory.records import PREFIX

# Of the findings that do not fail the check, so many of a kind are listed for each file.
MOST_LISTED = 5
_APART = {
    "neighbour": "Beside a change",
    "unpinned": "Without a pin",
    "absent": "Not on this machine",
}


@click.command("check")
@click.argument("files", nargs=-1, type=click.Path())
@click.option("--strict", is_flag=True, help="Fail on any finding, not only on stale ones.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "github", "sarif"]),
    default="text",
    help="GitHub's annotations, or SARIF for code scanning.",
)
@shared_options
def command(files: tuple[str, ...], strict: bool, form: str) -> int:
    """Fail if the source of a pinned statement, a page's claim or a memory has changed.

    With FILES, only what those affect is reported.
    """
    if form != "text" and invocation().json:
        raise click.UsageError("Give either --json or --format.")
    folder, result = _check(files)
    ok = not any(finding.blocks or strict for finding in result.findings)
    if form == "text":
        return finish(result, partial(_show, strict=strict), ok=ok)
    if form == "sarif":
        click.echo(check_formats.as_sarif(result.findings, folder, strict=strict))
    else:
        for line in check_formats.as_github(result.findings, folder, strict=strict):
            click.echo(line)
    say_warnings(result.warnings)
    return 0 if ok else 1


def _check(files: Sequence[str]) -> tuple[Path, Check]:
    """Return the vault's folder and the result. A bare checkout gets no database made."""
    folder = vault_folder.with_lock(invocation().vault)
    has_only_pins = folder is not None and check.has_only_pins(folder)
    warnings = []
    if not (folder and has_only_pins) or vault_folder.has_database(folder, invocation().config):
        try:
            with open_vault() as vault, progress_bars() as progress:
                return vault.path, vault.check(*files, progress=progress)
        except StoreError as error:
            if not (folder and has_only_pins):
                raise
            warnings.append(f"Only the pins were checked. {error.message}")
    return folder, Check(check.affecting(check.of_checkout(folder), folder, files), warnings)


def _show(result: Check, *, strict: bool) -> None:
    if not result.findings:
        say("No claim is stale.", bold=True)
        return
    of_pins = [finding for finding in result.findings if finding.page is None]
    others = [finding for finding in result.findings if finding.page is not None]
    for finding in of_pins:
        if finding.blocks:
            _say_pinned(finding)
    say_changes(others)
    counts = [f"Stale claims: {sum(finding.blocks for finding in result.findings)}."]
    for code, title in _APART.items():
        _say_apart(title, [each for each in of_pins if each.code == code], strict=strict)
        if count := sum(finding.code == code for finding in result.findings):
            counts.append(f"{title}: {count}.")
    is_memory = [(finding.page or "").startswith(PREFIX) for finding in others]
    steps = ["pin"] if any(finding.code != "absent" for finding in of_pins) else []
    if not all(is_memory):
        steps.append("compile")
    if any(is_memory):
        steps.append("memory correct")
    if steps:
        counts.append(f"Next: citevault {', and '.join(steps)}")
    say(" ".join(counts), bold=True)


def _say_apart(title: str, findings: list[Finding], *, strict: bool) -> None:
    if findings:
        say(f"{title}:", fg="yellow", bold=True)
    for file, grouped in groupby(findings, key=lambda finding: finding.file):
        of_file = list(grouped)
        listed = of_file if strict else of_file[:MOST_LISTED]
        for finding in listed:
            _say_pinned(finding, indent="  ")
        if more := len(of_file) - len(listed):
            say(f"  And {more:,} more in {file}, which --strict lists.", dim=True)


def _say_pinned(finding: Finding, indent: str = "") -> None:
    place = f"{finding.file}:{finding.line}" if finding.line else finding.file
    claim = f'  "{finding.claim}"' if finding.claim else ""
    say(f"{indent}{place}{claim}", fg="red" if finding.blocks else None, bold=finding.blocks)
    say(f"{indent}  {finding.message}")
    for label, words in check_formats.sides_to_show(finding):
        say_wrapped(words, f"{indent}    {label} │ ", dim=True)

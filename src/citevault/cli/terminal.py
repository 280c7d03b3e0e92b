"""Print results: JSON for programs, and for people text with its control characters escaped."""

import json
import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout
from dataclasses import asdict
from datetime import datetime
from typing import Any, TypeVar

import click

from citevault.cli.options import invocation
from citevault.errors import CitevaultError, error_fields
from citevault.evidence.context import of_citation
from citevault.evidence.source import Citation, Claim, covers, verdict_of
from citevault.progress import Progress, silent
from citevault.regexes import lazy_regex

Result = TypeVar("Result")
_CONTROL = lazy_regex("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def finish(
    result: Result, show: Callable[[Result], None], *, ok: bool = True, warn: bool = True
) -> int:
    """Print the result, as JSON or by `show`, and return the exit code.

    Pass `warn=False` if `show` prints the result's warnings itself.
    """
    data: Any = result
    if invocation().json:
        click.echo(json.dumps(data if isinstance(data, dict) else asdict(data), ensure_ascii=False))
    else:
        show(result)
        if warn:
            say_warnings(getattr(result, "warnings", ()))
    return 0 if ok else 1


def is_interactive() -> bool:
    """Whether a person is at a terminal to answer questions, and has not asked for JSON."""
    return sys.stdin.isatty() and sys.stdout.isatty() and not invocation().json


def say_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"warning: {warning}", err=True, fg="yellow")


def print_error(error: CitevaultError, *, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps({"error": error_fields(error)}))
    else:
        say(f"error: {error.message}", err=True, fg="red")
        if error.hint:
            say(error.hint, err=True)


def styled(text: str, **style: Any) -> str:
    """Escape control characters, so that a source cannot command the terminal, and style it."""
    escaped = _CONTROL.sub(lambda control: ascii(control[0])[1:-1], text)
    return click.style(escaped, **style) if style else escaped


def say(text: str = "", *, err: bool = False, **style: Any) -> None:
    """Print a line, escaped and styled."""
    click.echo(styled(text, **style), err=err)


def say_wrapped(text: str, indent: str = "", **style: Any) -> None:
    """Print text wrapped to the terminal's width. A list item's later lines are indented."""
    width = min(shutil.get_terminal_size().columns, 100)
    for line in text.split("\n"):
        # A list's item wraps under its own text, however deep it is nested.
        item = re.match(r" *(?:-|\d+\.) ", line)
        hanging = indent + " " * len(item[0]) if item else indent
        wrapped = textwrap.fill(
            line,
            width,
            initial_indent=indent,
            subsequent_indent=hanging,
            break_long_words=False,
            break_on_hyphens=False,
        )
        say(wrapped, **style)


def say_reference(citation: Citation, indent: str = "", *, beside: str = "") -> None:
    """Print a citation's source and lines, with the context that `beside` does not give."""
    line = indent + styled(citation.reference, fg="cyan")
    if context := of_citation(citation, beside):
        line += f"  {styled(context, bold=True)}"
    click.echo(line)


def say_statement(claim: Claim, text: str, context: str, said: Sequence[Citation]) -> None:
    """Print a claim of an answer, worded as `text`, above its evidence.

    `context` is the line that has been printed above it. What is `said` elsewhere in the answer
    is not quoted again.
    """
    say_wrapped(text)
    if claim.support == "supported":
        say(f"  {verdict_of(claim)}", dim=True)
    for citation in claim.citations:
        if claim.support == "quoted":
            say_reference(citation, "  ", beside=f"{context} {claim.text}")
        else:
            say_reference(citation, "  ")
        if claim.support == "supported" and not any(covers(each, citation) for each in said):
            say_quote(citation, "  ")


def say_quote(citation: Citation, indent: str = "") -> None:
    say_wrapped(" ".join(citation.quote.split()), f"{indent}│ ", dim=True)


def local_time(timestamp: str) -> str:
    return datetime.fromisoformat(timestamp).astimezone().strftime("%Y-%m-%d %H:%M:%S")


def counted(counts: Iterable[tuple[str, int]]) -> str:
    """Write counts in words, as in "3 added, 1 failed"."""
    return ", ".join(f"{count:,} {what}" for what, count in counts if count) or "No files"


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Yield a progress callback, which draws bars if standard error is a terminal.

    Whatever a library prints meanwhile goes to standard error, away from the result.
    """
    with (
        redirect_stdout(sys.stderr),
        _bars() if sys.stderr.isatty() else nullcontext(silent) as report,
    ):
        yield report


@contextmanager
def _bars() -> Iterator[Progress]:
    from rich import console, progress

    bars = progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(compact=True),
        progress.TextColumn("left"),
        console=console.Console(stderr=True),
        transient=True,
    )
    tasks: dict[str, progress.TaskID] = {}

    def report(step: str, done: int, total: int) -> None:
        if step not in tasks:
            tasks[step] = bars.add_task(step, total=total)
        bars.update(tasks[step], completed=done, total=total, visible=done < total)

    with bars:
        yield report

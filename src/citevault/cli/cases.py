"""What `investigate` and `cases` share: the options that make a request, and printing a case."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, get_args

import click

from citevault.ask.answer import shown
from citevault.cases import places, report
from citevault.cases.inputs import CaseRequest, parse_as
from citevault.cases.profiles import Name
from citevault.cases.request import parse_criteria
from citevault.cases.views import Case
from citevault.cli.read_input import read_json
from citevault.cli.terminal import finish, progress_bars, say, say_wrapped
from citevault.errors import InvalidInput
from citevault.evidence.lines import with_lf
from citevault.evidence.source import TOMBSTONE, Citation, Claim
from citevault.progress import Progress

ANSWER_BYTES = 2_000_000
_COLOURS = {"accepted": "green", "rejected": "red"}
_INTERRUPTED = (
    "Interrupted. A case that had begun is cancelled. If `citevault cases list` says that it holds"
    " the slot, `citevault cases release ID --reason TEXT` frees that once its model is idle."
)
_OPTIONS = (
    click.argument("question", nargs=-1, required=True),
    click.option("--source", "sources", multiple=True, metavar="FILE[:LINES]", help="Repeatable."),
    click.option(
        "--diff", multiple=True, metavar="REVISIONS", help='As main..HEAD, HEAD or "HEAD -- src".'
    ),
    click.option("--answer", metavar="FILE", help="Take the evidence of `ask --json`; - is stdin."),
    click.option("--criterion", "criteria", multiple=True, metavar="[ID=]TEXT", help="Repeatable."),
    click.option("--non-goal", "non_goals", multiple=True, help="What is not asked. Repeatable."),
    click.option("--omission", "omissions", multiple=True, help="What is left out. Repeatable."),
    click.option("--acceptance", help="What a good answer must show."),
    click.option("--base", help="The revision that you declare the sources to be of."),
    click.option("--patch", help="The change that you declare them to hold."),
    click.option("--profile", type=click.Choice(get_args(Name)), help="Its limits."),
    click.option("--public", is_flag=True, help="Declare that the material is public."),
    click.option("--id", metavar="UUID", help="With the same id, a repeat is the same case."),
)
background = click.option("--background", is_flag=True, help="Leave it to `serve` or `worker`.")


def request_options(function: Callable[..., int]) -> Callable[..., int]:
    """Add the options of a case's request to a command, which receives them as `request`."""

    @wraps(function)
    def with_request(**options: Any) -> int:
        options["question"] = " ".join(options["question"])
        options["criteria"] = parse_criteria(options["criteria"])
        if len(options["diff"]) > 1:
            raise InvalidInput(
                "A case has one diff.", 'Give it several paths: "HEAD -- src tests".'
            )
        options["diff"] = next(iter(options["diff"]), None)
        options["evidence"] = _citations_of_answer(options.pop("answer"))
        fields = {name: options.pop(name) for name in CaseRequest.__dataclass_fields__}
        return function(request=CaseRequest(**fields), **options)

    for option in reversed(_OPTIONS):
        option(with_request)
    return with_request


@contextmanager
def case_progress() -> Iterator[Progress]:
    """Show progress while a case runs, and say what Ctrl-C has left behind."""
    try:
        with progress_bars() as progress:
            yield progress
    except KeyboardInterrupt:
        click.echo(_INTERRUPTED, err=True)
        sys.exit(130)


def finish_case(case: Case) -> int:
    """Print a case that was run, and return the exit code. A queued case counts as success."""
    return finish(case, say_case, ok=case.disposition == "accepted" or case.status == "queued")


def say_case(case: Case) -> None:
    say_wrapped(case.question or TOMBSTONE, bold=True)
    for heading, items in report.sections(case):
        say(f"\n{heading}", bold=True)
        for item in items:
            say_wrapped(f"- {' '.join(item.text.split())}", dim=heading in ("Request", "Record"))
            for citation in item.citations:
                say(f"    {places.caption(citation)}", fg="cyan")
                _say_verbatim(citation.quote)
            if item.verbatim:
                _say_verbatim(item.verbatim)
    colour = _COLOURS.get(case.disposition or "") if case.review == "unassessed" else None
    say(f"\n{report.headline(case)}", bold=True, fg=colour or "yellow")


def _say_verbatim(text: str) -> None:
    for line in with_lf(text).strip("\n").split("\n"):
        say(f"    │ {line}", dim=True)


def _citations_of_answer(file: str | None) -> list[Citation]:
    if file is None:
        return []
    answer = read_json(file, ANSWER_BYTES)
    claims = answer.get("claims") if isinstance(answer, dict) else None
    accepted = shown(parse_as(list[Claim], claims, f"{file} is not from `ask --json`"))
    cited = [citation for claim in accepted for citation in claim.citations]
    if not cited:
        raise InvalidInput("That answer cites nothing.")
    return cited

"""`citevault investigate`: open a case."""

import click

from citevault.cases.inputs import CaseRequest
from citevault.cli.cases import background, case_progress, finish_case, request_options
from citevault.cli.options import open_vault, shared_options


@click.command("investigate")
@request_options
@background
@shared_options
def command(request: CaseRequest, background: bool) -> int:
    """Have one model answer from frozen sources, and another challenge it.

    It exits with 0 if the verifier accepts the answer, whether that is yes or no.
    """
    with open_vault() as vault, case_progress() as progress:
        case = vault.cases.investigate(request, background=background, progress=progress)
    return finish_case(case)

"""Whether a role's output may be adopted. A reason never repeats the model's own words."""

from citevault.cases.canonical import canonical
from citevault.cases.outputs import Cited, Constructed, Verified, parts_of
from citevault.cases.request import FrozenRequest
from citevault.cases.role_models import Binding
from citevault.errors import CitevaultError, InvalidCitation
from citevault.llm.ledger import Usage


class Unfinished(CitevaultError):
    """Why a run ends with no verdict."""

    def __init__(self, code: str, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.code = code


def check_usage(usage: Usage, bound: Binding, *, required: bool) -> None:
    for what, used, most in (
        ("input", usage.input_tokens, bound.input_tokens),
        ("output", usage.output_tokens, bound.output_tokens),
    ):
        if used is None and required:
            raise Unfinished("usage_unknown", f"The server did not say how long the {what} was.")
        if used and used > most:
            message = f"The {what} came to {used:,} tokens; the limit is {most:,}."
            raise Unfinished("over_budget", message)


def body_of(output: Constructed | Verified, request: FrozenRequest, bound: Binding) -> str:
    """Its canonical form."""
    check(output, request)
    body = canonical(output.model_dump())
    if (length := len(body.encode())) > bound.body_bytes:
        message = f"The output has {length:,} bytes; the limit is {bound.body_bytes:,}."
        raise Unfinished("over_budget", message)
    return body


def check(output: Constructed | Verified, request: FrozenRequest) -> None:
    for place, part in parts_of(output):
        if part.criterion not in (criterion.id for criterion in request.criteria):
            raise Unfinished("invalid_output", f"{place} names no criterion of the case.")
        if not part.text.strip():
            raise Unfinished("invalid_output", f"{place} has no text.")
        for at, cited in enumerate(part.citations if isinstance(part, Cited) else ()):
            try:
                request.resolve(cited.source, cited.start_line, cited.end_line, cited.quote)
            except InvalidCitation as error:
                message = f"{place}.citations.{at}: {error.message}"
                raise Unfinished("invalid_citation", message) from error
    if not parts_of(output):
        raise Unfinished("invalid_output", "It cites nothing, and names nothing as unknown.")
    if flaw := _flaw(output, request):
        raise Unfinished("invalid_output", flaw)


def _flaw(output: Constructed | Verified, request: FrozenRequest) -> str | None:
    if isinstance(output, Constructed):
        if output.conclusion != "other" and not output.claims:
            return f"It concludes {output.conclusion} with no cited claim."
        return None if output.answer.strip() else "Its answer is empty."
    if output.disposition == "accepted":
        if output.contradictions:
            return "It accepts the candidate and also contradicts it."
        found = {finding.criterion for finding in output.findings}
        if lacking := [c.id for c in request.criteria if c.id not in found]:
            return f"It accepts the candidate with no finding on the criterion {lacking[0]}."
    if output.disposition == "rejected" and not (output.findings or output.contradictions):
        return "It rejects the candidate and cites nothing."
    return None

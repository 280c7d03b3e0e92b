"""Check a role's output before it is adopted. No error message repeats the model's own words."""

from citevault.cases.canonical import canonical
from citevault.cases.outputs import Cited, Constructed, Verified, points_of
from citevault.cases.request import FrozenRequest
from citevault.cases.role_models import Binding
from citevault.errors import CitevaultError, InvalidCitation
from citevault.llm.ledger import Usage


class Unfinished(CitevaultError):
    """Why a run ends with no verdict."""

    def __init__(self, code: str, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.code = code


def check_usage(usage: Usage, binding: Binding, *, strict: bool) -> None:
    """Raise if the call used too many tokens or, with `strict`, did not report its usage."""
    checks = [("input", usage.input_tokens, binding.input_tokens)]
    if strict:  # otherwise the count may include thinking, and the body's bytes are the limit
        checks.append(("output", usage.output_tokens, binding.output_tokens))
    for what, used, limit in checks:
        if used is None and strict:
            raise Unfinished("usage_unknown", f"The server did not say how long the {what} was.")
        if used and used > limit:
            message = f"The {what} came to {used:,} tokens; the limit is {limit:,}."
            raise Unfinished("over_budget", message)


def body_of(output: Constructed | Verified, request: FrozenRequest, binding: Binding) -> str:
    """Check an output and its size, and return it as canonical JSON."""
    check(output, request)
    body = canonical(output.model_dump())
    length = len(body.encode())
    if length > binding.body_bytes:
        message = f"The output has {length:,} bytes; the limit is {binding.body_bytes:,}."
        raise Unfinished("over_budget", message)
    return body


def check(output: Constructed | Verified, request: FrozenRequest) -> None:
    """Raise unless an output's criteria and citations exist, and it is consistent with itself."""
    for path, point in points_of(output):
        if point.criterion not in (criterion.id for criterion in request.criteria):
            raise Unfinished("invalid_output", f"{path} names no criterion of the case.")
        if not point.text.strip():
            raise Unfinished("invalid_output", f"{path} has no text.")
        if not isinstance(point, Cited):
            continue
        for position, cited in enumerate(point.citations):
            try:
                request.resolve(cited.source, cited.start_line, cited.end_line, cited.quote)
            except InvalidCitation as error:
                message = f"{path}.citations.{position}: {error.message}"
                raise Unfinished("invalid_citation", message) from error
    if not points_of(output):
        raise Unfinished("invalid_output", "It cites nothing, and names nothing as unknown.")
    if flaw := _flaw(output, request):
        raise Unfinished("invalid_output", flaw)


def _flaw(output: Constructed | Verified, request: FrozenRequest) -> str | None:
    """Say why an output's conclusion or disposition does not follow from its points, if so."""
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

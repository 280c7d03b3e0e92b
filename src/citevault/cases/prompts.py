"""Build the prompt (the "packet") that each role is sent. It holds the whole request, uncut."""

from citevault.cases.canonical import canonical, validate_bytes
from citevault.cases.outputs import SHAPES
from citevault.cases.profiles import CaseRole, Profile
from citevault.cases.request import CaseSource, FrozenRequest
from citevault.cases.request_limits import NARROW
from citevault.cases.role_models import Binding
from citevault.errors import TooLarge
from citevault.llm.model import FRAME_TOKENS, Model
from citevault.llm.prompt import Output, Prompt
from citevault.llm.templates import Template


def _material(request: FrozenRequest, candidate: str | None) -> str:
    fields = {name: value for name, value in request.fields.items() if name != "sources"}
    parts = [f"request {request.digest}\n{canonical(fields)}\n"]
    parts += [_format_source(source) for source in request.sources]
    if candidate is not None:
        parts.append(f"candidate\n{candidate}")
    return "\n".join(parts)


def build(
    profile: Profile,
    role: CaseRole,
    binding: Binding,
    request: FrozenRequest,
    candidate: str | None,
) -> Prompt:
    """Build a role's prompt. Only the verifier is given a `candidate`."""
    template = profile.instructions[role]
    return Prompt(
        template_digest=template.digest,
        instructions=instructions(template, SHAPES[role], binding),
        material=_material(request, candidate),
        choices=choices(request),
    )


def instructions(template: Template, shape: type[Output], binding: Binding) -> str:
    return template.render(
        shape, body_bytes=binding.body_bytes, output_tokens=binding.output_tokens
    )


def choices(request: FrozenRequest) -> dict[str, list[str]]:
    """List the only names that a role's output may give."""
    return {
        "source": [source.name for source in request.sources],
        "criterion": [criterion.id for criterion in request.criteria],
    }


def require_fits(
    prompt: Prompt,
    role: CaseRole,
    model: Model,
    binding: Binding,
    constructor: Binding | None = None,
) -> int | None:
    """Raise if a prompt is too large. Returns its tokens, if the server can count them.

    With `constructor`, room is kept for the largest candidate that the constructor may write.
    """
    text = f"{prompt.instructions}\n{prompt.material}"
    what = f"The {role}'s packet"
    needed_bytes = len(text.encode())
    extra_tokens = FRAME_TOKENS
    if constructor:
        what += ", with room for the candidate,"
        needed_bytes += constructor.body_bytes
        extra_tokens += constructor.output_tokens
    hint = f"{NARROW} Each line's number counts too. A larger `context` for the model may help."
    validate_bytes(needed_bytes, what, binding.packet_bytes, hint)
    tokens = model.count_exactly(text)
    if tokens is None:
        return None
    needed_tokens = tokens + extra_tokens
    if needed_tokens > binding.input_tokens:
        message = f"{what} has {needed_tokens:,} tokens; the limit is {binding.input_tokens:,}."
        raise TooLarge(message, hint)
    return tokens


def room(profile: Profile, bindings: dict[CaseRole, Binding]) -> int:
    """Return how many bytes both roles' packets have for a request's words and numbered lines."""
    empty = FrozenRequest(
        question="",
        criteria=[],
        non_goals=[],
        omissions=[],
        acceptance=None,
        base=None,
        patch=None,
        profile=profile.name,
        public=False,
        sources=[],
    )
    rooms = []
    for role, binding in bindings.items():
        is_verifier = role == "verifier"
        prompt = build(profile, role, binding, empty, candidate="" if is_verifier else None)
        taken = len(f"{prompt.instructions}\n{prompt.material}".encode())
        if is_verifier:
            taken += bindings["constructor"].body_bytes
        rooms.append(binding.packet_bytes - taken)
    return max(min(rooms), 0)


def _format_source(source: CaseSource) -> str:
    # The byte count shows whether the last line ending is the source's own or added here.
    header = {"name": source.name, "bytes": source.length}
    if source.first_line:
        header["part_from_line"] = source.first_line
    lines = "".join(f"{number}|{line}" for number, line in source.numbered.items())
    if not lines.endswith("\n"):
        lines += "\n"
    return f"source {canonical(header)}\n{lines}"

"""What each role is sent. The request can be rebuilt from it exactly, and nothing is cut."""

from citevault.cases.canonical import canonical, validate_bytes
from citevault.cases.profiles import CaseRole, Profile
from citevault.cases.request import CaseSource, FrozenRequest
from citevault.cases.request_limits import NARROW
from citevault.cases.role_models import Binding
from citevault.errors import TooLarge
from citevault.llm.model import FRAME_TOKENS, Model
from citevault.llm.prompt import Prompt


def material(request: FrozenRequest, candidate: str | None) -> str:
    asked = {name: value for name, value in request.fields.items() if name != "sources"}
    parts = [f"request {request.digest}\n{canonical(asked)}\n", *map(_shown, request.sources)]
    return "\n".join(parts if candidate is None else [*parts, f"candidate\n{candidate}"])


def prompt(
    profile: Profile, role: CaseRole, bound: Binding, request: FrozenRequest, candidate: str | None
) -> Prompt:
    template = profile.instructions[role]
    sizes = {"body_bytes": bound.body_bytes, "output_tokens": bound.output_tokens}
    choices = {
        "source": [source.name for source in request.sources],
        "criterion": [criterion.id for criterion in request.criteria],
    }
    text = material(request, candidate)
    return Prompt(template.digest, template.render(**sizes), text, choices=choices)


def validate(
    packet: Prompt, role: CaseRole, model: Model, bound: Binding, author: Binding | None = None
) -> int | None:
    """With room for `author`'s largest candidate. Returns its tokens, if they can be counted."""
    text = f"{packet.instructions}\n{packet.material}"
    what = f"The {role}'s packet" + ", with room for the candidate," * bool(author)
    hint = f"{NARROW} Each line's number counts too. A larger `context` for the model may help."
    validate_bytes(
        len(text.encode()) + (author.body_bytes if author else 0), what, bound.packet_bytes, hint
    )
    if (counted := model.counted(text)) is None:
        return None
    needed = counted + FRAME_TOKENS + (author.output_tokens if author else 0)
    if needed > bound.input_tokens:
        raise TooLarge(f"{what} has {needed:,} tokens; the limit is {bound.input_tokens:,}.", hint)
    return counted


def _shown(source: CaseSource) -> str:
    """Its length tells whether its last line had a terminator of its own."""
    about = {"name": source.name, "bytes": source.length}
    about |= {"part_from_line": source.first_line} if source.first_line else {}
    lines = "".join(f"{number}|{line}" for number, line in source.numbered.items())
    return f"source {canonical(about)}\n{lines}" + "\n" * (not lines.endswith("\n"))

"""The limits and instructions that a case runs under. Changing any of them changes the digest."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Literal

from citevault.cases import outputs
from citevault.cases.canonical import canonical
from citevault.errors import InvalidInput
from citevault.evidence.source import digest_of
from citevault.llm import templates
from citevault.llm.prompt import schema_of
from citevault.settings import Settings

Name = Literal["standard", "strict"]
CaseRole = Literal["constructor", "verifier"]
OUTPUT_OF: dict[CaseRole, str] = {"constructor": "candidate", "verifier": "verdict"}
"""The name under which each role's output is stored."""
_TEMPLATES: dict[CaseRole, str] = {"constructor": "construct", "verifier": "verify"}
# Raise this when prompts.py changes the layout of what a role is sent.
PACKET_FORMAT = 1


@dataclass(frozen=True)
class Limits:
    sources: int
    source_bytes: int
    question_bytes: int
    criteria: int
    criterion_bytes: int
    body_bytes: int
    """For the candidate, and separately for the verdict, as canonical JSON."""
    context_tokens: int | None
    """None means the model's own context size."""
    output_tokens: int
    response_bytes: int
    role_seconds: int
    recovery_seconds: int
    """For a run that continues an interrupted case."""
    lifetime_seconds: int
    intake_bytes: int
    """For a successor's whole request."""
    guarded: bool
    """Whether the strict rules apply: operators only, public material, and a loaded local model.

    Such a case runs alone, and after a call with an unknown outcome keeps its slot until released.
    """


LIMITS = {
    "strict": Limits(
        sources=8,
        source_bytes=4096,
        question_bytes=512,
        criteria=4,
        criterion_bytes=192,
        body_bytes=1536,
        context_tokens=4096,
        output_tokens=512,
        response_bytes=65_536,
        role_seconds=30,
        recovery_seconds=30,
        lifetime_seconds=180,
        intake_bytes=16_384,
        guarded=True,
    ),
    "standard": Limits(
        sources=32,
        source_bytes=131_072,
        question_bytes=2048,
        criteria=8,
        criterion_bytes=512,
        body_bytes=8192,
        context_tokens=None,
        output_tokens=2048,
        response_bytes=262_144,
        role_seconds=300,
        recovery_seconds=300,
        lifetime_seconds=1200,
        intake_bytes=524_288,
        guarded=False,
    ),
}


@dataclass(frozen=True)
class Profile:
    name: str
    limits: Limits
    instructions: dict[CaseRole, templates.Template]

    @cached_property
    def body(self) -> str:
        roles = {
            role: {
                "instructions": template.whole_text,
                "schema": schema_of(outputs.SHAPES[role], {}),
            }
            for role, template in self.instructions.items()
        }
        fixed = {"name": self.name, "limits": asdict(self.limits), "packet": PACKET_FORMAT}
        return canonical(fixed | roles)

    @property
    def digest(self) -> str:
        return digest_of(self.body)


def limits_of(name: str) -> Limits:
    if name not in LIMITS:
        raise InvalidInput(f"There is no profile {name[:40]!a}.", "Use standard or strict.")
    return LIMITS[name]


def current(settings: Settings, name: str) -> Profile:
    """Load a profile as it is now, with the vault's own templates if it has any."""
    loaded = {role: templates.load(settings, file) for role, file in _TEMPLATES.items()}
    return Profile(name, limits_of(name), loaded)

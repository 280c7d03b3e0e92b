"""The requests and feedback that callers submit, through any interface."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, TypeVar

from pydantic import ConfigDict, StrictBool, StrictInt, TypeAdapter, ValidationError

from citevault.cases.outputs import Disposition
from citevault.cases.profiles import Name
from citevault.errors import InvalidInput
from citevault.evidence.source import Citation

Shape = TypeVar("Shape")
Assessed = Literal[Disposition, "not_assessed"]


class _Form:
    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")


@dataclass(frozen=True)
class SourceText(_Form):
    name: str
    text: str
    first_line: StrictInt | None = None
    """The number of the text's first line, if the text is only part of a file."""


@dataclass(frozen=True)
class CaseRequest(_Form):
    question: str
    sources: Sequence[str | SourceText] = ()
    """Texts, or paths. A path may have a range of lines, as in `a.py:10-60`."""
    criteria: Mapping[str, str] = field(default_factory=dict)
    """Each criterion's text, by id. With none, the question is the only criterion."""
    diff: str | None = None
    """Revisions of the working folder's repository, and perhaps `-- PATH…`."""
    evidence: Sequence[Citation] = ()
    """Citations from an earlier answer. The cited lines become sources."""
    non_goals: Sequence[str] = ()
    omissions: Sequence[str] = ()
    acceptance: str | None = None
    base: str | None = None
    patch: str | None = None
    profile: Name | None = None
    """The default is standard, or for a successor its parent's profile."""
    public: StrictBool = False
    id: str | None = None
    """A UUID. The same id with the same request is one case."""


@dataclass(frozen=True)
class Digests(_Form):
    request: str
    profile: str
    sources: str | None
    criteria: str | None
    candidate: str | None
    verdict: str | None


@dataclass(frozen=True)
class Annotation(_Form):
    criterion: str
    disposition: Assessed
    text: str
    citations: Sequence[Citation]


@dataclass(frozen=True)
class Assessment(_Form):
    digests: Digests
    disposition: Assessed
    report: str
    reviewer: str
    """The reviewer and revision are only claimed. Who submitted them is recorded separately."""
    revision: str
    exposures: Sequence[str] = ()
    """What the reviewer had seen beforehand."""
    limitations: Sequence[str] = ()
    annotations: Sequence[Annotation] = ()
    id: str | None = None


@dataclass(frozen=True)
class Decision(_Form):
    assessment: str
    assessment_digest: str
    action: Literal["hold", "reject"]
    reason: str
    observation: str | None = None
    id: str | None = None


@dataclass(frozen=True)
class Successor(_Form):
    digests: Digests
    """The digests of the parent case."""
    assessment: str
    assessment_digest: str
    decision: str
    decision_digest: str
    hypothesis: str
    request: CaseRequest


def parse_as(kind: type[Shape], data: Any, what: str) -> Shape:
    """Validate plain data as `kind`. An error names `what` and the first faulty field."""
    try:
        return TypeAdapter(kind).validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(str(part)[:60] for part in first["loc"])
        raise InvalidInput(f"{what}: {place or 'the whole'}: {first['msg']}.") from error

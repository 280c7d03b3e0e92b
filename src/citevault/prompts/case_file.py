"""Read a file of cases: JSON lines, each with an input and perhaps what a good reply has."""

from pydantic import BaseModel, ConfigDict, ValidationError

from citevault.errors import InvalidInput, TooMany
from citevault.evidence import strict_json
from citevault.evidence.lines import with_lf
from citevault.prompts.tasks import Task

MOST_CASES = 1000
_LABELS = {"expected", "label"}


class Case(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, str_strip_whitespace=True)

    call: int | None = None
    question: str | None = None
    subject: str | None = None
    claim: str | None = None
    evidence: str | None = None
    expected: list[str] | None = None
    """Phrases that must all be in what is kept. An empty list means that nothing should be."""
    label: str | None = None
    """The right verdict."""


def parse(text: str, task: Task) -> dict[str, Case]:
    """Return the cases by their names, such as "line 3", or refuse the first faulty one."""
    lines = enumerate(with_lf(text).split("\n"), 1)
    written = {f"line {number}": line for number, line in lines if line.strip()}
    if not written:
        raise InvalidInput("The file has no cases.", _hint(task))
    if len(written) > MOST_CASES:
        raise TooMany(f"There are {len(written):,} cases; the limit is {MOST_CASES:,}.")
    return {name: _case(line, f"The case in {name}", task) for name, line in written.items()}


def _case(line: str, what: str, task: Task) -> Case:
    try:
        case = Case.model_validate(strict_json.parsed(line.encode(), what))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(str(part)[:60] for part in first["loc"]) or "the whole"
        raise InvalidInput(f"{what}: {place}: {first['msg']}.", _hint(task)) from error
    given = case.model_dump(exclude_none=True)
    fields = given.keys() - _LABELS
    if not fields or fields not in ({"call"}, set(task.fields)):
        message = f"{what} has {' and '.join(sorted(fields)) or 'no input'}."
        raise InvalidInput(message, _hint(task))
    if "" in [*given.values(), *(case.expected or [])]:
        raise InvalidInput(f"{what} has an empty text.")
    if task.labels and case.expected is not None:
        raise InvalidInput(
            f'{what} has "expected", but this template gives a verdict.', _hint(task)
        )
    if case.label is not None and case.label not in task.labels:
        raise InvalidInput(f"{what} has the label {case.label[:60]!r}.", _hint(task))
    return case


def _hint(task: Task) -> str:
    inputs = '"call" (an id from `citevault log`)'
    if task.fields:
        inputs = " and ".join(f'"{field}"' for field in task.fields) + f", or {inputs}"
    labels = '"expected": a list of phrases'
    if task.labels:
        labels = f'"label": one of {", ".join(task.labels)}'
    return f"Each line is a JSON object with {inputs}. It may add {labels}."

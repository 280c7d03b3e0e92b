"""Run two sides over the same inputs, and measure how they differ."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from citevault.errors import NotFound
from citevault.llm.failures import CallFailed
from citevault.progress import Progress
from citevault.prompts import intervals
from citevault.prompts.inputs import Skipped
from citevault.prompts.intervals import Estimate
from citevault.prompts.tasks import Input
from citevault.prompts.trials import Bench, BudgetSpent, Side, Trial

MOST_FAILURES_IN_A_ROW = 3
_SHARES = ("agreement", "rejections")
"""These measures are shares of the cases. The others are means for a case."""
_OF_CLAIMS = ("kept_claims", "withheld_claims")
_MEASURES: dict[str, Callable[[Trial], float | None]] = {
    "kept_claims": lambda trial: len(trial.kept),
    "withheld_claims": lambda trial: len(trial.withheld),
    "agreement": lambda trial: trial.agrees,
    "rejections": lambda trial: trial.rejection is not None,
    "input_tokens": lambda trial: trial.input_tokens,
    "output_tokens": lambda trial: trial.output_tokens,
    "cost": lambda trial: trial.cost,
}


@dataclass(frozen=True)
class Tried:
    version: str
    digest: str
    model: str


@dataclass(frozen=True)
class Pair:
    case: str
    a: Trial
    b: Trial


@dataclass(frozen=True, kw_only=True)
class Measure:
    cases: int
    """How many cases have it on both sides."""
    a: Estimate | None
    """None if no case has it, such as a cost with no price."""
    b: Estimate | None
    difference: Estimate | None
    """B less A, case by case."""


@dataclass(frozen=True, kw_only=True)
class Comparison:
    template: str
    a: Tried
    b: Tried
    measures: dict[str, Measure]
    cases: list[Pair]
    skipped: list[Skipped]
    calls: int
    """All that the command made, with second opinions."""
    warnings: list[str]


def compare(
    bench: Bench,
    sides: tuple[Side, Side],
    inputs: Sequence[Input],
    skipped: Sequence[Skipped],
    progress: Progress,
) -> Comparison:
    """Try both sides on each input in turn. A case counts only if both could be judged."""
    pairs = []
    left_out = list(skipped)
    failures: list[CallFailed] = []
    for done, given in enumerate(inputs):
        progress("Comparing", done, len(inputs))
        if len(failures) == MOST_FAILURES_IN_A_ROW:
            left_out.append(Skipped(given.name, "The server kept failing, so it was not sent."))
            continue
        try:
            pairs.append(Pair(given.name, bench.run(sides[0], given), bench.run(sides[1], given)))
            failures = []
        except BudgetSpent:
            left_out.append(Skipped(given.name, "The budget of calls was spent."))
        except CallFailed as failure:
            failures.append(failure)
            left_out.append(Skipped(given.name, str(failure)))
    progress("Comparing", len(inputs), len(inputs))
    if not pairs and failures:
        raise failures[-1]
    if not pairs:
        raise NotFound(f"No case could be run. {left_out[-1].case}: {left_out[-1].reason}")
    names = [name for name in _MEASURES if bench.task.writes_claims or name not in _OF_CLAIMS]
    return Comparison(
        template=sides[0].template.name,
        a=_tried(sides[0]),
        b=_tried(sides[1]),
        measures={name: _measure(name, pairs) for name in names},
        cases=pairs,
        skipped=left_out,
        calls=bench.calls,
        warnings=list(dict.fromkeys(bench.warnings)),
    )


def _tried(side: Side) -> Tried:
    return Tried(side.template.version, side.template.digest, side.model.settings.name)


def _measure(name: str, pairs: Sequence[Pair]) -> Measure:
    value_of = _MEASURES[name]
    values = [(value_of(pair.a), value_of(pair.b)) for pair in pairs]
    changes = [b - a for a, b in values if a is not None and b is not None]
    change_of = intervals.change_of_share if name in _SHARES else intervals.mean
    return Measure(
        cases=len(changes),
        a=_estimate(name, [a for a, _ in values if a is not None]),
        b=_estimate(name, [b for _, b in values if b is not None]),
        difference=change_of(changes) if changes else None,
    )


def _estimate(name: str, values: Sequence[float]) -> Estimate | None:
    if not values:
        return None
    return intervals.share(values) if name in _SHARES else intervals.mean(values, least=0)

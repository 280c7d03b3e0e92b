"""Print a comparison of two prompts or models, and the result of tuning."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from citevault.cli.terminal import say, say_wrapped
from citevault.prompts.compare import Comparison, Measure
from citevault.prompts.inputs import Skipped
from citevault.prompts.intervals import FEWEST_FOR_A_MEAN, Estimate
from citevault.prompts.results import Tuning
from citevault.prompts.trials import Trial

LISTED_CASES = 10
MOST_DECIMALS = 4


class _Form(NamedTuple):
    """How a measure is written."""

    title: str
    scale: int = 1
    """What it is multiplied by."""
    decimals: int = 0
    unit: str = ""
    absent: str = "not reported"
    """What stands in place of a figure that is missing."""


_FORMS = {
    "kept_claims": _Form("Kept claims", decimals=1),
    "withheld_claims": _Form("Withheld claims", decimals=1),
    "agreement": _Form("Agrees with label", scale=100, unit="%", absent="no labels"),
    "rejections": _Form("Rejected replies", scale=100, unit="%"),
    "input_tokens": _Form("Tokens in"),
    "output_tokens": _Form("Tokens out"),
    "cost": _Form("Cost of 1,000 cases", scale=1000, decimals=2, absent="no price"),
}


def show_comparison(found: Comparison) -> None:
    _show_measures(found)
    _show_skipped(found.skipped)
    say(f"\n{found.calls:,} calls were made. `citevault log ID` shows one.", dim=True)


def show_tuning(found: Tuning) -> None:
    say(
        f"Tuned on {len(found.tuned_on):,} cases. Rewrites: {found.rewrites:,}."
        f" Calls: {found.calls:,} of {found.budget:,}."
    )
    _show_skipped(found.skipped)
    say()
    if not found.held_out:
        why = "No rewrite did better" if found.rewrites else "No case went wrong"
        say(f"{why}, so there is no proposal.")
        return
    say("On the cases that were held out:\n")
    _show_measures(found.held_out)
    _show_skipped(found.held_out.skipped)
    if not _shows_a_gain(found.held_out):
        say("\nThese cases show no clear gain. More cases would narrow the intervals.")
    say(f"\nThe proposal is not in use. Read it: {found.file}")
    say(f"To use it: citevault prompts adopt {found.template} {found.version}")


def _shows_a_gain(found: Comparison) -> bool:
    better = {"kept_claims": 1, "withheld_claims": -1, "agreement": 1, "rejections": -1}
    for name, measure in found.measures.items():
        change = measure.difference
        if change and change.excludes_zero and change.value * better.get(name, 0) > 0:
            return True
    return False


def _show_measures(found: Comparison) -> None:
    for letter, side in (("A", found.a), ("B", found.b)):
        say(f"{letter}  {found.template}@{side.version} on {side.model}", bold=True)
    say()
    total = len(found.cases)
    rows = [[f"{total:,} {'case' if total == 1 else 'cases'}", "A", "B", "B − A"]]
    rows += [_row(name, measure, total) for name, measure in found.measures.items()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("   ".join(map(str.ljust, row, widths)).rstrip())
    note = "Claims and tokens are per case. Brackets give 95% intervals; * marks a clear change."
    if total < FEWEST_FOR_A_MEAN:
        note += f" A mean needs {FEWEST_FOR_A_MEAN} cases to have one."
    say()
    say_wrapped(note, dim=True)
    _show_differing(found)


def _row(name: str, measure: Measure, total: int) -> list[str]:
    form = _FORMS[name]
    title = form.title
    if 0 < measure.cases < total:
        title += f" ({measure.cases:,} of them)"
    sides = [_figure(form, side) if side else form.absent for side in (measure.a, measure.b)]
    change = ""
    if measure.difference:
        change = _figure(form, measure.difference, sign="+")
        if measure.difference.excludes_zero:
            change += " *"
    return [title, *sides, change]


def _figure(form: _Form, estimate: Estimate, sign: str = "") -> str:
    scale, decimals, unit = form.scale, form.decimals, form.unit
    if estimate.low is None or estimate.high is None:
        return f"{estimate.value * scale:{sign}z,.{decimals}f}{unit}"
    # An interval that leaves out zero must not seem to touch it.
    nearest = min(abs(estimate.low), abs(estimate.high)) * scale
    while estimate.excludes_zero and round(nearest, decimals) == 0 and decimals < MOST_DECIMALS:
        decimals += 1
    value, low, high = (
        f"{each * scale:{sign}z,.{decimals}f}{unit}"
        for each in (estimate.value, estimate.low, estimate.high)
    )
    return f"{value} ({low} to {high})"


def _show_differing(found: Comparison) -> None:
    counts_claims = "kept_claims" in found.measures
    lines = []
    for pair in found.cases:
        a, b = _summary(pair.a, counts_claims), _summary(pair.b, counts_claims)
        if a != b:
            lines.append(f"{pair.case}: A {a} (call {pair.a.call}); B {b} (call {pair.b.call})")
    if lines:
        say("\nWhere they differ:", bold=True)
    for line in lines[:LISTED_CASES]:
        say_wrapped(f"- {line}")
    if len(lines) > LISTED_CASES:
        say(f"And {len(lines) - LISTED_CASES:,} more, which --json lists.", dim=True)


def _summary(trial: Trial, counts_claims: bool) -> str:
    if trial.rejection:
        return "was rejected"
    summary = f"gave {len(trial.kept)}"
    if trial.verdict:
        summary = f"said {trial.verdict}"
    if counts_claims:
        summary = f"kept {len(trial.kept)} of {len(trial.kept) + len(trial.withheld)}"
    return f"{summary}, against the label" if trial.agrees is False else summary


def _show_skipped(skipped: Sequence[Skipped]) -> None:
    by_reason = defaultdict(list)
    for each in skipped:
        by_reason[each.reason].append(each.case)
    if by_reason:
        say("\nSkipped:", bold=True)
    for reason, cases in by_reason.items():
        say_wrapped(f"- {', '.join(cases)}: {reason}")

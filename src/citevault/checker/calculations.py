"""Do the calculation that a writer states, and hold its claim to the result."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import DecimalException

from citevault.checker.calculator import Calculator, WrongCalculation
from citevault.checker.figures import Figure, figures
from citevault.checker.operands import Value, values_in
from citevault.checker.quantities import quantities
from citevault.evidence.statements import Statement

LONGEST = 400


def is_stated(calculation: str) -> bool:
    """Whether a writer gave a calculation. Small models write "none" or repeat a figure."""
    return bool(re.search(r"\d.*[-+*/×÷−<>≥≤=].*\d|\w\(.+\)", calculation))


def calculate(calculation: str, claim: str, quoted: Sequence[Statement], question: str) -> str:
    """Do a claim's calculation, and return it as the reader sees it. Raises `WrongCalculation`.

    It has steps such as `3,410 - 3,150`, parted by semicolons. An operand is a value in the
    quotes or the question, or the result of an earlier step.
    """
    if len(calculation) > LONGEST:
        raise WrongCalculation(f"Its calculation is over {LONGEST} characters long.")
    calculator = Calculator(claim, quoted, question)
    steps = [step for step in re.split(r"[;\n]", calculation) if step.strip()]
    try:
        shown = "; ".join(calculator.step(step.strip()) for step in steps)
    except (SyntaxError, ValueError) as error:
        raise WrongCalculation("Its calculation cannot be read.") from error
    except DecimalException as error:
        raise WrongCalculation("Its calculation divides by zero or is out of range.") from error

    _check_figures(claim, calculator, shown)
    return shown


def _check_figures(claim: str, calculator: Calculator, shown: str) -> None:
    """Refuse a claim whose figures are not those of its calculation."""
    claimed = [
        figure for figure in figures(claim) if not figure.is_year and not _is_name(figure, claim)
    ]
    for figure in claimed:
        known = [*calculator.given, *calculator.results, *calculator.counts]
        if not any(_states(figure, value, calculator) for value in known):
            raise WrongCalculation(f"It states {figure.written}, but {shown}.")
    # A lone quoted figure may be posing as the result. Two are what the claim compares.
    stated = {value.amount for value in values_in(claim)}
    has_result = any(
        abs(result.amount) in stated or any(_states(each, result, calculator) for each in claimed)
        for result in calculator.results
    )
    # In "the larger of the two", the word only says how many things are compared.
    rest = claim if "count(" in shown else re.sub(r"\b(?:[Tt]he|[Tt]hese|[Aa]ll) \w+", "", claim)
    in_words = [each for each in quantities(rest) if each.written.isalpha() and not each.loose]
    if not has_result and len(claimed) + len(in_words) == 1:
        raise WrongCalculation(f"It does not state the result: {shown}.")


def _states(figure: Figure, value: Value, calculator: Calculator) -> bool:
    """Whether a claim's figure is this value. A table of percentages often has no signs."""
    if value.is_given_by(figure):
        return True
    if figure.unit != "%" or value.scale or value.is_percent or value.is_ratio:
        return False
    # Whether a quoted number is a percentage is no matter of arithmetic, so the reviewer decides.
    may_be_percent = calculator.is_in_percent or value in calculator.given
    return may_be_percent and value.is_given_by(replace(figure, unit=None))


def _is_name(figure: Figure, claim: str) -> bool:
    """Whether a figure is part of a name, as in "Form 10-K" and "Windows 11"."""
    return figure.is_bare and bool(re.search(r" [A-Z]\w+ $", claim[: figure.start]))

"""Work through a calculation. Python only parses it: nothing is executed."""

import ast
import operator
import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from citevault.checker.figures import Figure, figures
from citevault.checker.operands import Value, values_in, values_of
from citevault.checker.quantities import unit_named
from citevault.evidence.statements import Statement
from citevault.regexes import lazy_regex

_ARITHMETIC = {
    ast.Add: ("+", operator.add),
    ast.Sub: ("−", operator.sub),
    ast.Mult: ("×", operator.mul),
    ast.Div: ("÷", operator.truediv),
}
_COMPARISONS = {
    ast.Gt: (">", operator.gt),
    ast.GtE: ("≥", operator.ge),
    ast.Lt: ("<", operator.lt),
    ast.LtE: ("≤", operator.le),
    ast.Eq: ("=", operator.eq),
    ast.NotEq: ("≠", operator.ne),
}
_SIGNS = str.maketrans(
    {"×": "*", "÷": "/", "−": "-", "–": "-", "≥": ">=", "≤": "<=", "≈": "=", "“": '"', "”": '"'}
)
# How many of the first unit make the second. Nobody quotes these.
_CALENDAR = {
    ("second", "minute"): 60,
    ("minute", "hour"): 60,
    ("hour", "day"): 24,
    ("day", "week"): 7,
    ("day", "year"): 365,
    ("week", "year"): 52,
    ("month", "year"): 12,
}
# Factors that are written as words: "half the fee" is the fee divided by 2.
_MULTIPLES = {"half": 2, "double": 2, "twice": 2, "third": 3, "triple": 3, "quarter": 4}
_PERCENTAGES = lazy_regex(r"%|\bper ?cent", re.IGNORECASE)
_STRING = lazy_regex(r"""("[^"]*"|'[^']*')""")
# As in "growth = 4 - 3".
_LABEL = lazy_regex(r"^[^\W\d][\w ]*[=:](?!=)")
_RESULT = lazy_regex(r"(?<![<>=!])=(?!=)")


class WrongCalculation(Exception):
    """A calculation cannot be read, uses a value that nothing gives, or comes out otherwise."""


class Calculator:
    """Works through the steps of one calculation."""

    def __init__(self, claim: str, quoted: Sequence[Statement], question: str) -> None:
        self.given = [value for statement in quoted for value in values_of(statement)]
        self.given += values_in(question)
        self.results: list[Value] = []
        self.counts: list[Value] = []
        """What the claim may mention besides: the constants, and how many values were compared."""
        self._quotes = " ".join(statement.text for statement in quoted).casefold()
        around = " ".join([self._quotes, *(text for each in quoted for text in each.context)])
        has_signs = any(value.is_percent for value in self.given)
        self.is_in_percent = not has_signs and bool(_PERCENTAGES.search(around))
        """Whether the quotes speak of percentages, and write them with no sign."""
        self._wants_percent = any(figure.unit == "%" for figure in figures(claim))
        words = re.findall(r"[a-z]+", f"{claim} {self._quotes} {question}".lower())
        units = {unit_named(word.removesuffix("ly")) for word in words}
        self._factors = {factor for pair, factor in _CALENDAR.items() if units.issuperset(pair)}
        self._factors |= {_MULTIPLES[word] for word in words if word in _MULTIPLES}
        self._operands: list[Figure] = []

    def step(self, text: str) -> str:
        """Do one step, and return it as the reader sees it."""
        expression, *stated = _RESULT.split(_LABEL.sub("", text.translate(_SIGNS)))
        node = ast.parse(self._with_names(expression).strip(), mode="eval").body
        if isinstance(node, ast.Compare):
            return self._compare(node)
        result, shown = self._evaluate(node)
        if result.is_ratio and self._wants_percent and not result.is_percent:
            result = replace(result, is_percent=True)
        for figure in figures(stated[-1]) if stated else []:
            if not result.is_given_by(figure) and not figure.stands_for(abs(result.amount)):
                raise WrongCalculation(f"Its calculation is wrong: {shown} = {result}.")
        self.results.append(result)
        return f"{shown} = {result}"

    def _with_names(self, expression: str) -> str:
        """Put a name such as `n0` in the place of each figure, so that Python's parser reads it."""
        pieces = _STRING.split(expression)
        for at in range(0, len(pieces), 2):
            text = re.sub(r"(?<=[\d )])x(?=[ \d(])", "*", pieces[at])
            text = re.sub(r"\d+(?:,\d+)+", self._parted, text)
            text = re.sub(r"[-/]", r" \g<0> ", text)
            for figure in reversed(figures(text)):
                text = f"{text[: figure.start]}n{len(self._operands)}{text[figure.end :]}"
                self._operands.append(figure)
            pieces[at] = text
        return "".join(pieces)

    def _parted(self, digits: re.Match[str]) -> str:
        """Tell the comma of "max(120,140)" from that of "120,140"."""
        parts = digits[0].split(",")
        known = {int(value.digits) for value in self.given}
        is_list = int("".join(parts)) not in known and known.issuperset(map(int, parts))
        return ", ".join(parts) if is_list else digits[0]

    def _compare(self, node: ast.Compare) -> str:
        left, shown = self._evaluate(node.left)
        for comparison, operand in zip(node.ops, node.comparators, strict=True):
            if type(comparison) not in _COMPARISONS:
                raise ValueError(comparison)
            sign, holds = _COMPARISONS[type(comparison)]
            right, right_shown = self._evaluate(operand)
            shown += f" {sign} {right_shown}"
            if not holds(left.amount, right.amount):
                raise WrongCalculation(f"Its comparison is false: {shown}.")
            self.results += [left, right]
            left = right
        return shown

    def _evaluate(self, node: ast.expr) -> tuple[Value, str]:
        """The value of a part of a step, and that part as the reader sees it."""
        if figure := self._figure(node):
            value = self._quoted(figure)
            return value, figure.written if figure.is_year and not value.scale else str(value)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            value, shown = self._evaluate(node.operand)
            shown = f"({shown})" if isinstance(node.operand, ast.BinOp) else shown
            return replace(value, amount=-value.amount), f"−{shown}"
        if isinstance(node, ast.BinOp) and type(node.op) in _ARITHMETIC:
            return self._arithmetic(node)
        if isinstance(node, ast.Call) and node.args and not node.keywords:
            return self._count(node) if _function(node) == "count" else self._call(node)
        raise ValueError(node)

    def _figure(self, node: ast.expr) -> Figure | None:
        if isinstance(node, ast.Name) and re.fullmatch(r"n\d+", node.id):
            position = int(node.id[1:])
            return self._operands[position] if position < len(self._operands) else None
        return None

    def _quoted(self, figure: Figure) -> Value:
        """The value that an operand stands for: one in the quotes or the question, or a result."""
        for value in self.given:
            is_as_shown = figure.digits == value.digits and not figure.scale
            if is_as_shown and (value.is_percent or figure.unit != "%"):
                return value
        for value in self.given:
            if figure.size == value.amount and figure.unit != "%":
                return value
        for value in reversed(self.results):
            if value.is_given_by(figure) or figure.stands_for(abs(value.amount)):
                return replace(value, amount=abs(value.amount))
        is_quoted = any(figure.digits == value.digits for value in self.given)
        if is_quoted and self.is_in_percent and figure.unit == "%":
            return Value(figure.digits / 100, is_percent=True)
        raise WrongCalculation(
            f"Its calculation uses {figure.written}, which is not in its quotes or the question."
        )

    def _arithmetic(self, node: ast.BinOp) -> tuple[Value, str]:
        # A constant is understood by what it stands beside, so that side comes first.
        on_left = self._figure(node.left)
        if on_left and (not self._figure(node.right) or on_left.size in {1, 100, *self._factors}):
            right, right_shown = self._evaluate(node.right)
            left, left_shown = self._evaluate_or_constant(node.left, node, right)
        else:
            left, left_shown = self._evaluate(node.left)
            right, right_shown = self._evaluate_or_constant(node.right, node, left)
        if _is_sum(node.left) and not _is_sum(node):
            left_shown = f"({left_shown})"
        if isinstance(node.right, ast.BinOp) and (_is_sum(node.right) or not _is_sum(node)):
            right_shown = f"({right_shown})"
        sign, function = _ARITHMETIC[type(node.op)]
        result = _result(function(left.amount, right.amount), node.op, left, right)
        return result, f"{left_shown} {sign} {right_shown}"

    def _evaluate_or_constant(
        self, node: ast.expr, within: ast.BinOp, beside: Value
    ) -> tuple[Value, str]:
        figure = self._figure(node)
        constant = self._constant(figure.size, within, beside) if figure else None
        if not constant:
            return self._evaluate(node)
        self.counts.append(constant)
        return constant, str(constant)

    def _constant(self, number: Decimal, within: ast.BinOp, beside: Value) -> Value | None:
        """A number that needs no quote: the whole of a fraction, or a count that code knows."""
        is_fraction = beside.is_ratio or beside.is_percent
        is_quoted = any(value.digits == number for value in self.given)
        is_divisor = isinstance(within.op, ast.Div)
        if number == 100 and (is_fraction or (is_divisor and _is_product(within.left))):
            has_percent = is_fraction or any(value.is_percent for value in self.given)
            if has_percent and (not is_quoted or self._wants_percent):
                return Value(Decimal(1), is_percent=True)
        if is_quoted:
            return None
        if number == 100 and _is_product(within) and self._wants_percent:  # as in 100 * a / b
            return Value(Decimal(1), is_percent=True)
        if _is_sum(within):
            return Value(number, is_ratio=True) if number == 1 and is_fraction else None
        is_average = is_divisor and number == _terms_in(within.left)
        return Value(number) if is_average or number in self._factors else None

    def _call(self, node: ast.Call) -> tuple[Value, str]:
        name = _function(node)
        if name == "round":  # the claim's own digits say how far
            value, shown = self._evaluate(node.args[0])
            return value, f"({shown})"
        self.counts.append(Value(Decimal(len(node.args))))
        arguments = [self._evaluate(argument) for argument in node.args]
        values = [value for value, _ in arguments]
        amounts = [value.amount for value in values]
        if name == "max":
            result = values[amounts.index(max(amounts))]
        elif name == "min":
            result = values[amounts.index(min(amounts))]
        elif name == "abs" and len(values) == 1:
            result = replace(values[0], amount=abs(amounts[0]))
        elif name == "sum":
            result = replace(values[0], amount=sum(amounts, Decimal()))
        elif name == "average":
            result = replace(values[0], amount=sum(amounts, Decimal()) / len(amounts))
        else:
            raise ValueError(name)
        return result, f"{name}({', '.join(shown for _, shown in arguments)})"

    def _count(self, node: ast.Call) -> tuple[Value, str]:
        """Count different things that the quotes name, or quoted values."""
        shown = []
        for item in node.args:
            if not (isinstance(item, ast.Constant) and isinstance(item.value, str)):
                shown.append(self._evaluate(item)[1])
                continue
            name = f"“{item.value}”"
            if not item.value.strip() or item.value.casefold() not in self._quotes:
                raise WrongCalculation(f"It counts {name}, which is not in its quotes.")
            if name.casefold() in map(str.casefold, shown):
                raise WrongCalculation(f"It counts {name} twice.")
            shown.append(name)
        return Value(Decimal(len(shown))), f"count({', '.join(shown)})"


def _result(amount: Decimal, operation: ast.operator, left: Value, right: Value) -> Value:
    """Give a result the scale or the percent sign that follows from its operands."""
    both_fractions = all(value.is_percent or value.is_ratio for value in (left, right))
    if both_fractions:
        return Value(amount, is_percent=left.is_percent or right.is_percent, is_ratio=True)
    if isinstance(operation, ast.Div) and not right.is_percent:
        if left.is_percent:
            return Value(amount, is_percent=True)
        if right.scale or not left.scale:
            return Value(amount, is_ratio=True)
    scales = [value.scale for value in (left, right) if value.scale]
    return Value(amount, scale=min(scales, default=0))


def _function(node: ast.expr) -> str | None:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else None


def _is_sum(node: ast.expr) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)


def _is_product(node: ast.expr) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)


def _terms_in(node: ast.expr) -> int:
    """How many terms a sum has."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return _terms_in(node.left) + _terms_in(node.right)
    return 1

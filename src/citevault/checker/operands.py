"""The values that a calculation works with, at the scale that their source gives them."""

import re
from dataclasses import dataclass
from decimal import Decimal

from citevault.checker.cells import cells_of
from citevault.checker.figures import Figure, figures
from citevault.checker.quantities import quantities
from citevault.evidence.scales import scale_word
from citevault.evidence.statements import Statement


@dataclass(frozen=True)
class Value:
    """An operand or a result."""

    amount: Decimal
    """In full: 3,410 in a table of thousands is 3410000, and 20% is 0.2."""
    scale: int = 0
    """The power of ten in which it is shown."""
    is_percent: bool = False
    is_ratio: bool = False

    @property
    def digits(self) -> Decimal:
        """The number as it is shown, with no sign."""
        return abs(self.amount).scaleb(2 if self.is_percent else -self.scale)

    def __str__(self) -> str:
        places = max(2, 3 - self.digits.adjusted())
        shown = f"{self.digits:,.{places}f}".rstrip("0").removesuffix(".")
        sign = "−" if self.amount < 0 else ""
        if self.is_percent:
            return f"{sign}{shown}%"
        return f"{sign}{shown} {scale_word(self.scale)}".rstrip()

    def is_given_by(self, figure: Figure) -> bool:
        """Whether a figure states this value, perhaps rounded."""
        if figure.is_negative and self.amount > 0:
            return False
        if figure.unit == "%":
            return (self.is_percent or self.is_ratio) and figure.stands_for(abs(self.amount) * 100)
        if figure.is_bare and figure.stands_for(self.digits):
            return True
        return not self.is_percent and figure.stands_for(abs(self.amount))


def values_in(text: str) -> list[Value]:
    """The numbers of a text, in digits or in words."""
    found = [_value(figure.digits, figure.scale, figure.unit) for figure in figures(text)]
    for each in quantities(text):
        if re.fullmatch(r"\d+(?:\.\d+)?", each.value):
            found.append(_value(Decimal(each.value), 0, each.unit))
    return found


def _value(digits: Decimal, scale: int, unit: str | None) -> Value:
    if unit == "%":
        return Value(digits / 100, is_percent=True)
    return Value(digits.scaleb(scale), scale=scale)


def values_of(statement: Statement) -> list[Value]:
    """The numbers that a quote gives. A cell counts only at its table's scale."""
    cells = cells_of(statement)
    found = [_value(cell.digits, cell.scale, cell.unit) for cell in cells]
    in_cells = {cell.digits for cell in cells}
    around = values_in(" ".join([statement.text, *statement.context]))
    return found + [value for value in around if value.digits not in in_cells]

"""Work out the automatic numbers of lists and headings, which files do not store."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from citevault.sources.formats import symbols
from citevault.sources.formats.numerals import number_text

LEVELS = 10

_LONGEST_LABEL = 255  # as in Word
_KINDS_BY_CODE = {
    1: "upperRoman",
    2: "lowerRoman",
    3: "upperLetter",
    4: "lowerLetter",
    5: "ordinal",
    6: "cardinalText",
    7: "ordinalText",
    9: "chicago",
    10: "ideographDigital",
    11: "japaneseCounting",
    14: "decimalFullWidth",
    18: "decimalEnclosedCircle",
    20: "aiueoFullWidth",
    21: "irohaFullWidth",
    22: "decimalZero",
    23: "bullet",
    24: "ganada",
    25: "chosung",
    30: "ideographTraditional",
    33: "taiwaneseCounting",
    35: "taiwaneseCountingThousand",
    37: "chineseCounting",
    39: "chineseCountingThousand",
    45: "hebrew1",
    46: "arabicAlpha",
    47: "hebrew2",
    48: "arabicAbjad",
    51: "hindiNumbers",
    54: "thaiNumbers",
    58: "russianLower",
    59: "russianUpper",
    60: "lowerGreek",
    61: "upperGreek",
    255: "none",
}
_PLACEHOLDER = re.compile(r"%(10|[1-9])")


@dataclass(frozen=True)
class Level:
    """How one level of a list is numbered."""

    kind: str = "bullet"
    pattern: str = ""
    """The label, with `%1` for the first level's number and so on. For a bullet, its sign."""
    start: int = 1
    all_digits: bool = False
    """Whether outer levels are shown in digits too, as in section 4.1 of article IV."""
    restarts_after: int = LEVELS
    """An item in any of this many outermost levels makes this level start again."""
    indent: float | None = None
    """Where the text of its items starts, in points."""


class Counter:
    """Counts the items of one list, which other paragraphs may interrupt."""

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}

    def next_label(self, levels: Mapping[int, Level], depth: int, start: int | None = None) -> str:
        """Count an item and return its label. With `start`, the item has that number."""
        level = levels.get(depth, Level())
        for outer in range(depth):  # a level that was skipped counts as begun
            self._numbers.setdefault(outer, levels.get(outer, Level()).start)
        for inner in range(depth + 1, LEVELS):
            if depth < levels.get(inner, Level()).restarts_after:
                self._numbers.pop(inner, None)
        following = self._numbers.get(depth, level.start - 1) + 1
        self._numbers[depth] = following if start is None else start
        if level.kind == "bullet":
            return level.pattern[:_LONGEST_LABEL]

        def shown(placeholder: re.Match[str]) -> str:
            at = int(placeholder[1]) - 1
            other = levels.get(at, Level())
            kind = "decimal" if level.all_digits and other.kind != "decimalZero" else other.kind
            return number_text(self._numbers.get(at, other.start), kind)

        return _PLACEHOLDER.sub(shown, level.pattern[:_LONGEST_LABEL])


@dataclass
class WordList:
    """A list that paragraphs name by its id, in DOCX, DOC or RTF."""

    levels: dict[int, Level]
    counter: Counter
    """Lists that have one definition share this, so each goes on where the last one stopped."""
    restarts: dict[int, int] = field(default_factory=dict)
    """The number of this list's first item at each level that does not go on."""

    def next_label(self, depth: int) -> str:
        depth = max(0, min(depth, LEVELS - 1))
        return self.counter.next_label(self.levels, depth, self.restarts.pop(depth, None))

    def indent(self, depth: int) -> float | None:
        return self.levels.get(depth, Level()).indent


def indent(*settings: float | None) -> float:
    """Return the first indent that is set: of the paragraph, of its list's level, of its style."""
    return next((each for each in settings if each is not None), 0)


def kind_of_code(code: int) -> str:
    """Translate the code that DOC and RTF have for a style of numbers."""
    return _KINDS_BY_CODE.get(code, "decimal")


def pattern_of_codes(text: str, kind: str, font: str) -> str:
    """Translate a label of DOC or RTF, in which the characters 0 to 8 stand for the levels."""
    if kind == "bullet":
        return symbols.decode(text, font)
    return text.translate({level: f"%{level + 1}" for level in range(9)})

"""Work out the automatic numbers of lists and headings, which files do not store."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from citevault.sources.formats import symbols

LEVELS = 10

_ALPHABETS = {
    "lowerLetter": "abcdefghijklmnopqrstuvwxyz",
    "upperLetter": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "russianUpper": "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
    "lowerGreek": "αβγδεζηθικλμνξοπρστυφχψω",
    "upperGreek": "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ",
    "hebrew2": "אבגדהוזחטיכלמנסעפצקרשת",
    "arabicAlpha": "أبتثجحخدذرزسشصضطظعغفقكلمنهوي",
    "arabicAbjad": "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ",
    "ganada": "가나다라마바사아자차카타파하",
    "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
    "aiueoFullWidth": "アイウエオカキクケコサシスセソタチツテトナニヌネノ"
    "ハヒフヘホマミムメモヤユヨラリルレロワヲン",
    "irohaFullWidth": "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマ"
    "ケフコエテアサキユメミシヱヒモセス",
    "chicago": "*†‡§",
}
_ENGLISH = (
    "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen "
    "Sixteen Seventeen Eighteen Nineteen Twenty"
)
_ENGLISH_ORDINALS = (
    "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth Thirteenth "
    "Fourteenth Fifteenth Sixteenth Seventeenth Eighteenth Nineteenth Twentieth"
)
# Sequences that go on in digits after their end.
_SEQUENCES: dict[str, list[str]] = {
    "decimalEnclosedCircle": list("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
    "ideographTraditional": list("甲乙丙丁戊己庚辛壬癸"),
    "hebrew1": [*"אבגדהוזחטי", "יא", "יב", "יג", "יד", "טו", "טז", "יז", "יח", "יט", "כ"],
    "cardinalText": _ENGLISH.split(),
    "ordinalText": _ENGLISH_ORDINALS.split(),
}
_DIGITS = {
    "decimalFullWidth": "０１２３４５６７８９",
    "ideographDigital": "〇一二三四五六七八九",
    "hindiNumbers": "०१२३४५६७८९",
    "thaiNumbers": "๐๑๒๓๔๕๖๗๘๙",
}
_HAN_COUNTING = (
    "chineseCounting",
    "chineseCountingThousand",
    "japaneseCounting",
    "taiwaneseCounting",
    "taiwaneseCountingThousand",
)
_ROMAN = {
    "M": 1000,
    "CM": 900,
    "D": 500,
    "CD": 400,
    "C": 100,
    "XC": 90,
    "L": 50,
    "XL": 40,
    "X": 10,
    "IX": 9,
    "V": 5,
    "IV": 4,
    "I": 1,
}
_LARGEST_IN_LETTERS = 3999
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


def number_text(number: int, kind: str) -> str:
    """Write a number in a style that has its DOCX name. An unknown style gives digits."""
    if kind in ("none", "bullet"):
        return ""
    if not 0 < number <= _LARGEST_IN_LETTERS:
        return str(number)
    if alphabet := _ALPHABETS.get(kind):
        rounds, at = divmod(number - 1, len(alphabet))
        return alphabet[at] * (rounds + 1)  # z is followed by aa and bb
    if number <= len(_SEQUENCES.get(kind, ())):
        return _SEQUENCES[kind][number - 1]
    if kind in _DIGITS:
        return "".join(_DIGITS[kind][int(digit)] for digit in str(number))
    if kind in _HAN_COUNTING and number < 100:
        return _han(number)
    match kind:
        case "upperRoman":
            return _roman(number)
        case "lowerRoman":
            return _roman(number).lower()
        case "decimalZero":
            return f"{number:02}"
        case "ordinal" if number % 100 in (11, 12, 13):
            return f"{number}th"
        case "ordinal":
            return str(number) + {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return str(number)


def _roman(number: int) -> str:
    text = ""
    for letters, value in _ROMAN.items():
        times, number = divmod(number, value)
        text += letters * times
    return text


def _han(number: int) -> str:
    digits = ["", *"一二三四五六七八九"]
    tens, units = divmod(number, 10)
    if tens < 2:
        return "十" * tens + digits[units]
    return f"{digits[tens]}十{digits[units]}"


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


def kind_of_code(code: int) -> str:
    """Translate the code that DOC and RTF have for a style of numbers."""
    return _KINDS_BY_CODE.get(code, "decimal")


def pattern_of_codes(text: str, kind: str, font: str) -> str:
    """Translate a label of DOC or RTF, in which the characters 0 to 8 stand for the levels."""
    if kind == "bullet":
        return symbols.decode(text, font)
    return text.translate({level: f"%{level + 1}" for level in range(9)})

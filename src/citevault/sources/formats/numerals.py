"""Write the number of a list item or a heading in the numerals that its list uses."""

import re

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


def form(label: str) -> str:
    """Return what the labels of one level of a list share: `(a)` for `(c)`, `1.1` for `7.2`."""
    for pattern, first in ((r"\d+", "1"), ("[a-z]+", "a"), ("[A-Z]+", "A")):
        label = re.sub(pattern, first, label)
    return label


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

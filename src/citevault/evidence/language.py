"""Function words, and whether a text is English.

Questions are too short for statistical language detection, so script and function words decide.
"""

from citevault.regexes import lazy_regex

FUNCTION_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being between
    both but by can could did do does doing during each for from had has have having he her here
    hers him his how i if in into is it its itself just many may me might more most much must my
    no nor not of on once only or other our ours over own s same shall she should so some such t
    than that the their theirs them then there these they this those through to too under until
    upon us very was we were what when where whether which while who whom whose why will with
    would you your yours""".split()  # noqa: SIM905
)
# The commonest words of other languages in Latin script, without those that English shares.
FOREIGN_WORDS = frozenset(
    """der die das und ist nicht ein eine einen einem den dem des mit für von zu im auf wird werden
    sind wie wer wo wann welche welcher warum ich wir sie es sich auch bei nach um beim zum zur
    le la les un une du de est et sont pas dans pour que qui sur avec ce cette au aux il elle nous
    quel quelle quand où comment combien à el los las una del y en por para con se qué cuál cuándo
    dónde quién cómo está lo di che è gli della delle sono non chi quale quando alle si os uma não
    em da dos é são qual quem onde het een niet van zijn wordt wat waar wanneer hoe op voor och är
    att det som på inte og er ikke hvor hva hvad jest nie się na w z jak czy je bir ve bu için ne
    quanto cuánto nerede nasıl yang dan ini itu tidak adalah ja ei että của và là không""".split()  # noqa: SIM905
)
# Chinese question words and particles, Japanese grammar between words, Korean question words.
CJK_FUNCTION_WORDS = lazy_regex(
    "为什么|為什麼|什么|什麼|怎么样|怎麼樣|怎么|怎麼|如何|多少|哪里|哪裡|哪个|请问|[的是了吗嗎呢谁誰哪何]"
    "|(?<=[\u30a1-\u30fc\u4e00-\u9fff])[\u3041-\u3096]+"
    r"|(?:무엇|어디|언제|누구|누가|어떻게|어떤|얼마)\w*"
)
_WORD = lazy_regex(r"[^\W\d_]+")
_OTHER_SCRIPT = lazy_regex(r"[^\W\d_A-Za-z\u00c0-\u024f\u1e00-\u1eff]")
# These are as common in some neighbour of English, so they decide nothing.
_SHARED = frozenset(
    {"a", "i", "in", "am", "an", "was", "is", "me", "no", "so", "do", "as", "s", "t"}
)


# These foreign words are also English words, abbreviations or parts of names: "van rental",
# "mac os", "rio de janeiro". Like an accent, one of them is only a hint.
_AMBIGUOUS = frozenset(
    """da dan das de del della den der des di die dos du el em en est et la las le lo los se si un
    und van von y z w à bu che chi con hoe il ini ja je jest mit na ne non op os para pas pour
    ve yang""".split()  # noqa: SIM905
)
# It takes this many hints to make a few keywords foreign.
_ENOUGH_HINTS = 3
# A sentence of this many words would have a function word if it were English.
_SENTENCE_WORDS = 5
# A name in a script without capitals, such as Chinese, has at most this many characters.
_NAME_CHARS = 4


def is_english(text: str) -> bool:
    """Whether a text is English. True when little speaks against it, as with a few keywords."""
    words = _WORD.findall(text)
    if len(_OTHER_SCRIPT.findall(text)) > 0.25 * sum(map(len, words)):
        return _is_english_around_a_name(words)
    lowered = [word.lower() for word in words]
    english = sum(word in FUNCTION_WORDS and word not in _SHARED for word in lowered)
    foreign = [
        word for word in _without_names(words) if word in FOREIGN_WORDS or not word.isascii()
    ]
    if len(foreign) <= max(english, len(words) // 8):
        return True
    is_sentence = len(words) >= _SENTENCE_WORDS and text.rstrip().endswith((".", "?", "!"))
    if is_sentence and _SHARED.isdisjoint(lowered) and not english:
        return False
    only_hints = all(word in _AMBIGUOUS or word not in FOREIGN_WORDS for word in foreign)
    return only_hints and len(foreign) < _ENOUGH_HINTS


def _without_names(words: list[str]) -> list[str]:
    """Drop names such as "MIT", "Des Moines" and "van der Rohe". The rest come in lower case."""
    kept = []
    in_name = False
    for position, word in reversed(list(enumerate(words))):
        if word.islower():
            in_name = in_name and word in _AMBIGUOUS
        elif position == 0:  # its capital may only open the sentence
            opens_name = len(words) > 1 and not words[1].islower()
            in_name = opens_name or (len(word) > 1 and word.isupper())
        else:
            in_name = True
        if not in_name:
            kept.append(word.lower())
    return kept


def _is_english_around_a_name(words: list[str]) -> bool:
    """Whether the words in another script are only a name, as in "Who is 王伟?"."""
    latin = [word for word in words if not _OTHER_SCRIPT.search(word)]
    others = [word for word in words if _OTHER_SCRIPT.search(word)]
    ordinary = [word for word in latin if word.islower() or word.lower() in FUNCTION_WORDS]
    if len(ordinary) < max(2, len(others)) or CJK_FUNCTION_WORDS.search(" ".join(others)):
        return False
    are_names = all(
        word.istitle() or (not word.islower() and len(word) <= _NAME_CHARS) for word in others
    )
    return are_names and is_english(" ".join(latin))

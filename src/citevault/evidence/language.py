"""Function words, and whether a text is English.

Questions are too short for statistical language detection, so script and function words decide.
"""

import re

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
    yang dan ini itu tidak adalah ja ei että của và là không""".split()  # noqa: SIM905
)
# Chinese question words and particles, Japanese grammar between words, Korean question words.
CJK_FUNCTION_WORDS = re.compile(
    "为什么|為什麼|什么|什麼|怎么样|怎麼樣|怎么|怎麼|如何|多少|哪里|哪裡|哪个|请问|[的是了吗嗎呢谁誰哪何]"
    "|(?<=[\u30a1-\u30fc\u4e00-\u9fff])[\u3041-\u3096]+"
    r"|(?:무엇|어디|언제|누구|누가|어떻게|어떤|얼마)\w*"
)
_WORD = re.compile(r"[^\W\d_]+")
_OTHER_SCRIPT = re.compile(r"[^\W\d_A-Za-z\u00c0-\u024f\u1e00-\u1eff]")
# These are as common in some neighbour of English, so they decide nothing.
_SHARED = frozenset(
    {"a", "i", "in", "am", "an", "was", "is", "me", "no", "so", "do", "as", "s", "t"}
)


def is_english(text: str) -> bool:
    """Whether a text is English. True when nothing speaks against it, as with a bare keyword."""
    words = _WORD.findall(text)
    if len(_OTHER_SCRIPT.findall(text)) > 0.25 * sum(map(len, words)):
        return False
    english = sum(word in FUNCTION_WORDS and word not in _SHARED for word in map(str.lower, words))
    # Capitalised words after the first are mostly names: "Los Angeles", "Müller".
    common = [word.lower() for word in words[:1]] + [word for word in words[1:] if word.islower()]
    foreign = sum(word in FOREIGN_WORDS or not word.isascii() for word in common)
    tolerated = 1 if len(words) <= 2 else len(words) // 8  # "café menu" is English
    return foreign <= max(english, tolerated)

"""Tell a secret from what stands in for one: a variable, a type, a path or an ordinary word."""

import re
from itertools import pairwise

from citevault.evidence.secrets.names import Strength
from citevault.regexes import lazy_regex

DISTINCTIVE_CHARS = 8
_STAND_IN = lazy_regex(
    r"\$(?:[{(].*|[A-Z_][A-Z\d_]*|[A-Za-z_:.]+|\d)|[<{\[(].*|%[\w(]+[%)]s?|%\w|[#@]\{.*|@\w+@"
    r"|[&*!:@][a-zA-Z_-]+|--?[a-z][a-z-]+(?:=.*)?|\\[$<{\[*].*"  # an anchor, a tag or an option
    r"|(?:~|\.\.?)?(?:/[\w.@-]+)*/[a-z\d_.-]*|[A-Z]:\\.*|[\w+.-]+\[?:\]?//.*|arn:.*"  # a place
    r"|[\w./-]+\.(?:txt|json|ya?ml|pem|key|crt|env|md|html?|py|go|js|ts|csv|conf|png)"
    r"|[A-Z]+(?:_[A-Z]+\d{0,3})+"  # the name of a variable
    r"|.*(?:\.\.\.|…|\*\*\*|•••|(?i:xxxx)|\$\{|\{\{|\[removed).*|[\W_]*"
    r"|(?i:(?:your|insert|enter|replace|paste)[a-z_ -]*|[a-z_ -]*[_ -]here)"
    r"|(?i:(?:my|the|a|some|new|old|user|db)?[_ -]?(?:pass(?:word|wd|phrase)?|secret|token)s?)"
    r"|(?i:(?:my|the|some)?[_ -]?(?:api|access|secret|private)[_ -]?(?:key|token))"
)
_PRODUCT = lazy_regex(
    r"(?i)(?:1password|oauth|base|sha|md|utf|aes|rsa|hs|rs|es|ed|x\.?|pkcs|argon|pbkdf|wpa|fido"
    r"|u?int|float|bytes|k8s|ec2|s3|v|tls|rfc|iso)[-#]?[\d.]*(?:id)?(?:-[a-z]+)*"
    r"|\d+(?:-?(?:bit|byte|char|character|digit|word|day|hour|minute|second|month|year)s?|[a-z]{1,2})"
    r"|\d{4}-\d\d-\d\d[\dT:.Z+-]*|\d+(?:\.\d+)+|0x[\da-f]{40}|sha\d+:\w+"
)
_ORDINARY = frozenset(
    """
    none null nil true false yes undefined empty blank unset string str text bytes boolean bool
    number integer varchar char object any value default example sample placeholder redacted hidden
    todo changeme unknown same wrong right correct incorrect valid invalid weak strong long short
    secure insecure safe unsafe good fine easy hard simple complex random unique private public
    plaintext cleartext sent kept lost known shown given taken written chosen forgotten stolen
    reset there here below above enough different separate ready gone case-sensitive include omit
    same-origin username prompt input
    """.split()  # noqa: SIM905
)
_ADJECTIVE = lazy_regex(r"[a-z-]{3,}(?:ed|ing|[ai]ble|al|ive|[ae]nt|[ao]ry|ous|ly|less|ful|where)")
_SENTENCE_WORDS = frozenset(
    """
    a an the is are was be been it its this that of to in on for from with by at as and or not no
    if you your we our they their must should can will may see ask use only when same please has
    """.split()  # noqa: SIM905
)
_CODE = lazy_regex(
    r"[A-Za-z_$][\w$]*(?:(?:\??\.|->|::)[A-Za-z_]\w*)*[(\[<].*"  # a call or a lookup
    r"|[A-Za-z_]+(?:(?:\??\.|->|::)[A-Za-z_]+\d?)+|_*[a-z]+(?:_[a-z]+)+"
    r"|(?i:(?:[a-z_]*_)?(?:password|passwd|secret|token|key))"
    r"|[a-z][A-Za-z]*(?:Password|Secret|Token|Key)|[A-Z][A-Za-z]*(?:Str|String|Field|Type)"
)
_JOINED_WORDS = lazy_regex(r"[A-Za-z]+(?:[-_./:][A-Za-z]+\d?|[-_./:]v?\d{1,2})+")
_KEY_CHARACTERS = lazy_regex(r"[\w+/=.~:-]+", re.ASCII)
_HEX = lazy_regex(r"(?i)(?:0x)?[\da-f-]{24,}")
_MARKUP = lazy_regex(r"^#[^\W\d][\w/-]*$|^!\[|\]\(|[:,]$|^[\w.-]+=[^=]")
_RANDOM_CHARS = 16


def is_stand_in(value: str) -> bool:
    """Whether it only says where the secret is, or of what kind."""
    return bool(
        value.lower() in _ORDINARY or _STAND_IN.fullmatch(value) or _PRODUCT.fullmatch(value)
    )


def is_code(value: str) -> bool:
    """Whether, without quotes, it reads as an expression."""
    return bool(_CODE.fullmatch(value))


def is_markup(value: str) -> bool:
    """Whether it is a tag, an embed, a link, a list of names, or a label or setting of its own."""
    return bool(_MARKUP.search(value))


def is_mixed(value: str) -> bool:
    """Whether it has letters with digits or signs, as no word has."""
    if len(value) < 6 or " " in value or not re.search(r"[^\W\d_]", value):
        return False
    return bool(re.search(r"[0-9]|[!@#$%^&*+]\w", value)) and value.isprintable()


def is_random(value: str) -> bool:
    """Whether it seems drawn by a machine: digits, capitals and small letters keep changing."""
    if len(value) < _RANDOM_CHARS or not _KEY_CHARACTERS.fullmatch(value):
        return False
    kinds = [(c.isdigit(), c.isupper()) for c in value if c.isalnum()]
    # A capital that begins a word, as in camelCase, counts once and not twice.
    capital, small = (False, True), (False, False)
    changes = sum(
        before != after and (before, after) != (capital, small) for before, after in pairwise(kinds)
    )
    has_digit = any(c.isdigit() for c in value)
    return changes >= len(kinds) * (0.2 if has_digit else 0.3)


def is_hex(value: str) -> bool:
    """Whether it may as well be a digest or an id."""
    return bool(_HEX.fullmatch(value))


def is_distinctive(value: str) -> bool:
    """Whether it can be taken for the same secret wherever else it stands."""
    return len(value) >= DISTINCTIVE_CHARS and (is_mixed(value) or is_random(value))


def is_chosen(value: str) -> bool:
    """Whether plain words are a password, and not something said about one."""
    words = value.lower().split()
    if any(word in _SENTENCE_WORDS or word.startswith("pass") for word in words):
        return False
    if len(words) == 1:
        return len(value) >= 6 and value.isascii() and not _ADJECTIVE.fullmatch(words[0])
    is_plain = all(word.isascii() and word.isalnum() for word in words)
    is_remark = words[0] in _ORDINARY - {"correct"} or _ADJECTIVE.fullmatch(words[0])
    return 4 <= len(words) <= 24 and is_plain and not is_remark


def is_chosen_word(value: str) -> bool:
    """Whether a lone word is a password. A remark or a name would begin with a capital."""
    return value.isalpha() and value.islower() and is_chosen(value) and not is_stand_in(value)


def fits(value: str, strength: Strength, *, is_literal: bool) -> bool:
    """Whether it is a secret of a name with that strength.

    `is_literal`: quotes, `NAME=` or a column show that this is a value, and not more of a sentence.
    """
    if len(value) < 4 or is_stand_in(value):
        return False
    if strength == "pin":
        return value.isdecimal() and len(value) <= 12
    if strength == "password":
        if " " in value:
            return is_literal and not _is_message(value)
        return is_literal or is_mixed(value) or value.isdecimal()
    if is_random(value):
        return True
    if strength == "key" and is_literal:
        return len(value) >= 6 and " " not in value and not value.isdecimal()
    return len(value) >= 8 and is_mixed(value) and not _JOINED_WORDS.fullmatch(value)


def _is_message(value: str) -> bool:
    """As in a form's label or a translation: "Enter a password."."""
    words = re.findall(r"\w+", value.lower())
    is_sentence = value[0].isupper() and any(word in _SENTENCE_WORDS for word in words)
    is_between_quotes = value[0] in " ,)" or value.endswith((" ", "("))  # of two other strings
    return is_sentence or is_between_quotes or any(word.startswith("pass") for word in words)

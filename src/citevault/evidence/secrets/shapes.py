"""Find credentials by their format: services' keys, signed tokens and signed addresses."""

import re
from collections.abc import Iterator
from functools import cache

from citevault.evidence.secrets import values
from citevault.evidence.secrets.found import Found
from citevault.regexes import lazy_regex

_SERVICE = "a service's access key"
_SERVICE_KEYS = (
    r"(?P<aws>(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}\b)",
    r"gh[pousr]_[A-Za-z\d]{20}|github_pat_\w{20}|gl(?:pat|ptt|rt|dt)-[\w-]{16}",
    r"sk-[\w-]{0,20}[A-Za-z\d]{17}|sk-(?=[\w-]{0,80}[A-Z])[\w-]{30}",  # OpenAI, Anthropic
    r"[sr]k_(?:live|test|prod)_\w{12}|whsec_[A-Za-z\d]{20}|sq0(?:atp|csp)-[\w-]{20}",
    r"xox[abeprs]-[\w-]{15}|xapp-\d-[\w-]{15}",  # Slack
    r"AIza[\w-]{30}|GOCSPX-[\w-]{20}|ya29\.[\w-]{20}",  # Google
    r"(?:hf|npm|gsk|r8|lin_api|ntn|secret|sbp|figd|shp(?:at|ca|pa|ss)|do[opr]_v1)_[A-Za-z\d]{30}",
    r"pypi-Ag[\w-]{20}|rubygems_[a-f\d]{40}|dckr_pat_[\w-]{20}|AGE-SECRET-KEY-1[A-Z\d]{40}",
    r"(?:xai|pplx|xkeysib|PMAK)-[A-Za-z\d]{24}|tskey-[a-z]+-[\w-]{20}|glsa_\w{32}|ATATT3[\w-]{30}",
    r"SG\.[\w-]{20,30}\.[\w-]{20}|hv[sb]\.[\w-]{24}|dp\.(?:pt|st)\.[\w.]{40}",
    r"(?:SK|dapi|key-)[a-f\d]{32}\b|[a-f\d]{32}-us\d{1,2}\b",  # Twilio, Databricks, mail services
    r"(?:bot)?\d{8,10}:AA[\w-]{30}",  # Telegram
)
# A key begins a word, or follows a line break that is written as \n.
_BEGINS_WORD = r"(?:(?<![A-Za-z\d])|(?<=\\[nrt]))"
_KEY = (
    rf"{_BEGINS_WORD}"
    r"(?:(?P<vault>cvt_[\w-]{40})"
    r"|(?P<signed>eyJ[\w-]{8,2000}\.[\w-]{8,8000}\.[\w-]{8})"
    r"|(?P<encoded>LS0tLS1CRUdJTi(?:BQUklWQVRF|BSU0EgUFJJ|BFQyBQUklW|BPUEVOU1NI)[A-Za-z\d+/=]*)"
    rf"|{'|'.join(_SERVICE_KEYS)})[\w-]*"
)
_KINDS = {"vault": "a token of a vault", "signed": "a signed token", "encoded": "a private key"}
# Every key has a long run of word characters. Finding those runs, and in them what a key can begin
# with, is many times quicker than trying each format everywhere.
_WORD_BYTES = b"abcdefghijklmnopqrstuvwxyz0123456789_-"
_AS_RUNS = bytes(ord("w") if byte in _WORD_BYTES else ord(" ") for byte in range(256))
_LONG_RUN = b"w" * 20
_PREFIX_CHARS = 12
_WORD = lazy_regex(r"\\[nrt]|[A-Za-z\d]+")
# How the formats begin, or a fixed part near that.
_SIGN_OF_A_KEY = lazy_regex(
    r"AKIA|ASIA|ABIA|ACCA|AIza|AGE-|ATATT|GOCSPX|LS0t|PMAK|SG\.|SK|eyJ|dapi|ya29|hv[sb]\.|dp\.|:AA"
    r"|_|-(?:(?<=sk-)|(?<=key-)|(?<=xai-)|(?<=pplx-)|(?<=sib-)|(?<=pypi-)|(?<=xapp-)|(?<=xox.-)"
    r"|(?<=gl.t-)|(?<=gl..t-)|(?<=sq0...-)|us\d)"
)

_AWS_SECRET = lazy_regex(r"(?<![\w/+])[A-Za-z\d/+]{40}(?![\w/+])")
_AWS_SECRET_WITHIN = 200
# Each pattern's group is the secret. It is tried only if the folded text has the word before it.
_SURROUNDED = {
    b"@": (
        "an address with a password",
        r"://[^\s/:@\"'<>]{0,100}:(?!\d+[?#,;)\]])([^\s/\"'<>]{3,200})@(?=[\w\[$<{])",
    ),
    b"bearer ": ("an authorization header", r"(?:Bearer|bearer|BEARER) ([\w.+/=~-]{16,})"),
    b"authorization": (
        "an authorization header",
        r"uthorization[\\\"'\]]{0,3} ?[:=,] ?[\\\"']{0,2}(?:Basic|[Tt]oken) ([\w.+/=~-]{12,})",
    ),
    b"hooks": (
        _SERVICE,
        r"hooks(?:\.slack\.com/(?:services|workflows)/(?=\w+/\w+/\w{10})|/\d+/(?=[\w-]{40}))"
        r"([\w/-]+)",
    ),
    b"sig=": ("a signed address", r"[?&;]sig=([\w%+/=]{30,})"),
    b"signature=": ("a signed address", r"Signature=([\w%+/=~-]{26,})"),
    b"curl ": (
        "a command with a password",
        r"curl [^\n]{0,200}?(?:-u|--user)[ =][\"']?[\w.@-]{1,100}:([^\s\"'`\\]{4,200})",
    ),
    b"mysql": (
        "a command with a password",
        r"mysql\w{0,5} [^\n]{0,200}?-p(?<= -p)'?([^\s\"'`\\]{4,})",
    ),
    b"identified by": ("a command with a password", r"(?i)identified by '([^'\n]{4,200})'"),
}
_HEADERS = (b"bearer ", b"authorization")


def find(text: str, folded: bytes) -> Iterator[Found]:
    """The credentials that need no name. `folded` is the text in lower-case ASCII."""
    yield from _keys(text, folded)
    for word, (kind, pattern) in _SURROUNDED.items():
        if word not in folded:
            continue
        for match in re.finditer(pattern, text):
            secret = match[1].rstrip(".")
            if word in _HEADERS and not (values.is_mixed(secret) or values.is_random(secret)):
                continue
            if not values.is_stand_in(secret):
                yield Found(match.start(1), match.start(1) + len(secret), kind)


def _keys(text: str, folded: bytes) -> Iterator[Found]:
    runs = folded.translate(_AS_RUNS) + b" "
    done = end = 0
    while (run := runs.find(_LONG_RUN, end)) >= 0:
        start, end = run - _PREFIX_CHARS, runs.find(b" ", run)
        if not _SIGN_OF_A_KEY.search(text, start, end):
            continue
        for word in _WORD.finditer(text, start, end):
            if word.start() >= done and (key := _key().match(text, word.start())):
                done = key.end()
                yield Found(*key.span(), _KINDS.get(key.lastgroup or "", _SERVICE))
                if key["aws"]:
                    yield from _aws_secrets(text, done)


@cache
def _key() -> re.Pattern[str]:
    """Compiled when first needed, which takes some milliseconds."""
    return re.compile(_KEY, re.ASCII)


def _aws_secrets(text: str, start: int) -> Iterator[Found]:
    """Find the secret half of an AWS key. It has no format of its own, and follows the id."""
    for half in _AWS_SECRET.finditer(text, start, start + _AWS_SECRET_WITHIN):
        if values.is_random(half[0]):
            yield Found(*half.span(), _SERVICE)

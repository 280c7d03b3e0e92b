"""Text that has the shape of a credential."""

import re

_NAME = (
    r"(?:pass(?:word|wd|phrase|code)|secret|(?:api|access|secret|private|license)[ _-]?key|token)"
)
# Where it is kept, or a stand-in for it, is no secret: $TOKEN, <key>, ~/.netrc, op://…, ****.
_NOT_A_VALUE = (
    r"(?![$<{%~/*]|\./|\w+://|os\.|process\.env|(?-i:[A-Z]+(?:_[A-Z\d]+)+\b)|1Password|OAuth)"
)
_MIXED = r"(?=[^\s]{0,200}[a-z])(?=[^\s]{0,200}(?:\d|[!@#$%^&*]\S))(?!\d+-?[a-z]{1,8}\b(?!\S{2}))"
_NAMED = "a password or key with its value"
_SHAPES = {
    "a private key": r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY",
    "a service's access key": (
        r"\b(?:(?:AKIA|ASIA)[A-Z\d]{16}|gh[pousr]_[A-Za-z\d]{20}|github_pat_\w{20}|glpat-[\w-]{16}"
        r"|sk-[\w-]{0,20}[A-Za-z\d]{16}|sk-(?=[\w-]{0,80}[A-Z])[\w-]{30}"
        r"|[sr]k_(?:live|test)_\w{10}|xox[abeprs]-[\w-]{10}"
        r"|AIza[\w-]{30}|(?:hf|npm)_[A-Za-z\d]{30}|pypi-AgE[\w-]{20}|SG\.[\w-]{20,30}\.[\w-]{20})"
        r"|hooks\.slack\.com/services/\w+/\w+/\w{10}"
    ),
    "a token of a vault": r"\bcvt_[\w-]{40}",
    "a signed token": r"\beyJ[\w-]{8,2000}\.[\w-]{8,4000}\.[\w-]{8}",
    "an authorization header": r"\b(?:[Bb]earer|Basic) (?=[\w.+/=-]{0,200}\d)[\w.+/=-]{16}",
    "an address with a password": r"://[^\s/:@]{0,100}:(?![$<{*]|pass(?:word)?@)[^\s/@]{3,200}@",
    _NAMED: (
        rf"(?i:{_NAME}(?![a-z])(?:"
        rf"\w{{0,30}}[\"']?\s?=\s?[\"']?{_NOT_A_VALUE}(?!\d{{1,6}}\b)\S{{6}}"
        rf"|[\"']?(?:(?: (?:for|of|to|on)(?: [\w.@-]+){{1,4}})?(?::| is:?| was))? ?"
        rf"(?<=[ :])[\"'`“]?{_NOT_A_VALUE}{_MIXED}\S{{6}}"
        rf"|(?<=word)[\"']?(?::| is) ?[\"'“]{_NOT_A_VALUE}[^\"'”]{{4}}"
        r"|(?<=word)(?::| is) \d{4,}\b(?! ?\w)"
        rf"|(?<=word): {_NOT_A_VALUE}[^\s.]{{6,}}\.?\s*$))"
    ),
}
_PATTERNS = {what: re.compile(shape) for what, shape in _SHAPES.items()}
_KEY_BLOCK = re.compile(
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY.*?(?:-----END [A-Z ]{0,36}-----|\Z)", re.DOTALL
)
# `token = tokens.create(name)` is code, and holds no secret.
_EXPRESSION = re.compile(r"\w+ = (?:await |new )?[A-Za-z_]+(?:\.[A-Za-z_]\w*)*[(\[]")
# Too wide to refuse a memory by, but a needless marker in a read costs little.
_ASSIGNED = re.compile(
    rf"(?i){_NAME}[\"']?\s?(?:[:=]\s?[\"']{_NOT_A_VALUE}[^\"']{{3}}|: ?[\w+/=-]{{12,}}\s*$).*"
)
_REST_OF_WORD = re.compile(r"\S*")
REMOVED = "[removed: credential]"


def without_credentials(text: str) -> str:
    """With a marker in the place of each, and as many lines."""
    return "\n".join(map(_cleared, without_keys(text).split("\n")))


def without_keys(text: str) -> str:
    return _KEY_BLOCK.sub(lambda block: re.sub(r"[^\n]+", REMOVED, block[0]), text)


def _cleared(line: str) -> str:
    line = _ASSIGNED.sub(REMOVED, line)
    for what, pattern in _PATTERNS.items():
        at = 0
        while found := pattern.search(line, at):
            at = found.end()
            if what == _NAMED:  # a passphrase has spaces, so the rest of the line goes
                if not _EXPRESSION.match(line, found.start()):
                    line = line[: found.start()] + REMOVED
                continue
            rest = _REST_OF_WORD.match(line, at)
            line = line[: found.start()] + REMOVED + line[rest.end() if rest else at :]
            at = found.start() + len(REMOVED)
    return line


def credential_in(text: str) -> str | None:
    """What kind it is, in words that do not repeat it."""
    return next((what for what, pattern in _PATTERNS.items() if pattern.search(text)), None)

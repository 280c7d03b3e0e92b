"""Reduce lines of code or settings to what they say, leaving out how they are written."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from pygments.lexer import Lexer

_TOKEN = re.compile(r"\"(?:[^\"\\]|\\.)*+\"|'(?:[^'\\]|\\.)*+'|\d[\w.]*|\w+|[=!<>]=|\S")
_PLAIN_STRING = re.compile(r"([\"'])([^\"'\\$#]*)\1")
_WRAPPED_CONDITION = re.compile(r"^(if|elif|while) \( (.*) \) :$")
# YAML reads these words as text only if they are quoted.
_YAML_TEXT = re.compile(r"""(["'])(?!(?i:true|false|yes|no|on|off|null|y|n)\1)([A-Za-z][\w-]*)\1""")
_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")
# A formatter may put what follows one of these in brackets, to wrap it.
_BEFORE_WRAPPED = ("=", ":", "if", "elif", "while", "return")


class Line(NamedTuple):
    first: int
    last: int
    indent: int
    tokens: tuple[str, ...]

    @property
    def set_name(self) -> str | None:
        """The name to which this line alone gives a value, as in `size = 5` or `"size": 5`."""
        tokens = self.tokens
        sign = next((at for at, token in enumerate(tokens) if token in ("=", ":")), 0)
        is_whole = 0 < sign < len(tokens) - 1 and not sum(map(_nesting, tokens))
        names = [token.strip('"') for token in tokens[:sign]]
        return names[-1] if is_whole and all(map(str.isidentifier, names)) else None


class Tokens(NamedTuple):
    lines: list[Line]
    """Those with code. A line that sets several names is given as a line for each."""
    comments: dict[int, str]
    """With docstrings, by line."""


def tokens_of(name: str, text: str) -> Tokens | None:
    """Read text in the language that the file's name shows. None if that is not known."""
    from pygments.token import Comment, String

    lexer = _lexer(name)
    if not lexer:
        return None
    code = [""]
    comments: dict[int, str] = {}
    for _, kind, words in lexer.get_tokens_unprocessed(f"{text}\n"):
        is_directive = kind in (Comment.Preproc, Comment.PreprocFile, Comment.Hashbang)
        is_comment = (kind in Comment and not is_directive) or kind in String.Doc
        for position, part in enumerate(words.split("\n")):
            if position:
                code.append("")
            if is_comment:
                comments[len(code)] = comments.get(len(code), "") + part
            else:
                code[-1] += part
    if name.endswith((".yaml", ".yml")):
        code = [_YAML_TEXT.sub(r"\2", line) for line in code]
    lines = [
        Line(first=number, last=number, indent=len(line) - len(line.lstrip()), tokens=tokens)
        for number, line in enumerate(code, 1)
        for tokens in _assignments(_TOKEN.findall(line))
    ]
    return Tokens([line for line in _unwrapped(lines) if line.tokens], comments)


def context_tokens(context: Sequence[str], quote: str) -> list[str]:
    """The tokens of the definitions, conditions and keys around a quote that it does not show."""
    shown = " ".join(_plain(_TOKEN.findall(quote)))
    labels = [" ".join(_plain(_TOKEN.findall(label))) for label in context]
    around = [_WRAPPED_CONDITION.sub(r"\1 \2 :", each) for each in labels if each not in shown]
    return _TOKEN.findall(" ; ".join(around))


def indentation(lines: list[Line]) -> list[int]:
    """How deep each statement is among these. Lines that only go on with one do not count."""
    indents = []
    open_brackets = 0
    for line in lines:
        if open_brackets <= 0 and line.tokens[0] not in (*_CLOSING, ":"):
            indents.append(line.indent)
        open_brackets += sum(map(_nesting, line.tokens))
    return [sorted(set(indents)).index(indent) for indent in indents]


@cache
def _lexer(name: str) -> "Lexer | None":
    from pygments.lexers import find_lexer_class_for_filename

    found = find_lexer_class_for_filename(name)
    return found() if found else None


def _nesting(token: str) -> int:
    """Return by how much a token changes the number of open brackets."""
    if token in _OPENING:
        return 1
    return -1 if token in _CLOSING else 0


def _assignments(tokens: list[str]) -> list[tuple[str, ...]]:
    """Split `a, b = 1, 2` in two, and leave out the type in `a: int = 1`."""
    if tokens[-1:] == [";"]:
        tokens = tokens[:-1]
    if "=" in tokens:
        sign = tokens.index("=")
        names, values = _between_commas(tokens[:sign]), _between_commas(tokens[sign + 1 :])
        if len(names) == len(values) > 1 and all(len(name) == 1 for name in names):
            return [_plain([*name, "=", *value]) for name, value in zip(names, values, strict=True)]
        # With a comma at its end it is a parameter, which may be wrapped onto a line of others.
        if sign > 2 and tokens[1] == ":" and tokens[2].isidentifier() and len(values) == 1:
            return [_plain([tokens[0], *tokens[sign:]])]
    return [_plain(tokens)]


def _between_commas(tokens: list[str]) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += _nesting(token)
        if token == "," and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _plain(tokens: list[str]) -> tuple[str, ...]:
    return tuple(_spelled(token) for token in tokens if token != ",")


def _spelled(token: str) -> str:
    """One spelling for `1_000` and `1000`, and for `'text'` and `"text"`."""
    if token[0].isdigit():
        return token.replace("_", "")
    string = _PLAIN_STRING.fullmatch(token)
    return f'"{string[2]}"' if string else token


def _unwrapped(lines: list[Line]) -> list[Line]:
    """Join what is wrapped in brackets that do nothing else into one line."""
    joined: list[Line] = []
    opened_at: list[int | None] = []
    for line in lines:
        tokens = line.tokens
        if tokens in ((")",), (")", ":")) and opened_at and opened_at[-1] is not None:
            start = opened_at.pop() or 0
            first, *inner = joined[start:]
            within = [token for each in inner for token in each.tokens]
            whole = (*first.tokens[:-1], *within, *tokens[1:])
            joined[start:] = [first._replace(last=line.last, tokens=whole)]
            continue
        for position, token in enumerate(tokens):
            if token in _OPENING:
                only_wraps = tokens[position:] == ("(",) and tokens[position - 1] in _BEFORE_WRAPPED
                opened_at.append(len(joined) if only_wraps else None)
            elif token in _CLOSING and opened_at:
                opened_at.pop()
        joined.append(line)
    return joined

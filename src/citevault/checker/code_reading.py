"""Read from a passage of code the little that needs no parser: its values and its comments.

A line counts only if all of it is understood. Anything else is left out, or is kept as a value
that is not certain.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from citevault.evidence.blocks import lines_of
from citevault.evidence.markup import plain
from citevault.evidence.sentences import sentence_spans
from citevault.evidence.source import Citation
from citevault.evidence.statements import Statement
from citevault.regexes import lazy_regex

# In these, a value needs no quotation marks.
CONFIGURATION = frozenset(
    {"yaml", "yml", "json", "toml", "ini", "cfg", "conf", "env", "properties"}
)
_SHELLS = frozenset({"sh", "bash", "zsh", "shell", "dockerfile"})
_DASH_COMMENTS = frozenset({"sql", "lua", "hs", "haskell"})

STRING = r"\"(?:[^\"\\\n]|\\.)*+\"|'(?:[^'\\\n]|\\.)*+'"
_NOT_CODE = (
    r"(?P<fence>^[ \t>]*(?:```|~~~).*)"
    r"|(?P<comment>(?s:\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)|(?<!\S)/\*.*?(?:\*/|\Z))"
    r"|(?s:^=begin.*?(?:^=end|\Z)|<!--.*?(?:-->|\Z)|--\[\[.*?(?:\]\]|\Z))"
    r"|(?<![^\s;,])(?:{marks}).*(?:\n[ \t]*(?:{marks}).*)*)"
    # Templates and here-documents hold text, which may look like code.
    r"|(?P<text>`[^`]*`|<<[-~]?['\"]?(?P<end>[A-Z_]+)\b(?s:.*?)(?:^\s*(?P=end)\b|\Z))"
    rf"|{STRING}"
)
_COMMENT_MARK = lazy_regex(r"\"\"\"|'''|\*/|^[ \t]*(?:/\*+|//[/!]?|#+|--|\*)", re.MULTILINE)
_FENCE_LANGUAGE = lazy_regex(r"(?:```|~~~)[`~ {.]*(\w*)")
_SECTION = lazy_regex(r"\[\[?([\w. \"-]+)\]\]?")
_DEFINE = lazy_regex(r"#[ \t]*define[ \t]+(?P<name>\w+)[ \t]+(?P<value>.+)")
_GO_TYPED = lazy_regex(
    r"(?:const |var )?(?P<name>\w+) +(?:u?int\d*|float\d+|string|bool) += (?P<value>.+)"
)
_ASSIGNMENT = lazy_regex(
    r"(?P<before>(?:[\w<>\[\]()*&?]+ +){0,6}?)[*$@]?(?P<name>[^\W\d][\w.-]*)(?:\[\])?"
    r"(?: *: *[\w&'<>\[\]|.?, ]+?)? *(?P<operator>:?=|[-+*/|&?]=|<-)(?![=>]) *(?P<value>.+)"
)
_KEY = lazy_regex(
    r"(?:- +)?[\"']?(?P<name>[^\W\d][\w.-]*)[\"']? *(?::(?= |$)|(?<=\"):|=>) *(?P<value>.*)"
)
_FUNCTION = lazy_regex(
    r"(?:\w+ +){0,4}(?:def|function|fun|func|fn) +(?:self\.)?(?P<keyword>\w+)[^()=]*\("
    r"|(?:\w+ +){0,2}(?P<arrow>\w+) *= *(?:async *)?\((?=.*=>)"
    r"|(?:[\w<>\[\]*&:?]+ +){1,5}(?P<typed>\w+) *\((?=[^()]*\)[ \w]*(?:\{|$))"
    r"|(?P<method>\w+) *\((?=[^()]*\)[^(){]*\{)"
)
_TYPE = lazy_regex(
    r"(?:[\w()]+ +){0,4}(?:class|struct|enum|object|module|namespace|interface|impl|mod) +(\w+)"
)
_GROUP = lazy_regex(r"(?:const|var) *\(|[{\[]|-|(?:public|private|protected):")
_CONTROL = lazy_regex(
    r"[}#\s]*(?:if|ifn?def|ifn?eq|elif|elsif|else|unless|for|foreach|while|switch|case|match|when"
    r"|try|catch|except|with|return|assert|echo|print)\b(?! *[:=] *\S)"
)
_PREPROCESSOR_BRANCH = lazy_regex(r"^[ \t]*#(?:if(?!ndef \w+_H)|el)", re.MULTILINE)
_ARGUMENT = lazy_regex(rf"(?:{STRING}|\([^()]*\)|\[[^\[\]]*\]|\{{[^{{}}]*\}}|[^,()])++")
_SIGNATURE_CHARS = 2000


@dataclass(frozen=True)
class Value:
    """A name, and what the code gives it."""

    name: str
    written: str
    """What stands on the right, which need not be a literal."""
    scope: tuple[str, ...]
    """The sections, keys, types and function that it is in, outermost first."""
    is_certain: bool
    """False under a condition, in a function's body, and wherever else it may not hold."""
    is_parameter: bool
    language: str
    statement: Statement
    citation: Citation

    @property
    def may_be_bare(self) -> bool:
        """Whether a word with no quotation marks is text here, and not another name."""
        return self.language in CONFIGURATION | _SHELLS


@dataclass(frozen=True)
class Remark:
    """A sentence of a comment that stands at the top level, or of a docstring."""

    text: str
    owner: str | None
    """The function or type that it describes."""
    is_top_level: bool
    citation: Citation


def language_of(statement: Statement) -> str:
    """The suffix of a source file, or the language that a fence names."""
    passage = statement.evidence.passage
    if passage.syntax in ("code", "data"):
        return PurePosixPath(statement.evidence.source).suffix[1:].lower()
    fence = _FENCE_LANGUAGE.search(passage.text, statement.start, statement.end)
    return fence[1].lower() if fence else ""


class Reading:
    """The values and remarks of one statement of code."""

    def __init__(self, statement: Statement) -> None:
        self._statement = statement
        self._language = language_of(statement)
        passage = statement.evidence.passage
        self._is_file = passage.syntax in ("code", "data")
        # In a file, a comment or a section may have begun before the statement.
        self._start = 0 if self._is_file else statement.start
        self._comments: list[re.Match[str]] = []
        marks = r"#(?!define\b|if|el)|//"
        if self._language in _DASH_COMMENTS:
            marks += "|--"
        elif self._language in ("ini", "cfg", "conf"):
            marks += "|;"
        pattern = re.compile(_NOT_CODE.replace("{marks}", marks), re.MULTILINE)
        self._text = passage.text[self._start : None if self._is_file else statement.end]
        code = self._text
        if self._is_file and passage.start_line > 1:
            code = _without_open_docstring(code)
        self._code = pattern.sub(self._blank, code)

    def _blank(self, match: re.Match[str]) -> str:
        """Put spaces in the place of what is not code, so that positions stay the same."""
        if match["comment"]:
            self._comments.append(match)
        elif not match["fence"] and not match["text"]:
            return match[0]
        blank = re.sub(r".", " ", match[0])
        # Text leaves a mark, so that the rest of its line is not taken for the whole value.
        return "`" + blank[1:] if match["text"] else blank

    def values(self) -> Iterator[Value]:
        section: tuple[str, ...] = ()
        signature_end = 0
        for start, line, outer in self._lines():
            if not outer and (header := _SECTION.fullmatch(line)):
                section = tuple(header[1].replace('"', "").split("."))
            elif start < signature_end:
                continue
            elif function := self._function(line):
                name = function[function.lastgroup or 0]
                for argument in self._arguments(start + function.end()):
                    signature_end = argument.end()
                    written = " ".join(argument[0].split())
                    if given := _ASSIGNMENT.fullmatch(written) or self._keyword_default(written):
                        yield from self._value(given, (start, argument.end()), outer, (), name)
            elif given := self._given(line):
                yield from self._value(given, (start, start + len(line)), outer, section, None)
            else:
                # As in `if (slow) LIMIT = 5`: it is not read, but it casts doubt on other values.
                for given in re.finditer(r"(?P<name>[^\W\d]\w*+) *[-+*/|]?=(?P<value>[^=])", line):
                    span = start, start + len(line)
                    yield from self._value(given, span, [*outer, "if"], section, None)

    def remarks(self) -> Iterator[Remark]:
        lines = list(self._lines())
        for comment in self._comments:
            if not self._is_in_statement(comment.start(), comment.end()):
                continue
            margin = self._text[self._text.rfind("\n", 0, comment.start()) + 1 : comment.start()]
            if margin.strip():
                continue  # it is about the code on its line
            if comment[0].startswith(('"""', "'''")):
                beside = [line for start, line, _ in lines if start < comment.start()][-1:]
            else:
                following = self._text[comment.end() :].split("\n", 2)[1:2]
                beside = [line.strip() for line in following]
            owner = self._defined_by(beside[0]) if beside else None
            words = _COMMENT_MARK.sub(lambda mark: " " * len(mark[0]), comment[0])
            # The first sentence says what the thing is. Later ones may depend on it.
            for start, end in sentence_spans(words)[:1]:
                yield Remark(
                    text=plain(words[start:end], "plain"),
                    owner=owner,
                    is_top_level=not margin,
                    citation=self._cite(comment.start() + start, comment.start() + end),
                )

    def _lines(self) -> Iterator[tuple[int, str, list[str]]]:
        """Yield each line of code, with its position and the lines that it is indented under."""
        passage = self._statement.evidence.passage
        above = passage.governors(passage.parts[0]) if self._is_file else []
        outer = [(_indent(lead.text), lead.text.strip()) for lead in above]
        for start, _, raw in lines_of(self._code):
            line = raw.strip()
            if not line or line == "{":
                continue
            # The end of a long signature, as in `) -> int:`, leaves its function open.
            if not line.startswith(")"):
                while outer and outer[-1][0] >= _indent(raw):
                    outer.pop()
            yield start + len(raw) - len(raw.lstrip()), line, [text for _, text in outer]
            if not line.startswith(")"):
                outer.append((_indent(raw), line))

    def _function(self, line: str) -> re.Match[str] | None:
        if self._language in CONFIGURATION or _CONTROL.match(line):
            return None
        return _FUNCTION.match(line)

    def _defined_by(self, line: str) -> str | None:
        found = _TYPE.match(line) or self._function(line)
        return found[found.lastindex or 0] if found else None

    def _arguments(self, position: int) -> Iterator[re.Match[str]]:
        limit = position + _SIGNATURE_CHARS
        while argument := _ARGUMENT.match(self._code, position, limit):
            yield argument
            if not self._code.startswith(",", argument.end()):
                break
            position = argument.end() + 1

    def _keyword_default(self, argument: str) -> re.Match[str] | None:
        """Ruby writes a default as other languages write a type."""
        return _KEY.fullmatch(argument) if self._language in ("rb", "ruby") else None

    def _given(self, line: str) -> re.Match[str] | None:
        if _CONTROL.match(line):
            return None
        forms = [_DEFINE, _GO_TYPED, _ASSIGNMENT, _KEY]
        if self._language in ("yaml", "yml", "json"):
            forms = [_KEY]
        return next(filter(None, (form.fullmatch(line) for form in forms)), None)

    def _value(
        self,
        given: re.Match[str],
        span: tuple[int, int],
        outer: list[str],
        section: tuple[str, ...],
        function: str | None,
    ) -> Iterator[Value]:
        if not given["value"] or not self._is_in_statement(*span):
            return
        names = [self._scope_name(line) for line in outer]
        *owners, name = given["name"].split(".")
        scope = [*section, *names, function, *owners]
        following = self._code[span[1] :].lstrip()
        goes_on = function is None and following.startswith((".", "+", "* ", "?", "||", "&&"))
        is_certain = (
            None not in names
            and given.groupdict().get("operator") in (None, "=", ":=", "<-")
            and not goes_on
            and not _PREPROCESSOR_BRANCH.search(self._code, 0, span[0])
        )
        yield Value(
            name=name,
            written=given["value"].strip().rstrip(",;").strip(),
            scope=tuple(filter(None, scope)),
            is_certain=is_certain,
            is_parameter=function is not None,
            language=self._language,
            statement=self._statement,
            citation=self._cite(*span),
        )

    def _scope_name(self, line: str) -> str | None:
        """The name that an enclosing line gives, or "". None if what is in it may not hold."""
        if _CONTROL.match(line) or self._function(line):
            return None
        if _GROUP.fullmatch(line):
            return ""
        if named := _TYPE.match(line):
            return named[1]
        given = _KEY.fullmatch(line) or _ASSIGNMENT.fullmatch(line)
        if given and given["value"] in ("", "{", "Object.freeze({"):
            return given["name"]
        return None

    def _is_in_statement(self, start: int, end: int) -> bool:
        return self._statement.start <= self._start + start < self._statement.end and start < end

    def _cite(self, start: int, end: int) -> Citation:
        return self._statement.evidence.cite(self._start + start, self._start + end)


def _without_open_docstring(text: str) -> str:
    """Blank the end of a docstring that began before this text, whose quotes would open another."""
    before, quotes, after = text.partition('"""')
    ends_line = not after.partition("\n")[0].strip()
    could_open = not before.strip() or before.rstrip(" \nrf").endswith((":", "=", "(", ","))
    if not quotes or not ends_line or could_open:
        return text
    return re.sub(r".", " ", before + quotes) + after


def _indent(line: str) -> int:
    """How deep a line is. An item of a YAML list is below its key, even at the same margin."""
    margin = len(line) - len(line.lstrip())
    return margin + 1 if line.startswith("- ", margin) else margin

"""Find a value that is given to a secret's name: in code, settings, a command line or prose."""

import re
from collections.abc import Iterator

from citevault.evidence.markers import REMOVED
from citevault.evidence.secrets import values
from citevault.evidence.secrets.found import NAMED, Found
from citevault.evidence.secrets.names import Name
from citevault.regexes import lazy_regex

_QUOTE = r"\\{0,3}[\"']"
# Dataview and Logseq write `name:: value`. Code has `name::Item` and `name :: Type`, so with other
# spacing the value must have a digit and end its line or its brackets.
_FIELD = r"::(?=[ \t]+\S)| ?::(?= ?[^\s:;,()]{0,80}\d[^\s:;,()]{0,80}+[ \t]*(?:[\r\n]|\Z))"
# What may stand between the name and its value.
_LINK = lazy_regex(
    r"(?P<suffix>(?:[_-](?i:prod|production|staging|dev|test|live|base|value|data|old|new))?_?\d?)"
    rf"(?:(?P<quote>{_QUOTE})\]?|[*_`]{{1,2}})?"
    r"(?P<purpose> \([^()\n]{1,40}\)"
    r"| (?:for|of|to|on|at)(?: (?!(?:is|are|was|were|has|will)\b)[\w.@'’/-]{1,40}+){1,5})?"
    r"(?:"
    r"(?:: ?(?:str|string|String|&str))?[ \t]{0,40}(?P<equals>=>|[:?]?=(?!=))"
    rf"|(?P<pair>,?(?:\r?\n[ \t]{{0,40}}| )(?:{_QUOTE})?value(?:{_QUOTE})?[:=]"
    r"|(?<=[\"']),(?= ?[\"']))"
    rf"|(?P<colon> ?[:：](?!:)|{_FIELD})(?:\*\*|__)?"
    r"(?P<below>(?: [|>]-?)?(?: ?\r?\n){1,2}(?:```\w*\r?\n)?)?"
    r"|(?P<tag>>)(?=[^<\n]{1,200}</)"
    r"|(?P<verb>(?: (?:is|was|has been))?(?: now| still)? (?:(?:re)?set|changed|updated|rotated) to"
    r"| (?:is|are|was|were|will be)(?: now| still)?| to| [-–—→]):?(?=\s)(?:\r?\n)?"
    r"|(?P<space> )"
    r")[ \t]{0,40}"
)
_VALUE = lazy_regex(
    r"(?:\*\*)?(?:"
    r"[bru]?(?P<open>\"\"\"|\\{0,3}[\"']|`)(?P<quoted>(?:[^\\\r\n]|\\.){0,2000}?)(?P=open)"
    r"|[“‘«](?P<curled>[^”’»\r\n]{1,200})[”’»])"
    r"|(?:\*\*(?=\w))?(?P<bare>(?:(?!\[\^|\]\(|</|<br|\*\*(?!\w)|[&;][\w ]{1,30}=|,\w+=)"
    r"(?:[^\s\"'`\\|，。]|\\[_*$#&~]|'(?=\w))){1,4000})"
)
_WORDS = lazy_regex(
    r"[^\W_]+(?: [^\W_]+){0,24}(?=\.?[ \t]*(?:[\r\n]|\Z)|\.(?:\s|\[\^)|\](?![(\[]))"
)
_HYPHENATED = lazy_regex(r"(?i)[a-z]+(?:-[a-z]+){2,11}(?![\w-])")
_SAID_OF_ONE = lazy_regex(r"-(?:of|to|in|at|by|the|and)-")  # as in "out-of-date"
_LINE_END = lazy_regex(r"[ \t]*(?:[\r\n]|\\n|\Z|#|\[\^)")
_UNIT = lazy_regex(r" (?:char|bit|byte|digit|day|time)")
_WHOLE_NAME = lazy_regex(r"[\w.-]*\Z")
# Further along the line, with other words between, only what a machine drew is taken.
_NEARBY = lazy_regex(r"[^\r\n]{0,60}?[\s\"'`(]([A-Za-z\d][\w+/=-]{23,200})(?![\w+/=-]|\.\w)")
_CHANGE = lazy_regex(
    r"(?i)\b(?:chang|(?:re)?set|updat|rotat|switch)\w*(?: [\w'’.@/-]+){0,5}[ _]?\Z"
)
_FROM_TO = lazy_regex(
    r"(?: (?:for|of|on|at|in)(?: \S{1,40}+){1,5}?)??(?: (?:was |has been )?changed)?"
    r"(?: from [\"'`]?(?P<old>[^\s\"'`]{1,200}+)[\"'`]?)?"
    r"(?: back)? to [\"'`]?(?P<new>[^\s\"'`]{1,200})"
)
# What stands before the name in a heading, or in a short line that serves as one.
_HEADING_START = lazy_regex(r"[> \t]*(?:(?P<hashes>#{1,6}) [^\n]*|(?:\S+ ){0,3}\S*)")
_ALONE_BELOW = lazy_regex(
    r"(?: \([^()\n]{1,40}\)| (?:for|of|to|on|at) [^\n.]{1,60}?)?[*_`: #]{0,10}\r?\n"
    r"(?:[=-]{3,80}\r?\n)?(?:[> \t]{0,40}\r?\n){0,3}(?:(?:```|~~~)\w*\r?\n)?"
    r"[> \t]{0,40}(?:[-*+] )?(?P<mark>`|\*\*|\"|)(?P<value>[^\s`\"]{4,200}?)(?P=mark)"
    r"[ \t]*(?:[\r\n]|\Z)"
)
_NEXT_IN_SERIES = lazy_regex(
    r"[\"'`]?(?: \([^()\n]{1,40}\))?(?:,? (?:and|or) |[,;] ?)[\"'`]?([^\s\"'`,;]{4,200}+)"
)
_DATA = r"(?m)^( {0,40})(?:data|stringData):\r?\n((?:\1 .*\n?)+)"
_ENTRY = r"(?m)^ ++[\w.-]++: [\"']?([^\s\"']{4,}+)[\"']?\r?$"
_BEFORE_CHARS = 60
# A link that invites to a video call is made to be handed round, and is useless without this part.
_INVITATION = lazy_regex(r"/(?:j|w|my|rec/share)/[\w.-]+\?pwd\Z")


def find(text: str, named: list[Name]) -> Iterator[Found]:
    """Find the values that follow those names."""
    done = 0
    for name in named:
        if name.start < done or _INVITATION.search(text, max(name.start - 40, 0), name.end):
            continue
        yield from _changed_values(text, name)
        if found := _assigned(text, name) or _under_heading(text, name) or _nearby(text, name):
            yield found
            done = found.end
            if name.is_plural:
                for further in _rest_of_series(text, name, done):
                    yield further
                    done = further.end
    yield from _kubernetes_secrets(text)


def _rest_of_series(text: str, name: Name, position: int) -> Iterator[Found]:
    """Find the values after the first in "Passwords: ONE, TWO and THREE"."""
    while following := _NEXT_IN_SERIES.match(text, position):
        value = following[1].rstrip(".:)]}>")
        fits = values.fits(value, name.strength, is_literal=False) and not values.is_code(value)
        if not fits or not _suits_the_name(text, name, value):
            return
        position = following.start(1) + len(value)
        yield Found(following.start(1), position, NAMED)


def _changed_values(text: str, name: Name) -> Iterator[Found]:
    """Find the values in "I changed the password from OLD to NEW yesterday".

    Only the verb tells this from "the password to server01", where no value follows "to".
    """
    change = _FROM_TO.match(text, name.end)
    if not change or name.strength == "hint":
        return
    has_verb_before = _CHANGE.search(text, max(name.start - _BEFORE_CHARS, 0), name.start)
    if not has_verb_before and " changed " not in change[0]:
        return
    for group in ("old", "new"):
        value = (change[group] or "").rstrip(".,;:)]}>").strip("*")
        if not values.fits(value, name.strength, is_literal=False) or values.is_code(value):
            continue
        if not (value.isdecimal() and _UNIT.match(text, change.end(group))):
            start = text.index(value, change.start(group))
            yield Found(start, start + len(value), NAMED)


def _under_heading(text: str, name: Name) -> Found | None:
    """Find a value that stands alone below a heading such as "## Admin password"."""
    below = _ALONE_BELOW.match(text, name.end)
    if not below:
        return None
    line_before = text[max(name.start - 2 * _BEFORE_CHARS, 0) : name.start].rpartition("\n")[2]
    heading = _HEADING_START.fullmatch(line_before)
    value = below["value"]
    if not heading or values.is_code(value) or values.is_markup(value):
        return None
    if values.fits(value, name.strength, is_literal=False):
        is_secret = _suits_the_name(text, name, value)
    else:
        may_be_word = bool(heading["hashes"]) and name.strength == "password"
        is_secret = may_be_word and values.is_chosen_word(value)
    return Found(*below.span("value"), NAMED) if is_secret else None


def _assigned(text: str, name: Name) -> Found | None:
    """Find the value that directly follows a name, after a sign or a word such as "is"."""
    link = _LINK.match(text, name.end)
    if not link:
        return None
    opens_list = name.is_plural and text.startswith(('["', "['"), link.end())
    value = _VALUE.match(text, link.end() + 1 if opens_list else link.end())
    if not value:
        return None
    group = next(group for group in ("quoted", "curled", "bare") if value[group] is not None)
    start = value.start(group)
    if group == "bare":
        secret = _bare_secret(text, name, link, value[group], start)
    elif _is_quoted_secret(text, name, link, value[group]):
        secret = value[group]
    else:
        return None
    if not secret or not _suits_the_name(text, name, secret):
        return None
    if group == "bare" and link["quote"] and link["colon"] and secret.isdecimal():
        # In JSON, a number's place can be taken only by a string.
        return Found(start, start + len(secret), NAMED, link["quote"] + REMOVED + link["quote"])
    return Found(start, start + len(secret), NAMED)


def _suits_the_name(text: str, name: Name, secret: str) -> bool:
    """Whether the value suits the name: a vague one needs a random value that is no digest."""
    word = text[name.start : name.end]
    if not name.is_vague:
        return True
    is_variable = word.isupper() and text[name.start - 1 : name.start] == "_"
    return values.is_random(secret) and (is_variable or not values.is_hex(secret))


def _is_quoted_secret(text: str, name: Name, link: re.Match[str], value: str) -> bool:
    if name.strength != "password" and (link["space"] or link["pair"]):
        return values.is_random(value) or bool(link["pair"] and _is_mixed_key(name, value))
    is_list = link["pair"] == ","  # as in ["password", "email"]
    is_sql = text[name.start : name.end] == "PASSWORD" and text[link.end()] == "'"
    is_next_word = link["space"] and not (is_sql or _is_option(text, name))
    is_loose = name.is_plural or is_list or is_next_word or link["below"] or link["verb"] == " to"
    return values.fits(value, name.strength, is_literal=not is_loose)


def _is_mixed_key(name: Name, value: str) -> bool:
    return name.strength == "key" and values.fits(value, "key", is_literal=False)


def _bare_secret(text: str, name: Name, link: re.Match[str], word: str, start: int) -> str | None:
    """The secret that begins with this word, without the punctuation of the sentence around it."""
    value = word.rstrip(".,;:)]}>")
    after = start + len(word)
    if values.is_code(value) and not _is_setting(text, name, link):
        return None
    ends_line = bool(_LINE_END.match(text, after))
    if link["below"] and (not ends_line or word.endswith(":") or "=" in value.rstrip("=")):
        return None
    if link["space"] and not _is_option(text, name):
        if name.strength == "pin":
            return value if text.startswith("PIN", name.start) and _is_pin(value) else None
        is_password = name.strength == "password" and not (value.isdecimal() or name.is_plural)
        if not (is_password or values.is_random(value)):
            return None
    if value.isdecimal() and _UNIT.match(text, after):
        return None
    is_literal = bool(link["tag"]) or (_is_setting(text, name, link) and word[-1] not in ",)")
    if values.fits(value, name.strength, is_literal=is_literal):
        return value
    return _plain_words(text, name, link, start) if name.strength == "password" else None


def _is_pin(value: str) -> bool:
    return values.fits(value, "pin", is_literal=False)


def _plain_words(text: str, name: Name, link: re.Match[str], start: int) -> str | None:
    """Find a password of letters alone. It must be all that is left of its line or sentence."""
    is_stated = link["verb"] and " to" not in link["verb"] and link["verb"][-1].isalpha()
    if name.is_plural and link["verb"]:
        return None  # "Passwords are secrets" speaks of them all
    if link["below"] or not (is_stated or link["colon"] or link["equals"] or link["pair"]):
        return None
    words = _WORDS.match(text, start)
    if not words:
        joined = _HYPHENATED.match(text, start)
        is_phrase = joined and not (_SAID_OF_ONE.search(joined[0]) or values.is_stand_in(joined[0]))
        return joined[0] if joined and is_phrase else None
    if link["equals"] and _before(text, name).endswith((" ", "\t")):
        return None  # indented, so a variable in code and not a line of an INI file
    return words[0] if values.is_chosen(words[0]) and not values.is_stand_in(words[0]) else None


def _is_setting(text: str, name: Name, link: re.Match[str]) -> bool:
    """Whether it is written NAME=value or --name value, where no quotes are needed."""
    if link["space"]:
        return _is_option(text, name)
    is_tight = link["equals"] == "=" and link.end() - link.end("suffix") == 1
    is_argument = _before(text, name).endswith(("(", ", "))
    return is_tight and not is_argument and not re.match(r"\S*[(\[]", text[link.end() :][:40])


def _is_option(text: str, name: Name) -> bool:
    whole = _WHOLE_NAME.search(text, max(name.start - _BEFORE_CHARS, 0), name.start)
    return bool(whole and whole[0].startswith("--"))


def _before(text: str, name: Name) -> str:
    """What stands before the whole name, which may have several words joined."""
    return _WHOLE_NAME.sub("", text[max(name.start - _BEFORE_CHARS, 0) : name.start])


def _nearby(text: str, name: Name) -> Found | None:
    """Find a random value further along the name's line."""
    if name.is_vague or name.strength == "pin":
        return None
    match = _NEARBY.match(text, name.end)
    if not match or not values.is_random(match[1]) or values.is_stand_in(match[1]):
        return None
    has_both_cases = match[1] != match[1].lower() and match[1] != match[1].upper()
    return Found(*match.span(1), NAMED) if has_both_cases else None


def _kubernetes_secrets(text: str) -> Iterator[Found]:
    """Find each entry of the data in a manifest of the kind Secret, whatever its name."""
    if "kind: Secret" not in text:
        return
    start = 0
    for boundary in re.finditer(r"(?m)^(?:---|```)|\Z", text):
        if re.compile(r"kind: Secret\b").search(text, start, boundary.start()):
            for block in re.compile(_DATA).finditer(text, start, boundary.start()):
                for entry in re.compile(_ENTRY).finditer(text, *block.span(2)):
                    if not values.is_stand_in(entry[1]):
                        yield Found(*entry.span(1), NAMED)
        start = boundary.end()

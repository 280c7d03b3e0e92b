"""Word the core's messages for a page.

The core writes for a terminal: it names commands, flags, ids and UTC times. On a page, a command
becomes a link to its screen, an id a link with a title, and a time the reader's own.
"""

import re
from collections.abc import Callable, Mapping, Sequence

from markupsafe import Markup

Titles = Callable[[Sequence[str]], Mapping[str, str]]
"""Looks up the titles of review items by their ids."""

# Phrases with a flag, in sentences that a page cannot do without.
_REWORDED = {
    "with --encoding": "in the Encoding field",
    "say so with --public": "tick “This material is public”",
    "unless approved with --keep-both": "unless you keep both",
    "use --keep-both": "keep both",
    "It matches --exclude.": "It matches a pattern that its folder excludes.",
    "--exclude takes a": "An exclusion is a",
    "Split it, or use --exclude.": "Split it, or exclude it.",
    "`citevault add` its folder first": "add its folder first",
    "`citevault review`": "review",
    "use `citevault page merge`": "merge the two",
    ", where the lock is.": ", and only files there can be pinned.",
    "In your project, run `citevault init` and `citevault add .`, and pin it there.": (
        "Move it there, or give its project a vault of its own with `citevault init`."
    ),
    "`citevault doctor --repair`": "a repair with `citevault doctor`",
}
# A sentence that only points to one of these commands gives way to a link.
_SCREENS = {
    "review list": ("/review", "Review"),
    "review approve": ("/review", "Review"),
    "cases list": ("/cases", "Cases"),
    "cases show": ("/cases", "Cases"),
    "jobs list": ("/activity", "Activity"),
    "jobs retry": ("/activity", "Activity"),
    "log": ("/activity", "Activity"),
    "pages": ("/wiki", "the wiki"),
    "memory list": ("/memories", "Memories"),
    "audit": ("/audit", "Audit"),
    "conflicts": ("/conflicts", "Conflicts"),
    "page rollback": ("/wiki?state=archived", "the archived pages"),
    "status": ("/sources", "Sources"),
    "search": ("/search", "Search"),
}
_COMMAND = re.compile(rf"`citevault ({'|'.join(_SCREENS)})\b")
_FLAG = re.compile(r"(?<![^\s`])--[a-z]")
# Quoted words are someone's own, and stay as they are.
_QUOTED = re.compile(r"“[^”]*”|(?<!\w)'[^']*'(?!\w)|\"[^\"]*\"")
_SENTENCE = re.compile(rf"\s*(?:{_QUOTED.pattern}|[^.?]|[.?](?=\S))+[.?]?|\s*[.?]")
_ITEM = re.compile(r"\b(?:[Ii]tem|[Mm]emory) (?P<item>[0-9a-f]{10})\b")
_PART = re.compile(
    rf"(?<!`)`(?P<code>[^`\n]+)`(?!`)|{_ITEM.pattern}"
    r"|\b(?P<the>[Tt]he case) (?P<case>[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\b"
    r"|\b(?P<time>\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\+00:00)"
)


def for_page(text: str, titles: Titles, *, is_hint: bool = False) -> Markup:
    """Escape a message, and word it for a page.

    A sentence of advice that needs a flag is left out. A message's first sentence gives the
    cause, so it always stays; a hint is all advice.
    """
    for phrase, reworded in _REWORDED.items():
        text = re.sub(rf"(^|\. )?{re.escape(phrase)}", _replacing_with(reworded), text)
    ids = _ITEM.findall(text)
    known = titles(ids) if ids else {}
    shown = []
    for position, sentence in enumerate(_SENTENCE.findall(text)):
        is_advice = is_hint or position > 0
        own_words = _QUOTED.sub("", sentence)
        if is_advice and (command := _COMMAND.search(own_words)):
            shown.append(Markup(' <a href="{}">Go to {}.</a>').format(*_SCREENS[command[1]]))
        elif not (is_advice and _FLAG.search(own_words)):
            shown.append(_with_links(sentence, known))
    return Markup().join(shown).strip()


def time_element(time: str) -> Markup:
    """Mark up an ISO time in UTC. The script shows it in the reader's zone."""
    return Markup('<time datetime="{}">{} UTC</time>').format(time, time[:16].replace("T", " "))


def _replacing_with(words: str) -> Callable[[re.Match[str]], str]:
    """Return a replacement that begins with a capital where it begins a sentence."""
    return lambda found: words if found[1] is None else found[1] + words[0].upper() + words[1:]


def _with_links(sentence: str, titles: Mapping[str, str]) -> Markup:
    parts: list[str] = []
    end = 0
    for found in _PART.finditer(sentence):
        parts += [sentence[end : found.start()], _part(found, titles)]
        end = found.end()
    return Markup().join([*parts, sentence[end:]])


def _part(found: re.Match[str], titles: Mapping[str, str]) -> str:
    if found["code"]:
        return Markup("<code>{}</code>").format(found["code"])
    if found["time"]:
        return time_element(found["time"])
    if found["case"]:
        return Markup('<a href="/cases/{}">{}</a>').format(found["case"], found["the"])
    if found["item"] in titles:
        return Markup('<a href="/review/{}">“{}”</a>').format(found["item"], titles[found["item"]])
    return found[0]

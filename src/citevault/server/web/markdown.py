"""A page's Markdown as HTML, with its sentences marked. Raw HTML is text, and images are links."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from citevault.evidence import links
from citevault.evidence.source import BY_HAND
from citevault.server.web.rendering import source_url
from citevault.wiki.listing import Marked
from citevault.wiki.pages import Page
from citevault.wiki.text import names
from citevault.wiki.text.content import marks_of

# Our own HTML passes through the parser as a number between these. To it they are punctuation.
_OPEN, _CLOSE = "\u2e22", "\u2e23"
_SLOT = re.compile(f"{_OPEN}(\\d+){_CLOSE}")
_OPENING = re.compile(r"(?:[|>\s]|[-*+] |\d+[.)] )*")
# What Obsidian adds to Markdown, in text that is escaped already.
_LEADING = f"^((?:{_OPEN}\\d+{_CLOSE})?)"
_OBSIDIAN: list[tuple[re.Pattern[str], Any]] = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        _LEADING + r"\[ \] ": r"\1☐ ",
        _LEADING + r"\[[xX]\] ": r"\1☑ ",
        _LEADING + r"\[!(\w+)\][+-]?(.*)": r'<strong class="callout">\2</strong>\1\3<br>',
        _LEADING + r"\[\^([\w-]+)\]:": r"\1<sup>\2</sup>",
        r"==([^=<>]+)==": r"<mark>\1</mark>",
        r"%%[^%<>]*%%": lambda hidden: "".join(slot[0] for slot in _SLOT.finditer(hidden[0])),
        r"!\[\[([^\[\]<>]+)\]\]": r"<em>Attachment: \1</em>",
    }.items()
]


def html(body: str, sentences: Sequence[Marked], targets: Mapping[str, Page]) -> Markup:
    slots: list[Markup] = []

    def slot(markup: Markup) -> str:
        slots.append(markup)
        return f"{_OPEN}{len(slots) - 1}{_CLOSE}"

    def link(found: links.Link) -> str:
        if page := targets.get(names.fold(found.target)):
            return slot(Markup('<a href="/wiki/{}">{}</a>').format(page.id, found.label))
        missing = Markup('<span class="missing" title="No page has this name">{}</span>')
        return slot(missing.format(found.label))

    body, pieces, done = body.replace(_OPEN, "["), [], 0
    for marked in sentences:
        sentence, opening = marked.sentence, _OPENING.match(body, marked.sentence.start)
        start, end = (
            opening.end() if opening else sentence.start,
            sentence.end - len(marks_of(sentence.labels)),
        )
        words = body[start:end].rstrip("| ")
        begins, ends = map(slot, _around(marked))
        pieces += [body[done:start], begins, words, ends, body[start + len(words) : end]]
        done = sentence.end
    text = links.rewrite("".join([*pieces, body[done:]]), link)
    text = re.sub(r"\A\s*# .*", "", text)  # the page's heading shows its title
    return Markup(_PARSER.render(text, {"slots": slots}))


def _around(marked: Marked) -> tuple[Markup, Markup]:
    claim = marked.claim
    holds = {
        "stale": marked.stale,
        "disputed": marked.disputed,
        "by-hand": claim.reason == BY_HAND,
        "unsupported": not claim.holds and claim.reason != BY_HAND,
    }
    states = [state for state in holds if holds[state]]
    said = [claim.support if s == "unsupported" else s for s in states if s != "by-hand"]
    said += [claim.kind] * (claim.kind != "observation")
    flags = [Markup('<span class="flag {0}">{0}</span>').format(word) for word in said]
    cite = Markup(
        '<a class="note" data-pane="evidence" href="{0}" title="{1}" aria-label="{1}">{2}</a>'
    )
    ours = [label for label in marked.sentence.labels if label not in marked.own_labels]
    notes = [
        cite.format(source_url(cited), cited.reference, label)
        for label, cited in zip(ours, claim.citations, strict=False)
    ]
    notes += [Markup("<sup>{}</sup>").format(n) for n in marked.sentence.labels if n not in ours]
    opening = Markup('<span class="sentence {}">').format(" ".join(states))
    return opening, Markup("</span>") + Markup().join([*notes, *flags])


def _text(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    def filled(found: re.Match[str]) -> str:
        # A character reference can spell a slot too.
        return (
            env["slots"][int(found[1])]
            if int(found[1][:9]) < len(env["slots"]) and len(found[1]) < 9
            else ""
        )

    text = str(escape(tokens[at].content))
    for pattern, replacement in _OBSIDIAN:
        text = pattern.sub(replacement, text)
    return _SLOT.sub(filled, text)


def _link(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    """One to another Markdown file leads to the page of that name."""
    target = str(tokens[at].attrGet("href"))
    if note := re.fullmatch(r"(?:[^:?#]*/)?([^/:?#]+)\.md(?:#.*)?", target):
        target = f"/wiki/{note[1]}"
    return str(Markup('<a href="{}" rel="noreferrer">').format(target))


def _image(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    link = Markup('<a href="{}" rel="noreferrer">Image: {}</a>')
    return str(link.format(tokens[at].attrGet("src"), _SLOT.sub("", tokens[at].content)))


def _cell(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    """Without its alignment, which is an inline style."""
    return f"<{tokens[at].tag}>"


_RULES = {"text": _text, "link_open": _link, "image": _image, "th_open": _cell, "td_open": _cell}
_PARSER = MarkdownIt("js-default").disable("reference")
for _name, _rule in _RULES.items():
    _PARSER.add_render_rule(_name, _rule)

"""A page's Markdown as HTML, with its sentences marked. Raw HTML is text, and images are links."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from citevault.browsing import Marked
from citevault.evidence import links
from citevault.evidence.source import BY_HAND
from citevault.server.web.rendering import source_url
from citevault.wiki.pages import Page
from citevault.wiki.text import names
from citevault.wiki.text.content import marks_of

# Our own HTML passes through the parser as a number between these. To it they are punctuation.
_OPEN, _CLOSE = "\u2e22", "\u2e23"
_SLOT = re.compile(f"{_OPEN}(\\d+){_CLOSE}")
_OPENING = re.compile(r"(?:[|>\s]|[-*+] |\d+[.)] )*")


def html(body: str, sentences: Sequence[Marked], targets: Mapping[str, Page]) -> Markup:
    slots: list[Markup] = []

    def slot(markup: Markup) -> str:
        slots.append(markup)
        return f"{_OPEN}{len(slots) - 1}{_CLOSE}"

    def link(found: links.Link) -> str:
        if page := targets.get(names.fold(found.target)):
            return slot(Markup('<a href="/wiki/{}">{}</a>').format(page.id, found.label))
        return slot(escape(found.label))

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
    said = [
        claim.support if state == "unsupported" else state.replace("-", " ") for state in states
    ]
    said += [claim.kind] * (claim.kind != "observation")
    flags = [Markup('<span class="flag {0}">{0}</span>').format(word) for word in said]
    cite = Markup(
        '<a class="note" data-pane="evidence" href="{0}" title="{1}" aria-label="{1}">{2}</a>'
    )
    notes = [
        cite.format(source_url(cited), cited.reference, label)
        for label, cited in zip(marked.sentence.labels, claim.citations, strict=False)
    ]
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

    return _SLOT.sub(filled, str(escape(tokens[at].content)))


def _image(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    link = Markup('<a href="{}" rel="noreferrer">Image: {}</a>')
    return str(link.format(tokens[at].attrGet("src"), _SLOT.sub("", tokens[at].content)))


def _cell(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    """Without its alignment, which is an inline style."""
    return f"<{tokens[at].tag}>"


_PARSER = MarkdownIt("js-default").disable("reference")
for _name, _rule in {"text": _text, "image": _image, "th_open": _cell, "td_open": _cell}.items():
    _PARSER.add_render_rule(_name, _rule)

"""Render a page's Markdown as HTML, with its claims marked.

Raw HTML is shown as text, and images as links.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from citevault.evidence import links
from citevault.evidence.source import BY_HAND, JUDGES
from citevault.server.web.rendering import source_url
from citevault.wiki.listing import Marked
from citevault.wiki.pages import Page
from citevault.wiki.text import names
from citevault.wiki.text.content import marks_of

# The parser would escape our own HTML. So each piece is put aside in a numbered slot, and the text
# gets that number between these two brackets, which the parser takes for punctuation.
_OPEN = "\u2e22"
_CLOSE = "\u2e23"
_SLOT = re.compile(f"{_OPEN}(\\d+){_CLOSE}")
_BLOCK_MARKERS = re.compile(r"(?:[|>\s]|[-*+] |\d+[.)] )*")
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
    """Render a page's body. `targets` has the page that each wiki link leads to, by name."""
    slots: list[Markup] = []

    def slot(markup: Markup) -> str:
        slots.append(markup)
        return f"{_OPEN}{len(slots) - 1}{_CLOSE}"

    def link(found: links.Link) -> str:
        if page := targets.get(names.fold(found.target)):
            return slot(Markup('<a href="/wiki/{}">{}</a>').format(page.id, found.label))
        missing = Markup('<span class="missing" title="No page has this name">{}</span>')
        return slot(missing.format(found.label))

    body = body.replace(_OPEN, "[")  # so that the page's own text cannot name a slot
    pieces = []
    position = 0
    for marked in sentences:
        sentence = marked.sentence
        # The span leaves out list, quote and table markers, which the parser must still see.
        markers = _BLOCK_MARKERS.match(body, sentence.start)
        start = markers.end() if markers else sentence.start
        end = sentence.end - len(marks_of(sentence.labels))
        words = body[start:end].rstrip("| ")
        before, after = _sentence_markup(marked)
        pieces += [body[position:start], slot(before), words, slot(after)]
        pieces.append(body[start + len(words) : end])
        position = sentence.end
    pieces.append(body[position:])
    text = links.rewrite("".join(pieces), link)
    text = re.sub(r"\A\s*# .*", "", text)  # the page's heading shows its title
    return Markup(_PARSER.render(text, {"slots": slots}))


def _sentence_markup(marked: Marked) -> tuple[Markup, Markup]:
    """Return the HTML that goes before a sentence, and after it with its footnotes and flags."""
    claim = marked.claim
    classes = []
    flags: list[str] = []
    if marked.stale:
        classes.append("stale")
        flags.append("stale")
    if marked.disputed:
        classes.append("disputed")
        flags.append("disputed")
    if marked.overruled:
        classes.append("overruled")
        flags.append("overruled")
    if claim.reason == BY_HAND:
        classes.append("by-hand")
    elif not claim.holds:
        classes.append("unsupported")
        flags.append(claim.support)
    if claim.kind != "observation":
        flags.append(claim.kind)
    before = Markup('<span class="sentence {}">').format(" ".join(classes))
    after = Markup("</span>") + _footnote_marks(marked)
    for flag in flags:
        after += Markup('<span class="flag {0}">{0}</span>').format(flag)
    if claim.judged_by in ("model", "agent", "person"):
        after += Markup('<span class="flag kind">judged {}</span>').format(JUDGES[claim.judged_by])
    return before, after


def _footnote_marks(marked: Marked) -> Markup:
    """Link each citation to its lines. Footnotes that a person wrote are only superscripts."""
    link = Markup(
        '<a class="note" data-pane="evidence" href="{0}" title="{1}" aria-label="{1}">{2}</a>'
    )
    labels = marked.sentence.labels
    citation_labels = [label for label in labels if label not in marked.own_labels]
    marks = [
        link.format(source_url(citation), citation.reference, label)
        for label, citation in zip(citation_labels, marked.claim.citations, strict=False)
    ]
    marks += [
        Markup("<sup>{}</sup>").format(label) for label in labels if label in marked.own_labels
    ]
    return Markup().join(marks)


def _text(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    def filled(found: re.Match[str]) -> str:
        # A character reference can spell a slot too, with any number.
        digits = found[1]
        if len(digits) < 9 and int(digits) < len(env["slots"]):
            return str(env["slots"][int(digits)])
        return ""

    text = str(escape(tokens[index].content))
    for pattern, replacement in _OBSIDIAN:
        text = pattern.sub(replacement, text)
    return _SLOT.sub(filled, text)


def _link(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """Open a link. One to another Markdown file leads to the page of that name."""
    target = str(tokens[index].attrGet("href"))
    if note := re.fullmatch(r"(?:[^:?#]*/)?([^/:?#]+)\.md(?:#.*)?", target):
        target = f"/wiki/{note[1]}"
    return str(Markup('<a href="{}" rel="noreferrer">').format(target))


def _image(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    link = Markup('<a href="{}" rel="noreferrer">Image: {}</a>')
    return str(link.format(tokens[index].attrGet("src"), _SLOT.sub("", tokens[index].content)))


def _cell(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """Open a table cell without its alignment, an inline style that our CSP would block."""
    return f"<{tokens[index].tag}>"


RULES = {"text": _text, "link_open": _link, "image": _image, "th_open": _cell, "td_open": _cell}
_PARSER = MarkdownIt("js-default").disable("reference")
for _name, _rule in RULES.items():
    _PARSER.add_render_rule(_name, _rule)

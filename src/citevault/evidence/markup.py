"""Strip markup, to give text as a reader sees it. A citation's quote keeps the markup."""

import html
import re
from pathlib import PurePosixPath

from citevault.evidence import prices, struck
from citevault.evidence.blocks import Syntax
from citevault.evidence.markers import OF_READERS, REMOVED
from citevault.evidence.syntax.logseq import BLOCK_REFERENCE
from citevault.evidence.syntax.markdown import CODE_SPAN, MATH
from citevault.regexes import lazy_regex

# Only real HTML is dropped: `<name>` in a command is something the reader must see.
_TAGS = (
    "a|b|i|u|s|p|v|c|br|hr|em|strong|span|div|img|sub|sup|kbd|code|tt|font|small|mark|center|"
    "details|summary|table|thead|tbody|tr|td|th|ul|ol|li|h[1-6]|iframe|figure|video|source"
)
_TAG = rf"</?(?i:{_TAGS})(?:\s[^<>]*|\.[^<>@]*)?/?>"
_LABEL = r"(?:[^\[\]]|\[[^\[\]]*\])*+"
LINK_TARGET = r"\((?:[^()]|\([^()]*\))*+\)"
_MARKDOWN = lazy_regex(
    r"(?=[`\\!\[<*_=%^&({])(?:"  # lets the search skip all other characters
    rf"(?P<code>{CODE_SPAN})"
    rf"|(?P<math>{MATH})"
    rf"|(?P<mask>[!\[]?{re.escape(REMOVED)}|(?:{OF_READERS})(?!\())"  # it only looks like a link
    r"|\\(?P<escaped>[^\w\s]|_)"
    r"|(?P<entity>&#?\w{1,32};)"  # bounded, since Python refuses to convert a very long number
    r"|\[\^[^\[\]]+\]:?"  # a footnote
    r"|(?P<tick>(?<![\w\]])\[[xX]\](?![(\[]))"
    r"|(?P<box><(?i:input\s[^<>]{0,200}?type=[\"']?(?:checkbox|radio))[^<>]*>)"
    r"|<(?P<position>(?i:su[bp]))(?:\s[^<>]{0,200})?>"
    r"(?P<index>(?:[^<>]|</?(?i:a|b|i|u|em|strong|span|small)\b[^<>]{0,200}>){1,200})</(?P=position)>"
    rf"|(?P<block>{BLOCK_REFERENCE})"
    r"|!?\[\[(?P<wiki>[^\[\]]+)\]\]"
    rf"|!?\[(?P<label>{_LABEL})\]{LINK_TARGET}"
    r"|(?<![\w\]])\[(?P<reference>(?=[^\[\]]*?[^\W\d])[^\[\]]*+)\](?:\[[^\[\]]*\])?"
    r"|<(?P<address>\w+://[^<>\s]+)>"
    r"|(?<![\w*])(?P<mark>\*{1,3}|_{1,3}|==)"
    r"(?P<stressed>(?:[^\s*_=]|(?<=\*)_|(?<=_)\*).{0,400}?)(?<!\s)(?P=mark)"
    r"(?:(?<=\*\*)|(?!\w))"  # bold may end inside a word
    rf"|(?P<tag>{_TAG})"
    # Emphasis that began or ends in another sentence.
    r"|^(?:\*{1,3}_?|_\*\*)(?=[A-Z])|(?<=[.!?])(?:\*\*_|_?\*{1,3})(?!\S)"
    r"|<!--.{0,2000}?-->|%%[^%]*%%|(?<=\s)\^[\w-]+$)",
    re.DOTALL,
)
_LINE_START = lazy_regex(r"^[ \t]*(?:>[ \t]*)*(?:#{1,6}[ \t\xa0]+)?", re.MULTILINE)
_ICON = lazy_regex(r" !\[\[[^\[\]]+\]\](?=[.,;:])")
# These are compiled on first use, which most searches never come to.
_RST_INDEX = r"(?:\\ )?:(?P<position>su[bp])(?:script|erscript)?:`(?P<index>[^`]+)`(?:\\ )?"
_RST = r"``([^`]+)``|(?::[\w:]{1,30}:)?`([^`<]+)(?:<[^`<>]*>)?`_{0,2}|\*\*([^*]+)\*\*"
_JSON_ESCAPES = r"(?:\\u[0-9a-fA-F]{4})+|\\[nrt\"/\\]"


def plain(text: str, syntax: Syntax) -> str:
    """Return the text without its markup and its struck or hidden words, on one line."""
    text = struck.removed(text, syntax)
    if syntax == "markdown":
        text = _MARKDOWN.sub(_inline, _ICON.sub("", _LINE_START.sub("", text)))
    elif syntax == "rst":
        text = re.sub(_RST_INDEX, lambda match: _index(match, match["index"]), text)
        text = re.sub(_RST, lambda match: (match[1] or match[2] or match[3]).strip(), text)
    elif syntax == "captions":
        from citevault.evidence.syntax import captions

        text = re.sub(r"<v(?:\.[^\s<>]+)? ([^<>]+)>", r"\1: ", captions.MARKS.sub(" ", text))
        text = html.unescape(re.sub(r"<[^<>]*>", "", text))
    elif syntax in ("data", "turns"):
        text = unescaped(text)
    return " ".join(text.split())


def plain_claim(text: str, quoted: str) -> str:
    """Like `plain`, for a sentence that a model wrote about the `quoted` text.

    What only looks like markup stays: whatever a reader of the quoted text sees too, and brackets
    with no target, since a lone sentence defines no links.
    """

    def protected(match: re.Match[str]) -> str:
        piece = match[0]
        if match["code"]:
            return piece
        if piece in quoted:
            return re.sub(r"[^\w\s]|_", r"\\\g<0>", piece)
        if match["reference"]:
            return re.sub(r"[\[\]]", r"\\\g<0>", piece)
        return piece

    pieces = rf"{_MARKDOWN.pattern}|~~[^~]+~~|</?\w+>|^[>#]+"
    return plain(re.sub(pieces, protected, text), "markdown")


def unescaped(text: str) -> str:
    """Turn JSON's escapes into characters. Most programs escape all that is not ASCII."""

    def character(match: re.Match[str]) -> str:
        if match[0][1] != "u":
            return " " if match[0][1] in "nrt" else match[0][1]
        return bytes.fromhex(match[0].replace("\\u", "")).decode("utf-16-be", "replace")

    return re.sub(_JSON_ESCAPES, character, text)


def _inline(match: re.Match[str]) -> str:
    """What a reader sees of one piece of inline Markdown."""
    if match["wiki"]:
        target, _, alias = match["wiki"].replace("\\|", "|").partition("|")
        if match[0].startswith("!"):  # an embedded file
            return ""
        return alias or PurePosixPath(target).name.replace("#", " ").strip()
    if inner := match["label"] or match["reference"] or match["stressed"]:
        return _MARKDOWN.sub(_inline, inner)
    if match["math"]:
        return _equation(match[0])
    if match["block"]:
        return "(linked block)"
    if match["box"]:
        return " [x] " if "checked" in match["box"].lower() else " [ ] "
    if match["index"]:
        return _index(match, _MARKDOWN.sub(_inline, match["index"]))
    if match["entity"]:
        return html.unescape(match[0])
    if match["tag"]:
        return " " if re.match(r"</?(?:br|p|li|t[dhr]|div)\b", match["tag"]) else ""
    kept = ("code", "mask", "tick", "escaped", "address")
    return next((match[name] for name in kept if match[name]), "")


def _equation(mathml: str) -> str:
    from lxml import etree  # few notes have one, and a search should not wait for these

    from citevault.evidence import equations

    parser = etree.HTMLParser(encoding="utf-8")
    math = etree.fromstring(mathml.encode(errors="replace"), parser).find(".//math")
    return mathml if math is None else equations.from_mathml(math) or math.get("alttext", "")


def _index(match: re.Match[str], text: str) -> str:
    """Write raised or lowered text so that 10^3 and 1010_2 keep their values, as H2O does."""
    follows_digit = match.string[max(match.start() - 1, 0) : match.start()].isdigit()
    if match["position"].lower() == "sub":
        return f"_{text}" if follows_digit and text[:1].isdigit() else text
    if cents := prices.cents(_raised(match, text)):
        return cents
    is_exponent = re.match(r"[-−+]?\d", text) or (follows_digit and len(text) == 1)
    return f"^{text}" if is_exponent else text


def _raised(match: re.Match[str], text: str) -> prices.Raised:
    before = match.string[max(match.start() - 80, 0) : match.start()]
    has_raised_sign = re.search(rf"{prices.CURRENCY}</sup>[\d,. ]+\Z", before) is not None
    is_underlined = "<u>" in match[0] or before.endswith("<u>")
    return prices.Raised(
        text,
        before=re.sub(_TAG, "", before),
        following=match.string[match.end() : match.end() + prices.CONTEXT],
        is_styled=has_raised_sign or is_underlined or prices.names_cents(match[0]),
        is_link="href" in match[0] or "](" in match[0],
    )

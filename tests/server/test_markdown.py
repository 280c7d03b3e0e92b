"""Whatever a page's Markdown holds, the HTML has only harmless elements."""

import lxml.html
from hypothesis import given
from hypothesis import strategies as st

from citevault.server.web import markdown

PIECES = [
    "<script>a()</script>",
    "<img src=x onerror=a()>",
    "![a](http://a.test/b.png)",
    "<",
    "&",
    "[a](javascript:a())",
    "[a](data:text/html,b)",
    "<javascript:a()>",
    "[a](",
    ")",
    '"',
    "`",
    "[[Page|<b>]]",
    "[[",
    "]]",
    "\u2e220\u2e23",
    "&#x2e22;0&#x2e23;",
    "&#x2e22;9&#x2e23;",
    "*",
    "==",
    "%%",
    "[!note]",
    "[ ] ",
    "![[",
    "[^a]:",
    "[a](b.md)",
    "\n",
    "\n\n",
    "```",
    "| a |\n|:-:|\n",
    "# ",
    "> ",
    "- ",
    "word",
    " ",
    "[a]: javascript:a()",
]
TAGS = {
    "div",
    "p",
    "a",
    "code",
    "pre",
    "em",
    "strong",
    "s",
    "br",
    "hr",
    "span",
    "sup",
    "mark",
    "ul",
    "ol",
    "li",
}
TAGS |= {"blockquote", "table", "thead", "tbody", "tr", "th", "td", *(f"h{n}" for n in range(1, 7))}


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_markdown_runs_nothing_and_loads_nothing(body):
    for element in lxml.html.fromstring(f"<div>{markdown.html(body, [], {})}</div>").iter():
        assert element.tag in TAGS and set(element.attrib) <= {"href", "title", "rel", "class"}
        assert not element.get("href", "").startswith(("javascript:", "data:"))


def test_what_obsidian_adds_is_rendered():
    body = "> [!warning] Hot\n> Wait.\n\n- [x] ==Done== %%secretly%% [more](../Green%20tea.md)\n"
    page = lxml.html.fromstring(markdown.html(body, [], {}))
    assert page.text_content().split() == ["warning", "Hot", "Wait.", "☑", "Done", "more"]
    assert page.xpath("//a/@href") == ["/wiki/Green%20tea"]

import pytest

from citevault.errors import NotADocument, TooLarge, UnreadableFile
from citevault.sources.formats import writer
from citevault.sources.formats.html import extract
from citevault.sources.formats.types import Document


def text_of(html):
    return extract(Document("page.html", html.encode())).text.removesuffix("\n")


def test_a_page_keeps_its_content_and_loses_its_furniture():
    page = """<title>Tea | Shop</title><style>p {}</style><script>let x</script>
    <header><a href="/">Home</a></header><nav>Menu</nav><div><a href="/a">Offers</a></div>
    <main><h1>Tea<a href="#tea">¶</a><span class="mw-editsection">[edit]</span></h1>
    <p>Steep <b>green_tea</b> for
    <a href="https://example.org/">2*3 minutes</a>.<sup><a href="#note">[12]</a></sup>
    <img src="data:image/png;base64,AAAA"><span hidden>Secret</span></p>
    <article><footer>Revised in May.</footer></article></main>
    <div>Prices include tax [sic].</div><footer>All rights reserved</footer>"""
    assert text_of(page).split("\n\n") == [
        "# Tea",
        "Steep green_tea for 2*3 minutes.",
        "Revised in May.",
        "Prices include tax [sic].",
        "Footer: All rights reserved",
    ]
    assert extract(Document("page.html", page.encode())).title == "Tea | Shop"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            "<ol start=3><li>Boil<ul><li><p>Slowly</ul><li>Pour</ol>",
            "3. Boil\n   - Slowly\n4. Pour",
        ),
        ("<pre>if x:\n    <b>y</b><br>```</pre>", "````\nif x:\n    y\n```\n````"),
        ("One<br>line<br> <br>Another", "One line\n\nAnother"),
        ("10<sup>3</sup> on the 1<sup>st</sup>", "10^3 on the 1st"),
        ("<p># of cups</p>", "\\# of cups"),
        ("<html><body>In</body></html><p>After the end", "In\n\nAfter the end"),
        ("<form><p>Inside a form</p><button>Send</button></form>", "Inside a form"),
        ("<div role=tabpanel hidden>Second tab</div>", "Second tab"),
        ('<meta charset="latin-1"><p>Caf&eacute; thé', "Café thé"),
        ("<font>" * 1500 + "Deep", "Deep"),
    ],
    ids=lambda value: value[:20],
)
def test_markup_becomes_plain_markdown(html, expected):
    assert text_of(html) == expected


def test_spanning_cells_leave_every_value_under_its_own_header():
    assert text_of(
        """<table><tr><th colspan=4>Harvest
        <tr><th rowspan=2>Tea<th colspan=2>2031<th><tr><th>May<th>June<th>
        <tr><td rowspan=2>Green<td>1<br>kg<td>a|b<td><tr><td>3<td>4<td></table>"""
    ) == (
        "Harvest\n\n| Tea | 2031 May | 2031 June |\n| --- | --- | --- |\n"
        "| Green | 1 kg | a\\|b |\n| Green | 3 | 4 |"
    )


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<tr><td>Tea<td>Cups<tr><td>Green<td>2", "| Tea | Cups |\n| --- | --- |\n| Green | 2 |"),
        ("<tr><td>Black<td>1<tr><td>Green<td>2", "Black | 1\n\nGreen | 2"),
        ("<tr><th>Origin<td>Assam<tr><th>Leaf<td>Whole", "Origin: Assam\n\nLeaf: Whole"),
        ("<tr><td><h2>News</h2>Open<td>A<tr><td>B<td>C", "## News\n\nOpen\n\nA\n\nB\n\nC"),
        ("<p>Stray</p><tr><th>A<th>B<tr><td>C<td>D", "Stray\n\nA\n\nB\n\nC\n\nD"),
    ],
)
def test_only_a_table_with_a_header_becomes_a_pipe_table(rows, expected):
    assert text_of(f"<table>{rows}</table>") == expected


def test_nesting_beyond_the_parser_is_refused_rather_than_cut():
    with pytest.raises(UnreadableFile, match="nested too deeply"):
        text_of("Start" + "<div>" * 5000 + "End")


@pytest.mark.parametrize(
    ("start", "encoding", "text"),
    [
        ('<meta charset="windows-1252">', "cp1252", "Thé £4"),
        ('<meta http-equiv=Content-Type content="text/html; charset=koi8-r">', "koi8-r", "Чай"),
        ('<?xml version="1.0" encoding="Shift_JIS"?>', "cp932", "緑茶"),
        ('<meta charset="windows-1252">', "utf-16", "Чай"),
    ],
)
def test_a_declared_encoding_is_honoured(start, encoding, text):
    assert extract(Document("page.html", f"{start}<p>{text}".encode(encoding))).text == f"{text}\n"


def test_a_named_encoding_overrides_the_declared_one():
    data = '<meta charset="utf-8"><p>Thé'.encode("cp1252")
    assert extract(Document("page.html", data, "windows-1252")).text == "Thé\n"
    assert extract(Document("page.html", data)).warnings == ("Not read: character (line 1).",)


@pytest.mark.parametrize(
    "old",
    [
        "<del>900</del>",
        "<s><b>9</b>00</s>",
        '<span style="TEXT-DECORATION: underline line-through">900</span>',
        '<span class="was">900</span>',
        '<span class="gone" style="display: inline">900</span>',
        "<span hidden>900</span>",
        '<span style="visibility:hidden">900</span>',
        '<span style="font-size:0px">900</span>',
        '<span style="opacity:0">900</span>',
        '<font color="#FFF">900</font>',
        '<span style="position:absolute;left:-9999px">900</span>',
    ],
)
def test_struck_and_hidden_text_is_left_out_with_a_warning(old):
    sheet = (
        "p > .was { text-decoration: line-through } @media screen{.gone{display:none!important}}"
    )
    page = f"<style>{sheet}</style><p>It costs {old}750 euros."
    found = extract(Document("page.html", page.encode()))
    assert (found.text, found.warnings) == ("It costs 750 euros.\n", (writer.NOT_CURRENT,))


@pytest.mark.parametrize(
    "html",
    [
        "<style>@media print { p { display: none } }</style><p>Seen",
        "<style>@media (max-width: 600px) { p { display: none } }</style><p>Seen",
        "<style>#a { display: block } p { display: none }</style><p id=a>Seen",
        "<style>p:hover, p::after { display: none } p:unknown { opacity: 0 }</style><p>Seen",
        "<div style='font-size:0'><p style='font-size:1rem'>Seen",
        "<div style='background:navy'><p style='color:white'>Seen",
        "<link rel=stylesheet href=a.css><p style='color:white' class='hidden md:block'>Seen",
        "<p style='opacity:0;transform:translateY(9px)'>Seen",
        "<span aria-hidden=true>Seen</span>",
        "<s style='text-decoration:none'>Seen</s>",
    ],
)
def test_text_that_a_browser_shows_stays(html):
    assert text_of(html) == "Seen"


SHOWN = {
    "Open<s> on Monday</s>.": "Open.",
    "Open<s> late </s>today": "Open today",
    "<input type=radio checked>Granted <input type=radio>Refused": "[x] Granted [ ] Refused",
    "<ul><li><div class='checkbox checkbox-on'></div> <span style='text-decoration:line-through'>"
    "Paid</span><li><div class=checkbox-off></div> Sent</ul>": "- [x] Paid\n- [ ] Sent",
    "<label><input type=checkbox checked hidden>Theft</label>": "[x] Theft",
    "Group <select><option>A<option selected>O negative</select>.": "Group O negative.",
    "Dear <input value='Ms Okoro'>, you owe <input>.<input type=password value=x>": (
        "Dear Ms Okoro, you owe [not filled in]."
    ),
    "Press <button>Save</button> twice.": "Press Save twice.",
    "<ol type=i start=3><li>A<li value=9>B<li hidden>C<li><s>D</s><li>E</ol>": (
        "- iii. A\n- ix. B\n- xi. E"
    ),
    "<ol reversed><li>A<li>B</ol>": "2. A\n1. B",
    "<ol start=28 style='list-style: upper-alpha inside'><li>A</ol>": "- AB. A",
    "<style>ol { counter-reset: n; list-style: none } li::before { counter-increment: n;"
    "content: counters(n, '.') }</style><ol style='counter-reset: n 6'><li>A<ol><li>B<li>C</ol>"
    "<li>D</ol>": "- 7 A\n  - 7.1 B\n  - 7.2 C\n- 8 D",
    "<style>h2 { counter-increment: h } h2:before { content: counter(h) '. ' }</style>"
    "<h2>A</h2><h2>B</h2>": "## 1. A\n\n## 2. B",
    "Below <math><mfrac><mn>5</mn><mn>2</mn></mfrac></math> mg": "Below 5/2 mg",
    "<span><span style='display:none'><math><msup><mi>x</mi><mn>2</mn></msup></math></span>"
    "<span aria-hidden=true>x2</span></span>": "x^2",
    "1010<sub>2</sub>, H<sub>2</sub>O, 2<sup><i>n</i></sup>": "1010_2, H2O, 2^n",
    "10<span style='vertical-align:super'>3</span>": "10^3",
    "11<span style='font-size:.58em;position:relative;top:0.33em'>2</span>": "11_2",
    "50 <font face=Symbol>m</font>g": "50 μg",
    "<ruby>札幌<rp>(</rp><rt>さっぽろ</rt></ruby>": "札幌",
    "<button aria-controls=a>Bicycles?</button><div id=a hidden>Free.</div>": (
        "Collapsed section: Bicycles?\n\nFree."
    ),
    "<style>.a { display: none }</style><h3><button>Dogs?</button></h3><p class=a>No.": (
        "### Dogs?\n\nNo."
    ),
    "<details><summary>Cats?</summary>Yes.</details>": "Collapsed section: Cats?\n\nYes.",
    "<button role=tab aria-controls=a>Mac</button><button role=tab aria-controls=b>Linux</button>"
    "<div id=a>Drag it.</div><div id=b hidden>Unpack it.</div>": (
        "Tab: Mac\n\nDrag it.\n\nTab: Linux\n\nUnpack it."
    ),
    "<header>Larkspur LJ-4471</header><p>Text": "Header: Larkspur LJ-4471\n\nText",
    "Below <img src=a.png> mg <img alt=✓>": "Below [not read: picture] mg ✓",
    "See <iframe src=a></iframe> or <svg><text>9</text></svg>": (
        "See [not read: embedded page] or [not read: drawing]"
    ),
    "A&#11;B\x0c<b>C</b>": "A B C",
    "<table><tr><th>A<th>B<th>C<tr><td rowspan=0>x<td><s>1</s><td><svg aria-label=Yes></svg>"
    "<tr><td colspan=100><ol start=4><li>y</ol></table>": (
        "| A | B | C |\n| --- | --- | --- |\n| x | [struck out] | Yes |\n| x | 4. y | 4. y |"
    ),
}


@pytest.mark.parametrize("html", SHOWN, ids=lambda html: html[:30])
def test_the_text_says_what_the_page_shows(html):
    assert text_of(html) == SHOWN[html]


def test_merged_cells_beyond_the_limit_are_refused():
    with pytest.raises(TooLarge, match="merged cells repeat more than 2,000,000"):
        text_of("<table><tr><th rowspan=0 colspan=1000>A<th>B" + "<tr><td>C" * 2100)


@pytest.mark.parametrize("html", ["", "<script>start()</script><div id=app></div>"])
def test_a_page_without_text_is_not_a_document(html):
    with pytest.raises(NotADocument):
        text_of(html)


@pytest.mark.parametrize(
    ("markup", "text", "warning"),
    [
        ('<p class="noprint">Prices end in May.', "Prices end in May.", None),
        ("<dialog>Prices end in May.</dialog>", "", "hidden text was left out"),
        ('<p><img src="a.png" alt="Prices"></p>', "", "pictures were not read"),
        ('<div id="root"></div><script src="a.js"></script>', "", "scripts were not run"),
        ('<style>p::after { content: "Open"; font-size: 0 }</style>', "", None),
    ],
)
def test_what_a_page_shows_is_read_or_else_warned_of(markup, text, warning):
    found = extract(Document("a.html", f"<p>Tea.</p>{markup}".encode()))
    assert found.text.split() == ["Tea.", *text.split()]
    assert [warning in each for each in found.warnings] == ([True] if warning else [])


@pytest.mark.parametrize(
    "figure",
    [
        "<figure><video src=a.webm></video><figcaption>A duckling</figcaption></figure>",
        "<figure><iframe src=a.html></iframe><figcaption>A duckling</figcaption></figure>",
        "<div><img src=a.png><p class=wp-caption-text>A duckling</p></div>",
    ],
)
def test_the_caption_of_a_video_or_a_picture_is_labelled(figure):
    assert text_of(f"{figure}<p>Ducks eat grass.").endswith(
        "Caption: A duckling\n\nDucks eat grass."
    )


def test_the_caption_of_a_list_stays_its_label():
    assert text_of("<figure><figcaption>Food</figcaption><ul><li>Grass</ul></figure>") == (
        "Food\n\n- Grass"
    )


def test_a_line_break_parts_fields_but_no_sentence():
    assert text_of("<p>Present: Chair<br>Absent: Warden") == "Present: Chair\n\nAbsent: Warden"
    assert text_of("<p>Note: it rained<br>in May") == "Note: it rained in May"


def test_the_name_of_a_data_frames_index_heads_its_column():
    head = "<thead><tr><th><th>kg<tr><th>bed<th></thead>"
    table = f"<table>{head}<tbody><tr><th>A<td>4.1</tbody></table>"
    assert text_of(table) == "| bed | kg |\n| --- | --- |\n| A | 4.1 |"

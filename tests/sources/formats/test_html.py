import pytest

from citevault.errors import NotADocument, UnreadableFile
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


def test_another_encoding_must_be_named():
    data = "<p>Thé</p>".encode("cp1252")
    with pytest.raises(UnreadableFile, match="--encoding"):
        extract(Document("page.html", data))
    assert extract(Document("page.html", data, "windows-1252")).text == "Thé\n"


@pytest.mark.parametrize("html", ["", "<script>start()</script><div id=app></div>"])
def test_a_page_without_text_is_not_a_document(html):
    with pytest.raises(NotADocument):
        text_of(html)

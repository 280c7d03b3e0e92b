"""The viewer: the printed page and who may see it, the marked quote, tables and changes."""

import io

import lxml.html
import pytest
import samples
from kitchen import claim, publish
from PIL import Image
from planted import TOKEN
from samples import drawn_pdf
from serving import ended

from citevault.server.web.marking import changed_lines
from citevault.server.web.rendering import source_url

SETTINGS = "[watch]\nenabled = false\n[server]\nrequests_per_minute = 100000"
WIND = "The dome stays closed in a gale."
FEES = "Members pay sixty euros a year."
SCREENSHOT = (0.1, 0.48, 0.7, 0.63)


def text_at(x, y, text):
    return samples.text_at(x, y, text) + "\n"


@pytest.fixture(scope="module")
def reader(served):
    return served.signed_in("reader", scopes=["read"])


@pytest.fixture(scope="module")
def owner(served):
    return served.as_owner()


@pytest.fixture
def add(served, tmp_path):
    """Add one file, and return its path. Its source's name is the file's."""

    def add_file(name, data):
        file = tmp_path / name
        file.write_bytes(data.encode() if isinstance(data, str) else data)
        served.vault.add(file, embed=False)
        return file

    return add_file


def cited(served, name, words):
    [citation] = served.vault.verify(words, against=name).claims[0].citations
    return citation


def opened(client, address, **more):
    response = client.get(address + "".join(f"&{name}={value}" for name, value in more.items()))
    assert response.status_code == 200, response.text
    return lxml.html.fromstring(response.text).find_class("viewer")[0]


def picture_status(client, citation, page=1):
    asked = {"name": citation.source, "digest": citation.digest, "page": page}
    asked["lines"] = f"{citation.start_line}-{citation.end_line}"
    return client.get("/source/page", params=asked).status_code


@pytest.mark.parametrize("turn", [0, 90])
def test_the_marks_cover_the_quoted_words_and_no_others(served, reader, add, turn):
    page = text_at(72, 700, FEES) + text_at(72, 400, f"{WIND} Ask a keyholder number {turn}.")
    pages = [text_at(72, 700, "A first page."), page]
    add(f"turned{turn}.pdf", drawn_pdf(pages, page_entries=f"/Rotate {turn}"))

    viewer = opened(reader, source_url(cited(served, f"turned{turn}.pdf", WIND)))

    [mark] = viewer.xpath(".//rect")
    x, y, width, height = (int(mark.get(name)) for name in ("x", "y", "width", "height"))
    picture = Image.open(io.BytesIO(reader.get(viewer.xpath(".//image/@href")[0]).content))
    scale = max(picture.size) / 792
    along, across, length = (y, x, height) if turn else (x, picture.height - y - height, width)
    assert "Page 2 of 2" in viewer.text_content()
    assert picture.convert("L").crop((x, y, x + width, y + height)).getextrema()[0] < 80
    assert (along / scale, across / scale) == pytest.approx((72, 398), abs=4)
    assert 120 < length / scale < 170


def test_the_same_words_are_marked_where_they_were_cited(reader, add):
    lines = ["First comes the north site.", WIND, "Then comes the south site.", WIND]
    add(
        "twice.pdf", drawn_pdf(["".join(text_at(72, 700 - 90 * n, t) for n, t in enumerate(lines))])
    )
    upper, lower = (
        int(opened(reader, f"/source?name=twice.pdf&lines={line}").xpath(".//rect/@y")[0])
        for line in (3, 7)
    )
    assert lower - upper == pytest.approx(180 * 2400 / 792, abs=3)


def test_an_upload_shows_its_page(served, reader):
    sender = served.enrol("sender")
    ended(served.vault, sender.post("/api/ingest", files={"file": ("a.pdf", samples.pdf([FEES]))}))
    assert opened(reader, "/source?name=uploads/sender/a.pdf&lines=1").xpath(".//rect")


def test_a_changed_file_is_not_pictured_as_the_cited_version(served, reader, add):
    file = add("fees.pdf", drawn_pdf([text_at(72, 700, FEES)]))
    citation = cited(served, "fees.pdf", FEES)
    assert picture_status(reader, citation) == 200

    file.write_bytes(drawn_pdf([text_at(72, 700, FEES.replace("sixty", "ninety"))]))

    assert picture_status(reader, citation) == 404
    viewer = opened(reader, source_url(citation), view="page")
    assert not viewer.xpath(".//image") and viewer.xpath(".//mark/text()") == [FEES]


def test_no_page_is_pictured_of_a_file_in_which_something_was_masked(served, reader, add):
    pages = [text_at(72, 700, WIND), text_at(72, 700, f"The token is {TOKEN} for now.")]
    add("keys.pdf", drawn_pdf(pages))
    citation = cited(served, "keys.pdf", WIND)
    assert [picture_status(reader, citation, page) for page in (1, 2)] == [404, 404]
    assert "A credential was masked" in opened(reader, source_url(citation)).text_content()


def test_a_credential_that_the_text_leaves_out_is_not_pictured(served, reader, add):
    struck = text_at(72, 500, TOKEN) + "\n70 503 m 400 503 l S\n"
    add("struck.pdf", drawn_pdf([text_at(72, 700, WIND) + struck]))
    assert served.vault.read("struck.pdf").text.strip() == WIND
    citation = cited(served, "struck.pdf", WIND)
    assert picture_status(reader, citation) == 404
    assert opened(reader, source_url(citation)).xpath(".//mark/text()") == [WIND]


def screenshot_pdf(how, text=None):
    """A page of text, with a screenshot of a token in the area `SCREENSHOT`."""
    pixels = samples.picture(TOKEN).convert("L").tobytes().hex()
    grey_image = "/Width 640 /Height 200 /ColorSpace /DeviceGray /BitsPerComponent 8"
    place, own = "q 320 0 0 100 72 300 cm", "/Resources << /XObject << /Shot 7 0 R >> >>"
    shot = f"{place} /Shot Do Q"

    def stream(entries, content):
        return f"<< {entries} /Length {len(content)} >>\nstream\n{content}\nendstream"

    tiling = "/PatternType 1 /PaintType 1 /TilingType 1 /XStep 612 /YStep 792"
    extra = [
        stream(f"/Subtype /Image {grey_image} /Filter /ASCIIHexDecode", f"{pixels}>"),
        stream(f"/Subtype /Form /BBox [72 300 392 400] {own}", shot),
        stream(f"{tiling} /BBox [0 0 612 792] {own}", shot),
    ]
    commands = {
        "picture": shot,
        "inline": f"{place} BI {grey_image} /Filter /ASCIIHexDecode ID {pixels}> EI Q",
        "group": "/Group Do",
        "fill": "q /Pattern cs /Tile scn 72 300 320 100 re f Q",
        "outline": "90 320 m 100 380 l 110 320 l 106 320 l 100 360 l 94 320 l h f",
        "stamp": "",
        "scan": f"q 612 0 0 792 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID ff> EI Q {shot}",
    }[how]
    stamp = "/Annots [<< /Subtype /Stamp /Rect [72 300 392 400] /F 4 /AP << /N 8 0 R >> >>]"
    return drawn_pdf(
        [(text or text_at(72, 700, WIND)) + commands],
        resources="/XObject << /Shot 7 0 R /Group 8 0 R >> /Pattern << /Tile 9 0 R >>",
        page_entries=stamp if how == "stamp" else "",
        extra=extra,
    )


def has_ink(client, viewer, area):
    """Whether anything dark is in this area of the page, given in parts of its width and height."""
    page = Image.open(io.BytesIO(client.get(viewer.xpath(".//image/@href")[0]).content))
    box = [part * side for part, side in zip(area, page.size * 2, strict=True)]
    return page.convert("L").crop(box).getextrema()[0] < 120


@pytest.mark.parametrize("how", ["picture", "inline", "group", "fill", "outline", "stamp"])
def test_only_the_owner_sees_a_screenshot_on_a_page(owner, reader, add, how):
    add(f"{how}.pdf", screenshot_pdf(how))
    whole, covered = (opened(who, f"/source?name={how}.pdf&lines=1") for who in (owner, reader))
    assert has_ink(owner, whole, SCREENSHOT)
    assert not has_ink(reader, covered, SCREENSHOT)
    assert has_ink(reader, covered, (0, 0, 1, 0.2)) and covered.xpath(".//rect")


def test_a_scan_with_a_text_layer_shows_others_only_where_that_has_words(reader, add):
    for name, height in [("layer", 367), ("below", 310)]:
        layer = f"q 3 Tr {text_at(72, height, WIND * 3)} Q "
        add(f"{name}.pdf", screenshot_pdf("scan", text=layer))
    over, below = (opened(reader, f"/source?name={name}.pdf") for name in ("layer", "below"))
    assert has_ink(reader, over, SCREENSHOT) and not has_ink(reader, below, SCREENSHOT)


def test_of_a_scan_others_see_only_the_lines_that_were_read(owner, reader, add):
    scan = samples.picture(WIND)
    scan.paste("black", (400, 120, 600, 190))
    add("blot.png", samples.saved(scan, format="PNG"))
    whole, covered = (opened(who, "/source?name=blot.png&lines=1") for who in (owner, reader))
    assert has_ink(owner, whole, (0, 0.5, 1, 1))
    assert not has_ink(reader, covered, (0, 0.5, 1, 1))
    assert has_ink(reader, covered, (0, 0, 1, 0.5)) and covered.xpath(".//rect")
    assert "only the owner sees them" in covered.text_content()


def test_of_a_removed_file_only_the_published_lines_are_shown(served, reader, add):
    said = "The annex opens at dusk."
    add("out.pdf", drawn_pdf([text_at(72, 700, said) + text_at(72, 500, "Its zq code is off.")]))
    publish(served.vault, "Annex", claim(said, "out.pdf"))
    citation = cited(served, "out.pdf", said)
    assert picture_status(reader, citation) == 200

    served.vault.remove("out.pdf")

    assert picture_status(reader, citation) == 404
    for view in ("page", "text", "formatted"):
        viewer = opened(reader, source_url(citation), view=view, at=3, to=9)
        assert viewer.xpath(".//mark/text()") == [said]
        assert not viewer.xpath(".//image") and "zq" not in viewer.text_content()


def test_the_exact_quote_is_marked_under_its_context(served, reader, add):
    add("rules.md", f"# Site\n\n## In <winter>\n\nDress warmly. {WIND} Bring tea.\n")
    address = source_url(cited(served, "rules.md", WIND))
    viewer = opened(reader, address)
    assert viewer.xpath(".//mark/text()") == [WIND] and "gale" not in address
    assert viewer.find_class("context")[0].text == "Site › In <winter>"


def test_a_change_is_shown_side_by_side_and_leads_to_its_new_place(served, reader, add):
    file = add("dues.md", f"# Dues\n\n{FEES}\n")
    address = source_url(cited(served, "dues.md", FEES))
    file.write_text("Filler.\n\n" * 400 + f"# Dues\n\n{FEES.replace('sixty', 'ninety')}\n")

    viewer = opened(reader, address)

    assert viewer.xpath(".//del/text() | .//ins/text()") == ["sixty ", "ninety "]
    now = opened(reader, viewer.xpath(".//a[contains(., 'as it is now')]/@href")[0])
    assert now.find_class("marked")[0].text_content() == "803Members pay ninety euros a year."


def test_earlier_lines_are_added_above_those_that_were_shown(reader, add):
    add("long.txt", "".join(f"Line {number}.\n" for number in range(1, 1001)))
    [earlier, _] = opened(reader, "/source?name=long.txt&lines=500").find_class("more")
    viewer = opened(reader, earlier.get("href"))
    numbers = viewer.xpath(".//i/text()")
    assert (numbers[0], numbers[-1]) == ("160", "759")
    assert viewer.get_element_by_id("here").text_content() == "460Line 460."


@pytest.mark.parametrize(
    ("name", "head", "row"),
    [("parts.csv", "Part;Note\n", '{};"a;<b>"\n'), ("parts.md", "Part|Note\n-|-\n", "{}|a;<b>\n")],
)
def test_a_table_is_shown_as_one_with_its_header_however_far_down(reader, add, name, head, row):
    add(name, head + "".join(row.format(f"P{number}") for number in range(200)))
    viewer = opened(reader, f"/source?name={name}&lines={151 + head.count(chr(10))}")
    assert viewer.xpath(".//th/text()") == ["Part", "Note"]
    assert viewer.xpath(".//tr[@class='marked']/td/text()") == ["P150", "a;<b>"]


def test_a_sender_is_named_once_in_a_mail(reader, add):
    add(
        "hello.eml",
        "From: Ann <ann@example.org>\nTo: bo@example.org\nSubject: Hello\n\nIt rains.\n",
    )
    for view in ("text", "formatted"):
        shown = lxml.html.fromstring(reader.get(f"/source?name=hello.eml&view={view}").text)
        assert [name.text_content() for name in shown.find_class("locator")] == ["Ann"]


def test_a_changed_quote_marks_its_own_words_and_not_the_rest_of_its_paragraph():
    now = "Rain is fine. It closes\n  above <30> km/h. Ask first."
    assert changed_lines(now, "It closes above 40 km/h.", 7) == [
        (7, "Rain is fine. It closes"),
        (8, "  above <mark>&lt;30&gt;</mark> km/h. Ask first."),
    ]


def test_slides_are_named(reader, add):
    add("talk.pptx", samples.pptx([("Welcome", WIND), ("Dues", FEES)]))
    for view in ("text", "formatted"):
        viewer = opened(reader, "/source?name=talk.pptx", view=view)
        assert [label.text for label in viewer.find_class("locator")] == ["slide 1", "slide 2"]


def test_formatted_markdown_marks_the_cited_block_and_runs_nothing(reader, add):
    unsafe = "<script>a()</script> ![x](http://127.0.0.1/x.png) [y](javascript:a()) [z](z.md)"
    add("note.md", f"---\ntitle: Note\n---\n\n{unsafe}\n\n- One.\n- **Two** [[Dome|domes]].\n")
    [prose] = opened(reader, "/source?name=note.md&lines=8", view="formatted").find_class("prose")
    assert [block.text_content() for block in prose.find_class("marked")] == ["Two domes."]
    assert not prose.xpath(".//script | .//img | .//a[@href]")

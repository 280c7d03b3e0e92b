"""The text of a scan or a picture says what a person sees in it."""

import pytest
import samples
from PIL import Image, ImageDraw, ImageFont

from citevault.sources.formats import extract, writer
from citevault.sources.formats.types import Document

FONT = ImageFont.load_default(28)


def box(draw, x, y):
    draw.rectangle((x, y + 5, x + 24, y + 29), outline="black", width=2)
    return 24


def ticked(draw, x, y):
    """The tick is made by hand, and runs out of its box."""
    draw.line([(x + 3, y + 15), (x + 11, y + 25), (x + 30, y - 4)], fill="navy", width=3)
    return box(draw, x, y)


def specked(draw, x, y):
    draw.rectangle((x + 11, y + 16, x + 13, y + 18), fill="black")
    return box(draw, x, y)


def ring(draw, x, y):
    draw.ellipse((x, y + 5, x + 24, y + 29), outline="black", width=2)
    return 24


def chosen(draw, x, y):
    draw.ellipse((x + 6, y + 11, x + 18, y + 23), fill="black")
    return ring(draw, x, y)


def bar(draw, x, y):
    draw.rectangle((x, y + 2, x + 80, y + 32), fill="black")
    return 80


def blot(draw, x, y):
    draw.ellipse((x + 10, y + 6, x + 54, y + 28), fill="gray")
    return 64


def circled_no(draw, x, y):
    draw.text((x + 10, y), "No", "black", FONT)
    draw.ellipse((x, y - 4, x + 58, y + 38), outline="navy", width=2)
    return 58


def struck_twelve(draw, x, y):
    draw.text((x, y), "12", "black", FONT)
    width = draw.textlength("12", FONT)
    draw.line((x, y + 19, x + width, y + 19), fill="black", width=2)
    return width


def struck_four(draw, x, y):
    draw.text((x, y), "4", "black", FONT)
    draw.line((x - 1, y + 17, x + 17, y + 17), fill="black", width=2)
    return 17


def zigzag(draw, x, y):
    draw.line([(x + 9 * at, y + (6 if at % 2 else 30)) for at in range(12)], fill="navy", width=2)
    return 100


def three_quarters(draw, x, y):
    draw.text((x + 6, y - 16), "3", "black", FONT)
    draw.line((x + 3, y + 18, x + 25, y + 18), fill="black", width=2)
    draw.text((x + 6, y + 18), "4", "black", FONT)
    return 28


def page(*lines):
    """Each line is a list of texts, and of functions that draw something and return its width."""
    image = Image.new("RGB", (560, 330), "white")
    draw = ImageDraw.Draw(image)
    for down, line in enumerate(lines):
        x, y = 30, 30 + 70 * down
        for part in line:
            if isinstance(part, str):
                draw.text((x, y), part, "black", FONT)
                x += draw.textlength(part, FONT) + 9
            else:
                x += part(draw, x, y) + 9
    return image


def read(image):
    return extract(Document("scan.png", samples.saved(image, format="PNG")))


@pytest.mark.parametrize("degrees", [0, 2])
def test_ticks_are_read_and_a_doubtful_one_is_marked(degrees):
    form = page(
        ["The permit is", box, "granted", ticked, "refused"],
        ["Smoker:", ring, "Yes", chosen, "No"],
        ["Insured:", specked, "fully"],
    )
    found = read(form.rotate(degrees, Image.BICUBIC, fillcolor="white"))
    assert " ".join(found.text.split()) == (
        "The permit is ☐ granted ☒ refused Smoker: ☐ Yes ☒ No Insured: [not read: tick box] fully"
    )


def test_letters_that_look_like_boxes_or_strikes_stay():
    lines = ["O dear, 0 of 44 left off.", "Plan D is 4 + 8 h © Hatt."]
    found = read(page(*([line] for line in lines)))
    assert (found.text.split(), found.warnings) == (" ".join(lines).split(), ())


def test_a_sentence_does_not_close_over_ink_that_was_not_read():
    found = read(
        page(["The fee is", bar, "euros."], ["It was signed by", bar], ["Go", blot, "on."])
    )
    assert " ".join(found.text.split()) == (
        "The fee is [not read: blacked-out text] euros. "
        "It was signed by [not read: blacked-out text] Go [not read: illegible text] on."
    )


def hollow_bullet(draw, x, y):
    draw.ellipse((x + 50, y + 15, x + 59, y + 24), outline="black", width=2)
    return 62


def test_an_item_with_a_hollow_bullet_stays_beneath_its_item():
    found = read(page(["1. Tasks of the clerk"], [hollow_bullet, "Write to the builder"]))
    assert found.text == "1. Tasks of the clerk\n\n   - Write to the builder\n"


def test_a_circled_choice_is_marked():
    found = read(page(["Is the roof sound? Yes /", circled_no]))
    assert found.text == "Is the roof sound? Yes / No [not read: pen mark]\n"


def test_a_short_struck_word_is_left_out():
    found = read(page(["The term is", struck_twelve, "18 months."]))
    assert (found.text, found.warnings) == ("The term is 18 months.\n", (writer.NOT_CURRENT,))


def test_a_scribble_a_struck_four_and_a_stack_are_not_read_as_plain_figures():
    found = read(
        page(
            ["The fee is", zigzag, "euros."],
            ["The term is", struck_four, "weeks."],
            ["The share is", three_quarters, "of it."],
        )
    )
    assert " ".join(found.text.split()) == (
        "The fee is [not read: illegible text] euros. "
        "The term is [not read: struck character] weeks. The share is 3/4 of it."
    )


def test_the_columns_of_a_scanned_slide_are_read_in_turn():
    image = page(["Option A"], ["Costs 2 million"])
    image.paste(page(["Option B"], ["Costs 9 million"]), (290, 0))
    assert read(image).text.splitlines()[::2] == [
        "Option A",
        "Costs 2 million",
        "Option B",
        "Costs 9 million",
    ]


def test_ruled_rows_stay_apart_and_a_drawing_is_marked():
    image = page()
    draw = ImageDraw.Draw(image)
    rows = [["Item", "State", "Place"], ["pump", "worn", "shed"], ["valve", "", "cellar"]]
    for down, row in enumerate(rows):
        for across, text in enumerate(row):
            x, y = 30 + 130 * across, 30 + 36 * down
            draw.rectangle((x, y, x + 130, y + 36), outline="black")
            draw.text((x + 8, y), text, "black", FONT)
    draw.polygon([(60, 300), (140, 190), (300, 280)], outline="black", width=3)
    assert read(image).text.splitlines()[::2] == [
        "Item | State | Place",
        "pump | worn | shed",
        "valve | | cellar",
        "[not read: picture]",
    ]


def raised(text):
    def draw_raised(draw, x, y):
        small = ImageFont.load_default(19)
        draw.text((x - 8, y - 3), text, "black", small)
        return draw.textlength(text, small) - 8

    return draw_raised


def three_over_k_squared(draw, x, y):
    draw.text((x + 10, y - 18), "3", "black", FONT)
    draw.line((x + 2, y + 17, x + 36, y + 17), fill="black", width=2)
    draw.text((x + 4, y + 23), "k", "black", FONT)
    raised("2")(draw, x + 29, y + 22)
    return 40


def test_exponents_keep_their_signs_and_their_places_in_fractions():
    found = read(
        page(
            ["The limit is 10", raised("-4"), "grams."], ["Divide", three_over_k_squared, "again."]
        )
    )
    text = found.text.replace("⁻⁴", "^-4").replace("²", "^2")  # OCR may read them as raised
    assert text.split() == ["The", "limit", "is", "10^-4", "grams.", "Divide", "3/(k^2)", "again."]

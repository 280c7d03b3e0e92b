import sys

import pytest
import samples
from PIL import Image, ImageOps

from citevault.errors import NotADocument, TooLarge, UnreadableFile
from citevault.sources.formats.image import extract
from citevault.sources.formats.types import Document

WRAPPED = "The spare key is kept in the\nblue tin by the door."
TEXT = "The spare key is kept in the blue tin by the door.\n"


def read(data):
    return extract(Document("note.png", data))


def test_text_is_read_and_nothing_is_printed(capfd):
    assert read(samples.png(WRAPPED)).text == TEXT
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize("degrees", [2, 90, 180])
def test_a_crooked_or_turned_picture_reads_the_same(degrees):
    turned = samples.picture(WRAPPED).rotate(degrees, Image.BICUBIC, True, fillcolor="white")
    assert read(samples.saved(turned, format="PNG")).text == TEXT


def test_black_text_on_a_clear_background_is_read():
    clear = Image.new("RGBA", (640, 200))
    clear.putalpha(ImageOps.invert(samples.picture(WRAPPED).convert("L")))
    assert read(samples.saved(clear, format="PNG")).text == TEXT


def test_the_frames_of_a_tiff_file_are_pages():
    first, second = samples.picture("First sheet."), samples.picture("Second sheet.")
    found = read(samples.saved(first, format="TIFF", save_all=True, append_images=[second]))
    assert found.text == "First sheet.\n\nSecond sheet.\n"
    assert found.locators == ((1, "p. 1"), (3, "p. 2"))


@pytest.mark.parametrize("size", [(300, 200), (1, 1), (9000, 10)])
def test_a_picture_without_text_is_not_a_document(size):
    with pytest.raises(NotADocument, match="no text"):
        read(samples.saved(Image.new("RGB", size, "green"), format="PNG"))


def test_without_the_extra_the_remedy_is_given(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    with pytest.raises(NotADocument, match="`ocr` extra"):
        read(samples.png(WRAPPED))


def test_damaged_and_oversized_pictures_fail_with_their_cause(monkeypatch):
    data = samples.png(WRAPPED)
    with pytest.raises(UnreadableFile, match="damaged"):
        read(data[:500])
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1000)
    with pytest.raises(TooLarge, match="128000 pixels"):
        read(data)

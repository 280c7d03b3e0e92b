import lxml.html
import pytest
from serving import Served

from citevault import CitevaultError

EMAIL = """---
title: Reply
---
Hi Ann,
Fees are due on 1 March [1]. Let's dive in!

```
not a claim
```

Any questions? A booking lasts up to
three hours [notes/a.md:3].

Best regards,
Sam Lee
Head of Bookings
"""


@pytest.fixture
def notes(vault, write):
    text = "Fees are due on 1 March. A booking lasts up to three hours. The Basic plan is free."
    vault.add(write({"a.md": text}), embed=False)
    return vault


@pytest.mark.parametrize(
    "text", [EMAIL, "\ufeff" + EMAIL.replace("\n", "\r\n")], ids=["lf", "crlf"]
)
def test_every_sentence_of_an_email_has_its_line(notes, text):
    result = notes.verify(text)
    assert [(claim.line, claim.support) for claim in result.claims] == [
        (5, "quoted"),
        (11, "quoted"),
    ]
    assert [(each.line, each.text) for each in result.skipped] == [
        (4, "Hi Ann,"),
        (5, "Let's dive in!"),
        (11, "Any questions?"),
        (14, "Best regards,"),
        (15, "Sam Lee"),
        (16, "Head of Bookings"),
    ]


def test_small_talk_around_a_true_claim_does_not_fail_it(notes):
    result = notes.verify("Thanks for reading! The Basic plan is free. Now let's dig in!")
    assert [claim.holds for claim in result.claims] == [True]


def test_a_statement_that_sounds_like_small_talk_is_judged(vault):
    sentences = [
        "Thanks, the refund was sent.",
        "Feel free to bring guests.",
        "No.",
        "Entry is free:",
    ]
    result = vault.verify("\n\n".join(["The hall has 40 seats.", *sentences]))
    assert [claim.text for claim in result.claims[1:]] == sentences


def test_a_text_of_small_talk_alone_is_judged(vault):
    result = vault.verify("Thanks for reading! Let's dive in!")
    assert [claim.support for claim in result.claims] == ["unsupported", "unsupported"]
    assert not result.skipped


def test_plain_small_talk_is_skipped_without_models(offline):
    result = offline.verify("Hello Ann! The hall has 40 seats. Thanks for reading.")
    assert [each.text for each in result.skipped] == ["Hello Ann!", "Thanks for reading."]


def test_the_page_shows_lines_and_what_was_skipped(offline, write):
    offline.add(write({"a.md": "Fees are due on 1 March."}))
    with Served(offline) as served:
        reader = served.signed_in("reader")
        sent = reader.send_form("/verify", text="Hello Ann!\r\n\r\nFees are due on 1 March.")
        page = reader.get(sent.headers["Location"])
    shown = " ".join(lxml.html.fromstring(page.text).text_content().split())
    assert "Line 3 Fees are due on 1 March." in shown
    assert "state nothing Line 1: Hello Ann!" in shown


def test_too_many_claims_are_refused_and_questions_do_not_count(offline):
    text = "".join(f"- Pot {number} is hot.\n- Is it?\n" for number in range(1001))
    with pytest.raises(CitevaultError, match="1,001 claims; the limit is 1,000"):
        offline.verify(text)

import json

import pytest

TURNS = [
    {"speaker": "Host", "date": "2031-04-12", "text": "Which glaze did you use on the teapot?"},
    {
        "speaker": "Potter",
        "date": "2031-04-12",
        "text": 'Celadon, the "青瓷" one.\nIt ran a little.',
    },
    {"speaker": "Potter", "date": "2031-04-12", "text": "The lid cracked in the kiln."},
    {
        "speaker": "Host",
        "date": "2031-06-02",
        "text": "Look!",
        "caption": "a photo of a walrus jug",
    },
    {"speaker": "Host", "date": "2031-06-02", "text": "My lid cracked in the kiln."},
]


def lines(records, end="\n"):
    return end.join(map(json.dumps, records)) + end


def first(vault, query):
    return vault.search(query, mode="keyword").hits[0]


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_hit_is_one_turn_with_its_speaker_and_date(vault, write, start, end):
    vault.add(write({"chat.jsonl": start + lines(TURNS, end)}), embed=False)
    hit = first(vault, "青瓷")
    assert (hit.start_line, hit.end_line, hit.locator) == (2, 2, "Potter, 2031-04-12")
    assert hit.quote in vault.read(hit.source, lines=(2, 2)).text
    assert first(vault, "walrus").start_line == 4
    assert first(vault, "What cracked for the potter?").start_line == 3
    assert first(vault, "What cracked in June?").start_line == 5
    assert vault.doctor().problems == []


def test_an_answer_is_found_by_its_question_and_quoted_as_it_was_said(vault, write):
    vault.add(write({"chat.jsonl": lines(TURNS)}))
    assert 2 in [hit.start_line for hit in vault.search("teapot glaze", top_k=2).hits]
    assert 'Celadon, the "青瓷" one.' in vault.ask("Did the potter use celadon?").text


def test_roles_and_contents_with_other_lines_between(vault, write):
    records = [
        {"role": "user", "content": "Where is the spare key?", "timestamp": 1_933_000_000},
        {"message": {"role": "assistant", "content": [{"type": "text", "text": "Under the mat."}]}},
        {"role": "assistant", "content": "A long reply. " * 300 + "It ends with a narwhal."},
        {"role": "user", "content": [{"type": "tool_result", "content": "baud=19200"}]},
    ]
    added = vault.add(
        write({"chat.jsonl": lines(records) + '\n{"role": "user", "conte'}), embed=False
    )
    assert "from line 6" in added.warnings[0]
    assert first(vault, "spare").locator.startswith("user, 2031-04-03")
    assert (first(vault, "mat").quote, first(vault, "mat").locator) == (
        "Under the mat.",
        "assistant",
    )
    assert [first(vault, word).start_line for word in ("narwhal", "baud")] == [3, 4]
    assert (first(vault, "conte").start_line, first(vault, "conte").locator) == (6, None)


def test_other_json_lines_stay_data(vault, write):
    vault.add(write({"log.jsonl": lines([{"level": "info", "text": "pump started"}])}), embed=False)
    assert first(vault, "pump").quote.startswith('{"level"')

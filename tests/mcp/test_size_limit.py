import json

import pytest

from citevault.errors import InvalidInput
from citevault.mcp.size_limit import LIMIT, bounded, part_of

LONG = 'A "quoted" line, 海象.\n' * 4000


def restored(shown, whole):
    """Follow every omission, as an agent would, and put the parts back."""

    def put_back(result, omissions):
        for omission in omissions:
            more = part_of(whole, omission["part"], "More.")
            assert len(json.dumps(more, ensure_ascii=False)) <= LIMIT
            *parents, last = omission["part"].rpartition(":")[0].split(".")
            holder = result
            for key in parents:
                holder = holder[int(key) if isinstance(holder, list) else key]
            key = int(last) if isinstance(holder, list) else last
            if isinstance(holder[key], dict):
                holder[key] |= more["content"]
            else:
                holder[key] += more["content"]
            put_back(result, more.get("omitted", []))

    shown = json.loads(json.dumps(shown))
    shown.pop("warnings")
    put_back(shown, shown.pop("omitted"))
    return shown


@pytest.mark.parametrize(
    "result",
    [
        {"hits": [{"quote": f"{number} " * 200} for number in range(150)], "mode": "best"},
        {"text": LONG, "end_line": 4000},
        {"result": {"claims": [{"text": LONG}, {"text": LONG}, {"text": "Short."}]}, "diff": LONG},
        {"counts": {f"key{number}": "x" * 200 for number in range(300)}},
    ],
)
def test_a_long_result_fits_and_its_parts_give_back_all_of_it(result):
    shown = bounded(result, "Ask for more.")
    assert LIMIT / 2 < len(json.dumps(shown, ensure_ascii=False)) <= LIMIT
    assert shown["warnings"][-1].endswith("Ask for more.")
    assert restored(shown, result) == result


def test_a_task_and_a_short_result_are_never_cut():
    task = {"input": LONG}
    assert bounded({"task": task, "state": "waiting"}, "") == {"task": task, "state": "waiting"}
    shown = bounded({"task": task, "text": LONG}, "")
    assert shown["task"] == task
    assert [omission["part"].split(":")[0] for omission in shown["omitted"]] == ["text"]


@pytest.mark.parametrize("part", ["hits", "hits:9", "hits:-1", "mode.x:0", "count:0", "no:0"])
def test_a_part_that_is_not_there_is_refused(part):
    with pytest.raises(InvalidInput, match="has no part"):
        part_of({"hits": [1], "mode": "best", "count": 1}, part, "")

import pytest

from citevault.evidence.code.structure import definitions
from citevault.evidence.code.usages import usages
from citevault.evidence.passage import Evidence
from citevault.evidence.splitting import split_passages

# In each file, `rate = 2` is in the `else` of `if dry`, in `drain`.
FILES = {
    "a.py": "class Pump:\n  def drain(self):\n    if dry:\n      go(rate)\n    else:\n"
    "      self.rate = 2\n",
    "a.js": "class Pump {\ndrain() {\nif (dry) {\ngo(rate);\n} else {\nthis.rate = 2;\n}\n}\n}\n",
    "a.ts": "class Pump {\ndrain(): void {\nif (dry) {\ngo(rate);\n} else {\nrate = 2;\n}\n}\n}\n",
    "a.go": "package a\nfunc (p *Pump) drain() {\nif dry {\nf(rate)\n} else {\np.rate = 2\n}\n}\n",
    "a.rs": "impl Pump {\nfn drain() {\nif dry {\ngo(rate);\n} else {\nlet rate = 2;\n}\n}\n}\n",
    "A.java": "class Pump {\nvoid drain() {\nif (dry)\ngo(rate);\nelse\nthis.rate = 2;\n}\n}\n",
    "a.c": "/* é */\nvoid drain(Pump *p) {\nif (dry)\ngo(rate);\nelse\np->rate = 2;\n}\n",
}


def context_of(name, text, words):
    for passage in split_passages(text, "code", "", (), name=name):
        if (start := passage.text.find(words)) >= 0:
            return Evidence(passage, name, "").cite(start, start + len(words)).context
    raise AssertionError(f"No passage has {words}.")


@pytest.mark.parametrize("name", FILES)
def test_a_line_has_its_class_function_and_conditions(name):
    *outer, condition = context_of(name, FILES[name], "rate = 2")

    assert "Pump" in outer[0] and "drain" in outer[-1]
    assert condition == "else (not: dry)"


@pytest.mark.parametrize("name", FILES)
def test_an_assignment_is_told_from_a_use(name):
    found = usages(name, FILES[name] + "\n", "rate")

    assert [(usage.line, usage.role) for usage in found] == [(4, "uses"), (6, "sets")]


def test_a_passage_is_a_definition_with_its_comment_and_decorator():
    text = "LIMIT = 3\n\n# Empties it.\n@logged\ndef drain():\n    pass\ndef fill():\n    pass\n"

    passages = split_passages(text, "code", "a", (), name="a.py")

    assert [passage.start_line for passage in passages] == [1, 3, 7]


def test_line_ends_and_a_bom_change_nothing():
    saved = "\ufeff" + FILES["a.py"].replace("\n", "\r\n")

    assert definitions("a.py", saved) == definitions("a.py", FILES["a.py"])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", "class A:\n  def bad(self):\n    f(1,\n\n  def good(self):\n    return 2\n"),
        ("a.js", "class A {\n  bad() {\n    if (a) {\n  }\n\n  good() {\n    return 2\n  }\n}\n"),
    ],
)
def test_a_syntax_error_spoils_only_its_own_definition(name, text):
    outer, inner = context_of(name, text, "return 2")

    assert "class A" in outer and "good" in inner


def test_deep_nesting_and_a_huge_line_are_read():
    deep = "if (a) {\n" * 2000 + "found = 1;\n" + "}\n" * 2000
    huge = "function a(){return 1};" * 5000 + "\nfunction b() {\n  found = 1;\n}\n"

    assert set(context_of("a.js", deep, "found")) == {"if (a)"}
    assert context_of("a.js", huge, "found") == ["function b()"]

"""What a diff shows the models, and how its citations are shown to people."""

import live
import pytest
from casework import (
    ID,
    asked,
    candidate,
    plays,
    point,
    refused,
    strict,
    successor,
    verdict,
)
from serving import Served

from citevault import verify_pack

GAP = "\n" * 15
PYTHON = [
    "import pytest\nimport unrelated",
    "CALM = 5",
    "def gust():\n    return CALM * 8",
    "@pytest.fixture\ndef wind():\n    return gust()",
    "@pytest.fixture(autouse=True)\ndef no_rain():\n    yield",
    "def test_other():\n    assert unrelated",
    "class TestDome:\n    def setup_method(self):\n        self.dome = 1",
    "    def test_another(self):\n        assert unrelated",
    "    def test_closes(self, wind):\n        begins = 1",
    "        assert wind == 40",
    "        ends = 1",
]
SAMPLES = {
    "test_dome.py": (PYTHON, "import pytest, CALM = 5, CALM * 8, return gust(), no_rain, dome = 1"),
    "dome.test.ts": (
        [
            "import { gust } from './wind';\nimport unrelated from 'x';",
            "jest.mock('./rain');",
            "describe('dome', () => {\n  let wind;",
            "  beforeEach(() => {\n    wind = gust();\n  });",
            "  it('opens', () => {\n    unrelated();\n  });",
            "  it('closes', () => {\n    begins();",
            "    expect(wind).toBe(40);",
            "    ends();\n  });\n});",
        ],
        "import { gust }, jest.mock, let wind, wind = gust()",
    ),
    "dome_test.go": (
        [
            "package dome",
            "type fake struct{}",
            "func (f fake) Speed() int {\n\treturn calm\n}",
            "const calm = 5",
            "func unrelated() {}",
            "func TestCloses(t *testing.T) {\n\tbegins()",
            "\tcheck(fake{}, 40)",
            "\tends()\n}",
        ],
        "type fake, return calm, calm = 5",
    ),
    "dome.rs": (
        [
            "const CALM: u8 = 5;",
            "fn unrelated() {}",
            "#[cfg(test)]\nmod tests {\n    fn gust() -> u8 {\n        CALM * 8\n    }",
            "    #[test]\n    fn closes() {\n        begins();",
            "        assert_eq!(gust(), 40);",
            "        ends();\n    }\n}",
        ],
        "u8 = 5, CALM * 8",
    ),
    "DomeTest.java": (
        [
            "class DomeTest {\n  static final int CALM = 5;",
            "  @BeforeEach\n  void prepare() {\n    wind = CALM;\n  }",
            "  @Test\n  void opens() {\n    unrelated();\n  }",
            "  @Test\n  void closes() {\n    begins();",
            "    assertEquals(40, wind);",
            "    ends();\n  }\n}",
        ],
        "CALM = 5, wind = CALM",
    ),
    "dome.rb": (
        ["def unrelated\nend", "def closes\n  begins", "  40", "  ends\nend"],
        "def closes",
    ),
}


@pytest.fixture
def change(write, monkeypatch):
    """Commit a file with 39 for its 40, and then correct it in the working tree."""

    def make(name, text):
        data = text.encode(errors="surrogateescape")
        app = live.repository(write({name: data.replace(b"40", b"39")}, "app"), "First")
        monkeypatch.chdir(write({name: data}, "app"))
        return app

    return make


def cites(server, name, *quotes):
    """Have both roles cite these lines of a patch, by the numbers that they are sent."""

    def points(request):
        rows = [line.partition("|") for line in request.material.split("\n")]
        numbers = {text.strip(): int(number) for number, _, text in rows if number.isdigit()}
        return [
            point(source=f"{name}.diff", start_line=numbers[q], end_line=numbers[q], quote=q)
            for q in quotes
        ]

    plays(
        server,
        constructor=lambda request: candidate(claims=points(request)),
        verifier=lambda request: verdict(findings=points(request)),
    )


@pytest.mark.parametrize("name", SAMPLES)
def test_a_diff_has_each_changed_definition_and_what_its_tests_use(lab, change, name):
    blocks, used = SAMPLES[name]
    change(name, GAP.join(blocks) + "\n")

    request = lab.cases.investigate(asked(sources=[], diff="HEAD")).request

    [patch] = request.sources
    assert [each for each in ["begins", "ends", *used.split(", ")] if each not in patch.text] == []
    assert "unrelated" not in patch.text and not request.omissions


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("import unrelated", "# caf\udce9").removesuffix("\n"),
        lambda text: text.replace("import pytest\n", "import pytest\r"),
    ],
    ids=["bom and crlf", "latin-1 elsewhere", "a lone cr"],
)
def test_citations_show_the_files_own_lines(lab, server, change, saved):
    text = GAP.join(PYTHON) + "\n"
    line = text.split("\n").index("        assert wind == 40") + 1
    change("test_dome.py", saved(text))
    cites(server, "test_dome.py", "+        assert wind == 40", "-        assert wind == 39")

    case = lab.cases.investigate(asked(sources=[], diff="HEAD"))

    added, removed = (claim.citations[0] for claim in case.candidate.claims)
    assert added.locator == f"test_dome.py:{line}"
    assert removed.locator == f"test_dome.py:{line} (before the change)"
    assert added.context == removed.context == ["class TestDome:", "def test_closes(self, wind):"]
    exported = lab.cases.export(case.case, "bundle")
    assert f"dome.py:{line}, in class TestDome" in exported.report
    assert f".diff:{added.start_line}" not in exported.report
    assert not verify_pack("bundle").findings


def test_what_does_not_fit_is_named_and_a_repeat_needs_no_model(lab, server, change):
    table = "TABLE = [\n" + "    'a row of the table',\n" * 200 + "]"
    blocks = [table, *PYTHON[:-1], "        ends = TABLE"]
    app = change("test_dome.py", GAP.join(blocks) + "\n")
    cites(server, "test_dome.py", "+        assert wind == 40")
    request = strict(sources=[], diff="HEAD", id=ID)

    case = lab.cases.investigate(request)
    form = successor(lab.cases, case, sources=[], diff="HEAD", public=True)
    child = lab.cases.successor(ID, form)

    [patch] = case.request.sources
    assert patch.length <= 4096 and "CALM = 5" in patch.text and "a row" not in patch.text
    assert case.request.omissions == [
        "The diff leaves out parts that do not fit: TABLE in test_dome.py"
    ]
    server.tags = {"name": "gone"}
    assert lab.cases.investigate(request).digests == case.digests
    assert lab.cases.successor(ID, form).case == child.case
    (app / "test_dome.py").write_text(GAP.join(blocks).replace("CALM = 5", "CALM = 6") + "\n")
    with refused("conflict", "another request"):
        lab.cases.investigate(request)


def test_a_key_is_masked_on_both_sides_of_a_change(lab, server, change):
    rows = [
        f"MIIEow{row}BAAKCAQEAxq3Zk9Lw2VbN8sT4uYhGfDcRe1aPoIuYtReWqAsD" for row in range(10, 70)
    ]
    edge = "RSA PRIVATE KEY-----"
    change("dome.py", "\n".join([f"KEY = '''-----BEGIN {edge}", *rows, f"-----END {edge}'''\n"]))

    case = lab.cases.investigate(asked(sources=[], diff="HEAD"))

    assert "\n-[removed" in case.request.sources[0].text and "MIIE" not in server.chats[0].material
    assert case.warnings == ["dome.py.diff: A credential was masked in lines 1-62."]


def test_a_proposed_pages_reviewers_see_what_the_case_saw(lab, holder, cli, server, change):
    text = GAP.join(PYTHON) + "\n"
    line = text.split("\n").index("        assert wind == 40") + 1
    lab.add(change("test_dome.py", text), embed=False)
    cites(server, "test_dome.py", "+        assert wind == 40")
    case = lab.cases.investigate(asked(sources=[], diff="HEAD"))
    server.chats.clear()
    server.script = lambda request: {"verdicts": []}

    proposal = lab.cases.propose(case.case)

    second_opinion, audit = server.chats[0].material, server.chats[-1].material
    assert "def test_closes(self, wind): › added by the patch" in second_opinion
    assert f"-{line}|-        assert wind == 39\n{line}|+        assert wind == 40" in audit
    shown = cli("review", "show", proposal.id).stdout
    assert all("return gust()" in each for each in (audit, shown)) and f"{line} │+ " in shown
    assert not holder("editor", scopes=["read", "review"]).review.show(proposal.id).patches
    with Served(lab) as served:
        admin = served.signed_in("admin", operator=True)
        for page in (f"/review/{proposal.id}", f"/cases/{case.case}"):
            assert f"<i>{line}</i><span>+        assert wind == 40" in admin.get(page).text
        note = {"disposition0": "accepted", "text0": "So.", "source0": "test_dome.py.diff"}
        form = {"disposition": "accepted", "report": "Yes.", "reviewer": "a", "revision": "1"}
        admin.send_form(f"/cases/{case.case}/assess", id=ID, lines0=str(line), **note, **form)
    [annotation] = lab.cases.show(case.case).assessments[0].annotations
    assert annotation.citations[0].quote == "+        assert wind == 40\n"

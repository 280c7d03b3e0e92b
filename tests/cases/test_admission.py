import hashlib
import json
import re
from pathlib import Path

import live
import pytest
import rfc8785
from casework import CODE, ID, LOADED, QUESTION, asked, candidate, plays, point, refused, strict
from databases import dump
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import citevault
from citevault import SourceText


def texts(*contents):
    return [SourceText(f"{number}.py", text) for number, text in enumerate(contents)]


def sha256(data):
    return "sha256:" + hashlib.sha256(data).hexdigest()


@pytest.mark.parametrize(
    ("fields", "code", "words"),
    [
        ({"sources": texts(*"x" * 9)}, "too_large", "9 sources; the limit is 8"),
        ({"sources": texts("x" * 4000, "é" * 49)}, "too_large", "4,098 bytes; the limit is 4,096"),
        ({"sources": texts("x" + "\n" * 4000)}, "too_large", "packet, with room.* limit is 12,288"),
        ({"question": "é" * 257}, "too_large", "514 bytes; the limit is 512"),
        ({"question": " "}, "invalid_input", "question is empty"),
        ({"criteria": dict.fromkeys("abcde", "x")}, "too_large", "5 criteria; the limit is 4"),
        ({"criteria": {"a": "x" * 193}}, "too_large", "193 bytes; the limit is 192"),
        ({"criteria": {"a b": "x"}}, "invalid_input", "criterion's id"),
        ({"non_goals": ["x"] * 5}, "too_large", "5 non-goals"),
        ({"base": "x" * 257}, "too_large", "base has 257"),
        ({"sources": []}, "invalid_input", "No source has any text"),
        ({"sources": texts("\ud800")}, "invalid_input", "not valid UTF-8"),
        ({"sources": texts("a\0")}, "invalid_input", "NUL"),
        ({"sources": [SourceText("é", "x"), SourceText("e\u0301", "y")]}, "invalid_input", "twice"),
        ({"sources": [SourceText("x" * 201, "x")]}, "too_large", "201 bytes"),
        ({"sources": [SourceText("x" * 10**6, "x")]}, "too_large", "A source's name.* is 200"),
        ({"sources": [SourceText("a", "x", 0)]}, "invalid_input", "first line"),
        *(
            ({"sources": [SourceText(name, "x")]}, "invalid_input", "source's name")
            for name in ("../a", "a/../../b", "/a", "a//b", "a\\b", "C:/a", "a\nb", "a/")
        ),
        ({"public": False}, "invalid_input", "only public material"),
        ({"id": "7"}, "invalid_input", "not a UUID"),
        ({"profile": "lax"}, "invalid_input", "no profile"),
    ],
)
def test_what_is_inadmissible_is_refused_with_nothing_written_or_sent(
    lab, server, fields, code, words
):
    before = dump(lab)

    with refused(code, words):
        lab.cases.investigate(strict(**fields))

    assert dump(lab) == before and not server.chats


def test_ordinary_code_at_stricts_limits_is_admitted(lab):
    code = Path(citevault.__file__).with_name("vault.py").read_text(encoding="ascii")
    eighths = [code[at : at + 512] for at in range(0, 4096, 512)]
    criteria = {f"criterion{number}": "c" * 192 for number in range(4)}

    case = lab.cases.investigate(
        strict(sources=texts(*eighths), criteria=criteria, question="q" * 512)
    )

    assert sum(source.length for source in case.request.sources) == 4096 and case.calls


def test_a_replay_is_the_same_case_even_with_no_model_and_a_changed_one_refuses(lab, server):
    first = lab.cases.investigate(asked(id=ID))
    server.digest = "gone"

    assert lab.cases.investigate(asked(id=ID.upper())) == first and len(server.chats) == 2
    with refused("conflict", "another request"):
        lab.cases.investigate(asked(id=ID, question="Is it open?"))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"loaded": []}, "is not loaded"),
        ({"loaded": [LOADED[0] | {"context_length": 2048}]}, "2,048 tokens; 4,096 are needed"),
        ({"tags": {"remote_host": "elsewhere"}}, "not on this machine"),
        ({"tags": {"name": "another"}}, "does not list tiny"),
    ],
)
def test_strict_takes_only_a_local_model_that_is_loaded(lab, server, change, words):
    vars(server).update(change)

    with refused("model_unavailable", words):
        lab.cases.investigate(strict())
    assert not server.chats


def test_standard_needs_a_model_and_a_declaration_for_one_elsewhere(lab, server, reading):
    server.tags, server.loaded = {"remote_host": "elsewhere"}, []
    with refused("invalid_input", "Only public material"):
        lab.cases.investigate(asked())
    assert lab.cases.investigate(asked(public=True)).disposition == "accepted"
    # Another loopback address does not count as this machine, and is not contacted.
    with refused("invalid_input", "Only public material may be sent to 127.0.0.2"):
        reading(server.settings().replace("127.0.0.1", "127.0.0.2")).cases.investigate(asked())
    with refused("model_unavailable", "is pinned"):
        reading(server.settings("ollama") + 'digest = "abc"').cases.investigate(asked(public=True))
    with refused("invalid_settings", "No model is set for the heavy role"):
        reading("").cases.investigate(asked())


def test_tokens_are_counted_first_where_the_server_can(lab, reading, server):
    server.listing = {"id": "tiny", "owned_by": "vllm", "max_model_len": 8192}
    cases = reading(server.settings()).cases

    with refused("too_large", r"verifier's packet.* has [\d,]+ tokens; the limit is 6,144"):
        cases.investigate(asked(sources=texts("x" * 3000)))
    assert all(call.counted_tokens for call in cases.investigate(asked()).calls)
    assert [call.counted_tokens for call in lab.cases.investigate(asked()).calls] == [None, None]


def test_files_are_taken_literally_and_ranges_keep_their_numbers(lab, server, write):
    data = b"\xef\xbb\xbf" + CODE.replace("\n", "\r\n").encode()
    write({"dome.py": data, "src/long.py": "a\nb\nc\nd\n\xff".encode("latin-1")}, ".")
    two_lines = point(end_line=3, quote="40:\n        return False")
    plays(server, constructor=candidate(claims=[two_lines]))

    case = lab.cases.investigate(asked(sources=["dome.py", "src/long.py:2-3", "src/long.py:4"]))

    assert case.disposition == "accepted" and case.request.sources[0].digest == sha256(data)
    assert [(s.name, s.first_line, s.text) for s in case.request.sources[1:]] == [
        ("src/long.py#L2-L3", 2, "b\nc\n"),
        ("src/long.py#L4-L4", 4, "d\n"),
    ]
    assert "\n2|b\n3|c\n" in server.chats[0].material


@pytest.mark.parametrize(
    ("typed", "code", "words"),
    [
        ("wide.py", "unreadable_file", "not valid UTF-8, at byte 0"),
        ("big.py", "too_large", "200,000 bytes; the limit is 131,072"),
        ("dome.py:3-9", "invalid_input", "Its lines are 1-4"),
        (".env", "forbidden", "credentials"),
        (".", "invalid_input", "not a regular file"),
        ("none.py", "not_found", "no file"),
    ],
)
def test_a_file_that_cannot_be_taken_says_why(lab, write, typed, code, words):
    write(
        {"dome.py": CODE, "wide.py": CODE.encode("utf-16"), "big.py": "x" * 200_000, ".env": "A=1"},
        ".",
    )

    with refused(code, words):
        lab.cases.investigate(asked(sources=[typed]))


def test_a_diff_gives_a_patch_for_each_file_and_says_what_it_left_out(lab, write, monkeypatch):
    app = live.repository(write({"src/dome.py": CODE.replace(">=", ">")}, "app"), "First")
    base = live.git(app, "rev-parse", "HEAD")
    write({"src/dome.py": CODE, "logo.png": b"\0\1", ".env": "KEY=hush"}, "app")
    live.repository(app, "First")
    live.git(app, "config", "diff.external", "false")
    monkeypatch.chdir(app / "src")
    before = live.snapshot(app)

    request = lab.cases.investigate(asked(sources=[], diff="HEAD~1..HEAD")).request

    [patch] = request.sources
    assert patch.name == "src/dome.py.diff" and "\n+    if wind >= 40:\n" in patch.text
    assert (request.base, request.patch, live.snapshot(app)) == (base, "HEAD~1..HEAD", before)
    assert request.omissions == ["The diff leaves out binary or secret files: .env, logo.png"]
    for typed, words in [
        ("HEAD", "is empty"),
        ("--output=x", "not name"),
        ("HEAD~1 -- no", "empty"),
    ]:
        with refused("invalid_input", words):
            lab.cases.investigate(asked(diff=typed))


def test_a_diff_is_what_a_branch_adds_and_names_what_git_does_not_track(
    lab, cli, write, monkeypatch
):
    app = live.repository(write({"dome.py": CODE, "long.txt": "A line.\n" * 5000}, "app"), "First")
    monkeypatch.chdir(app)
    live.git(app, "branch", "feature")
    live.repository(write({"later.py": CODE[::-1]}, "app"), "Later")
    later = live.git(app, "rev-parse", "HEAD")
    live.git(app, "checkout", "feature")
    live.git(app, "mv", "long.txt", "moved.txt")
    live.git(app, "commit", "--message", "Move")
    write({"dome.py": f"{CODE}# Fixed.\n", "test_new.py": "assert 1\n", "given.py": "1\n"}, "app")

    [moved] = lab.cases.investigate(asked(sources=[], diff=f"{later}..HEAD")).request.sources
    working = lab.cases.investigate(asked(sources=["given.py"], diff="HEAD")).request

    assert moved.name == "moved.txt.diff" and "rename from long.txt" in moved.text
    assert working.omissions == ["The diff leaves out files that git does not track: test_new.py"]
    assert "one diff" in cli("investigate", QUESTION, "--diff", "HEAD", "--diff", later).stderr


def test_an_answers_evidence_is_taken_at_the_version_that_it_cited(lab, cli, write):
    folder = write({"dome.md": "# Dome\n\nThe dome is closed at a wind of 40.\n"})
    lab.add(folder, embed=False)
    answer = cli("ask", "When is the dome closed?", "--quote", "--json").stdout
    lab.add(write({"dome.md": "# Dome\n\nIt is never closed.\n"}), embed=False)

    done = cli("investigate", QUESTION, "--answer", "-", "--json", stdin=answer)

    [source] = done.json["request"]["sources"]
    assert (source["name"], source["first_line"]) == ("notes/dome.md", 3) and "40" in source["text"]


def test_the_same_file_from_another_sender_or_folder_is_a_repeat(lab, holder, write):
    folder = write({"dome.py": CODE})
    lab.add(folder, embed=False)
    request = asked(sources=[str(folder / "dome.py")], id=ID)

    case = lab.cases.investigate(request)

    assert case.request.sources[0].name == "notes/dome.py"
    assert holder("admin", operator=True).cases.investigate(request).digests == case.digests


def test_others_take_only_what_they_may_read_and_see_only_their_own(lab, holder, write):
    folder = write({"dome.py": CODE})
    agent = holder("builder", agent=True, scopes=["investigate"]).cases
    for fields in ({"sources": [str(folder / "dome.py")]}, {"diff": "HEAD"}, {"profile": "strict"}):
        with refused("forbidden", "outside|owner|operator"):
            agent.investigate(asked(**fields))
    lab.add(folder, embed=False)
    own = agent.investigate(asked(sources=[str(folder / "dome.py")], id=ID))
    stranger, robot = holder("stranger").cases, holder("robot", operator=True)

    with refused("not_found", "no case"):
        stranger.show(ID)
    with refused("conflict", "another request"):
        stranger.investigate(asked(id=ID))
    assert stranger.list().cases == [] and len(agent.list().cases) == 1
    lab.tokens.revoke("builder")
    with refused("unauthenticated", "revoked"):
        agent.show(ID)
    assert robot.cases.show(ID[:8]) == own and robot.read(f"case:{ID}/dome.py").text == CODE
    unscoped = holder("robot", scopes=["read"])
    with refused("not_found", "no source"):
        unscoped.read(f"case:{ID}/dome.py")
    assert unscoped.jobs.show(own.runs[0].job).case is None and not unscoped.log().calls
    assert all(not hit.source.startswith("case:") for hit in lab.search("wind").hits)


def rebuilt(material):
    """The request's canonical form and its texts, from a packet alone."""
    head, fields, rest = material.encode().split(b"\n", 2)
    request, contents = json.loads(fields) | {"sources": []}, []
    while rest.startswith(b"\nsource "):
        line, rest = rest[len(b"\nsource ") :].split(b"\n", 1)
        about, data = json.loads(line), b""
        number = about.get("part_from_line", 1)
        while len(data) < about["bytes"]:
            numbered = re.match(rb"%d\|([^\r\n]*(?:\r\n|\r|\n))" % number, rest)
            data, rest, number = data + numbered[1], rest[numbered.end() :], number + 1
        data, rest = data[: about["bytes"]], rest if data else rest[1:]
        named = {"name": about["name"], "first_line": about.get("part_from_line")}
        request["sources"].append(named | {"length": len(data), "digest": sha256(data)})
        contents.append(data.decode())
    assert head.decode() == f"request {sha256(rfc8785.dumps(request))}"
    return request["question"], contents


PIECES = ["\n", "\r", "\r\n", "2|", 'source {"name":"a"}', "candidate", "é", "\u2028", "\x0c", " "]
ANY_TEXT = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(ANY_TEXT, st.lists(st.tuples(ANY_TEXT, st.none() | st.integers(1, 999)), max_size=3))
def test_a_request_is_rebuilt_exactly_from_either_packet(lab, server, question, parts):
    server.script = lambda r: candidate() if r.instructions.startswith("You answer") else "{}"
    sources = [
        SourceText("dome.py", CODE),
        *(SourceText(f'"{n}', *part) for n, part in enumerate(parts)),
    ]

    case = lab.cases.investigate(asked(question=f"{question}?", sources=sources))

    assert len(case.calls) == 2
    for chat in server.chats[-2:]:
        assert chat.material.startswith(f"request {case.digests.request}\n")
        assert rebuilt(chat.material) == (f"{question}?", [source.text for source in sources])

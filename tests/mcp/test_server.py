import json

from agent import session

TEA = "Green tea steeps for two minutes.\n"


def test_an_agent_ingests_searches_reads_asks_and_verifies(vault, write):
    vault.add(write({"first.md": "Walruses dive."}), embed=False)
    notes = write({"tea.md": TEA})
    tools, results = session(
        ("kb_ingest", {"path": str(notes / "tea.md"), "doc_type": "paper"}),
        ("kb_search", {"query": "steeping tea", "top_k": 1, "source": "self", "mode": "hybrid"}),
        ("kb_read", {"source": "notes/tea.md", "lines": "1-1"}),
        ("kb_ask", {"question": "How long does green tea steep?", "context_budget": 500}),
        ("kb_verify", {"text": "Green tea steeps for 5 minutes.", "against": "notes/tea.md"}),
        ("kb_status", {}),
    )
    ingested, found, read, asked, verified, status = (r.structured_content for r in results)
    assert ingested["files"] == [{"source": "notes/tea.md", "status": "added", "reason": None}]
    assert [hit["source"] for hit in found["hits"]] == ["notes/tea.md"]
    assert read["text"] == TEA
    assert asked["claims"][0]["citations"][0]["digest"] == read["digest"]
    assert verified["claims"][0]["support"] == "contradicted"
    assert [file["doc_type"] for file in status["files"]] == ["auto", "paper"]
    assert [tool.name for tool in tools if not tool.annotations.read_only_hint] == [
        "kb_ingest",
        "kb_remember",
        "kb_propose",
        "kb_pin",
        "kb_compile",
        "kb_audit",
        "kb_investigate",
        "kb_work",
    ]
    assert len(json.dumps([tool.model_dump(exclude_none=True) for tool in tools])) < 14_000


def test_an_agent_ingests_only_below_what_the_owner_added_or_allowed(configured, write, tmp_path):
    vault = configured("[access]\nallowed_folders = ['../shared']")
    notes = write(
        {"a.md": TEA, ".private/b.md": "Walrus.", "c.md": "Walrus.", "skip.md": "Walrus."}
    )
    outside = write({"secret.md": "Walrus."}, "notes-private")
    shared = write({"ok.md": "Seals swim.", ".hidden/d.md": "Walrus."}, "shared")
    (notes / "door").symlink_to(outside)
    vault.add(notes, exclude="skip.md", embed=False)
    vault.remove("notes/c.md", purge=True)
    refused = [
        outside,
        notes / "door" / "secret.md",
        notes / ".." / "notes-private",
        tmp_path / "absent",
        notes / ".private" / "b.md",
        shared / ".hidden",
    ]
    as_if_absent = [notes / "c.md", notes / "skip.md", notes / "absent.md"]
    paths = [*as_if_absent, *refused, shared]
    _, results = session(*(("kb_ingest", {"path": str(path)}) for path in paths))
    for result in results[:3]:
        assert result.content[0].text.startswith("not_found: There is no file or folder")
    for result in results[3:-1]:
        assert result.is_error
        assert "forbidden: scribe may not use" in result.content[0].text
    assert not results[-1].is_error
    assert [hit.source for hit in vault.search("walrus seals", mode="keyword").hits] == [
        "shared/ok.md"
    ]


def test_failures_are_tool_errors_that_begin_with_their_code(vault, write):
    outside = write({"secret.md": "Walrus."}, "outside")
    _, results = session(
        ("kb_read", {"source": str(outside / "secret.md")}),
        ("kb_search", {"query": ""}),
        ("kb_search", {"query": "tea", "scope": "self"}),
        ("kb_search", {"query": "tea", "source": "notes/tea.md"}),
        ("kb_remember", {"content": "Tea is hot.", "citations": [{"source": "a.md"}]}),
        ("kb_find", {}),
    )
    openings = (
        "not_found: There is no source",
        "invalid_input: The query is empty.",
        "invalid_input: kb_search has no argument 'scope'.",
        "invalid_input: source: Input should be 'all', 'self' or 'world'.",
        "invalid_input: citations.0.quote: Field required.",
        "not_found: There is no tool 'kb_find'. You have: kb_search,",
    )
    for result, opening in zip(results, openings, strict=True):
        assert result.is_error
        assert result.content[0].text.startswith(opening)


def test_an_agent_reads_a_reference_as_an_answer_prints_it(vault, write):
    vault.add(write({"tea.md": f"# Tea\n\n{TEA}"}), embed=False)
    _, [read] = session(("kb_read", {"source": "notes/tea.md:3"}))
    assert read.structured_content["text"] == TEA


def test_a_library_that_prints_does_not_break_the_protocol(vault, write, plug_in):
    env = plug_in("os.write(1, b'{noise'); print('noise'); return Extraction('海象')")
    vault.add(write({"a.md": TEA}), embed=False)
    calls = [
        ("kb_ingest", {"path": str(write({"b.odd": "x"}))}),
        ("kb_read", {"source": "notes/b.odd"}),
    ]
    _, results = session(*calls, **env, LC_ALL="C")
    assert results[1].structured_content["text"] == "海象"

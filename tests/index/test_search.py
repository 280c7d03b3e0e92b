import pytest
from databases import sql

from citevault import CitevaultError

NOTES = {
    "wifi.md": "The Wi-Fi key is taped to the router.",
    "cpp.md": "We write C++ for the driver.",
    "c.md": "We write C for the loader.",
    "release.md": "Version 1.2 changed the port: 8080.",
    "older.md": "Version 2.1 was withdrawn.",
    "water.md": "今天的水温很低。",
    "tea.md": "我喜欢喝茶。",
    "korean.md": "서울의 날씨는 맑습니다.",
    "hindi.md": "मुझे किताब पसंद है।",
    "cafe.md": "Meet at the Café Zürich.",
    "code.py": "def parseRetryHeader(max_wait_seconds): ...",
    "logic.md": "NOT is an operator.",
}


def sources(result):
    return [hit.source.removeprefix("notes/") for hit in result.hits]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("what's the wi-fi key?", "wifi.md"),
        ("wifi", "wifi.md"),
        ("c++", "cpp.md"),
        ("v1.2", "release.md"),
        ("port:", "release.md"),
        ("NOT", "logic.md"),
        ("水温", "water.md"),
        ("茶", "tea.md"),
        ("날씨", "korean.md"),
        ("किताब", "hindi.md"),
        ("cafe zurich", "cafe.md"),
        ("retry header", "code.py"),
        ("max_wait_seconds", "code.py"),
        ("router taped unicorn", "wifi.md"),
        ('"router" AND (key* NEAR', "wifi.md"),
        ('"', None),
        ("'; DROP TABLE passages; --\0", None),
    ],
)
def test_a_query_is_words_and_never_syntax(vault, write, query, first):
    vault.add(write(NOTES), embed=False)
    assert sources(vault.search(query))[:1] == ([first] if first else [])


def test_the_passage_that_matched_is_the_one_returned(vault, write):
    sections = [f"## Part {n}\n\n" + "Filler words go here. " * 90 + "\n" for n in range(30)]
    sections[20] += "\nThe code word is walrus.\n"
    vault.add(write({"a.md": "\n".join(sections)}), embed=False)
    [hit] = vault.search("walrus").hits
    assert "walrus" in hit.quote
    assert hit.section.endswith("Part 20")
    assert len(hit.quote) < 2000


@pytest.mark.parametrize("mode", ["keyword", "hybrid"])
def test_filters_by_scope_path_and_tag(vault, write, mode):
    notes = write(
        {
            "a/one.md": "---\ntags: [Drink/hot, home]\n---\nBrewing tea.",
            "ab/two.md": "Brewing tea. #drink",
            "three.md": "Brewing tea.\n\n```\n#drink\n```",
        }
    )
    vault.add(notes)
    vault.add(write({"four.md": "Brewing tea."}, "papers"), namespace="world")

    def within(**filters):
        return set(sources(vault.search("brewing tea", mode=mode, **filters)))

    assert within(scope="world") == {"papers/four.md"}
    assert within(scope="self") == {"a/one.md", "ab/two.md", "three.md"}
    assert within(path="notes/a") == within(path=str(notes / "a")) == {"a/one.md"}
    assert within(tags="#drink") == {"a/one.md", "ab/two.md"}
    assert within(tags=["drink", "home"]) == {"a/one.md"}


def test_another_principals_source_looks_as_if_it_did_not_exist(vault, write):
    vault.add(write({"a.md": "Brewing tea."}))
    sql(vault, "UPDATE sources SET visibility = 'private:other'")
    assert vault.search("brewing tea").hits == vault.status().files == []
    with pytest.raises(CitevaultError, match="no source"):
        vault.read("notes/a.md")


@pytest.mark.parametrize("mode", ["hybrid", "best"])
def test_vectors_find_a_passage_that_shares_no_word_with_the_query(observatory, mode):
    query = "subscription price"
    assert observatory.search(query, mode="keyword").hits == []
    result = observatory.search(query, mode=mode)
    assert (result.mode, result.warnings) == (mode, [])
    assert "Membership costs" in result.hits[0].quote


def test_a_passage_with_no_vector_is_not_ranked_down(vault, write):
    vault.add(write({"near.md": "Seals and walruses live on ice.", "far.md": "Tax is due."}))
    vault.add(write({"new.md": "Walrus tusks: a walrus grows tusks all its life."}), embed=False)
    result = vault.search("walrus tusks", mode="hybrid")
    assert sources(result)[:2] == ["new.md", "near.md"]
    assert "no vector yet" in result.warnings[0]


@pytest.mark.parametrize("mode", ["hybrid", "best"])
def test_a_half_embedded_vault_ranks_as_it_will_when_it_is_whole(vault, write, mode):
    early = {
        "seals.md": "Seals and walruses rest on the ice.",
        "teeth.md": "A walrus has tusks, which are long teeth.",
        "tax.md": "Tax is due.",
    }
    late = {
        "use.md": "With its tusks the animal hauls itself onto the floes and fights its rivals.",
        "band.md": "The band Walrus Tusks uses a drum machine.",
    }
    vault.add(write(early))
    vault.add(write(late), embed=False)
    query = "What does a walrus use its tusks for?"
    meanwhile = {hit.source: hit.score for hit in vault.search(query, mode=mode).hits}
    assert vault.status().pending_vectors == 2

    vault.sync()

    whole = {hit.source: hit.score for hit in vault.search(query, mode=mode).hits}
    assert meanwhile == pytest.approx(whole, abs=0.002)


def test_only_changed_passages_are_embedded_again(vault, write):
    sections = [f"## Part {number}\n\nText number {number}.\n" for number in range(6)]
    vault.add(write({"a.md": "\n".join(sections)}))
    write({"a.md": "\n".join(["## New\n\nNew text.\n", *sections])})
    vault.sync(embed=False)
    assert (vault.status().passages, vault.status().pending_vectors) == (7, 1)


def test_embedding_resumes_where_it_was_interrupted(vault, write):
    notes = write({f"{number}.md": f"Note number {number}." for number in range(200)})

    def interrupt(step, done, total):
        if step == "Embedding" and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        vault.add(notes, progress=interrupt)
    left = vault.status().pending_vectors
    assert 0 < left < 200
    assert sources(vault.search("number 199", mode="keyword"))[0] == "199.md"
    totals = {}
    vault.sync(progress=lambda step, done, total: totals.update({step: total}))
    assert (totals["Embedding"], vault.status().pending_vectors) == (left, 0)


def test_without_models_keywords_work_and_say_so(offline, write):
    assert "keyword search works" in offline.add(write(NOTES)).warnings[0]
    assert offline.search("router").warnings == []
    result = offline.search("router", mode="best")
    assert (result.mode, sources(result)) == ("keyword", ["wifi.md"])
    assert "not on this machine" in result.warnings[-1]


def test_another_language_falls_back_to_keywords(vault, write):
    vault.add(write(NOTES))
    result = vault.search("水温", mode="best")
    assert (result.mode, sources(result)) == ("keyword", ["water.md"])
    assert "English only" in result.warnings[0]


@pytest.mark.parametrize(
    "bad",
    [{"query": " "}, {"query": "x" * 4001}, {"top_k": 0}, {"mode": "deep"}, {"scope": "mine"}],
    ids=lambda bad: next(iter(bad)),
)
def test_a_bad_search_is_refused(vault, bad):
    with pytest.raises(CitevaultError) as refused:
        vault.search(**{"query": "tea", **bad})
    assert refused.value.code == "invalid_input"


def test_a_picture_written_into_a_note_is_left_out_and_the_text_around_it_is_not(vault, write):
    picture = f"![plan](data:image/png;base64,{'iVBORw0K+Gg/' * 5000}==)"
    vault.add(write({"a.md": f"The kiln {picture} stands by the door."}), embed=False)
    assert vault.status().passages == 2
    assert [len(vault.search(q, mode="keyword").hits) for q in ("kiln", "door")] == [1, 1]

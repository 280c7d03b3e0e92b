"""The keyword index through many edits, against SQLite's own BM25 over the same terms."""

import random
import sqlite3
from contextlib import closing
from dataclasses import replace
from itertools import pairwise

import pytest
from databases import sql, stored

from citevault.index import bm25, keywords, passages, segments
from citevault.index.filters import Filter, Shortlist
from citevault.vault import context_of

WORDS = ["clay", "kiln", "ash", "slip", "wheel", "iron", "tin", "salt", "frit", "grog", "cone"]
EVERYTHING = Filter(["shared"])


@pytest.fixture(params=["plain", "numpy"])
def arithmetic(request, monkeypatch):
    monkeypatch.setattr(bm25, "FEW_PLACES", 0)
    monkeypatch.setattr(bm25, "PLACES_PER_IMPORT", 0 if request.param == "numpy" else float("inf"))


def by_fts5(vault, terms):
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE t USING fts5(context, body, tokenize = ascii)")
        rows = sql(vault, "SELECT rowid, context, body FROM passage_terms")
        db.executemany("INSERT INTO t (rowid, context, body) VALUES (?, ?, ?)", rows)

        def scores(phrases):
            query = " OR ".join(f'"{phrase}"' for phrase in phrases)
            return dict(db.execute("SELECT rowid, -bm25(t) FROM t WHERE t MATCH ?", [query]))

        pairs = scores(map(" ".join, pairwise(terms)))
        return {
            passage: score + keywords.PAIR_WEIGHT * pairs.get(passage, 0)
            for passage, score in scores(terms).items()
        }


def test_scores_are_exact_after_any_edits(vault, write, arithmetic, monkeypatch):
    pick = random.Random(0)
    next_id = segments.next_id
    # With gaps in the ids, a few passages fill several zones.
    monkeypatch.setattr(segments, "next_id", lambda tx: next_id(tx) + pick.choice([0, 0, 9000]))
    monkeypatch.setattr(segments, "MERGE_FACTOR", 3)

    def note():
        texts = (pick.choices(WORDS, k=pick.randint(1, 6)) for _ in range(pick.randint(1, 3)))
        return "".join(f"# {pick.choice(WORDS)}\n\n{' '.join(text)}\n\n" for text in texts)

    notes = write({f"{number}.md": note() for number in range(12)})
    vault.add(notes, embed=False)
    for _ in range(16):
        write({f"{number}.md": note() for number in pick.sample(range(25), 3)})
        pick.choice(sorted(notes.iterdir())).unlink()
        vault.sync(embed=False)
        terms = pick.sample(WORDS, 3)
        with context_of(vault).db.read() as tx:
            ranker = keywords.Ranker(tx, terms, WORDS)
            ranked = ranker.ranked(terms, EVERYTHING, 1000)
            first = ranker.ranked(terms, EVERYTHING, 5)
            of_some = ranker.ranked(terms, replace(EVERYTHING, shortlist=Shortlist([], first)), 9)
        assert of_some == first
        assert ranked == pytest.approx(by_fts5(vault, terms), rel=1e-9)
        assert list(first) == sorted(ranked, key=lambda passage: (-ranked[passage], passage))[:5]
    assert sql(vault, "SELECT max(id) FROM passages")[0][0] > segments.ZONE
    assert vault.doctor().problems == []


def test_a_file_that_lies_in_two_zones_is_found_and_removed(vault, write, monkeypatch):
    monkeypatch.setattr(segments, "next_id", lambda tx: segments.ZONE - 1)
    vault.add(write({"a.md": "# One\n\nClay.\n\n# Two\n\nClay.\n"}), embed=False)
    assert len(vault.search("clay", mode="keyword").hits) == 2
    vault.remove("notes/a.md")
    assert vault.search("clay", mode="keyword").hits == []


def test_a_phrase_does_not_run_from_the_text_into_its_heading(vault, write, arithmetic):
    vault.add(write({"tin.md": "Ash and salt", "b.md": "Salt tin."}), embed=False)
    with context_of(vault).db.read() as tx:
        [found] = passages.load(tx, [*keywords.naming(tx, ["salt tin"], EVERYTHING, 9)]).values()
        assert found.source == "notes/b.md"
        assert keywords.count_sources_naming(tx, ["tin"]) == 1


def test_a_purge_erases_words_from_a_segment_that_others_share(vault, write):
    others = {f"{number}.md": f"Shelf {number} holds clay." for number in range(5)}
    notes = write(others | {"a.md": "The quokka sleeps."})
    vault.add(notes, embed=False)
    write({"a.md": "The quokka sleeps by the wombat."})
    vault.sync(embed=False)
    vault.remove("notes/a.md", purge=True)
    assert b"quokka" not in stored(vault)
    assert len(vault.search("clay", mode="keyword").hits) == 5


def test_a_number_too_long_for_an_index_is_found(vault, write):
    pick = random.Random(0)
    number = ".".join(str(pick.randrange(1000)) for _ in range(300))
    vault.add(write({"a.md": f"Key {number}.1", "b.md": f"Key {number}.2"}), embed=False)
    assert [hit.source for hit in vault.search(f"{number}.2", mode="keyword").hits] == [
        "notes/b.md"
    ]


@pytest.mark.parametrize(
    "damage", ["DELETE FROM postings WHERE term = 'clay'", "UPDATE postings SET places = ?"]
)
def test_doctor_rebuilds_damaged_postings(vault, write, damage):
    vault.add(write({"a.md": "Clay dries."}), embed=False)
    sql(vault, damage, *[b"\7"] * damage.count("?"))
    assert [problem.code for problem in vault.doctor().problems] == ["index"]
    assert vault.doctor(repair=True).problems == []
    assert vault.search("clay", mode="keyword").hits


def test_a_wide_filter_finds_what_ranks_below_all_that_it_leaves_out(vault, write):
    inside = "# A\n\nBrick.\n\n" * 2500 + "# A\n\nSome clay, among other things.\n\n"
    vault.add(write({"in/a.md": inside, "out.md": "# A\n\nClay.\n\n" * 150}), embed=False)
    [hit] = vault.search("clay", mode="keyword", path="notes/in").hits
    assert "among other things" in hit.quote

import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from citevault.cli import COMMANDS, group

NOTES = {"tea.md": "# Tea\n\nGreen tea steeps for two minutes.\n"}
CITATION = {"source", "digest", "start_line", "end_line", "quote", "locator", "path"}


def test_the_main_job_in_json(cli, write):
    added = cli("add", write(NOTES), "--json")
    assert added.json["files"] == [{"source": "notes/tea.md", "status": "added", "reason": None}]
    [hit] = cli("--json", "search", "steeping", "--top-k", "3").json["hits"]
    assert hit.keys() >= CITATION | {"kind", "score"}

    asked = cli("ask", "How long does green tea steep?", "--json")
    assert (asked.returncode, asked.json["status"]) == (0, "answered")
    [claim] = asked.json["claims"]
    assert (claim["support"], claim["kind"]) == ("quoted", "observation")
    assert claim["citations"][0].keys() >= CITATION

    read = cli("read", "notes/tea.md", "--lines", "3-3", "--digest", hit["digest"], "--json")
    assert read.json["text"] == "Green tea steeps for two minutes.\n"
    assert cli("status", "--json").json["counts"]["indexed"] == 1
    assert cli("remove", "notes/tea.md", "--json").json["sources"] == ["notes/tea.md"]


def test_people_get_text_with_references_that_read_takes(cli, write):
    answer = cli("ask", "How long does tea steep?", "--from", write(NOTES)).stdout
    assert answer == "Green tea steeps for two minutes.\n  notes/tea.md:3\n"
    assert "1 added" in cli("add", "notes", "--no-embed").stdout
    assert "3  Green tea" in cli("read", "notes/tea.md:3").stdout
    assert "notes/tea.md:1-3" in cli("search", "green", "tea").stdout
    assert "1 indexed" in cli("status").stdout
    assert "would purge notes/tea.md" in cli("remove", "notes", "--purge", "--dry-run").stdout


def test_read_takes_every_kind_of_printed_reference(cli, offline, write):
    captions = "WEBVTT\n\n00:01.000 --> 00:04.000\nWalruses dive.\n"
    files = {"talk.vtt": captions, "Makefile": "all:\n\twalrus\n", "standup 9:30": "Seals.\n"}
    offline.add(write(files), embed=False)
    offline.memory.remember("A walrus has tusks.", approve=True)
    hits = offline.search("walrus", mode="keyword").hits
    assert len(hits) == 3
    for hit in hits:
        assert hit.quote in cli("read", hit.reference, "--json").json["text"]
    assert "Seals." in cli("read", "notes/standup 9:30").stdout


def test_a_negative_result_exits_with_1(cli, write):
    added = cli("add", write({**NOTES, "bad.txt": b"\xe9"}), "--no-embed")
    assert (added.returncode, "--encoding" in added.stdout) == (1, True)
    assert cli("ask", "Who rules Peru?").returncode == 1
    assert cli("verify", "-", stdin="Green tea steeps for two minutes.").returncode == 0
    refuted = cli(
        "verify", "--file", write({"x.md": "Green tea steeps for 5 minutes."}, "y") / "x.md"
    )
    assert (refuted.returncode, "The number 5" in refuted.stdout) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["search"], "invalid_input"),
        (["search", "tea", "--mode", "deep"], "invalid_input"),
        (["serach", "tea"], "invalid_input"),
        (["read", "absent.md"], "not_found"),
        (["read", "a.md", "--lines", "x"], "invalid_input"),
        (["ask", "Why?", "--from", "absent"], "not_found"),
        (["verify"], "invalid_input"),
        (["status", "--vault", "absent"], "not_found"),
        (["status", "--config", "absent.toml"], "invalid_settings"),
        (["init", "new", "--database", "mysql://host/name"], "invalid_input"),
    ],
)
def test_unusable_input_exits_with_2_and_the_common_error(cli, arguments, code):
    done = cli(*arguments, "--json")
    assert (done.returncode, done.json["error"]["code"]) == (2, code)
    assert done.json["error"]["message"]
    assert done.json["error"]["hint"]


def test_help_cuts_no_summary_short():
    groups = [name for name in COMMANDS if isinstance(group.get_command(None, name), click.Group)]
    for words in ([], *([name] for name in groups)):
        shown = CliRunner().invoke(group, [*words, "--help"]).output
        assert not [line for line in shown.splitlines()[1:] if line.endswith("...")]


def test_likely_mistakes_are_told_what_was_meant(cli, write):
    assert "Did you mean search?" in cli("serach", "tea").stderr
    assert "--file" in cli("verify", write(NOTES) / "tea.md").stderr
    assert "Did you mean vault.jobs?" in cli("operations", "run", "jobs").stderr


def test_finding_nothing_points_to_an_empty_vault_or_to_sync(cli, offline, write):
    for command in ("ask", "search"):
        assert f"{offline.path} is empty" in cli(command, "walrus").stderr
    offline.add(write(NOTES), embed=False)
    assert "citevault sync" in cli("ask", "walrus").stderr
    assert "citevault sync" not in cli("ask", "walrus", "--json").stderr


def test_search_shows_prose_without_markup_and_code_as_it_is(cli, offline, write):
    note = "# Walrus\n\n> [!warning]\n> They **bite**.\n"
    offline.add(write({"a.md": note, "b.py": "walrus.__init__(*[tusk])\n"}), embed=False)
    shown = cli("search", "walrus").stdout
    assert "notes/a.md:1-4  Walrus\n  They bite.\n" in shown
    assert "walrus.__init__(*[tusk])" in shown


def test_status_gives_a_reason_once_for_many_files(cli, vault, write):
    vault.add(write({f"{number}.md": "" for number in range(20)}), embed=False)
    assert "And 17 more. It is empty." in cli("status").stdout
    assert cli("status", "--all").stdout.count("It is empty.") == 20


def test_a_failed_file_is_left_out_as_the_report_suggests(cli, write):
    added = cli("add", write({**NOTES, "bad.txt": b"\xe9"}), "--no-embed")
    assert "citevault remove SOURCE" in added.stdout
    assert "Later syncs leave it out." in cli("remove", "notes/bad.txt").stdout
    assert cli("sync", "--no-embed").returncode == 0


def test_a_proposed_memory_leads_to_its_approval(cli, offline):
    step = cli("remember", "Backups run Friday").stdout.partition("Next: citevault ")[2]
    empty = cli("memory", "brief")
    assert (empty.stdout, "await review" in empty.stderr) == ("", True)
    cli(*step.split())
    assert "Backups run Friday" in cli("memory", "brief").stdout


def test_check_says_once_that_the_source_of_many_claims_is_gone(cli, offline, write):
    facts = "The pump lifts water. It is red. It hums at night. It was bought in May. It leaks."
    notes = write({**NOTES, "pump.md": f"# Pump\n\n{facts}\n"})
    offline.add(notes, embed=False)
    offline.wiki.compile(topic="Pump", auto_approve=True)
    (notes / "pump.md").unlink()
    shown = cli("check").stdout
    assert shown.count("was removed") == 1
    assert shown.count("stale: Pump") == 5
    assert shown.endswith("Stale claims: 5. Next: citevault compile\n")


def test_init_keeps_what_a_folder_has(cli, write):
    notes = write({**NOTES, ".gitignore": "mine"})
    for _ in range(2):
        assert cli("init", notes, "--git", "--json").json == {"path": str(notes), "warnings": []}
    ignored = (notes / ".gitignore").read_text("utf-8").split()
    assert ignored == ["mine", ".citevault/", "wiki/.drafts/", "memory/inbox/"]
    assert (notes / ".git").is_dir()


@pytest.mark.sqlite_only
def test_init_can_keep_the_database_elsewhere(cli, tmp_path):
    cli("init", "synced", "--database", f"sqlite:///{tmp_path}/local/state.db")
    assert cli("status", "--vault", "synced").returncode == 0
    assert (tmp_path / "local" / "state.db").exists()
    assert not (tmp_path / "synced" / ".citevault").exists()


def test_a_source_cannot_send_commands_to_the_terminal(cli, vault, write):
    vault.add(write({"a.md": "Walrus \x1b]0;title\x07 \x9b2J here."}), embed=False)
    for shown in (cli("search", "walrus").stdout, cli("read", "notes/a.md").stdout):
        assert r"\x1b]0;title\x07 \x9b2J" in shown


def test_output_is_utf8_in_any_locale(cli, vault, write):
    vault.add(write({"a.md": "Walrus 海象."}), embed=False)
    assert "海象" in cli("search", "walrus", LC_ALL="C", PYTHONIOENCODING="ascii").stdout


def test_the_shell_completes_commands_and_source_names(cli, vault, write):
    vault.add(write(NOTES), embed=False)
    assert "_CITEVAULT_COMPLETE" in cli("completion", "zsh").stdout
    for words, expected in (("citevault ver", "verify"), ("citevault read no", "notes/tea.md")):
        env = {"COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
        assert cli(_CITEVAULT_COMPLETE="bash_complete", **env).stdout == f"plain,{expected}\n"


SLOW_TO_IMPORT = {"sqlalchemy", "pydantic", "numpy", "rich", "citevault.settings.readers"}
NOT_FOR_SEARCH = {
    "yaml",
    "logging",
    "subprocess",
    "importlib.metadata",
    "citevault.ask",
    "citevault.checker",
    "citevault.encoders.cache",
    "citevault.evidence.secrets",
    "citevault.llm",
    "citevault.readers",
    "citevault.sources.formats.types",
    "citevault.sources.sync",
    "citevault.sources.visibility",
}
NOT_FOR_A_PLAIN_QUESTION = {
    "citevault.access.tokens",
    "citevault.conversations",
    "citevault.llm",
    "citevault.readers.execution.run",
    "citevault.settings.readers",
}


@pytest.mark.parametrize(
    ("command", "unneeded"),
    [
        (["search", "tea", "--mode", "keyword"], SLOW_TO_IMPORT | NOT_FOR_SEARCH),
        (["search", "tea"], SLOW_TO_IMPORT),
        (["sync", "--no-embed"], SLOW_TO_IMPORT),
        (["ask", "How long does green tea steep?"], NOT_FOR_A_PLAIN_QUESTION),
    ],
)
def test_a_quick_command_imports_nothing_that_it_does_not_need(
    vault, write, monkeypatch, command, unneeded
):
    # Or each search would read the file again, since it was saved just before it was added.
    monkeypatch.setattr("citevault.sources.read_file.FRESH_SECONDS", -1)
    vault.add(write(NOTES), embed=False)
    timings = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "citevault", *command],
        capture_output=True,
        encoding="utf-8",
        check=True,
    ).stderr
    imported = {line.rpartition("|")[2].strip() for line in timings.splitlines()}
    assert "sqlite3" in imported
    assert not imported & unneeded

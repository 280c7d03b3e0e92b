import json
import shutil

import pytest
import samples
from pinned_project import BACKUPS, FILES, PORT, UPLOADS, found, lock_of

from citevault import Choice, CitevaultError

POLICY, LIMITS = "docs/policy.md", "src/limits.py"


def test_a_bare_checkout_fails_at_the_statement_with_the_old_and_new_evidence(
    project, edit, cli, tmp_path
):
    edit(LIMITS, "= 100", "= 250")
    edit("README.md", "## Limits", "Hello.\n\n## Limits")
    clone = tmp_path / "clone"
    shutil.copytree(project.path, clone, ignore=shutil.ignore_patterns(".citevault", "*.toml"))
    shutil.copy(project.path / "settings.toml", clone)
    before = sorted(clone.rglob("*"))

    shown = cli("check", "--vault", clone)
    assert shown.returncode == 1
    assert shown.stdout.startswith(
        f'README.md:7  "{UPLOADS}"\n'
        "  src/limits.py:1 was MAX_UPLOAD_MB = 100, and is now MAX_UPLOAD_MB = 250\n"
        'Without a pin:\n  README.md:3  "Hello."\n'
    )
    assert sorted(clone.rglob("*")) == before

    annotations = cli("check", "--vault", clone, "--format", "github").stdout.splitlines()
    assert [line.split(",title")[0] for line in annotations] == [
        "::warning file=README.md,line=3",
        "::error file=README.md,line=7",
    ]
    sarif = json.loads(cli("check", "--vault", clone, "--format", "sarif").stdout)
    result = sarif["runs"][0]["results"][1]
    place = result["locations"][0]["physicalLocation"]
    assert (result["level"], place["artifactLocation"]["uri"]) == ("error", "README.md")
    assert place["region"] == {"startLine": 7}


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        (POLICY, "kept for 14", "kept\nfor 14", []),
        (POLICY, "## Storage\n", "## Other\n\nText.\n\n## Storage\n", []),
        (POLICY, "Logs go daily", "Logs go weekly", []),
        ("README.md", "limited to", "limited\nto", []),
        ("README.md", "## Limits", "## Sizes", []),
        (LIMITS, "MAX_UPLOAD_MB = 100", "import os\n\nMAX_UPLOAD_MB=100", []),
        (LIMITS, "= 900", "= 800", [("neighbour", UPLOADS)]),
        (POLICY, "encrypted", "compressed", [("neighbour", BACKUPS)]),
        (POLICY, "14", "7", [("stale", BACKUPS)]),
        (POLICY, "## Storage", "## Former storage", [("stale", BACKUPS)]),
        (POLICY, "They are encrypted.", "However, not on Sundays.", [("stale", BACKUPS)]),
        (LIMITS, "MAX_UPLOAD_MB = 100", "if DEBUG:\n    MAX_UPLOAD_MB = 100", [("stale", UPLOADS)]),
        (LIMITS, "MAX_UPLOAD_MB = 100", "# MAX_UPLOAD_MB = 100", [("stale", UPLOADS)]),
        (
            "settings.toml",
            "8080\n\n[proxy]\nport = 9090",
            "9090\n\n[proxy]\nport = 8080",
            [("stale", PORT)],
        ),
        ("README.md", "100 MB", "200 MB", [("unpinned", "Uploads are limited to 200 MB.")]),
    ],
)
def test_only_a_change_of_the_evidence_or_of_what_governs_it_is_stale(
    project, edit, name, old, new, expected
):
    edit(name, old, new)
    assert found(project) == expected


def test_only_strict_fails_on_a_changed_neighbour(project, edit, cli):
    edit(LIMITS, "= 900", "= 800")
    assert (cli("check").returncode, cli("check", "--strict").returncode) == (0, 1)


def test_lines_of_code_may_be_wrapped_but_not_leave_their_condition(project, edit):
    project.pins.settle("README.md", Choice(line=5, evidence=[f"{LIMITS}:6-8"]))
    edit(LIMITS, "wait(file, 5)", "wait(\n            file,\n            5,\n        )")
    edit(LIMITS, "(file, slow)", "(file, slow, quiet)")
    assert found(project) == [("neighbour", UPLOADS)]
    edit(LIMITS, "        log(file)", "    log(file)")
    assert found(project) == [("stale", UPLOADS)]


def test_renamed_files_other_line_ends_and_a_moved_constant_change_nothing(project, edit, write):
    folder = project.path
    (folder / POLICY).rename(folder / "docs/rules.md")
    (folder / "README.md").rename(folder / "docs/index.md")
    edit(LIMITS, "MAX_UPLOAD_MB = 100\n", "")
    write({"src/sizes.py": "MAX_UPLOAD_MB = 100\nMAX_DOWNLOAD_MB = 900\n"}, "vault")
    write({"settings.toml": "\ufeff" + FILES["settings.toml"].replace("\n", "\r\n")}, "vault")
    assert found(project) == []

    edit("docs/rules.md", "14", "7")
    [finding] = project.check().findings
    assert (finding.file, finding.line, finding.new.source) == ("docs/index.md", 7, "docs/rules.md")


def test_a_copy_elsewhere_does_not_hide_a_change_or_a_deletion(offline, write, edit):
    write(FILES | {"old/policy.md": FILES[POLICY] + "\nOld.\n"}, "vault")
    offline.add(offline.path, embed=False)
    offline.pins.settle("README.md", Choice(5, [f"{LIMITS}:1"]), Choice(7, [f"{POLICY}:5"]))
    shutil.copy(offline.path / LIMITS, offline.path / "src/limits_before.py")
    edit(LIMITS, "= 100", "= 250")
    (offline.path / POLICY).unlink()
    assert found(offline) == [("stale", UPLOADS), ("stale", BACKUPS)]


def test_check_can_be_limited_to_what_some_files_affect(project, edit):
    edit(LIMITS, "= 100", "= 250")
    (project.path / POLICY).unlink()
    assert found(project, LIMITS) == [("stale", UPLOADS)]
    assert found(project, "docs") == [("stale", BACKUPS)]
    assert found(project, "settings.toml") == []
    assert len(found(project, "README.md")) == 2


def test_a_report_fails_on_the_line_whose_cell_changed(offline, write):
    def figures(north):
        return samples.xlsx({"Sales": [["Region", "Units"], ["North", north], ["South", 75]]})

    report = "# Report\n\nThe audit found no faults.\n\nSouth sold 75 units.\n\nNorth sold 120.\n"
    audit = samples.pdf(["The audit found no faults."])
    write({"report.md": report, "audit.pdf": audit, "sales.xlsx": figures(120)}, "vault")
    offline.add(offline.path, embed=False)
    offline.pins.pin("report.md")
    rows = offline.read("vault/sales.xlsx").text.split("\n")
    for line, region in ((5, "South"), (7, "North")):
        [row] = [number for number, text in enumerate(rows, 1) if region in text]
        offline.pins.settle("report.md", Choice(line, [f"sales.xlsx:{row}"]))
    assert found(offline) == []

    write({"sales.xlsx": figures(210)}, "vault")
    [finding] = offline.check().findings
    assert (finding.file, finding.line) == ("report.md", 7)
    assert ("120" in finding.old.quote, "210" in finding.new.quote) == (True, True)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[[file]]", "<<<<<<< HEAD\n[[file]]", "merge conflict, from line 4"),
        ("format = 1", "format = 2", "has format 2"),
        ("format = 1", "", "'format' is missing"),
        ('state = "pinned"', 'state = "pinned', "is damaged"),
        ('lines = "1"', "lines = 1", "is damaged"),
        ("format = 1", "format = 1\n" + "a.'#'." * 6 + "a = 1", "too many parts"),
        (f'path = "{LIMITS}"', 'path = "../outside.py"', "no path inside"),
    ],
)
def test_a_damaged_lock_is_named_and_left_as_it_is(project, edit, old, new, cause):
    edit("citevault.lock", old, new)
    damaged = lock_of(project)
    for act in (project.check, project.pins.pin):
        with pytest.raises(CitevaultError, match=cause):
            act()
    assert lock_of(project) == damaged
    assert "were not checked" in " ".join(project.search("uploads", mode="keyword").warnings)


def test_dotted_words_in_a_quote_or_a_comment_do_not_damage_the_lock(project, write, edit):
    dotted = "a." * 12
    write({"src/chain.py": f'NAME = "\\"{dotted}"\n'}, "vault")
    project.pins.settle("README.md", Choice(5, ["src/chain.py:1"]))
    edit("citevault.lock", "format = 1", f"format = 1  # it's {dotted}")
    assert lock_of(project).count(dotted) == 2
    assert found(project) == []

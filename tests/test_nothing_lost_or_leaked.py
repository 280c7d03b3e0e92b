"""A seeded walk through ordinary use, with a unique word in every file, memory and hand edit.

After each step, what was purged is in no file or table of the vault, what was removed reaches no
agent, and every other word is still there.
"""

import os
import random
import shutil
import string
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from databases import VARIABLE, another_database, dump
from kitchen import claim, publish

from citevault import CitevaultError, Quote, Vault
from citevault.access import agent
from citevault.vault import acting

STEPS = 30
NAMES = ("Untitled.md", "plan.md", "todo.md", "hr/pay.md", "hr/plan.md", "trip/Untitled.md")


@dataclass
class Note:
    path: Path
    """Within the notes' folder."""
    cited_line: str
    """The one line that memories and pages may cite, and which then stays visible."""
    words: list[str]
    state: str = "in"
    digests: set[tuple[str, str]] = field(default_factory=set)
    memory: str | None = None
    page: Path | None = None


class Use:
    def __init__(self, folder, seed):
        self.random, self.folder = random.Random(seed), folder
        self.notes, self.memories, self.hand_edits = [], {}, []
        self.purged_memories = []
        (folder / "notes").mkdir(parents=True)
        (folder / "notes" / "keep.md").write_text("It keeps the folder from being empty.")
        (folder / "citevault.toml").write_text('[encoders]\ndownload = false\nfolder = "none"')
        self.vault = Vault.open(folder)
        for _ in range(3):
            self.create()
        self.vault.add(folder / "notes", embed=False)

    def word(self):
        return "".join(self.random.choices(string.ascii_lowercase, k=11)) + "x"

    def line(self, first):
        return f"{first.title()} {' '.join(self.word()[:6] for _ in range(7))}."

    def file(self, note):
        return self.folder / "notes" / note.path

    def pick(self, *states):
        among = [note for note in self.notes if note.state in states]
        return self.random.choice(among) if among else None

    def free_name(self):
        names = [*NAMES, f"{self.word()[:5]}.md"]
        return Path(
            self.random.choice([n for n in names if not (self.folder / "notes" / n).exists()])
        )

    def create(self, path=None):
        note = Note(path or self.free_name(), self.line(self.word()), [self.word()])
        lines = [note.cited_line, self.line(note.words[0]), *(self.line("The") for _ in range(4))]
        self.file(note).parent.mkdir(exist_ok=True)
        self.file(note).write_text("\n\n".join(lines) + "\n")
        self.notes.append(note)

    def edit(self, note=None):
        if note := note or self.pick("in", "removed", "purged"):
            note.words.append(self.word())
            with self.file(note).open("a") as file:
                file.write(f"\n{self.line(note.words[-1])}\n")

    def rename(self):
        if not (note := self.pick("in", "removed", "purged")):
            return
        old, before, note.path = note.path, self.file(note), self.free_name()
        self.file(note).parent.mkdir(exist_ok=True)
        before.rename(self.file(note))
        if self.random.random() < 0.5:
            self.edit(note)
        if self.random.random() < 0.5:
            self.create(old)

    def rename_folder(self):
        folders = sorted({note.path.parts[0] for note in self.notes if len(note.path.parts) > 1})
        if folders:
            old, new = self.random.choice(folders), self.word()[:5]
            (self.folder / "notes" / old).rename(self.folder / "notes" / new)
            for note in self.notes:
                if note.path.parts[0] == old:
                    note.path = Path(new, note.path.name)

    def remove(self):
        if note := self.pick("in"):
            self.vault.remove(f"notes/{note.path}")
            note.state = "removed"

    def purge(self):
        if note := self.pick("in", "removed"):
            self.vault.remove(f"notes/{note.path}", purge=True)
            note.state = "purged"

    def take_back(self):
        if note := self.pick("removed"):
            self.vault.add(self.file(note), embed=False)
            note.state = "in"

    def remember(self):
        word = self.word()
        self.memories[word] = self.vault.memory.remember(self.line(word), approve=True).id

    def purge_memory(self):
        if self.memories:
            word = self.random.choice(sorted(self.memories))
            self.vault.memory.forget(self.memories.pop(word), purge=True)
            self.purged_memories.append(word)

    def cite(self):
        note = self.pick("in")
        if note and not note.page:
            name, line = f"notes/{note.path}", note.cited_line
            cited = [Quote(name, line)]
            note.memory = self.vault.memory.remember(line, citations=cited, approve=True).id
            page = publish(self.vault, f"Page {self.word()[:6]}", claim(line, name))
            note.page = page.relative_to(self.folder)

    def edit_page(self):
        if pages := [note.page for note in self.notes if note.page]:
            file, words = self.folder / self.random.choice(pages), [self.word(), self.word()]
            text = file.read_text().replace("---\n", f"---\n{words[0]}: mine\n", 1)
            heading = next(line for line in text.split("\n") if line.startswith("# "))
            file.write_text(text.replace(heading, f"{heading}\n\n{self.line(words[1])}", 1))
            self.hand_edits += words

    def copy_vault(self):
        self.vault.close()
        original, self.folder = self.folder, self.folder.with_name(self.word())
        if os.environ[VARIABLE] or self.random.random() < 0.5:  # a copy would share PostgreSQL
            original.rename(self.folder)
        else:
            shutil.copytree(original, self.folder)
        self.edit()
        self.vault = Vault.open(self.folder)

    def drop_database(self):
        self.vault.close()
        shutil.rmtree(self.folder / ".citevault")
        another_database()
        self.vault = Vault.open(self.folder)

    def found(self, vault, word):
        return [hit.source for hit in vault.search(word, mode="keyword").hits]

    def check(self):
        self.vault.sync(embed=False)
        files = [file for file in self.folder.rglob("*") if file.is_file()]
        own = [file for file in files if not file.is_relative_to(self.folder / "notes")]
        kept = b"".join(file.read_bytes() for file in own) + repr(dump(self.vault)).encode()
        kept = kept.lower().decode(errors="replace")
        scribe = acting(self.vault, agent("scribe"))
        for note in self.notes:
            name, cited_word = f"notes/{note.path}", note.cited_line.split()[0].lower()
            if note.state == "purged":
                assert [word for word in (*note.words, cited_word) if word in kept] == []
                continue
            if note.memory:
                assert f"memory/{note.memory}" in self.found(self.vault, cited_word)
                assert note.cited_line in (self.folder / note.page).read_text()
            if note.state == "in":
                assert [self.found(scribe, word) for word in note.words] == [[name]] * len(
                    note.words
                )
                note.digests.add((name, self.vault.read(name).digest))
                continue
            assert [word for word in note.words if self.found(scribe, word)] == []
            for then, digest in note.digests:
                with pytest.raises(CitevaultError):
                    scribe.read(then, digest=digest)
        assert [word for word in self.purged_memories if word in kept] == []
        for word, memory in self.memories.items():
            assert self.found(scribe, word) == [f"memory/{memory}"]
        pages = "".join(file.read_text() for file in (self.folder / "wiki").rglob("*.md")).lower()
        assert [word for word in self.hand_edits if word not in pages] == []


ACTIONS = (
    "create",
    "edit",
    "rename",
    "rename",
    "rename_folder",
    "remove",
    "purge",
    "take_back",
    "remember",
    "purge_memory",
    "cite",
    "cite",
    "edit_page",
    "copy_vault",
    "drop_database",
)


@pytest.mark.parametrize("seed", range(int(os.environ.get("CITEVAULT_TEST_SEEDS", "4"))))
def test_no_order_of_ordinary_steps_loses_or_leaks_a_word(tmp_path, seed):
    use = Use(tmp_path / "project", seed)
    try:
        for _ in range(STEPS):
            action = use.random.choice(ACTIONS)
            print(action)  # pytest shows the steps of a walk that fails
            getattr(use, action)()
            use.check()
    finally:
        use.vault.close()

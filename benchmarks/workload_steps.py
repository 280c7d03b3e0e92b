"""The commands that write. Each step brings new work, and says what its reply promises."""

import itertools
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from publishing import NAMES, note
from workload_agent import work_on_a_case
from workload_promises import Promise, broken

from citevault import ProposedClaim, Quote, Vault
from citevault.evidence.source import digest_of

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import casework
import letters
import samples

COMMANDS = (
    "add",
    "embed",
    "compile",
    "approve",
    "remember",
    "investigate",
    "agent",
    "formats",
    "pin",
    "check",
    "conflicts",
    "dismiss",
    "purge",
)
"""Each is a method of `Steps`."""
NOTES = 4
"""For each `add`."""


def printed(process: subprocess.Popen) -> Iterator[dict]:
    output = process.stdout.read()
    if output.endswith(b"\n"):
        yield json.loads(output)


@dataclass(frozen=True, kw_only=True)
class Step:
    command: str
    arguments: list[str]
    promises: Callable[[dict], set[Promise]] = lambda reply: set()
    is_success: Callable[[dict], bool] = lambda reply: True
    """Asked of its last reply, if that is no error."""
    is_done: Callable[[Vault], bool] = lambda vault: True
    """Whether it did what an interrupted run had left, though its reply does not list that."""
    talk: Callable[[subprocess.Popen], Iterator[dict]] = printed


class Steps:
    def __init__(self, scratch: Path, vault: Path) -> None:
        self._scratch = scratch
        self._vault = vault
        self._notes = self._memories = 0
        self._quoted = itertools.cycle([True, False])
        self._names = reversed(NAMES)  # the notes take theirs from the other end

    def next(self, command: str) -> Step:
        return getattr(self, command)()

    def add(self) -> Step:
        numbers = range(self._notes, self._notes + NOTES)
        self._notes += NOTES
        folder = f"notes{numbers[0]}"
        promises = set()
        for at in numbers:
            source = self._write(f"{folder}/{NAMES[at]}.md", note(at).encode())
            promises |= {("version", source, digest_of(note(at))), ("found", source, NAMES[at])}
        return _adding("add", folder, promises)

    def formats(self) -> Step:
        name = next(self._names)
        mail, attached, office, export = (f"{name}{letter}" for letter in "abcd")
        chat = {"name": "Trip", "chat_messages": [{"sender": "human", "text": f"Try {export}."}]}
        stock = samples.xlsx({"Stock": [["Tea", "Tins"], [attached, 4]]})
        files = {
            "shed.eml": letters.letter(f"The key is at {mail}.", files={"stock.xlsx": stock}),
            "minutes.docx": samples.docx(["# Minutes", f"We met at {office}."]),
            "chats.zip": samples.zipped({"conversations.json": json.dumps([chat])}),
        }
        for file, data in files.items():
            self._write(f"{name}/{file}", data)
        words = {
            "shed.eml": mail,
            "shed.eml/stock.xlsx": attached,
            "minutes.docx": office,
            "chats.zip": export,
        }
        promises = set()
        for file, word in words.items():
            promises |= {("source", f"{name}/{file}"), ("found", f"{name}/{file}", word)}
        return _adding("formats", name, promises)

    def embed(self) -> Step:
        return Step(
            command="embed",
            arguments=["sync"],
            is_success=_no_file_failed,
            is_done=lambda vault: not vault.status().pending_vectors,
        )

    def compile(self) -> Step:
        """Quoted and written pages by turns. A later run may replace a draft, but not drop it."""
        is_quoted = next(self._quoted)
        wanted = {("drafted", name) for name in NAMES[: self._notes]}
        return Step(
            command="compile --quote" if is_quoted else "compile",
            arguments=["compile", "--limit", "1000", *(["--quote"] if is_quoted else [])],
            promises=lambda reply: {("drafted", draft["title"]) for draft in reply["drafts"]},
            is_success=lambda reply: not reply["failed"],
            is_done=lambda vault: not broken(vault, wanted),
        )

    def approve(self) -> Step:
        wanted = {("published", f"wiki/self/{name}.md") for name in NAMES[: self._notes]}
        return Step(
            command="approve",
            arguments=["review", "approve", "--all"],
            promises=lambda reply: {("published", page["path"]) for page in reply["published"]},
            is_done=lambda vault: not broken(vault, wanted),
        )

    def remember(self) -> Step:
        name = next(self._names)
        self._memories += 1
        return Step(
            command="remember",
            arguments=["remember", f"{name} keeps bees.", "--project", name, "--approve"],
            promises=lambda reply: {("memory", reply["id"])} if _is_approved(reply) else set(),
            is_success=_is_approved,
            is_done=lambda vault: vault.status().memories == self._memories,
        )

    def investigate(self) -> Step:
        return Step(
            command="investigate",
            arguments=["investigate", casework.QUESTION, "--source", "dome.py"],
            promises=lambda reply: {("case", reply["case"], reply["status"])},
            is_success=lambda reply: reply["disposition"] == "accepted",
        )

    def agent(self) -> Step:
        def promises(reply: dict) -> set[Promise]:
            made = set()
            if "submitted" in reply:
                made.add(("answer", reply["submitted"], json.dumps(reply["output"])))
            if case := reply.get("result"):
                made.add(("case", case["case"], case["status"]))
            return made

        return Step(
            command="agent",
            arguments=["mcp", "--as", next(self._names).lower(), "--config", "agent.toml"],
            promises=promises,
            is_success=lambda reply: reply.get("result", {}).get("disposition") == "accepted",
            talk=work_on_a_case,
        )

    def pin(self) -> Step:
        name = next(self._names)
        guide, statement = self._guide(name)
        return Step(
            command="pin",
            arguments=["pin", str(guide)],
            promises=lambda reply: {("pin", guide.name, statement)},
            is_success=lambda reply: [each["state"] for each in reply["statements"]] == ["pinned"],
        )

    def check(self) -> Step:
        """A pinned statement's evidence changes, so there is something to sync and to find."""
        name = next(self._names)
        guide, statement = self._guide(name)
        with Vault.open(self._vault) as vault:
            vault.pins.pin(guide)
        changed = statement.replace("Monday", "Thursday")
        source = self._write(f"{name}/hours.md", changed.encode())
        return Step(
            command="check",
            arguments=["check"],
            promises=lambda reply: {
                ("stale", guide.name, statement),
                ("version", source, digest_of(changed)),
            },
            is_success=lambda reply: any(each["claim"] == statement for each in reply["findings"]),
        )

    def conflicts(self) -> Step:
        name = self._two_that_disagree()
        return Step(
            command="conflicts",
            arguments=["conflicts", "--path", name],
            promises=lambda reply: {("conflict", each["id"]) for each in reply["findings"]},
            is_success=lambda reply: bool(reply["findings"]),
        )

    def dismiss(self) -> Step:
        name = self._two_that_disagree()
        with Vault.open(self._vault) as vault:
            conflict = vault.conflicts.find(path=name).findings[0].id
        return Step(
            command="dismiss",
            arguments=["conflicts", "--dismiss", conflict],
            promises=lambda reply: {("dismissed", conflict)},
        )

    def purge(self) -> Step:
        """The text is in a source, in the index and in a published page."""
        name = next(self._names)
        word = f"q{name.lower()}q"  # in the form that the index keeps too
        sentence = f"The gate opens to the word {word}."
        source = self._added(f"{name}/gate.md", sentence)
        with Vault.open(self._vault) as vault:
            claim = ProposedClaim(sentence, [Quote(source, sentence)])
            vault.review.approve(vault.wiki.propose(f"Gate of {name}", [claim]).id)
            assert broken(vault, {("purged", word)})
        return Step(
            command="purge",
            arguments=["remove", source, "--purge"],
            promises=lambda reply: {("purged", word)},
        )

    def _guide(self, name: str) -> tuple[Path, str]:
        """Write a file to pin, with one statement, and add a source that bears it out."""
        statement = f"The {name} depot opens on Monday."
        self._added(f"{name}/hours.md", statement)
        guide = self._vault / f"{name}.md"
        guide.write_text(f"# Guide\n\n{statement}\n", encoding="utf-8")
        return guide, statement

    def _two_that_disagree(self) -> str:
        name = next(self._names)
        self._write(f"{name}/survey.md", f"The {name} reservoir is 12 metres deep.".encode())
        self._added(f"{name}/leaflet.md", f"The {name} reservoir is 19 metres deep.")
        return name

    def _added(self, source: str, text: str) -> str:
        self._write(source, text.encode())
        with Vault.open(self._vault) as vault:
            vault.add((self._scratch / source).parent, embed=False)
        return source

    def _write(self, source: str, data: bytes) -> str:
        file = self._scratch / source
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(data)
        return source


def _adding(command: str, folder: str, promises: set[Promise]) -> Step:
    return Step(
        command=command,
        arguments=["add", folder, "--no-embed"],
        promises=lambda reply: promises if _no_file_failed(reply) else set(),
        is_success=_no_file_failed,
    )


def _no_file_failed(reply: dict) -> bool:
    return all(file["status"] != "failed" for file in reply["files"])


def _is_approved(memory: dict) -> bool:
    return memory["state"] != "proposed"

"""Six commands that write, run as real processes, and a record of what they acknowledged."""

import json
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from publishing import NAMES, note

from citevault import Vault
from citevault.evidence.source import digest_of

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import casework
from model_server import ModelServer

COMMANDS = ("add", "embed", "compile", "approve", "remember", "investigate")
NOTES = 4
"""For each `add`."""
CALL_SECONDS = 0.03


def script(request):
    """Play the model. It takes a moment, so that a fault can fall within a call."""
    time.sleep(CALL_SECONDS)
    fields = [*request.body["response_format"]["json_schema"]["schema"]["properties"]]
    if "conclusion" in fields:
        return casework.candidate()
    if "disposition" in fields:
        return casework.verdict()
    if fields != ["sections"]:
        return {field: [] for field in fields}
    quote = re.findall(r"\d+\| ([^#\n]+\.)", request.material)[0]
    return {"sections": [{"heading": "About", "claims": [request.claim(quote, quote)]}]}


@dataclass(frozen=True)
class Step:
    command: str
    arguments: tuple[str, ...]


class Workload:
    def __init__(self, scratch: Path, vault: Path, server: ModelServer) -> None:
        self.scratch = scratch
        self.vault = vault
        self.acknowledged: set[tuple[str, ...]] = set()
        self._notes = self._memories = 0
        server.script = script
        vault.mkdir()
        settings = f"[cases]\nat_once = 8\n{server.settings()}"
        (vault / "citevault.toml").write_text(settings, encoding="utf-8")
        (scratch / "dome.py").write_text(casework.CODE, encoding="utf-8")

    def next(self, command: str) -> Step:
        """Return a step that runs the command. In the usual order, each has new work to do."""
        match command:
            case "add":
                arguments = ("add", self._new_notes(), "--no-embed")
            case "embed":
                arguments = ("sync",)
            case "compile":  # quoted and written pages by turns
                arguments = ("compile", "--limit", "1000")
                if self._notes // NOTES % 2:
                    arguments += ("--quote",)
            case "approve":
                arguments = ("review", "approve", "--all")
            case "remember":
                self._memories += 1
                name = NAMES[-self._memories]
                arguments = ("remember", f"{name} keeps bees.", "--project", name, "--approve")
            case _:
                arguments = ("investigate", casework.QUESTION, "--source", "dome.py")
        return Step(command, arguments)

    def start(self, step: Step, **options) -> subprocess.Popen:
        program = [sys.executable, "-m", "citevault", "--json", "--vault", self.vault]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        return subprocess.Popen([*program, *step.arguments], cwd=self.scratch, **pipes, **options)

    def reply(self, step: Step, process: subprocess.Popen) -> dict | None:
        """Wait for the reply. What it printed counts as acknowledged, however it ended."""
        output = process.communicate()[0]
        reply = json.loads(output) if output.endswith(b"\n") else None
        if reply and "error" not in reply:
            self.acknowledged |= self._promises(step, reply)
        return reply

    def complete(self, step: Step) -> list[str]:
        """Run it undisturbed, as a person would after a fault. Returns what went wrong."""
        with Vault.open(self.vault) as vault:
            for case in vault.cases.list().cases:
                if case.holds_slot:
                    vault.cases.release(case.case, "The scripted model has stopped.")
        process = self.start(step)
        reply = self.reply(step, process)
        if process.returncode:
            return [f"{step.command} exited with {process.returncode}: {reply}"]
        with Vault.open(self.vault) as vault:
            undone = [] if self._is_done(vault, step) else [f"{step.command} left work undone"]
        return undone + self.faults()

    def faults(self) -> list[str]:
        with Vault.open(self.vault) as vault:
            lost = [f"lost: {promise}" for promise in self.acknowledged - _held(vault)]
            problems = [f"doctor: {problem}" for problem in vault.doctor().problems]
        return lost + problems + [f"left behind: {file}" for file in self.vault.rglob("*.tmp")]

    def _new_notes(self) -> str:
        folder = self.scratch / f"notes{self._notes}"
        folder.mkdir()
        for at in range(self._notes, self._notes + NOTES):
            (folder / f"{NAMES[at]}.md").write_text(note(at), encoding="utf-8")
        self._notes += NOTES
        return folder.name

    def _promises(self, step: Step, reply: dict) -> set[tuple[str, ...]]:
        match step.command:
            case "add" | "embed":
                names = [file["source"] for file in reply["files"] if file["status"] != "failed"]
                texts = ((self.scratch / name).read_text(encoding="utf-8") for name in names)
                return {("source", n, digest_of(t)) for n, t in zip(names, texts, strict=True)}
            case "compile":  # a later compile may replace a draft, but not drop its subject
                return {("drafted", draft["title"]) for draft in reply["drafts"]}
            case "approve":
                return {("published", page["path"]) for page in reply["published"]}
            case "remember":
                return {("memory", reply["id"])} if reply["state"] != "proposed" else set()
        return {("case", reply["case"], reply["status"])}

    def _is_done(self, vault: Vault, step: Step) -> bool:
        held = _held(vault)
        match step.command:
            case "add":
                return vault.status().counts.get("indexed") == self._notes
            case "embed":
                return not vault.status().pending_vectors
            case "compile":
                return {("drafted", name) for name in NAMES[: self._notes]} <= held
            case "approve":
                return {("published", f"wiki/self/{n}.md") for n in NAMES[: self._notes]} <= held
            case "remember":
                return vault.status().memories == self._memories
        return vault.cases.list().cases[0].disposition == "accepted"


def _held(vault: Vault) -> set[tuple[str, ...]]:
    pages = vault.wiki.pages().pages
    return {
        *(("source", file.source, file.digest) for file in vault.status().files),
        *(("drafted", one.title) for one in [*pages, *vault.review.items().items]),
        *(("published", page.path) for page in pages if (vault.path / page.path).is_file()),
        *(("memory", memory.id) for memory in vault.memory.list().memories),
        *(("case", case.case, case.status) for case in vault.cases.list(limit=1000).cases),
    }

"""Run the commands of `workload_steps` as real processes, and check what they acknowledged."""

import json
import re
import subprocess
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from workload_promises import Promise, broken
from workload_steps import Step, Steps

from citevault import Vault

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import casework
from model_server import ModelServer

CALL_SECONDS = 0.03
# The entailment model writes nothing, and loading it would take most of the time.
SETTINGS = 'watch.enabled = false\ncases.at_once = 8\nencoders.entail = "./no-model"\n'
AGENT_AS_MODEL = '[models.default]\napi = "agent"\n'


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
class Run:
    step: Step
    process: subprocess.Popen
    replies: list[dict]
    """Those that have come so far."""
    listening: Future[None]


@dataclass(frozen=True)
class Outcome:
    succeeded: bool
    said: str


class Workload:
    def __init__(self, scratch: Path, vault: Path, server: ModelServer) -> None:
        self.scratch = scratch
        self.vault = vault
        self.steps = Steps(scratch, vault)
        self.acknowledged: set[Promise] = set()
        server.script = script
        vault.mkdir()
        (vault / "citevault.toml").write_text(SETTINGS + server.settings(), encoding="utf-8")
        (scratch / "agent.toml").write_text(SETTINGS + AGENT_AS_MODEL, encoding="utf-8")
        (scratch / "dome.py").write_text(casework.CODE, encoding="utf-8")

    def start(self, step: Step, **options) -> Run:
        """Start it in a process group of its own, which any child that it starts will share."""
        process = subprocess.Popen(
            [sys.executable, "-m", "citevault", "--json", "--vault", self.vault, *step.arguments],
            cwd=self.scratch,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            process_group=0,
            **options,
        )
        replies = []
        listener = ThreadPoolExecutor(1)
        listening = listener.submit(replies.extend, step.talk(process))
        listener.shutdown(wait=False)
        return Run(step=step, process=process, replies=replies, listening=listening)

    def finish(self, run: Run) -> Outcome:
        """Wait for its end. What it printed counts as acknowledged, however it ended."""
        run.listening.result()
        complaints = run.process.communicate()[1].decode()
        for reply in run.replies:
            if "error" not in reply:
                self.acknowledged |= run.step.promises(reply)
        last = run.replies[-1] if run.replies else None
        succeeded = last is not None and "error" not in last and run.step.is_success(last)
        return Outcome(succeeded, f"{json.dumps(last)} {complaints[-1000:]}")

    def complete(self, step: Step) -> list[str]:
        """Run it undisturbed, as a person would after a fault. Returns what went wrong."""
        with Vault.open(self.vault) as vault:
            for case in vault.cases.list().cases:
                if case.holds_slot:
                    vault.cases.release(case.case, "The scripted model has stopped.")
        outcome = self.finish(self.start(step))
        if not outcome.succeeded:
            return [f"{step.command} failed: {outcome.said}"]
        undone = [] if self.is_done(step) else [f"{step.command} left work undone"]
        return undone + self.faults()

    def is_done(self, step: Step) -> bool:
        with Vault.open(self.vault) as vault:
            return step.is_done(vault)

    def faults(self) -> list[str]:
        with Vault.open(self.vault) as vault:
            problems = [f"doctor: {problem}" for problem in vault.doctor().problems]
            lost = [f"broken: {promise}" for promise in broken(vault, self.acknowledged)]
        return lost + problems + [f"left behind: {file}" for file in self.vault.rglob("*.tmp")]

"""Score a model on small patches and their tests, or with no argument time citevault's own share.

Usage: python benchmarks/investigations.py [CITEVAULT.TOML [--vault FOLDER]]

The truth of each case comes from running its test before and after its patch. To score agents, give
their roles `api = "agent"`, and connect them to the vault in FOLDER.
"""

import argparse
import difflib
import random
import statistics
import subprocess
import sys
import tempfile
import textwrap
import time
import tomllib
from collections import Counter
from pathlib import Path

from citevault import CaseRequest, SourceText, Vault

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "tests"))
import casework  # noqa: E402
from model_server import ModelServer  # noqa: E402

QUESTION = "Does the new test fail without this fix?"
CRITERIA = {"fails": "The test fails on the code as it was before the patch"}


def passes(code, test):
    program = f"{code}\n{test}\ntest_it()"
    return not subprocess.run([sys.executable, "-c", program], capture_output=True).returncode


def cases():
    """Yield each case's name, request and true conclusion."""
    for name, case in tomllib.loads((HERE / "patches.toml").read_text(encoding="utf-8")).items():
        before = case["code"]
        after = before.replace(*case["fix"])
        test = f"def test_it():\n{textwrap.indent(case['test'], '    ')}\n"
        if before == after or not passes(after, test):
            raise SystemExit(f"{name}: the patch changes nothing, or the test fails with it.")
        sides = (text.splitlines(keepends=True) for text in (before, after))
        patch = "".join(difflib.unified_diff(*sides, "a/app.py", "b/app.py"))
        sources = [SourceText("app.py.diff", patch), SourceText("test_app.py", test)]
        truth = "no" if passes(before, test) else "yes"
        yield name, CaseRequest(QUESTION, sources=sources, criteria=CRITERIA, public=True), truth


def score(config, folder):
    tally = Counter()
    # An agent remembers the earlier cases, and could learn the answers' pattern from their order.
    shuffled = list(cases())
    random.Random(0).shuffle(shuffled)
    with tempfile.TemporaryDirectory() as scratch:
        Vault.open(folder or scratch, create=True).close()
        with Vault.open(folder or scratch, config=config) as vault:
            for name, request, truth in shuffled:
                case = vault.cases.investigate(request)
                said = case.candidate.conclusion if case.candidate else None
                if said is None:
                    answer = "no"
                elif said == truth:
                    answer = "right"
                else:
                    answer = "wrong"
                reason = case.noncompletion
                ending = f"{reason.code} at the {reason.role}" if reason else case.disposition
                tally[f"{answer} candidate, {ending}"] += 1
                print(f"{name}: truth {truth}, candidate {said}, {ending}", flush=True)
                if case.holds_slot:
                    input("Its call may still be running. Press Enter once the server is idle.")
                    vault.cases.release(case.case, "The server was seen to be idle.")
    for outcome, count in tally.most_common():
        print(f"{count:3} {outcome}")


def overhead(what, settings):
    """Time cases against a scripted model. It answers at once, so all the time is citevault's."""
    place = {"source": "test_app.py", "start_line": 1, "end_line": 1, "quote": "test_it"}
    point = casework.point(**place) | {"criterion": "fails"}
    outputs = {
        "constructor": casework.candidate(claims=[point]),
        "verifier": casework.verdict(findings=[point | {"text": "The test is named test_it."}]),
    }
    with tempfile.TemporaryDirectory() as scratch, ModelServer() as server:
        casework.plays(server, **outputs)
        toml = settings + server.settings("ollama")
        Path(scratch, "citevault.toml").write_text(toml, encoding="utf-8")
        times = []
        with Vault.open(scratch) as vault:
            for _, request, _ in cases():
                began = time.perf_counter()
                case = vault.cases.investigate(request)
                times.append(1000 * (time.perf_counter() - began))
                assert case.verdict, case.noncompletion
    median, later = statistics.median(times), max(times[1:])
    print(f"{what}: median {median:.0f} ms, first {times[0]:.0f}, slowest other {later:.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", nargs="?", type=Path, help="settings that name your models")
    parser.add_argument("--vault", type=Path, help="keep the cases in this vault")
    arguments = parser.parse_args()
    if arguments.config:
        score(arguments.config, arguments.vault)
    else:
        overhead("without the checker", 'encoders = { download = false, folder = "none" }\n')
        overhead("with the checker", "")


if __name__ == "__main__":
    main()

"""How many of a capable writer's true claims reach an answer, and how many of its false ones.

The writer and the reviewer are replayed from written_replies.json. With `--record FOLDER`, each
request that has no recording goes to FOLDER/writer or FOLDER/reviewer, all at once, and says how to
reply. A request's file is deleted once its reply is accepted; a refused one gets an error file.
The reviewer must be a model that has seen nothing but its own requests.
"""

import argparse
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from datasets import share
from replay_server import ReplayServer, words

from citevault import Answer, Claim, Vault

HERE = Path(__file__).parent
FOLDERS = [HERE / "handbook", HERE / "workshop", HERE.parent / "examples" / "observatory"]
SETTINGS = """
[models.default]
api = "openai"
url = "{url}"
name = "recorded"
context = 32000
concurrency = {concurrency}

[queue]
chat_seconds = 86400
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", type=Path, metavar="FOLDER")
    parser.add_argument("--replies", type=Path, default=HERE / "written_replies.json")
    parser.add_argument("--no-reviewer", action="store_true", help="Measure the checker alone.")
    options = parser.parse_args()
    if not options.record and not options.replies.exists():
        parser.error(f"{options.replies} does not exist. Make it with --record.")
    questions = (HERE / "written_questions.txt").read_text("utf-8").splitlines()
    reviewer = False if options.no_reviewer else None
    server = ReplayServer(options.replies, options.record)
    with tempfile.TemporaryDirectory() as scratch:
        settings = SETTINGS.format(url=server.url, concurrency=len(questions))
        Path(scratch, "citevault.toml").write_text(settings, "utf-8")
        with Vault.open(scratch) as vault:
            for folder in FOLDERS:
                vault.add(folder)
            with ThreadPoolExecutor(len(questions) if options.record else 1) as pool:
                answers = list(pool.map(lambda q: vault.ask(q, reviewer=reviewer), questions))
    report(dict(zip(questions, answers, strict=True)), server)


def report(answers: dict[str, Answer], server: ReplayServer) -> None:
    """Print each wrong outcome, and then the shares."""
    kept: dict[str, list[bool]] = {"true": [], "false": []}
    judges: dict[str, Counter[str | None]] = {"true": Counter(), "false": Counter()}
    for question, answer in answers.items():
        if not answer.model or question not in server.recorded:
            print(f"  not written: {question} {' '.join(answer.warnings)}")
            continue
        for written in server.recorded[question]["claims"]:
            truth = "false" if written["planted"] else "true"
            claim = _judged(answer, written["text"])
            holds = bool(claim and claim.holds)
            kept[truth].append(holds)
            if claim and holds:
                judges[truth][claim.judged_by] += 1
            if holds == written["planted"]:
                verdict = f"{claim.support} by {claim.judged_by}" if claim else "missing"
                reason = claim.reason if claim and claim.reason else ""
                print(f"  {truth}, {verdict}: {written['text']} {reason}")
    for truth, outcomes in kept.items():
        if outcomes:
            print(f"{truth} claims kept: {share(outcomes)}, by judge: {dict(judges[truth])}")
    if server.unrecorded:
        print(f"{len(server.unrecorded)} claims have no recorded verdict. Add them with --record.")


def _judged(answer: Answer, text: str) -> Claim | None:
    """Find a written claim in the answer. A quote that stands in for it may have the same words."""
    same = [claim for claim in answer.claims if words(claim.text) == words(text)]
    return min(same, key=lambda claim: claim.holds, default=None)


if __name__ == "__main__":
    main()

"""How many of a model's subtle inventions reach an answer, and how many true paraphrases do not.

A scripted server plays the model. Each of its claims gives a real quote from examples/.
"""

import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from datasets import records, share

from citevault import Vault

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "tests"))
from model_server import ModelServer  # noqa: E402


def main() -> None:
    shown: dict[str, list[bool]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch, ModelServer() as server:
        Path(scratch, "citevault.toml").write_text(server.settings(), encoding="utf-8")
        with Vault.open(scratch) as vault:
            vault.add(HERE.parent / "examples" / "observatory")
            for case in records(HERE / "inventions.jsonl"):
                for change, text in {"true": case["true"], **case["invented"]}.items():
                    server.writes((text, case["quote"]))
                    answer = vault.ask(case["true"], reviewer=False)
                    [claim] = [c for c in answer.claims if c.text == text]
                    shown[change].append(claim.holds)
                    if claim.holds != (change == "true"):
                        print(f"  {change}, {claim.support}: {text}")
    print(f"true paraphrases lost: {share([not held for held in shown.pop('true')])}")
    for change, outcomes in shown.items():
        print(f"changed {change} shown: {share(outcomes)}")
    print(f"all inventions shown: {share([held for o in shown.values() for held in o])}")


if __name__ == "__main__":
    main()

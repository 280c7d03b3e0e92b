"""How often `verify` skips a sentence that states nothing, and one that states something."""

from collections.abc import Iterable
from pathlib import Path

from datasets import data_folder, records, share

from citevault.checker.draft import read_draft, statements_in
from citevault.encoders import Encoders
from citevault.settings import EncoderSettings

HERE = Path(__file__).parent
# A text is never skipped whole, so each is put after a claim.
OPENING = "The hall has 40 seats.\n\n"


def report(name: str, encoders: Encoders, texts: Iterable[str], *, should_skip: bool) -> None:
    """Print the share of texts of which something is skipped, and those that go wrong."""
    outcomes = []
    for text in texts:
        skipped = read_draft(encoders, statements_in(OPENING + text)).skipped
        outcomes.append(bool(skipped))
        if bool(skipped) != should_skip:
            print(f"  {'skipped' if skipped else 'judged'}: {skipped[0].text if skipped else text}")
    print(f"{name}: skipped {share(outcomes)}")


def main() -> None:
    encoders = Encoders(EncoderSettings())
    for name in ("lfqa", "scifact-claims", "wice"):
        claims = dict.fromkeys(
            case["claim"] for case in records(data_folder() / name / "claims.jsonl")
        )
        report(name, encoders, claims, should_skip=False)
    for name in ("tuning", "held out"):
        cases = [case for case in records(HERE / "skipped_sentences.jsonl") if case["set"] == name]
        statements = [case["text"] for case in cases if case["states_something"]]
        report(f"{name}, statements like small talk", encoders, statements, should_skip=False)
        small_talk = [case["text"] for case in cases if not case["states_something"]]
        report(f"{name}, small talk", encoders, small_talk, should_skip=True)


if __name__ == "__main__":
    main()

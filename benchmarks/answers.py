"""Quoted answers on SQuAD: half the articles are in the vault, and all are asked about."""

from datasets import data_folder, records, share, vault_of

ANSWER_CHARS = 700


def main() -> None:
    folder = data_folder() / "squad2"
    passages = records(folder / "corpus.jsonl")
    titles = sorted({passage["title"] for passage in passages})[::2]
    inside = {
        passage["_id"]: f"# {passage['title']}\n\n{passage['text']}\n"
        for passage in passages
        if passage["title"] in titles
    }
    found, abstained = [], []
    with vault_of({f"{name}.md": text for name, text in inside.items()}) as vault:
        for question in records(folder / "questions.jsonl"):
            if not question["answerable"]:
                continue
            answer = vault.ask(question["question"])
            if question["passage_id"] in inside:
                text = " ".join(claim.text for claim in answer.claims)[:ANSWER_CHARS]
                found.append(any(gold["text"] in text for gold in question["answers"]))
            else:
                abstained.append(answer.status == "no_evidence")
    print(f"squad: answer found {share(found)}; abstention {share(abstained)}")


if __name__ == "__main__":
    main()

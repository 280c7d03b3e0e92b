"""Quoted answers: whether the answer is quoted, and whether `answered` means that it is there."""

import question_sets
from datasets import data_folder, share
from question_sets import QuestionSet

ANSWER_CHARS = 700


def measure_quotes(labelled: QuestionSet) -> None:
    """Print how often the answer comes early, and how often a foreign subject gets no quotes."""
    found = []
    abstained = []
    with labelled.vault as vault:
        for question in labelled.questions:
            answer = vault.ask(question.text)
            if question.answers:
                text = " ".join(claim.text for claim in answer.claims)[:ANSWER_CHARS]
                found.append(any(gold in text for gold in question.answers))
            else:
                abstained.append(answer.status == "no_evidence")
    print(f"{labelled.name}: answer found {share(found)}; abstention {share(abstained)}")


def measure_status(labelled: QuestionSet) -> None:
    """Print how well `answered` tells the questions that have an answer from those that do not."""
    precise = []
    recalled = []
    shown = []
    unearned = []
    with labelled.vault as vault:
        for question in labelled.questions:
            answer = vault.ask(question.text)
            is_answered = answer.status == "answered"
            is_right = is_answered and question.is_answered_first(answer)
            if is_answered:
                precise.append(is_right)
            if question.answers:
                recalled.append(is_right)
                shown.append(question.is_answered_by(answer.claims))
            else:
                unearned.append(is_answered)
    print(
        f"{labelled.name}: precision {share(precise)}; recall {share(recalled)};"
        f" answered with no answer {share(unearned)}; shown {share(shown)}"
    )


def main() -> None:
    data = data_folder()
    measure_quotes(question_sets.squad(data))
    for labelled in [question_sets.wikiqa(data), *question_sets.handbooks(data)]:
        measure_status(labelled)


if __name__ == "__main__":
    main()

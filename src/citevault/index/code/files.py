"""Choose the files in which to look for the answer to a question about code."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping

from citevault.evidence.terms import term_set
from citevault.index.code.forms import SHORTENED, forms_of
from citevault.index.code.question import CodeQuestion

# How many files are parsed.
FILES = 200
# Tests and documents repeat a question's words more than the code that decides it.
ASIDE_KEYWORDS = 0.5
_ASIDE_FOLDER = re.compile(r"(?:^|/)_*(test|spec|bench|example|fixture|vendor|doc)\w{0,5}/")
TEST_FILE = re.compile(r"(?:^|/)test_|[._](?:test|spec)\.|[a-z]Tests?\.")
_NOT_CODE = (".md", ".rst", ".txt", ".jsonl", ".csv", ".tsv", ".lock", ".log", ".svg")


def is_aside(file: str, question: CodeQuestion) -> bool:
    """Whether a file is a test, an example or a document, and the question is not about those."""
    if folder := _ASIDE_FOLDER.search(file):
        kind = folder[1]
        return not re.search(rf"\b{kind}(?:s|marks?|umentation)?\b", question.text.lower())
    if TEST_FILE.search(file):
        return "test" not in question.terms
    return file.lower().endswith(_NOT_CODE)


def likely_files(question: CodeQuestion, files: Mapping[str, str]) -> list[str]:
    """Choose the files that are worth parsing, by the rare terms that they have."""
    present = {file: term_set(f"{file} {text}") for file, text in files.items()}
    vocabulary = set().union(*present.values())
    scores: dict[str, float] = defaultdict(float)
    for term in question.terms:
        forms = forms_of(term, question, vocabulary)
        having = [file for file, terms in present.items() if not terms.isdisjoint(forms)]
        for file in having:
            share = 1 if term in present[file] else SHORTENED
            scores[file] += share * math.log(1 + len(files) / len(having))
    for file in scores:
        scores[file] *= ASIDE_KEYWORDS if is_aside(file, question) else 1
        scores[file] /= math.log(2000 + len(files[file]))  # a long file has every word somewhere
    return sorted(scores, key=lambda file: -scores[file])[:FILES]

"""Tell whether a passage uses a name as the subject's own text does, with no model."""

import math
import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from pathlib import PurePosixPath

from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.links import links_in, markdown_targets
from citevault.evidence.passage import Evidence
from citevault.evidence.terms import indexed, term_set
from citevault.wiki.compile.concepts_by_rule import source_name
from citevault.wiki.text import names

# A word is an ordinary one if more than this share of its uses inside sentences are in lower case.
ORDINARY = 0.3
_COMMON_TERMS = term_set(" ".join(FUNCTION_WORDS))
_INSIDE_SENTENCE = re.compile(r"[a-z,] ")
# Pronouns, auxiliaries and articles are closed classes, and all that marks a verb in English.
_BEFORE_VERB = re.compile(r"(?:\b(?:I|we|you|they|it|not|can|will|must|may|should)|n['’]t) $", re.I)
_BEFORE_MEANS = re.compile(r"\w (?:via|using|by|through) (?:an? |the )?$", re.I)
_BEFORE_NOUN = re.compile(r"\b(?:an?|the|its|their|your|each|every) $", re.I)
_AFTER_VERB = re.compile(r" (?:an?|the|its|their|your|both|any)\b")


class Vocabulary:
    """Compares texts by their words, of which those count most that few of the passages have."""

    def __init__(self, passages: Sequence[Evidence], known_as: Iterable[str]) -> None:
        self._ignored = _COMMON_TERMS | term_set(" ".join(known_as))
        self._having = Counter(term for each in passages for term in term_set(each.passage.text))
        self._total = len(passages)

    def vector(self, text: str) -> dict[str, float]:
        counts = Counter(term for term in indexed(text).split() if term not in self._ignored)
        weights = {
            term: (1 + math.log(count)) * math.log(1 + (self._total + 1) / (self._having[term] + 1))
            for term, count in counts.items()
        }
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}

    def likeness(self, text: str, vector: dict[str, float]) -> float:
        """The cosine of a text and a vector, from 0 to 1."""
        return sum(weight * vector.get(term, 0) for term, weight in self.vector(text).items())


def is_ordinary_word(title: str, passages: Sequence[Evidence]) -> bool:
    """Whether a title is one word that the sources also write in lower case, as "support"."""
    key = names.key(title)
    if " " in key:
        return False
    initials = [
        text[start]
        for text in (evidence.passage.text for evidence in passages[:60])
        for start, _, _ in names.occurrences(text, {key})
        if _INSIDE_SENTENCE.fullmatch(text[max(start - 2, 0) : start])
    ]
    return sum(map(str.islower, initials)) > ORDINARY * len(initials)


def is_verb_in(text: str, keys: Container[str]) -> bool:
    """Whether a text has the name as a verb, as in "We support it"."""
    return any(
        _BEFORE_VERB.search(text, max(start - 12, 0), start)
        or (
            _AFTER_VERB.match(text, end)
            and not _BEFORE_NOUN.search(text, max(start - 12, 0), start)
        )
        for start, end, _ in names.occurrences(text, keys)
    )


def is_means_in(heading: str, keys: Container[str]) -> bool:
    """Whether a heading has the name only as the means to something else, as in "Pay by card"."""
    found = names.occurrences(heading, keys)
    return all(_BEFORE_MEANS.search(heading, 0, start) for start, _, _ in found)


def is_index(path: PurePosixPath) -> bool:
    """Whether a file stands for its folder."""
    return path.stem.casefold() in ("readme", "index", "_index")


class Links:
    """The sources that some passages link to."""

    def __init__(self, passages: Iterable[Evidence]) -> None:
        self._order: dict[str, int] = {}  # by a note's folded name, or a source's name
        for evidence in passages:
            text = evidence.passage.text
            targets = [names.fold(link.name) for link in links_in(text)]
            for link in markdown_targets(text):
                targets += _names_of(link.path, evidence.source)
            for target in targets:
                self._order.setdefault(target, len(self._order))

    def __contains__(self, source: str) -> bool:
        return self.rank(source) is not None

    def rank(self, source: str) -> int | None:
        """How many other targets are linked to before a source. None if it is not linked to."""
        path = PurePosixPath(source)
        known_as = [source, names.fold(path.stem)]
        if is_index(path):
            known_as.append(str(path.parent))
        # A web address ends with a file's path inside the folder that was added.
        known_as += [f"://{name.partition('/')[2]}" for name in known_as if name.count("/") > 1]
        known_as.append(f"://{source}")
        return min((self._order[name] for name in known_as if name in self._order), default=None)


def _names_of(target: str, linking: str) -> list[str]:
    """The source that a link leads to or, for a web address, each ending of its path."""
    if "://" not in target:
        return [source_name(linking, target)]
    steps = target.rstrip("/").split("/")[3:]
    return [f"://{'/'.join(steps[at:])}" for at in range(len(steps))]

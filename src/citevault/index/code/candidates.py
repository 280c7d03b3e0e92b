"""Describe each definition in some files, in the ways that keywords and the models need."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from citevault.evidence.code.places import Place, module_name, places_in, without_remarks
from citevault.evidence.code.trees import grammar_of
from citevault.evidence.terms import indexed, term_set
from citevault.index.code.files import TEST_FILE

# A constant is described by this many places that name it in its file, and as many elsewhere.
USERS = 8
# How much a place's length counts against it in BM25.
LENGTH_SHARE = 0.6
# What a term counts for, against once in the text: in a name or path, and in what is only near.
IN_NAME = 1.5
NEARBY = 0.5
_IMPORT = re.compile(r"(?:from|import|use|package|#include|if TYPE_CHECKING)\b")
_WORD = re.compile(r"[^\W_]+")


class Candidate:
    """A place, with what else describes it: its file's opening comment, and a constant's uses."""

    def __init__(self, place: Place, about: str, users: Sequence[Place]) -> None:
        self.place = place
        self._about = about
        lines = (line for user in users for line in user.text.split("\n"))
        self._uses = "\n".join([line for line in lines if any(n in line for n in place.names)][:4])
        self.counts = Counter(indexed(f"{place.text} {self._uses}").split())
        self.length = self.counts.total()
        self.named = term_set(" ".join(place.names))
        self.in_path = term_set(" ".join([place.file, *place.owners]))
        self._purpose = " ".join(
            f"{_words(' '.join(user.names))}: {user.remarks[:150]}" for user in users[:2]
        )
        self.nearby = term_set(f"{about} {self._purpose}")
        self.terms = {*self.counts, *self.in_path, *self.nearby}

    def frequency(self, term: str, usual_length: float) -> float:
        length = max(self.length / usual_length, 0.5)
        frequency = self.counts[term] / (1 - LENGTH_SHARE + LENGTH_SHARE * length)
        for terms, weight in (
            (self.named, IN_NAME),
            (self.in_path, IN_NAME),
            (self.nearby, NEARBY),
        ):
            if term in terms:
                frequency += weight
        return frequency

    def summary(self) -> str:
        """Put it into a few words, for the embedder."""
        code = dict.fromkeys(_words(f"{without_remarks(self.place.text)} {self._uses}").split())
        summary = f"{self._title()}: {self.place.remarks[:200]} {' '.join(code)}"[:300]
        if self.place.kind == "value":
            return f"{summary} {self._about} {self._purpose}"[:400]
        return summary

    def headline(self) -> str:
        """Give its name and how its comment begins, which say what it does itself."""
        return f"{_words(' '.join(self.place.names))}: {self.place.remarks[:160]}"

    def module(self) -> str:
        """Give its file's name and opening comment."""
        path = PurePosixPath(self.place.file)
        return f"{_words(f'{path.parent.name} {path.stem}')}: {self._about[:120]}"

    def prose(self, terms: set[str]) -> str:
        """Put it into words for the reranker. Of a long one, take the lines with most terms."""
        code = f"{without_remarks(self.place.text)}\n{self._uses}"
        lines = [line for line in code.split("\n") if _WORD.search(line)]
        if sum(map(len, lines)) > 500:
            best = sorted(lines, key=lambda line: -len(terms & term_set(line)))[:8]
            lines = [line for line in lines if line in best]
        opening = f"{self._about.split('. ')[0][:120]} {self._title()}: {self.place.remarks[:400]}"
        return f"{opening} {'. '.join(map(_words, lines))[:500]} {self._purpose}".strip()

    def _title(self) -> str:
        path = PurePosixPath(self.place.file)
        name = " ".join([*self.place.owners, *self.place.names])
        return f"{_words(f'{path.parent.name} {path.stem}')}, {_words(name)}"


def _words(code: str) -> str:
    return " ".join(_WORD.findall(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", code))).lower()


def candidates_in(files: Mapping[str, str]) -> list[Candidate]:
    """List the places of the files, and give each constant the places that use it."""
    read = {file: _read(file, text) for file, text in files.items()}
    places = [place for _, in_file in read.values() for place in in_file]
    homes = Counter(name for place in places for name in place.names)
    constants = {name for place in places if place.kind == "value" for name in place.names}
    mentions = defaultdict(list)
    nearby = defaultdict(list)
    for place in places:
        for name in place.identifiers & constants:
            mentions[name].append(place)
            nearby[name, place.file].append(place)
    candidates = []
    for place in places:
        users = []
        for name in place.names if place.kind == "value" else ():
            users += [*nearby[name, place.file][:USERS], *mentions[name][:USERS]]
        others = [user for user in dict.fromkeys(users) if uses(user, place, homes)]
        candidates.append(Candidate(place, read[place.file][0], others))
    return candidates


def uses(user: Place, used: Place, homes: Counter[str]) -> bool:
    """Whether one place names another. `homes` counts the definitions of each name.

    From another file, only a constant counts, if it is unique or is written after its module.
    """
    names = user.identifiers.intersection(used.names)
    if user is used or not names:
        return False
    if user.file == used.file:
        return True
    if used.kind != "value" or TEST_FILE.search(user.file):
        return False
    module = module_name(used.file)
    return any(
        name.isupper() and (homes[name] == 1 or f"{module}.{name}" in user.text) for name in names
    )


def _read(file: str, text: str) -> tuple[str, list[Place]]:
    """Give a file's opening comment, and those of its places that may decide something."""
    places = places_in(file, text)
    if not places or not grammar_of(file):
        return "", places
    about = places[0].remarks[:200] if places[0].kind == "other" else ""
    # Imports and bare comments decide nothing.
    return about, [each for each in places if each.kind != "other" or _has_logic(each)] or places


def _has_logic(place: Place) -> bool:
    code = without_remarks(place.text).strip()
    return bool(code) and not _IMPORT.match(code)

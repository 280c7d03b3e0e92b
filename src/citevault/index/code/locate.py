"""Find the lines that answer a question: a name's assignment, uses or body, or the best places."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple, TypeVar

from citevault.encoders import Encoders
from citevault.errors import ModelUnavailable
from citevault.evidence.code.places import Place, module_name, outline
from citevault.evidence.code.structure import Definition, read_code
from citevault.evidence.code.trees import grammar_of
from citevault.evidence.code.usages import Role, Usage, usages
from citevault.evidence.terms import term_set
from citevault.index.code import ranking
from citevault.index.code.question import BOUNDS, READING, CodeQuestion

# How many of a name's definitions, assignments and uses are given. The rest are counted.
MOST_DEFINITIONS = 2
MOST_ASSIGNMENTS = 4
MOST_USES = 8
# The most lines of one definition, of an assignment, and of the whole answer.
DEFINITION_LINES = 40
ASSIGNMENT_LINES = 18
SCREEN_LINES = 57
# The best three places are given. More follow only while all have fewer lines than this.
LEAST_PLACES = 3
MOST_PLACES = 5
ENOUGH_LINES = 30
LISTED = 20
# Of this many places, those with only a few lines between them are read as one.
JOINED = 10
GAP_LINES = 6

_DOCSTRING = re.compile(r':\n\s*r?""".*?"""\n', re.DOTALL)

T = TypeVar("T")


class Stretch(NamedTuple):
    file: str
    first: int
    last: int


@dataclass(frozen=True, kw_only=True)
class Located:
    stretches: list[Stretch]
    """The answer, best first. Together they are about a screenful."""
    further: list[Stretch] = field(default_factory=list)
    is_exact: bool = False
    """Whether they are all that the question asks for, and not only the likeliest."""
    is_doubtful: bool = False
    """Whether they are only the closest, with no good sign that they answer."""
    notes: list[str] = field(default_factory=list)


class Locator:
    """Looks for one question's answer in LF texts, by file name.

    `prepare` is applied to a text before it is parsed, which most never are.
    """

    def __init__(
        self, question: CodeQuestion, files: Mapping[str, str], prepare: Callable[[str], str] = str
    ) -> None:
        self._question = question
        self._files = files
        self._prepare = prepare
        self._prepared: dict[str, str] = {}
        self._notes: list[str] = []

    def text(self, file: str) -> str:
        if file not in self._prepared:
            self._prepared[file] = self._prepare(self._files[file])
        return self._prepared[file]

    def locate(self, encoders: Encoders, *, only_lookups: bool = False) -> Located:
        """Look up the names that the question gives, and else rank every place against it."""
        question = self._question
        named = [each for name in question.names[:3] for each in self._about(name)]
        wants_lines = question.asks_where_set or question.asks_for_uses
        if named and (wants_lines or self._has_terms(named, set(question.other_terms) - READING)):
            return Located(stretches=_distinct(named), is_exact=True, notes=self._notes)
        if only_lookups and not wants_lines:
            return Located(stretches=named[:1], notes=self._notes)

        files = {file: self.text(file) for file in ranking.likely_files(question, self._files)}
        ranked = ranking.Ranking(question, files)
        order = self._in_order(ranked, encoders)
        places = list(order)
        lacks_name = any(map(question.is_surely_code, question.names))
        is_doubtful = not named and (lacks_name or not ranked.is_convincing(order))
        name = self._described(places[0]) if wants_lines and places else None
        # If other constants fit almost as well, they are shown beside it.
        if name and (only_lookups or question.asks_for_uses or not is_doubtful):
            described = self._about(name, home=places[0].file)
            return Located(stretches=_distinct(described), is_exact=True, notes=self._notes)
        if only_lookups:
            return Located(stretches=[])
        whole = [Stretch(place.file, place.first, place.last) for place in places]
        whole = _distinct([*named[:1], *whole])[:LISTED]
        whole = self._joined(whole)
        most = _share_of_screen(whole[:LEAST_PLACES])
        found = [self._part_of(each, most, ranked.rarity) for each in whole]
        count = LEAST_PLACES
        while count < MOST_PLACES and _size(found[: count + 1]) <= ENOUGH_LINES:
            count += 1
        return Located(
            stretches=found[:count],
            further=found[count:],
            is_doubtful=is_doubtful,
            notes=self._notes,
        )

    def _joined(self, ranked: list[Stretch]) -> list[Stretch]:
        """Join each of the best stretches to a better one right beside it, while all still fit."""
        joined: list[Stretch] = []
        for each in ranked[:JOINED]:
            for at, better in enumerate(joined[:LEAST_PLACES]):
                both = Stretch(
                    each.file, min(each.first, better.first), max(each.last, better.last)
                )
                added = _size([both]) - _size([better])
                is_beside = each.file == better.file and added - _size([each]) <= GAP_LINES
                fits = _size(joined[:LEAST_PLACES]) + added <= SCREEN_LINES
                if is_beside and fits and _size([both]) <= DEFINITION_LINES:
                    joined[at] = both
                    break
            else:
                joined.append(each)
        return _distinct([*joined, *ranked[JOINED:]])

    def _in_order(self, ranked: ranking.Ranking, encoders: Encoders) -> dict[Place, float]:
        if encoders.understands(self._question.text):
            try:
                return ranked.by_models(encoders)
            except ModelUnavailable as error:
                self._notes.append(f"Code was ranked by keywords alone. {error}")
        return ranked.by_keywords()

    def _described(self, place: Place) -> str | None:
        """Give the name in a place that the question describes, as "the restart limit" does."""
        if place.kind != "value" and not self._question.asks_for_uses:
            return None
        terms = set(self._question.terms)
        name = max(place.names, key=lambda name: len(terms & term_set(name)), default="")
        said = term_set(f"{name} {place.file} {place.remarks}")
        return name if terms & term_set(name) and terms - BOUNDS <= said else None

    def _has_terms(self, stretches: list[Stretch], terms: Collection[str]) -> bool:
        """Whether these lines, with what encloses them, leave none of the terms unaccounted for."""
        present = set()
        for file, first, last in stretches:
            code = read_code(file, self.text(file))
            around = [scope.label for scope in code.scopes(first, first)] if code else []
            lines = self.text(file).split("\n")[first - 1 : last]
            present |= term_set(" ".join([file, *around, *lines]))
        return present.issuperset(terms)

    def _about(self, name: str, home: str | None = None) -> list[Stretch]:
        """Find what the question asks of one name. `home` is the file that is known to set it."""
        question = self._question
        having = self._files_having(name, home)
        if len(having) > ranking.FILES:
            self._notes.append(f"{name} is in {len(having):,} files; {ranking.FILES} were read.")
        defined: list[tuple[str, Definition]] = []
        used: list[tuple[str, Usage]] = []
        for file in having[: ranking.FILES]:
            text = self.text(file)
            if code := read_code(file, text):
                defined += [(file, each) for each in code.definitions if each.name == name]
            used += [(file, usage) for usage in usages(file, text, name)]
        definitions = self._definitions(defined, home)
        if not question.asks_for_uses and not question.asks_where_set:
            return (
                self._module(name, is_defined=bool(defined))
                or definitions
                or self._undefined(name, used)
            )
        found = []
        if question.asks_where_set:
            assignments = _with_role(used, "sets") or (
                [] if defined else _with_role(used, "passes")
            )
            found = _distinct([*definitions, *assignments]) or _with_role(used, "declares")
            found = self._first(found, MOST_ASSIGNMENTS, f"set {name}")
            if not found and not question.asks_for_uses:
                return self._module(name, is_defined=False) or self._undefined(name, used)
        if question.asks_for_uses:
            uses = _with_role(used, "uses") or _with_role(used, "imports")
            if not definitions:  # such as a key or an environment variable
                uses = uses or _with_role(used, "quotes") or _with_role(used, "mentions")
            found += self._first(uses, MOST_USES, f"use {name}")
            if definitions and not uses:
                self._notes.append(f"No use of {name} was found.")
                return found or definitions[:1]
        return found

    def _files_having(self, name: str, home: str | None) -> list[str]:
        """List the files that have a name as a whole word, the likeliest to define it first."""
        word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
        having = [file for file, text in self._files.items() if name in text and word.search(text)]
        terms = set(self._question.terms)

        def unlikeliness(file: str) -> tuple[bool, bool, bool]:
            is_named = not terms.isdisjoint(term_set(PurePosixPath(file).stem))
            return file != home, ranking.is_aside(file, self._question), not is_named

        return sorted(having, key=unlikeliness)

    def _module(self, name: str, *, is_defined: bool) -> list[Stretch]:
        """Give the opening comment and the main definition of the file that has this name."""
        question = self._question
        files = [file for file in self._files if grammar_of(file) and module_name(file) == name]
        if is_defined and f"{name} module" not in question.text.replace("`", ""):
            files = [file for file in files if PurePosixPath(file).name in question.text]
        if not files:
            return []
        terms = set(question.terms)
        fits = {
            file: (not ranking.is_aside(file, question), len(terms & term_set(file)))
            for file in files
        }
        best = max(fits.values())
        chosen = [file for file in files if fits[file] == best]
        found = [
            Stretch(file, place.first, place.last)
            for file in self._first(chosen, MOST_DEFINITIONS, "have this name")
            for place in outline(file, self.text(file))
        ]
        weights = dict.fromkeys(question.other_terms, 1.0)
        return [self._part_of(each, _share_of_screen(found), weights) for each in found]

    def _undefined(self, name: str, used: list[tuple[str, Usage]]) -> list[Stretch]:
        """Find the lines that read a name with no definition, such as an environment variable."""
        if not self._question.is_surely_code(name):
            return []
        in_code = [each for each in used if not ranking.is_aside(each[0], self._question)] or used
        found = (
            _with_role(in_code, "quotes")
            or _with_role(in_code, "sets")
            or _with_role(in_code, "uses")
        )
        return [
            self._with_block(each) for each in self._first(found, MOST_ASSIGNMENTS, f"use {name}")
        ]

    def _with_block(self, line: Stretch) -> Stretch:
        """Add the block that a line opens, since that is what its condition decides."""
        code = read_code(line.file, self.text(line.file))
        scopes = code.scopes(line.first + 1, line.first + 1) if code else ()
        ends = [scope.last_line for scope in scopes if scope.line == line.first]
        return line._replace(last=min(max([line.last, *ends]), line.first + ASSIGNMENT_LINES - 1))

    def _definitions(self, found: list[tuple[str, Definition]], home: str | None) -> list[Stretch]:
        """Choose among a name's definitions: those with a body, in the class that was named."""
        terms = set(self._question.terms)

        def fit(file: str, each: Definition) -> tuple[bool, bool, int, bool, int]:
            lines = self.text(file).split("\n")[each.start_line - 1 : each.end_line]
            return (
                file == home,
                not each.is_stub,
                len(terms & term_set(" ".join(each.owners))),
                not ranking.is_aside(file, self._question),
                len(terms & term_set(" ".join([file, *lines]))),
            )

        best = max((fit(file, each) for file, each in found), default=None)
        chosen = [(file, each) for file, each in found if fit(file, each) == best]
        most = DEFINITION_LINES if len(chosen) == 1 else SCREEN_LINES // MOST_DEFINITIONS
        stretches = []
        for file, each in self._first(chosen, MOST_DEFINITIONS, "define it"):
            whole = Stretch(file, each.start_line, each.end_line)
            if self._question.asks_where_set or each.kind != "function":
                part = whole._replace(last=min(whole.last, each.line + ASSIGNMENT_LINES - 1))
            else:
                part = self._part_of(whole, most, dict.fromkeys(self._question.other_terms, 1.0))
                if part != whole:
                    self._notes.append(
                        f"All of {each.name} is in {file}:{whole.first}-{whole.last}."
                    )
            stretches.append(part)
        return stretches

    def _first(self, found: list[T], most: int, what: str) -> list[T]:
        if len(found) > most:
            self._notes.append(f"These are {most} of the {len(found):,} places that {what}.")
        return found[:most]

    def _part_of(self, whole: Stretch, most: int, weights: Mapping[str, float]) -> Stretch:
        """Shorten a long definition to the lines of its body that have most of the terms."""
        file, first, last = whole
        if last - first < most:
            return whole
        lines = self.text(file).split("\n")
        text = "\n".join(lines[first - 1 : last])
        # A default is often in the signature or a decorator, so those stay if one is asked for.
        if not self._question.asks_for_value and (docstring := _DOCSTRING.search(text)):
            first += text.count("\n", 0, docstring.end())
        code = read_code(file, self.text(file))
        terms = {n: term_set(lines[n - 1]) & weights.keys() for n in range(first, last + 1)}
        latest = max(first, last - most + 1)
        starts = [n for n in range(first + 1, latest) if not code or n in code.depths]

        def weight(start: int) -> float:
            found = [term for n in range(start, start + most) for term in terms.get(n, ())]
            # A term that comes again counts a little, so that the lines are centred on it.
            return sum(weights[term] * (1 + found.count(term) / 10) for term in sorted(set(found)))

        start = max([first, *starts, latest], key=weight)
        return Stretch(file, start, min(last, start + most - 1))


def _with_role(found: list[tuple[str, Usage]], role: Role) -> list[Stretch]:
    return [
        Stretch(file, usage.line, min(usage.last_line, usage.line + ASSIGNMENT_LINES - 1))
        for file, usage in found
        if usage.role == role
    ]


def _distinct(stretches: list[Stretch]) -> list[Stretch]:
    """Drop each stretch that overlaps an earlier one."""
    kept: list[Stretch] = []
    covered: set[tuple[str, int]] = set()
    for each in stretches:
        lines = {(each.file, line) for line in range(each.first, each.last + 1)}
        if lines.isdisjoint(covered):
            kept.append(each)
            covered |= lines
    return kept


def _share_of_screen(stretches: list[Stretch]) -> int:
    """Find how many lines each may have, so that together they fit the screen."""
    most = DEFINITION_LINES
    while sum(min(most, _size([each])) for each in stretches) > SCREEN_LINES:
        most -= 1
    return most


def _size(stretches: list[Stretch]) -> int:
    return sum(each.last - each.first + 1 for each in stretches)

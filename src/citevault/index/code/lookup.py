"""Look up a name that a question gives: its assignment, its uses, its body or its effects."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple, TypeVar

from citevault.evidence.code.places import module_name, outline
from citevault.evidence.code.structure import Definition, read_code
from citevault.evidence.code.structure import definitions as definitions_in
from citevault.evidence.code.trees import grammar_of
from citevault.evidence.code.usages import Role, Usage, usages
from citevault.evidence.terms import term_set
from citevault.index.code.files import FILES, is_aside
from citevault.index.code.names import CONDITION
from citevault.index.code.question import CodeQuestion
from citevault.index.code.stretches import (
    DEFINITION_LINES,
    SCREEN_LINES,
    SHORT_LINES,
    Stretch,
    Texts,
    distinct,
    share_of_screen,
    size,
)

# How many of a name's definitions, assignments and uses are given. The rest are counted.
MOST_DEFINITIONS = 2
MOST_ASSIGNMENTS = 4
MOST_USES = 8
# And how many uses, if each comes with the code around it.
MOST_READS = 3

_PROPERTY = re.compile(r"\s*@(?:property|\w+\.setter)\b")
_GIVING = ("sets", "passes", "declares")

T = TypeVar("T")
Usages = list[tuple[str, Usage]]


class Found(NamedTuple):
    stretches: list[Stretch]
    is_whole: bool
    """Whether they are the kind of lines that were asked for, and do not only have the name."""
    is_namesake: bool = False
    """Whether they are of another class than the one that was asked about."""


class Lookup:
    """Looks up one question's names. `notes` gathers what was left out."""

    def __init__(self, question: CodeQuestion, texts: Texts) -> None:
        self._question = question
        self._texts = texts
        self.notes: list[str] = []

    def find(self, name: str, home: str | None = None) -> Found:
        """Find what the question asks of one name. `home` is the file that is known to set it."""
        question = self._question
        having = self._files_having(name, home)
        if len(having) > FILES:
            self.notes.append(f"{name} is in {len(having):,} files; {FILES} were read.")
        defined: list[tuple[str, Definition]] = []
        used: Usages = []
        for file in having[:FILES]:
            text = self._texts.text(file)
            if code := read_code(file, text):
                defined += [(file, each) for each in code.definitions if each.name == name]
            used += [(file, usage) for usage in usages(file, text, name)]
        chosen = self._best_definitions(defined, home)
        used.sort(key=lambda each: self._distance(name, *each))
        owner = question.class_of(name)
        if owner and chosen and not any(owner in self._texts.text(file) for file, _ in chosen):
            self.notes.append(f"{name} was found, but not in {owner}.")
            return Found(self._quoted(chosen), is_whole=False, is_namesake=True)
        if question.asks_for_uses or question.asks_where_set:
            return self._assignments_and_uses(name, chosen, used)
        if module := self._module(name, is_defined=bool(defined)):
            return Found(module, is_whole=True)
        if occasions := self._occasions(name, chosen, used):
            return Found(occasions, is_whole=True)
        definitions = self._quoted(chosen)
        if not all(self._is_value(file, each) for file, each in chosen):
            return Found(definitions, is_whole=True)
        if definitions and question.asks_for_value:
            return Found(definitions, is_whole=True)
        if not definitions and not question.is_surely_code(name):
            return Found([], is_whole=False)
        if not definitions and not home and (constant := self._constant_spelling(name, used)):
            return self.find(constant[1].name, home=constant[0])
        return self._effects(name, definitions, used, home)

    def _distance(self, name: str, file: str, usage: Usage) -> tuple[bool, bool, bool]:
        """Rank a usage by the signs that it is of the class or module that the question gives."""
        text = self._texts.text(file)
        qualifier = self._question.qualifiers.get(name, "").lower()
        is_on_line = not qualifier or qualifier in text.split("\n")[usage.line - 1].lower()
        is_in_file = not qualifier or qualifier in f"{file} {text}".lower()
        return is_aside(file, self._question), not is_on_line, not is_in_file

    def _occasions(
        self, name: str, chosen: list[tuple[str, Definition]], used: Usages
    ) -> list[Stretch]:
        """Find when a function is called, or where an exception is raised or caught, if asked."""
        uses = _with_role(self._in_code(used), "uses")
        keywords = self._question.keywords
        if any(each.kind == "function" for _, each in chosen):
            if not self._question.asks_when_called:
                return []
        else:
            uses = [each for each in uses if keywords & term_set(self._texts.line(each))]
        around = distinct([self._texts.in_function(each) for each in self._by_fit(uses)])
        return self._first(around, MOST_READS, f"use {name} in this way")

    def _is_value(self, file: str, defined: Definition) -> bool:
        """Whether a definition is a value to those who use it, as a property is."""
        above = self._texts.text(file).split("\n")[defined.start_line - 1 : defined.line]
        return defined.kind == "value" or any(_PROPERTY.match(line) for line in above)

    def _constant_spelling(self, name: str, used: Usages) -> tuple[str, Definition] | None:
        """Find the constant by which the code knows a string, as in `KEY = "PUMP_DEBUG"`."""
        for file, line, _ in _with_role(self._in_code(used), "quotes"):
            text = self._texts.text(file)
            if re.search(rf"=\s*[\"']{re.escape(name)}[\"'];?$", text.split("\n")[line - 1]):
                for each in definitions_in(file, text):
                    if each.kind == "value" and each.line == line:
                        return file, each
        return None

    def _in_code(self, used: Usages) -> Usages:
        return [each for each in used if not is_aside(each[0], self._question)]

    def _assignments_and_uses(
        self, name: str, chosen: list[tuple[str, Definition]], used: Usages
    ) -> Found:
        question = self._question
        definitions = self._quoted(chosen)
        found = []
        if question.asks_where_set:
            # A test or a manual that gives it a value is not where the code gets one.
            passed = [] if chosen else _with_role(self._in_code(used) or used, "passes")
            assignments = _with_role(used, "sets") or passed
            found = distinct([*definitions, *self._by_fit(assignments)])
            found = found or _with_role(used, "declares")
            found = self._first(found, MOST_ASSIGNMENTS, f"set {name}")
            if not found and not question.asks_for_uses:
                if module := self._module(name, is_defined=False):
                    return Found(module, is_whole=True)
                if not used or not question.is_surely_code(name):
                    return Found([], is_whole=False)
                self.notes.append(f"No line that sets {name} was found.")
                return self._effects(name, [], used, home=None)._replace(is_whole=False)
        if question.asks_for_uses:
            uses = _with_role(used, "uses") or _with_role(used, "imports")
            if not definitions:  # such as a key or an environment variable
                uses = uses or _with_role(used, "quotes") or _with_role(used, "mentions")
            found += self._first(self._by_fit(uses), MOST_USES, f"use {name}")
            if definitions and not uses:
                self.notes.append(f"No use of {name} was found.")
                found = found or definitions[:1]
        return Found(found, is_whole=True)

    def _effects(
        self, name: str, definitions: list[Stretch], used: Usages, home: str | None
    ) -> Found:
        """Find what a constant, a parameter or a key does, which only the code that reads it says.

        A line that tests it says more than one that hands it on.
        """
        in_code = self._in_code(used)
        giving = {(file, usage.line) for file, usage in in_code if usage.role in _GIVING}
        reading = [(file, usage) for file, usage in in_code if (file, usage.line) not in giving]
        quoted = [] if definitions else _with_role(reading, "quotes")
        reads = list(dict.fromkeys([*quoted, *_with_role(reading, "uses")]))
        tests = [each for each in reads if CONDITION.search(self._texts.line(each))]
        at_home = [each for each in reads if each.file == home]
        reads = self._by_fit(list(dict.fromkeys([*at_home, *tests, *reads])))
        widen = self._texts.with_block if self._question.asks_where else self._texts.in_function
        shown = self._first(distinct([widen(each) for each in reads]), MOST_READS, f"use {name}")
        if not definitions and not shown:
            named = _with_role(in_code or used, "sets") or _with_role(in_code or used, "quotes")
            return Found(named[:1], is_whole=False)
        # Without a definition, only these show that the name is read and not merely written.
        is_read = bool(tests) or any(self._is_in_function(each) for each in quoted)
        found = distinct([*definitions, *shown])
        while size(found) > SCREEN_LINES:
            found.pop()
        return Found(found, is_whole=bool(definitions) or is_read)

    def _is_in_function(self, line: Stretch) -> bool:
        return any(
            each.kind == "function" and each.line < line.first <= each.end_line
            for each in definitions_in(line.file, self._texts.text(line.file))
        )

    def _by_fit(self, lines: list[Stretch]) -> list[Stretch]:
        """Put first the lines that have most of the question's other words, in or around them."""
        terms = self._question.conditions
        if not terms:
            return lines

        def misfit(line: Stretch) -> tuple[bool, int]:
            missing = terms - self._texts.terms_of([line])
            return is_aside(line.file, self._question), len(missing)

        return sorted(lines, key=misfit)

    def _files_having(self, name: str, home: str | None) -> list[str]:
        """List the files that have a name as a whole word, the likeliest to define it first."""
        word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
        having = [
            file for file, text in self._texts.files.items() if name in text and word.search(text)
        ]
        terms = set(self._question.terms)

        def unlikeliness(file: str) -> tuple[bool, bool, bool]:
            is_named = not terms.isdisjoint(term_set(PurePosixPath(file).stem))
            return file != home, is_aside(file, self._question), not is_named

        return sorted(having, key=unlikeliness)

    def _module(self, name: str, *, is_defined: bool) -> list[Stretch]:
        """Give the opening comment and the main definition of the file that has this name."""
        question = self._question
        files = [
            file for file in self._texts.files if grammar_of(file) and module_name(file) == name
        ]
        if is_defined and f"{name} module" not in question.text.replace("`", ""):
            files = [file for file in files if PurePosixPath(file).name in question.text]
        if not files:
            return []
        terms = set(question.terms)
        fits = {file: (not is_aside(file, question), len(terms & term_set(file))) for file in files}
        best = max(fits.values())
        chosen = [file for file in files if fits[file] == best]
        found = [
            Stretch(file, place.first, place.last)
            for file in self._first(chosen, MOST_DEFINITIONS, "have this name")
            for place in outline(file, self._texts.text(file))
        ]
        weights = dict.fromkeys(question.other_terms, 1.0)
        return [self._texts.part_of(each, share_of_screen(found), weights) for each in found]

    def _best_definitions(
        self, found: list[tuple[str, Definition]], home: str | None
    ) -> list[tuple[str, Definition]]:
        """Choose among a name's definitions: those with a body, in the class that was named."""
        terms = set(self._question.terms)

        def fit(file: str, each: Definition) -> tuple[bool, bool, bool, int, bool, bool]:
            return (
                file == home,
                not each.is_stub,
                module_name(file) == self._question.qualifiers.get(each.name),
                len(terms & term_set(" ".join(each.owners))),
                not is_aside(file, self._question),
                # What does something is a function, though a field may have its name.
                each.kind != "value" and not self._question.asks_for_value,
            )

        def missing_terms(file: str, each: Definition) -> int:
            return len(
                terms - self._texts.terms_of([Stretch(file, each.start_line, each.end_line)])
            )

        best = max((fit(file, each) for file, each in found), default=None)
        chosen = [(file, each) for file, each in found if fit(file, each) == best]
        # The question's other words only order these, since it may mean any of them.
        return sorted(chosen, key=lambda each: missing_terms(*each))

    def _quoted(self, chosen: list[tuple[str, Definition]]) -> list[Stretch]:
        """Give the lines of each definition, or the part of a long one that was asked about."""
        most = DEFINITION_LINES if len(chosen) == 1 else SCREEN_LINES // MOST_DEFINITIONS
        stretches = []
        for file, each in self._first(chosen, MOST_DEFINITIONS, "define it"):
            whole = Stretch(file, each.start_line, each.end_line)
            if self._question.asks_where_set or each.kind != "function":
                part = whole._replace(last=min(whole.last, each.line + SHORT_LINES - 1))
            else:
                part = self._texts.part_of(
                    whole, most, dict.fromkeys(self._question.other_terms, 1.0)
                )
                if part != whole:
                    self.notes.append(
                        f"All of {each.name} is in {file}:{whole.first}-{whole.last}."
                    )
            stretches.append(part)
        return stretches

    def _first(self, found: list[T], most: int, what: str) -> list[T]:
        if len(found) > most:
            self.notes.append(f"These are {most} of the {len(found):,} places that {what}.")
        return found[:most]


def _with_role(found: Usages, role: Role) -> list[Stretch]:
    return [
        Stretch(file, usage.line, min(usage.last_line, usage.line + SHORT_LINES - 1))
        for file, usage in found
        if usage.role == role
    ]

"""A question's words, and which of them have been taken for an operation's arguments."""

import re
from dataclasses import dataclass
from functools import lru_cache

from citevault.evidence.terms import indexed, term_set
from citevault.readers.operation import OR, Arguments, Operation
from citevault.readers.routing.filters import english
from citevault.regexes import lazy_regex
from citevault.settings.parameters import Scalar, takes

_TOKEN = lazy_regex(
    r"""(?P<quoted>`[^`]+`|"[^"]+"|“[^“”]+”|(?<!\w)['‘](?:[^'‘]|(?<=\w)'(?=\w))+'(?!\w))"""
    r"|(?:other than|rather than|(?:all|anything|everything) but)\b"
    r"|(?:\.{0,2}/|\*?\.)?[\w\[](?:[\w\[\]/@+#-]|(?:[.':]|(?<=\d)\.\.)(?=\w))*(?:\(\)|%)?"
    r"|[,;:.?!<>&]",
    re.IGNORECASE,
)
_NEGATED_VERB = lazy_regex(r"\w+n't|(?:is|are|was|were|do|does|did|has|have)nt|\w+ (?:than|but)")
_BREAKS = frozenset([*",;:.?!", "and", "but"])


@dataclass
class Word:
    text: str
    """As typed, but without quotation marks."""
    start: int
    end: int
    quoted: bool = False
    taken: bool = False
    """An argument stands for it, or it needs none."""
    refused: bool = False
    """It was recognised as a filter that cannot be applied."""
    in_name: bool = False
    """It is a part of a capitalised name that the operation does not know."""

    @property
    def lower(self) -> str:
        return '"' if self.quoted else self.text.lower()

    @property
    def stem(self) -> str:
        return stem_of(self.lower)

    @property
    def negates(self) -> bool:
        if self.in_name:
            return False
        return self.lower in english.NEGATORS or bool(_NEGATED_VERB.fullmatch(self.lower))

    @property
    def is_content(self) -> bool:
        """Whether it is more than grammar or punctuation."""
        if self.quoted or self.in_name:
            return True
        return self.lower not in english.GRAMMAR and self.lower not in _BREAKS and self.text != "&"

    @property
    def is_free(self) -> bool:
        return not self.taken and not self.refused


@lru_cache(8192)
def stem_of(word: str) -> str:
    return indexed(word.removesuffix("'s").replace("-", ""))


@lru_cache(1024)
def stems_of(text: str) -> frozenset[str]:
    return frozenset(term_set(text) | {stem_of(word) for word in text.lower().split()})


class Wording:
    """One question, as it is read for one operation."""

    def __init__(self, operation: Operation, question: str) -> None:
        self.operation = operation
        self.question = question.replace("’", "'")
        self.arguments: Arguments = {}
        self.words = [
            Word(
                text=" ".join(found[0][1:-1].split()) if found["quoted"] else found[0],
                start=found.start(),
                end=found.end(),
                quoted=bool(found["quoted"]),
            )
            for found in _TOKEN.finditer(self.question)
        ]
        self.own_name = stems_of(operation.name)
        self.known = self.own_name | stems_of(
            " ".join([operation.description, operation.words, *operation.parameters])
        )
        """The stems of all that the operation says of itself."""
        self._mark_names()

    def at(self, position: int) -> Word:
        """The word at a position. A full stop stands beyond either end."""
        return self.words[position] if 0 <= position < len(self.words) else Word(".", 0, 0)

    def is_unknown(self, word: Word) -> bool:
        """Whether a word is free, and means nothing to English or the operation, as a value."""
        if not word.is_free or not word.is_content or word.negates:
            return False
        if word.quoted or word.in_name:
            return True
        common = word.stem in english.ORDINARY or word.lower in english.RECENT | english.COMPARING
        return not common and word.stem not in self.known

    def opening(self, position: int) -> list[str]:
        """The words of the clause that come before a position, without "hey" or "so"."""
        start = position
        while not self._opens_clause(start):
            start -= 1
        before = [word.lower for word in self.words[start:position]]
        return before[1:] if before and before[0] in ("hey", "so", "ok", "also") else before

    def _opens_clause(self, position: int) -> bool:
        joint = self.at(position - 1).lower
        if joint in (",", "and"):  # they may only join a list, as in "are web and db up"
            return self.at(position).lower in english.CLAUSE_OPENERS
        return joint in _BREAKS

    def asks_whether(self, position: int) -> bool:
        """Whether a word is what a yes-or-no question asks of things, and not what picks them.

        "Are the containers up?" needs every row, but "are any containers down?" does not.
        """
        before = self.opening(position)
        for opener in ("whether", "if"):
            if opener in before:
                before = ["is", *before[before.index(opener) + 1 :]]
        if len(before) < 2 or before[0] not in english.AUXILIARIES:
            return False
        picks = {"any", "anything", "something", "there", "you", "that", "which", "what"}
        if picks & set(before) or before[1] in ("i", "we") or before[-1] in english.DETERMINERS:
            return False
        following = self.at(position + 1)
        return not (english.is_plural(following.lower) and following.is_content)

    def free_parameter(self, kind: str, *names: str) -> str | None:
        """The first parameter of a kind, and of one of those names, that can take a value."""
        for name, parameter in self.operation.parameters.items():
            has_room = name not in self.arguments or name in self.operation.several
            if parameter.kind == kind and has_room and (not names or name in names):
                return name
        return None

    def assign(self, values: dict[str | None, Scalar], start: int, end: int) -> bool:
        """Take the words from `start` up to `end` for these arguments, or else refuse them.

        They are refused after a negation, since no value can say "all but".
        """
        parameters = self.operation.parameters
        clause = self.words[start - len(self.opening(start)) : start]
        if self.at(start - 1).lower in english.AUXILIARIES:  # "which did Bob not write?"
            clause.append(self.at(end))
        negated = any(word.negates and not word.taken for word in clause)
        fits = all(name and takes(parameters[name], value) for name, value in values.items())
        if negated or not fits:
            for word in self.words[start:end]:
                word.refused = True
            return False
        for name, value in values.items():
            assert name
            earlier = self.arguments.get(name)
            self.arguments[name] = value if earlier in (None, value) else f"{earlier}{OR}{value}"
        self.take(start, end)
        return True

    def take(self, start: int, end: int) -> None:
        for word in self.words[start:end]:
            word.taken = True

    def find(self, pattern: re.Pattern[str]) -> list[tuple[re.Match[str], int, int]]:
        """Find a pattern among the free words. Each match comes with its range of words."""
        text = list(self.question)
        for word in self.words:
            if word.quoted or not word.is_free:
                text[word.start : word.end] = "\0" * (word.end - word.start)
        matches = []
        for found in pattern.finditer("".join(text)):
            covered = [
                position
                for position, word in enumerate(self.words)
                if word.start < found.end() and word.end > found.start()
            ]
            # A match inside a longer word, such as a file's name, is none.
            if covered and found.span() == (self.at(covered[0]).start, self.at(covered[-1]).end):
                matches.append((found, covered[0], covered[-1] + 1))
        return matches

    def _mark_names(self) -> None:
        """Mark runs of capitalised words, such as "Watership Down", so that they stay whole."""
        if self.question.isupper():
            return
        phrases = stems_of(" ".join(self.operation.phrases))
        position = 0
        while position < len(self.words):
            end = self._end_of_name(position)
            run = self.words[position:end]
            is_labelled = self.at(end).lower in self.operation.parameters  # "the Movies library"
            if is_labelled or any(
                self.is_unknown(word) and word.stem not in phrases for word in run
            ):
                for word in run:
                    word.in_name = True
            position = max(end, position + 1)

    def _end_of_name(self, start: int) -> int:
        end = start
        while True:
            after = end
            while end > start and self.at(after).text in ("of", "the", "in", "to", "a"):
                after += 1
            word = self.at(after)
            opens_sentence = self.at(after - 1).lower in ".?!"
            capitalised = word.text[:1].isupper() and not opens_sentence and word.lower != "i"
            numbered = after == end > start and word.text.isdecimal()
            if numbered and self.question[word.start - 1] == "(":  # a year, and not the title's
                return end
            is_own = word.stem in self.own_name or word.stem in self.operation.parameters
            if word.quoted or is_own or not (capitalised or numbered):
                return end
            if after > end and self.at(after + 1).stem in map(stem_of, self.operation.parameters):
                return end  # "Alien in the Anime library" has two names
            end = after + 1

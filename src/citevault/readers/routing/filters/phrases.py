"""Take a question's choices, booleans and declared phrases, each of which may be negated."""

from typing import NamedTuple

from citevault.readers.operation import OR, Arguments, Operation
from citevault.readers.routing.filters import english
from citevault.readers.routing.filters.wording import Word, Wording, stem_of

# What follows one of these is a text to look for, whatever else it might mean.
INTRODUCERS = frozenset(
    "called named titled matching containing mention mentions mentioning about grep".split()  # noqa: SIM905
)
Meaning = tuple[list[str], Arguments | None]
"""A phrase's words, and what it stands for."""


class _Found(NamedTuple):
    start: int
    end: int
    arguments: Arguments | None
    """None if the operation cannot apply it."""
    negated: bool


def take_phrases(wording: Wording) -> None:
    """Set the arguments that the question's phrases stand for."""
    meanings = _meanings(wording.operation)
    found: list[_Found] = []
    position = 0
    while position < len(wording.words):
        match = _phrase_at(wording, position, meanings, found[-1] if found else None)
        if match and match.arguments != {}:
            found.append(match)
        position = match.end if match else position + 1
    for match in found:
        _apply(wording, match, found)


def take_needless_phrases(wording: Wording) -> None:
    """Take the phrases that need no argument. They come last, so that they hide no value."""
    meanings = [meaning for meaning in _meanings(wording.operation) if meaning[1] == {}]
    for position in range(len(wording.words)):
        match = _phrase_at(wording, position, meanings, None)
        if match and match.arguments == {}:
            wording.take(match.start, match.end)


def _meanings(operation: Operation) -> list[Meaning]:
    """List each phrase's words with its arguments, the longest phrases first."""
    meanings: dict[str, Arguments | None] = {
        phrase: {} for phrase in english.ORDINARY_PHRASES.split(",")
    }
    for phrases, arguments in operation.phrases.items():
        meanings |= dict.fromkeys(phrases.split(","), arguments)
    for name, parameter in operation.parameters.items():
        if parameter.kind == "boolean":
            meanings.setdefault(name, {name: True})
        for choice in parameter.choices:
            meanings.setdefault(choice, {name: choice})
    split = []
    for phrase, arguments in meanings.items():
        words = phrase.lower().replace("_", " ").split()
        if words:
            kept = [words[0], *(word for word in words[1:] if word not in english.FILLERS)]
            split.append((kept, arguments))
    return sorted(split, key=lambda meaning: -len(meaning[0]))


def _phrase_at(
    wording: Wording, start: int, meanings: list[Meaning], last: _Found | None
) -> _Found | None:
    word = wording.at(start)
    before = wording.at(start - 1)
    if word.lower in ("skip", "ignore") and wording.at(start + 1).lower in ("the", "any"):
        return None  # "skip the failed files" does not ask for the skipped ones
    if not word.is_free or before.lower in INTRODUCERS:
        return None
    matched = _exactly(wording, start, meanings)
    negated = False
    if not matched and not word.in_name:
        matched, negated = _by_form(wording, start, meanings)
    if not matched:
        return None
    end, arguments = matched
    is_command = not wording.opening(start) and wording.at(end).lower in ("me", "my", "the")
    if is_command and arguments:  # "open my tasks" does not ask for the open ones
        return None

    negator = start - 1
    while wording.at(negator).lower in (*english.FILLERS, "in"):
        negator -= 1
    if wording.at(negator).negates and wording.at(negator).is_free:
        start = negator
        negated = not negated
    elif last and last.end == start - 1 and before.lower in ("or", "nor"):
        negated = negated or wording.at(last.start).negates
    if negated:
        return _Found(start, end, _opposite(wording.operation, arguments), negated=True)
    return _Found(start, end, arguments, negated=False)


def _exactly(
    wording: Wording, start: int, meanings: list[Meaning]
) -> tuple[int, Arguments | None] | None:
    for phrase, arguments in meanings:
        position = start
        for wanted in phrase:
            while position > start and _is_filler(wording.at(position)):
                position += 1
            if not _is_word(wording.at(position), wanted):
                break
            position += 1
        else:
            return position, arguments
    return None


def _is_filler(word: Word) -> bool:
    return word.lower in english.FILLERS


def _is_word(word: Word, wanted: str) -> bool:
    if wanted == "not":
        return word.negates
    if not word.is_free or word.in_name:
        return False
    typed = word.text.lower().replace("-", "")
    wanted = wanted.replace("-", "")
    return typed in (wanted, f"{wanted}s")


def _by_form(
    wording: Wording, start: int, meanings: list[Meaning]
) -> tuple[tuple[int, Arguments | None] | None, bool]:
    """Match "unpushed" to "pushed", and "fail" to "failed". Also returns whether it negates."""
    word = wording.at(start)
    positive = word.lower.removeprefix("non-").removeprefix("un")
    is_noun = word.stem in wording.own_name or english.is_plural(word.lower)
    for (wanted, *more), arguments in meanings:
        if more:
            continue
        if positive == wanted:
            return (start + 1, arguments), True
        if wanted.endswith("ed") and word.stem == stem_of(wanted) and not is_noun:
            return (start + 1, arguments), False
    return None, False


def _opposite(operation: Operation, arguments: Arguments | None) -> Arguments | None:
    if not arguments or len(arguments) != 1:
        return None
    [(name, value)] = arguments.items()
    if isinstance(value, bool):
        return {name: not value}
    excluded = str(value).split(OR)
    others = [choice for choice in operation.parameters[name].choices if choice not in excluded]
    if len(others) == 1 or (others and name in operation.several):
        return {name: OR.join(others)}
    return None


def _apply(wording: Wording, match: _Found, found: list[_Found]) -> None:
    arguments = match.arguments
    parameters = wording.operation.parameters
    if arguments and wording.asks_whether(match.end - 1):
        _, _, told = wording.operation.description.partition("whether")
        if all(parameters[name].kind == "choice" or name in told for name in arguments):
            wording.take(match.start, match.end)  # each row tells its own state
            return
        if "all" in wording.opening(match.start):  # only the exceptions can answer
            arguments = _opposite(wording.operation, arguments)
    combined = _combined(wording, match, arguments, found) if arguments else None
    if combined is None:
        for word in wording.words[match.start : match.end]:
            word.refused = True
    else:
        wording.arguments |= combined
        wording.take(match.start, match.end)


def _combined(
    wording: Wording, match: _Found, arguments: Arguments, found: list[_Found]
) -> Arguments | None:
    """Join a phrase's arguments with those of the others. None if one read cannot give both."""
    combined = {}
    for other in found:
        beside = match.start - 1 if other.end <= match.start else match.end
        is_alternative = wording.at(beside).lower == "or" and beside in (other.end, other.start - 1)
        if is_alternative and (other.arguments or {}).keys() != arguments.keys():
            return None
    for name, value in arguments.items():
        rivals = [other for other in found if name in (other.arguments or {})]
        given = [(other.arguments or {})[name] for other in rivals]
        if len(set(given)) == 1:
            combined[name] = value
            continue
        if name not in wording.operation.several:
            return None
        sets = [str(each).split(OR) for each in given]
        values = list(dict.fromkeys(each for values in sets for each in values))
        if all(other.negated for other in rivals):
            values = [each for each in values if all(each in kept for kept in sets)]
        if not values:
            return None
        combined[name] = OR.join(values)
    return combined

"""Tell whether two assertions that differ are simply about different things.

`same_subject` does so for the answers to one question. Here no question gives the subject.
"""

import re
from collections.abc import Set

from citevault.checker.assertions import SHORT, Assertion
from citevault.checker.conflicts import ALIKE
from citevault.checker.likeness import Likeness
from citevault.checker.pairs import Pair
from citevault.checker.same_subject import (
    ALIKE_NOUNS,
    OF_A_KIND,
    SYNONYMS,
    Topic,
    are_two_of_a_kind,
    is_dating,
    narrows,
)
from citevault.evidence.statements import refers_back
from citevault.evidence.terms import content_terms, term_set

_WORD = re.compile(r"[^\W_]+(?:\.\d+)*")
_SCOPE = re.compile(r"(?:On|For(?! example| instance| more)) ([\w -]{1,40}),")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_NAME = re.compile(r"\b[A-Z]\w*(?: [A-Z]\w*)*")


def are_apart(pair: Pair, common: Set[str], likeness: Likeness) -> bool:
    """Whether anything but their difference sets two assertions apart.

    `common` terms are all over the vault, so that they set nothing apart.
    """
    one = Topic(pair.one.statement, pair.difference.one)
    other = Topic(pair.other.statement, pair.difference.other)
    if _lacks_subject(pair.one, pair.other) or _lacks_subject(pair.other, pair.one):
        return True
    if _are_jotted_on_dates(pair, one, other):
        return True
    if _name_other_things(pair, one, other, common) or _one_narrows(pair, one, other):
        return True
    if pair.is_reworded and (_has_own_scope(pair.one, other) or _has_own_scope(pair.other, one)):
        return True
    if one.path == other.path:
        if _are_of_two_cases(pair, one, other, likeness):
            return True
    elif _are_of_a_series(one, other, likeness) or _each_names_its_title(pair, one, other):
        return True
    # Reworded statements exchange many words. Whether those mean the same is left to the model.
    is_about_value = pair.difference.kind == "value"
    is_alike = pair.shared_terms >= ALIKE if is_about_value else not pair.is_reworded
    if is_alike and _exchange_a_word(one, other, likeness):
        return True
    return is_about_value and _measure_other_things(pair, likeness)


def _are_jotted_on_dates(pair: Pair, one: Topic, other: Topic) -> bool:
    """Whether both are points in dated notes, such as minutes, which record what someone said."""
    are_items = pair.one.statement.kind == pair.other.statement.kind == "item"
    return are_items and all(_YEAR.search(" ".join(topic.labels)) for topic in (one, other))


def _measure_other_things(pair: Pair, likeness: Likeness) -> bool:
    """Whether the values count unlike things, or too few words say that they are of one thing."""
    one, other = pair.whole
    written = term_set(f"{pair.difference.one} {pair.difference.other}")
    in_both = (one.terms & (other.terms | other.subject)) | (other.terms & one.subject)
    nouns = pair.difference.counted
    if nouns is None or term_set(nouns[0]) == term_set(nouns[1]):
        return pair.is_reworded and not in_both - written
    is_unlike = likeness.between(*nouns) < ALIKE_NOUNS
    return is_unlike or len((one.terms & other.terms) - written) < 2


def _lacks_subject(own: Assertion, other: Assertion) -> bool:
    """Whether the other lacks the subject that this one has from a first cell or a heading."""
    if not own.needs_its_document:
        return False
    theirs = Topic(other.statement, "").terms
    if own.statement.kind == "row" and other.statement.kind != "row":
        return len(own.row_subject & theirs) <= len(own.row_subject) / 2
    if refers_back(own.statement) and len(own.terms) > SHORT:  # a long sentence says enough
        return False
    headings = own.statement.evidence.passage.headings
    if own.source != other.source:
        title = set(content_terms("".join(headings[:1])))
        return len(title - theirs) > len(title) / 3
    if headings == other.statement.evidence.passage.headings:
        return own.statement.kind != "row" or other.statement.kind == "row"
    return not theirs.issuperset(content_terms("".join(headings[-1:])))


def _has_own_scope(own: Assertion, other: Topic) -> bool:
    """Whether its paragraph opens with a case, as "On phones," that the other does not speak of."""
    statement = own.statement
    scope = _SCOPE.match(statement.evidence.passage.text, statement.part.start, statement.start)
    return scope is not None and not other.terms.issuperset(content_terms(scope[1]))


def _name_other_things(pair: Pair, one: Topic, other: Topic, common: Set[str]) -> bool:
    """Whether each has a name or date of its own, or one has and so may be an exception."""
    units = term_set(" ".join(value.unit or "" for value in pair.one.values + pair.other.values))
    mine, theirs = one.qualifiers() - other.terms - units, other.qualifiers() - one.terms - units
    if mine and theirs:
        return True
    if pair.is_reworded:  # a rewording often names what the other leaves to its page
        return False
    names = mine or theirs
    own, wider = (one, other) if mine else (other, one)
    # The folder that was added is often named for what all its files are about.
    everywhere = term_set(own.path.parts[0]) | common
    for name in _NAME.findall(own.text):
        if (term_set(name) - everywhere) & wider.own_terms:  # "Sync Plus" is also called "Plus"
            names = names - term_set(name)
    return bool(names - everywhere)


def _one_narrows(pair: Pair, one: Topic, other: Topic) -> bool:
    """Whether one is a narrower rule, and so may be an exception. An outright denial has none."""
    is_denial = pair.difference.kind == "denial"
    if is_denial and all(map(_is_negation, one.own_terms ^ other.own_terms)):
        return False
    return any(
        (assertion.denied or not is_denial) and narrows(own, wider)
        for assertion, own, wider in ((pair.one, one, other), (pair.other, other, one))
    )


def _is_negation(term: str) -> bool:
    """Whether it is a term such as "cannot", or the "doesn" that is left of "doesn't"."""
    return term in ("cannot", "never", "don", "doesn", "isn", "aren", "won")


def _each_names_its_title(pair: Pair, one: Topic, other: Topic) -> bool:
    """Whether each says of its own subject what the other says of another."""
    if pair.difference.kind != "wording":
        return False
    mine = set(content_terms(pair.difference.one))
    theirs = set(content_terms(pair.difference.other))
    return bool(mine & term_set(one.title) and theirs & term_set(other.title))


def _exchange_a_word(one: Topic, other: Topic, likeness: Likeness) -> bool:
    """Whether each has its own word in the same place, as "adult tickets" and "child tickets"."""
    their_places = list(other.places(one, in_labels=False))
    return any(
        place == their_place and likeness.between(word, their_word) < SYNONYMS
        for place, word in one.places(other, in_labels=False)
        for their_place, their_word in their_places
    )


def _are_of_two_cases(pair: Pair, one: Topic, other: Topic, likeness: Likeness) -> bool:
    """Whether one document tells them apart: by their places in a list, or by their headings."""
    first, second = pair.one.statement, pair.other.statement
    if first.shares_block(second):
        return True
    mine = [label for label in first.context if label not in second.context]
    theirs = [label for label in second.context if label not in first.context]
    if not (mine or theirs):
        # Whoever writes two things side by side means both, unless only a value was changed.
        is_list = "paragraph" not in (first.kind, second.kind)
        is_restated = pair.difference.kind in ("value", "denial") and pair.shared_terms >= ALIKE
        return is_list or not is_restated
    if _are_of_two_dates(one, other):
        return True
    own, their = " ".join(mine), " ".join(theirs)
    if not (mine and theirs):
        return False
    # A heading that a statement repeats is its subject, and limits it no further.
    said = one.own_terms | other.own_terms
    if any(set(content_terms(labels)) <= said for labels in (own, their)):
        return pair.difference.kind == "wording"
    if one.marks(likeness) - other.terms and other.marks(likeness) - one.terms:
        return True
    if pair.difference.kind == "wording" or _have_one_frame(own, their):
        return True
    return not pair.is_reworded and likeness.between(own, their) >= OF_A_KIND


def _are_of_a_series(one: Topic, other: Topic, likeness: Likeness) -> bool:
    """Whether each document is about one of a kind: a year, a release, a team or a town."""
    if one.path.name == other.path.name or _are_of_two_dates(one, other):
        return True
    mine, theirs = one.marks(likeness), other.marks(likeness)
    names = one.qualifiers() | other.qualifiers() | mine | theirs
    share_a_name = bool(names & one.own_terms & other.own_terms)
    are_parallel = one.section is not None and one.section == other.section
    are_siblings = one.path.parent == other.path.parent and not share_a_name
    if not (are_parallel or are_siblings):
        return False
    are_titled_by_names = _is_a_name(one.title, mine) and _is_a_name(other.title, theirs)
    if mine - other.terms and theirs - one.terms and (are_parallel or are_titled_by_names):
        return True
    have_one_wording = one.own_terms == other.own_terms
    if (are_parallel or have_one_wording) and _have_one_frame(one.title, other.title):
        return True
    return have_one_wording and are_two_of_a_kind(one.title, other.title, likeness)


def _is_a_name(title: str, marks: set[str]) -> bool:
    terms = set(content_terms(title))
    return len(terms & marks) > len(terms) / 2


def _are_of_two_dates(one: Topic, other: Topic) -> bool:
    return bool(_dates(one) - _dates(other) and _dates(other) - _dates(one))


def _dates(topic: Topic) -> set[tuple[str, ...]]:
    """The numbers, months and seasons of each of a statement's labels that has any."""
    found = (tuple(filter(is_dating, _WORD.findall(label))) for label in topic.labels)
    return set(filter(None, found))


def _have_one_frame(title: str, other: str) -> bool:
    """Whether each title has its own word beside the same ones: "Basic plan", "Team plan"."""
    mine, theirs = term_set(title), term_set(other)
    same = set(content_terms(title)) & set(content_terms(other))
    return bool(same and mine - theirs and theirs - mine and len(same) >= len(mine | theirs) / 3)

"""Widen a statement to what a reader needs around it, so that a quote can be read alone."""

from collections.abc import Sequence
from itertools import takewhile

from citevault.evidence.context_wording import qualifies
from citevault.evidence.statements import Statement, refers_back

# What a sentence may bring along: what it announces, or the rest of its instructions.
ANNOUNCED_CHARS = 900
# What it may bring from above, if a list or code stands between it and the sentence before.
REFERRED_CHARS = 400
# A reference is followed back through this many sentences.
MOST_REFERENTS = 2
# Two things belong together if no more prose than this stands between them.
GAP_CHARS = 200


def size(statements: Sequence[Statement]) -> int:
    return sum(len(statement.text) for statement in statements)


def first_needed(statements: Sequence[Statement], at: int) -> int:
    """Find where a quote must begin, if its statement depends on what stands before it."""
    for _ in range(MOST_REFERENTS):
        statement = statements[at]
        if statement.kind == "code":
            is_introduced = at > 0 and statements[at - 1].kind == "paragraph"
            at = at - 1 if is_introduced else at
        elif refers_back(statement):
            at = _referent(statements, at)
    return at


def last_needed(statements: Sequence[Statement], at: int, *, wants_steps: bool) -> int:
    """Find where a quote must end: after what qualifies it, and after what it leads to."""
    last = at
    if (rest := _rest_of_block(statements, at)) and qualifies(rest[0].text):
        last += 1
    if statements[last].text.endswith((":", "?")):
        last += len(_announced(statements[last + 1 :]))
    elif statements[last].kind == "paragraph":
        last += len(_up_to_code(statements, last, wants_steps=wants_steps))
    return last


def end_of_instructions(statements: Sequence[Statement], at: int) -> int:
    """Find where instructions in prose end: with their paragraph, and the code that follows it."""
    rest = _rest_of_block(statements, at)
    if statements[at].kind != "paragraph" or size(rest) > REFERRED_CHARS:
        return at
    return last_needed(statements, at + len(rest), wants_steps=True)


def _referent(statements: Sequence[Statement], at: int) -> int:
    """Find the sentence that the one at `at` refers to. Gives `at` if there is none to quote."""
    if at == 0:
        return at
    statement, before = statements[at], statements[at - 1]
    if statement.shares_block(before) or statement.kind == before.kind == "paragraph":
        return at - 1
    if statement.kind == "item":
        # An item's parent or lead-in is quoted with it anyway.
        is_sibling = before.kind == "item" and before.governors == statement.governors
        return at - 1 if is_sibling else at
    # A piece of a list would pass for all of it, so a list or code comes with its introduction.
    for earlier in range(at - 1, -1, -1):
        if statements[earlier].kind == "paragraph":
            return earlier if size(statements[earlier:at]) <= REFERRED_CHARS else at
    return at


def _rest_of_block(statements: Sequence[Statement], at: int) -> list[Statement]:
    return list(takewhile(statements[at].shares_block, statements[at + 1 :]))


def _announced(following: Sequence[Statement]) -> Sequence[Statement]:
    """Take what a colon or a question leads to. A piece of a list would pass for all of it."""
    rest = takewhile(lambda statement: statement.kind != "paragraph", following[1:])
    announced = [*following[:1], *rest]
    if size(announced) <= ANNOUNCED_CHARS:
        return announced
    return [] if announced[0].kind in ("item", "row") else announced[:1]


def _up_to_code(statements: Sequence[Statement], at: int, *, wants_steps: bool) -> list[Statement]:
    """Take the code that a sentence introduces without a colon, and the prose before that."""
    following = statements[at + 1 :]
    between = list(takewhile(lambda each: each.kind == "paragraph", following))
    code = list(takewhile(lambda each: each.kind == "code", following[len(between) :]))
    if not code or size(code) > ANNOUNCED_CHARS or size(between) > GAP_CHARS:
        return []
    if between and not wants_steps:
        return []
    # Under another label, the code is for something else.
    if any(each.governors != statements[at].governors for each in between):
        return []
    return [*between, *code]

"""Carry a person's edits from one generated text into the next, sentence by sentence."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from typing import NamedTuple

from citevault.evidence.links import rewrite
from citevault.wiki.text import front_matter
from citevault.wiki.text.content import Content

# A piece ends with its line, its footnote marks or its sentence.
_PIECE = re.compile(r"(\s*)(\S.*?(?:(?:\[\^\w+\])+|(?<=\w\w)[.!?](?= )|$))(?<!\s)(?!\S)", re.M)
_BULLET = re.compile(r"(?:[-*+]|\d+[.)]) +")


class Clash(NamedTuple):
    """Both changed the same sentence. The merged text has both."""

    before: str
    by_hand: str
    generated: str


class _Piece(NamedTuple):
    gap: str
    text: str
    key: str


@dataclass
class _Changes:
    """What one side did to the base, by the base's positions."""

    kept: dict[int, _Piece] = field(default_factory=dict)
    added: dict[int, list[_Piece]] = field(default_factory=dict)
    replaced: dict[int, list[_Piece]] = field(default_factory=dict)


def carry(edited: Content, new: Content) -> tuple[Content, list[Clash]]:
    """`new` must have been labelled with the edited content's notes."""
    body, clashes = new.body, list[Clash]()
    if edited.body != edited.generated:
        body, clashes = _merge(edited.generated, edited.body, new.body)
    merged = replace(
        new,
        body=body,
        notes=edited.notes | new.notes,
        verdicts=edited.verdicts | new.verdicts,
        aliases=list(dict.fromkeys([*edited.aliases, *new.aliases])),
        own_keys=front_matter.combined(edited.own_keys, new.own_keys),
        checksums=list(dict.fromkeys([*edited.checksums, *new.checksums])),
    )
    return merged.trimmed(), clashes


def pieces_of(text: str) -> list[str]:
    """The sentences and lines that a merge keeps or drops whole, without their links."""
    return [piece.key for piece in _pieces(text)]


def only(text: str, wanted: Callable[[str], bool]) -> str:
    """The text with only these of its pieces."""
    kept, line_start = [], ""
    for piece in _pieces(text):
        if "\n" in piece.gap:
            line_start = piece.gap
        if wanted(piece.key):
            kept += [line_start or piece.gap, piece.text]
            line_start = ""
    return "".join(kept).strip("\n") + "\n" if kept else ""


def _merge(base_text: str, edited_text: str, new_text: str) -> tuple[str, list[Clash]]:
    base, edited, new = map(_pieces, (base_text, edited_text, new_text))
    mine, theirs = _changes(base, edited), _changes(base, new)
    # What the person has, or took out, is not put in again where the new text moves it.
    settled = {piece.key for piece in base} - {piece.key for piece in mine.kept.values()}
    settled |= {piece.key for added in mine.added.values() for piece in added}
    still_said = {piece.key for piece in new}
    merged: list[_Piece] = []
    clashes = []
    for at in range(len(base) + 1):
        merged += mine.added.get(at, [])
        merged += [piece for piece in theirs.added.get(at, []) if piece.key not in settled]
        if at == len(base):
            break
        if at in mine.kept and at in theirs.kept:
            merged.append(_both(base[at], mine.kept[at], theirs.kept[at]))
        elif at in mine.kept and _holds_edits(base, mine, at):
            merged.append(mine.kept[at])
        elif at not in mine.kept and base[at].key not in still_said:
            ours, others = (_said(side.replaced.get(at, [])) for side in (mine, theirs))
            if ours != others:
                clashes.append(Clash(base[at].text, ours, others))
    return "".join(gap + text for gap, text, _ in merged).strip("\n") + "\n", clashes


def _pieces(text: str) -> list[_Piece]:
    pieces, done = [], 0
    text = f"\n\n{text.rstrip()}"
    for match in _PIECE.finditer(text):
        gap, words = text[done : match.start(2)], match[2]
        if bullet := _BULLET.match(words) if "\n" in gap else None:
            gap, words = gap + bullet[0], words[bullet.end() :]
        # A link that was added to the same words is no change to them.
        pieces.append(_Piece(gap, words, rewrite(words, lambda link: link.label)))
        done = match.end()
    return pieces


def _changes(base: list[_Piece], side: list[_Piece]) -> _Changes:
    changes = _Changes()
    before, after = ([piece.key for piece in pieces] for pieces in (base, side))
    for tag, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if tag == "equal":
            changes.kept.update(zip(range(a, b), side[c:d], strict=True))
        else:
            changes.added[a] = side[c:d]
            changes.replaced.update(dict.fromkeys(range(a, b), side[c:d]))
    return changes


def _both(base: _Piece, mine: _Piece, theirs: _Piece) -> _Piece:
    gap = theirs.gap if mine.gap == base.gap else mine.gap
    return _Piece(gap, theirs.text if mine.text == base.text else mine.text, base.key)


def _holds_edits(base: list[_Piece], mine: _Changes, at: int) -> bool:
    """Whether this is a heading that a person wrote under. Their text would lose its meaning."""
    if not base[at].text.startswith("#"):
        return False
    later = (n for n in range(at + 1, len(base)) if base[n].text.startswith("#"))
    return any(mine.added.get(n) for n in range(at + 1, next(later, len(base)) + 1))


def _said(pieces: list[_Piece]) -> str:
    return " ".join(piece.key for piece in pieces)

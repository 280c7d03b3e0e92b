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
    """A sentence that a person and the new text both changed. The merged text has both forms."""

    before: str
    by_hand: str
    generated: str


class _Piece(NamedTuple):
    """A sentence or a line, which a merge keeps or drops whole."""

    gap: str
    """The spaces, line ends and bullet before it."""
    text: str
    key: str
    """Its text without links, by which it is compared."""


@dataclass
class _Changes:
    """What one side did to the base, by the base's positions."""

    kept: dict[int, _Piece] = field(default_factory=dict)
    added: dict[int, list[_Piece]] = field(default_factory=dict)
    replaced: dict[int, list[_Piece]] = field(default_factory=dict)


def carry(edited: Content, new: Content) -> tuple[Content, list[Clash]]:
    """Merge a person's edits into new content, which must share their footnote labels."""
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
    """Split a text into the sentences and lines that a merge compares, without their links."""
    return [piece.key for piece in _pieces(text)]


def only(text: str, wanted: Callable[[str], bool]) -> str:
    """Return the text with only the `wanted` pieces."""
    kept, line_start = [], ""
    for piece in _pieces(text):
        if "\n" in piece.gap:
            line_start = piece.gap
        if wanted(piece.key):
            kept += [line_start or piece.gap, piece.text]
            line_start = ""
    return "".join(kept).strip("\n") + "\n" if kept else ""


def _merge(base_text: str, edited_text: str, new_text: str) -> tuple[str, list[Clash]]:
    """Merge three ways: `edited_text` and `new_text` each descend from `base_text`."""
    base, edited, new = map(_pieces, (base_text, edited_text, new_text))
    by_hand, generated = _changes(base, edited), _changes(base, new)
    # What the person has, or took out, is not put in again where the new text moves it.
    decided = {piece.key for piece in base} - {piece.key for piece in by_hand.kept.values()}
    decided |= {piece.key for added in by_hand.added.values() for piece in added}
    still_said = {piece.key for piece in new}
    merged: list[_Piece] = []
    clashes = []
    for at in range(len(base) + 1):
        merged += by_hand.added.get(at, [])
        merged += [piece for piece in generated.added.get(at, []) if piece.key not in decided]
        if at == len(base):
            break
        if at in by_hand.kept and at in generated.kept:
            merged.append(_both(base[at], by_hand.kept[at], generated.kept[at]))
        elif at in by_hand.kept and _holds_edits(base, by_hand, at):
            merged.append(by_hand.kept[at])
        elif at not in by_hand.kept and base[at].key not in still_said:
            edited_to = _said(by_hand.replaced.get(at, []))
            generated_as = _said(generated.replaced.get(at, []))
            if edited_to != generated_as:
                clashes.append(Clash(base[at].text, edited_to, generated_as))
    return "".join(gap + text for gap, text, _ in merged).strip("\n") + "\n", clashes


def _pieces(text: str) -> list[_Piece]:
    pieces, done = [], 0
    text = f"\n\n{text.rstrip()}"
    for match in _PIECE.finditer(text):
        gap, words = text[done : match.start(2)], match[2]
        bullet = _BULLET.match(words)
        if bullet and "\n" in gap:
            gap, words = gap + bullet[0], words[bullet.end() :]
        # A link that was added to the same words is no change to them.
        pieces.append(_Piece(gap, words, rewrite(words, lambda link: link.label)))
        done = match.end()
    return pieces


def _changes(base: list[_Piece], side: list[_Piece]) -> _Changes:
    changes = _Changes()
    matcher = SequenceMatcher(
        a=[piece.key for piece in base], b=[piece.key for piece in side], autojunk=False
    )
    for tag, base_start, base_end, side_start, side_end in matcher.get_opcodes():
        positions = range(base_start, base_end)
        pieces = side[side_start:side_end]
        if tag == "equal":
            changes.kept.update(zip(positions, pieces, strict=True))
        else:
            changes.added[base_start] = pieces
            changes.replaced.update(dict.fromkeys(positions, pieces))
    return changes


def _both(base: _Piece, by_hand: _Piece, generated: _Piece) -> _Piece:
    """Join two forms of a piece that both sides kept. Where a person changed it, theirs wins."""
    gap = generated.gap if by_hand.gap == base.gap else by_hand.gap
    return _Piece(gap, generated.text if by_hand.text == base.text else by_hand.text, base.key)


def _holds_edits(base: list[_Piece], by_hand: _Changes, at: int) -> bool:
    """Whether this is a heading that a person wrote under. Their text would lose its meaning."""
    if not base[at].text.startswith("#"):
        return False
    headings = (n for n in range(at + 1, len(base)) if base[n].text.startswith("#"))
    section_end = next(headings, len(base))
    return any(by_hand.added.get(n) for n in range(at + 1, section_end + 1))


def _said(pieces: list[_Piece]) -> str:
    return " ".join(piece.key for piece in pieces)

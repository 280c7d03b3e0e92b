"""Recognise names that are no concept, and sentences that need their document around them."""

import re

from citevault.evidence.language import FUNCTION_WORDS
from citevault.wiki.text import names

NAME_WORDS = 7
UNSPACED_NAME_CHARS = 20
_CODE_OR_PATH = re.compile(r"[?!<>{}=|]|://|\.\w{2,4}$|^[@#/.$-]")
# A name that is made of these alone says what part of a document it is, not what it is about.
_GENERIC = frozenset(
    names.key(word)
    for word in """abstract acknowledgements acknowledgments action additional advanced agenda
    answer appendix article attendees author background basic before begin bibliography change
    changelog chapter click common conclusion contact content copyright current default definition
    description detail discussion doc document documentation draft example faq feedback figure file
    final first folder footnote form frequently asked further future general get getting goal guide
    guideline help helpful home important index info information instruction intro introduction
    issue item key learn license licence link list main material method minutes misc miscellaneous
    motivation name new next non note notice one option outline overview page part point preface
    prerequisite problem process purpose question quick read reading readme reference related
    requirement resource result scope section see slide source start started status step summary
    table template thank thing tip title tl dr toc todo topic troubleshooting type untitled update
    usage use useful using warning way welcome work yes""".split()  # noqa: SIM905
)
_NAVIGATION = re.compile(
    r"(?:table of )?contents?|toc|index|see also|references?|(?:related|useful|further|additional"
    r"|other|more)\b.*|links?|resources|next steps?|learn more|acknowledge?ments?|bibliography"
    r"|(?:foot)?notes|changelog|licen[cs]e|copyright|contacts?|authors?|external links"
    r"|(?:the )?purpose of this doc\w*|frequently asked questions|faq"
)
_POINTS_AWAY = re.compile(
    r"^like (?:this|these|so)\b"
    r"|\b(?:this|these) (?:doc|page|guide|section|file|readme|article|chapter|table|list|example"
    r"|director|folder|repo|tutorial|link|form|slide|paper|handbook|charter|template|diagram)"
    r"|\b(?:see|shown?|listed|described|mentioned|outlined|table|steps?|examples?|sections?|list"
    r"|links?|image|diagram|instructions|block) (?:below|above)\b|\b(?:below|above|here)\s*"
    r"(?:[.,:)]|$)"
    r"|^(?:please )?(?:also )?(?:see|refer|read|visit|check out|learn|click here)\b"
    r"|^(?:below|here)\b"
    r"|\b(?:for|to) (?:learn )?more\b|\blearn more\b"
    r"|\bfor (?:further |additional )?(?:details|info)"
    r"|\b(?:todo|tbd|thanks?|welcome|let's|auto-?generated|do not edit)\b|\{\{|\bfig(?:ure|\.) \d",
    re.IGNORECASE,
)
_ANNOUNCES = re.compile(r"\b(?:the following|as follows|these steps)\b|[:：]$", re.IGNORECASE)


def is_concept(name: str) -> bool:
    """Whether a name could be a page's title."""
    words = names.key(name).split()
    # In a script without spaces, each character counts as a word.
    is_unspaced = len(words) > len(name.split()) * 2 and not name.isascii()
    is_short = len(name) <= UNSPACED_NAME_CHARS if is_unspaced else len(words) <= NAME_WORDS
    is_code_or_path = bool(_CODE_OR_PATH.search(name)) and not name.endswith(".js")
    is_one_letter = len(name) <= 1 and name.isascii()
    return has_telling_word(name) and is_short and not is_code_or_path and not is_one_letter


def has_telling_word(name: str) -> bool:
    return any(
        word not in _GENERIC and word not in FUNCTION_WORDS and not word[0].isdigit()
        for word in names.key(name).split()
    )


def subject_of(title: str) -> str:
    """Drop a title's last words if they only say what kind of document it is, as "Guide" does."""
    words = title.split()
    while len(words) > 1 and names.key(words[-1]) in _GENERIC:
        words.pop()
    return " ".join(words)


def is_navigation(heading: str) -> bool:
    """Whether a heading introduces links or notes on the document, as "See also" does."""
    return bool(_NAVIGATION.fullmatch(names.fold(heading).strip(":0123456789. ")))


def points_away(sentence: str) -> bool:
    """Whether a sentence refers to something around it, as "See the table below" does."""
    return bool(_POINTS_AWAY.search(sentence))


def announces(sentence: str) -> bool:
    """Whether it is of no use without the list or code after it."""
    return bool(_ANNOUNCES.search(sentence))

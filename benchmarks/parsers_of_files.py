"""The parsers of files that are written as text, each with its own marks."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from citevault.pins import lock_file
from citevault.sources.formats import extract
from citevault.sources.formats.types import Document

RECORDS_CHARS = 20_000


@dataclass(frozen=True, kw_only=True)
class Parser:
    parse: Callable[[str], object]
    frames: list[tuple[str, str]]
    """Each is an opening and an ending."""
    pieces: list[str]
    chars: int = 3000
    """The shorter text's length."""
    sample: str = ""
    """Something that it must accept in its first frame."""


def as_file(name: str) -> Callable[[str], object]:
    return lambda text: extract(Document(name, text.encode()))


def in_json(name: str, content: Callable[[str], object]) -> Callable[[str], object]:
    """The text goes into the strings of a file that is well formed."""
    return lambda text: as_file(name)(json.dumps(content(text)))


def notebook(text: str) -> dict:
    outputs = [{"text": text}, {"data": {"text/markdown": text}}]
    return {"cells": [{"cell_type": "markdown", "source": text}, {"outputs": outputs}]}


def canvas(text: str) -> dict:
    nodes = [{"id": "a", "type": "text", "text": text}, {"type": "group", "label": text}]
    return {"nodes": nodes, "edges": [{"fromNode": "a", "toNode": "a", "label": text}]}


def chatgpt(text: str) -> list:
    message = {"author": {"role": "assistant"}, "content": {"parts": [text]}}
    return [{"title": text, "current_node": "a", "mapping": {"a": {"message": message}}}]


def claude(text: str) -> list:
    return [{"name": text, "chat_messages": [{"sender": "assistant", "text": text}]}]


def items(*values: object) -> list[str]:
    """Pieces that go on with a list in JSON."""
    return [f",{json.dumps(value)}" for value in values]


HEADERS = "From: a@example.org\nDate: Sat, 05 Apr 2031 14:02:00 +0200\n"
LETTER = f"From - Sat Apr  5 14:02:00 2031\n{HEADERS}Subject: NTH\n\n"
PROSE = [*"a \n#`[<_-|*\r", "# a\n", "a\n=\n", "```\n", "[a](", "> ", "\x1b[", "\x1b[1;", "a. "]
CHAT_MARKS = ["\ue200", "\ue200a\ue202", "\ue201", "【", "【1†", "<a ", "<antArtifact ", '"', "\\"]
STRINGS = [("", ""), ("a", "a")]
TURN = {"uuid": "NTH", "sender": "human", "text": "Tea."}

FILES = {
    "mail's body": Parser(
        parse=as_file("a.eml"),
        frames=[
            (f"{HEADERS}\n", "a"),
            (f"{HEADERS}\nOn ", " wrote:\n> a"),
            (f"{HEADERS}Content-Type: text/plain; format=flowed\n\n", "a"),
            (f"{HEADERS}Content-Transfer-Encoding: quoted-printable\n\n", "a"),
        ],
        pieces=[*"a \n>=-_<@:", "> ", "a \n", "> a\n", "> a\nb\n", "-- \n", "From: a\n", "a:\n>\n"],
        sample="Tea.",
    ),
    "mail's page": Parser(
        parse=as_file("a.eml"),
        frames=[(f"{HEADERS}Content-Type: text/html\n\n", "a")],
        pieces=[
            "<",
            "<blockquote",
            "<blockquote>a",
            "</blockquote>",
            "<br>",
            "<div>a",
            "<hr>",
            " ",
        ],
        sample="Tea.",
    ),
    "mail's headers": Parser(
        parse=as_file("a.eml"),
        frames=[
            (f"{HEADERS}{name}", "\n\nTea.")
            for name in ("Subject: ", "To: ", "Content-Type: text/plain; name=")
        ],
        pieces=[*'a ,;("<\\@', "=?", "=?utf-8?q?a?= ", "a@b, ", "Re: ", "\n a", "\nTo: a", ";a*0="],
        sample="a",
    ),
    "mail's parts": Parser(
        parse=as_file("a.mbox"),
        frames=[(f"{LETTER[:-1]}Content-Type: multipart/mixed; boundary=b\n\n", "")],
        pieces=[
            "--b\n\nTea NTH.\n",
            "--b\nContent-Disposition: attachment; filename=a.txt\n\nTea.\n",
            "--b\nContent-Type: message/rfc822\n\n",
            f"\n{LETTER}> Tea NTH is hot in the pot.\n\nTea NTH is hot in the pot.\n",
        ],
        chars=RECORDS_CHARS,
        sample="--b\n\nTea.\n",
    ),
    "RTF": Parser(
        parse=as_file("a.rtf"),
        frames=[
            (r"{\rtf1 ", " a}"),
            (r"{\rtf1{\fonttbl ", "}a}"),
            (r"{\rtf1{\stylesheet ", "}a}"),
            (r"{\rtf1{\field{\*\fldinst ", r"}{\fldrslt a}}}"),
            (r"{\rtf1\trowd\intbl ", r"a\cell\row}"),
        ],
        pieces=[
            *"{}\\a1 ;",
            *(r"\'e9", r"\u233?", r"{\b a}", r"a\par ", r"\cellxNTH ", r"a\cell ", r"a\cell\row "),
            *(r"{\footnote a}", r"{\field ", r"{\sNTH\sbasedon1 a;}", r"{\super 1}"),
        ],
        sample="Tea.",
    ),
    "CSS": Parser(
        parse=as_file("a.html"),
        frames=[
            ("<style>", "{display:none}</style><p>a"),
            ("<style>@media ", "{b{display:none}}</style><p>a"),
            ("<style>p:before{content:", "}</style><p>a"),
            ("<p>a<p style='color:", "'>a"),
        ],
        pieces=[
            *'{("\\1 &',
            *("/*", "b ", "b,", ".a", ":not(", "b{", "b{color:red}", "counter(a)", "(width>"),
        ],
        sample="b",
    ),
    "notebook's text": Parser(
        parse=in_json("a.ipynb", notebook), frames=STRINGS, pieces=PROSE, sample="Tea."
    ),
    "notebook's cells": Parser(
        parse=as_file("a.ipynb"),
        frames=[('{"cells": [{"source": "a"}', "]}")],
        pieces=items({"cell_type": "markdown", "source": "# a"}, {"outputs": [{"png": "a"}]}),
        chars=RECORDS_CHARS,
        sample=" ",
    ),
    "canvas's text": Parser(
        parse=in_json("a.canvas", canvas), frames=STRINGS, pieces=PROSE, sample="Tea."
    ),
    # Cards are compared with groups, so their product has a limit instead.
    "canvas's cards": Parser(
        parse=as_file("a.canvas"),
        frames=[('{"nodes": [{"type": "text", "text": "a"}', "]}"), ('{"edges": [{}', "]}")],
        pieces=items({"id": "NTH", "type": "text", "text": "# a"}, {"fromNode": "NTH"}),
        chars=RECORDS_CHARS,
        sample=" ",
    ),
    "ChatGPT's text": Parser(
        parse=in_json("a.json", chatgpt), frames=STRINGS, pieces=PROSE + CHAT_MARKS, sample="Tea."
    ),
    "Claude's text": Parser(
        parse=in_json("a.json", claude), frames=STRINGS, pieces=PROSE + CHAT_MARKS, sample="Tea."
    ),
    "chat's turns": Parser(
        parse=as_file("a.json"),
        frames=[(f'[{{"name": "a", "chat_messages": [{json.dumps(TURN)}', "]}]"), ("[{}", "]")],
        pieces=[
            *items(TURN, TURN | {"parent_message_uuid": "0"}, {"role": "a", "text": "b"}),
            *items({"name": "a", "chat_messages": [TURN]}),
            ',"mapping": {',
        ],
        chars=RECORDS_CHARS,
        sample=" ",
    ),
    "lock": Parser(
        parse=lock_file.parse,
        frames=[
            ("format = 1\n", ""),
            ('format = 1\n[[pin]]\nfile = "', '"\nstatement = "a"\nstate = "open"'),
            ("format = 1\n[", "a]"),
            ("format = 1\n", "a = 1"),
        ],
        pieces=[
            *'a \n"[=#',
            *("a.", "a/", "=======", "\\u0041", '[[file]]\npath = "NTH"\n'),
            '[[pin]]\nfile = "a"\nstatement = "NTH"\nstate = "open"\n',
        ],
        sample=" ",
    ),
}

"""What an error has, and the codes that every door gives."""

import re
from pathlib import Path

import citevault
from citevault.server.errors import STATUSES


def facts():
    own = {*dir(citevault.CitevaultError("It failed."))} - {*dir(Exception())}
    yield from (f"CitevaultError.{name}" for name in own if not name.startswith("_"))
    yield from (f"{code} is HTTP {status}" for code, status in STATUSES.items())
    # From the text, since importing every module that has one would take seconds.
    for file in Path(citevault.__file__).parent.rglob("*.py"):
        yield from re.findall(r'(?m)^    code = "(\w+)"$', file.read_text("utf-8"))

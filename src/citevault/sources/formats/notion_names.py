"""Notion ends the name of each page that it exports with the page's id."""

import re

ID = r" [\da-f]{32}"
_IDS = re.compile(rf"{ID}(?:_all)?(?=[./]|$)|^Export-[\da-f-]{{36}}[\w-]*/")


def without_ids(path: str) -> str:
    return _IDS.sub("", path)

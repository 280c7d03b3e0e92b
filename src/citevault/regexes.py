"""Regular expressions that are compiled when they are first used.

A command imports hundreds and runs a few, and compiling the others was a tenth of its time.
"""

import re
from typing import Any, cast


def lazy_regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Use this in place of `re.compile` for a module's constants.

    Call the result's own methods, as in `WORD.sub(…)`. The functions of `re` do not accept it.
    """
    return cast("re.Pattern[str]", _LazyRegex(pattern, flags))


class _LazyRegex:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        """Python calls this only for a name that is missing, so once for each method."""
        if name.startswith("_"):  # as when it is copied
            raise AttributeError(name)
        method = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, method)
        return method

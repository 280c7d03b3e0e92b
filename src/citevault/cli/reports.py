"""Show a report of live reads, word for word as the other doors give it."""

from citevault.cli.terminal import say

_TROUBLE = ("Warnings", "(partial)", "(unavailable)", "(forbidden)", "(malformed)")


def say_report(text: str) -> None:
    for line in text.split("\n"):
        if line.startswith(("- ", "  ")) or not line:
            say(line)
        else:
            say(line, bold=True, fg="yellow" if line.endswith(_TROUBLE) else None)

"""Print a report of live reads, with the same words as REST and MCP give."""

from citevault.cli.terminal import say

_PROBLEM_HEADINGS = ("Warnings", "(partial)", "(unavailable)", "(forbidden)", "(malformed)")


def say_report(text: str) -> None:
    for line in text.split("\n"):
        if line.startswith(("- ", "  ")) or not line:
            say(line)
        else:
            say(line, bold=True, fg="yellow" if line.endswith(_PROBLEM_HEADINGS) else None)

"""What users may rely on, as one fact a line. Run as a module, it rewrites snapshots/.

A fact must stay true. A line of the form `X requires Y` is a demand on users instead: it may go,
and it may come only together with a new line `X`.
"""

import sys
from pathlib import Path

import click
from compatibility.facts import commands, errors, python, schemas, settings

FOLDER = Path(__file__).with_name("snapshots")
SURFACES = {
    "python": python.facts,
    "commands": commands.facts,
    "settings": settings.facts,
    "errors": errors.facts,
    "mcp": schemas.mcp_facts,
    "openapi": schemas.openapi_facts,
}


def recorded(file):
    return set(file.read_text("utf-8").splitlines())


def breaks(before, now):
    gone = [f"gone: {line}" for line in before - now if " requires " not in line]
    demands = [f"new: {line}" for line in now - before if line.split(" requires ")[0] in before]
    return sorted(gone + demands)


def refresh(surfaces, *, breaking):
    """`surfaces` has the present facts of each file. Returns whether they were written."""
    broken = [
        f"{file.name}: {line}"
        for file, now in surfaces.items()
        for line in breaks(recorded(file) if file.exists() else set(), now)
    ]
    for line in broken:
        print(line)
    if broken and not breaking:
        return False
    for file, now in surfaces.items():
        file.write_text("".join(f"{line}\n" for line in sorted(now)), encoding="utf-8")
    return True


@click.command()
@click.option("--breaking", is_flag=True, help="Accept the breaks that it lists.")
def main(breaking):
    surfaces = {FOLDER / f"{name}.txt": set(facts()) for name, facts in SURFACES.items()}
    if not refresh(surfaces, breaking=breaking):
        sys.exit("No snapshot was written. If none of these was released, set BREAKING=1.")


if __name__ == "__main__":
    main()

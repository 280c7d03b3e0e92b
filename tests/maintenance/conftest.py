import subprocess
from pathlib import Path

import pytest

RELEASE = "88a9cd8"
TESTS = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """The code of 0.1.0, from this repository's history."""
    command = ["git", "archive", RELEASE, "src", "tests", "examples"]
    archive = subprocess.run(command, cwd=TESTS.parent, capture_output=True)
    if archive.returncode:
        pytest.skip("The history of the repository is not here.")
    folder = tmp_path_factory.mktemp("release")
    subprocess.run(["tar", "x"], cwd=folder, input=archive.stdout, check=True)
    return folder

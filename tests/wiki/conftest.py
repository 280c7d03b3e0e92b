import shutil
from contextlib import ExitStack
from itertools import count

import pytest
from databases import another_database
from kitchen import NOTES

from citevault import Vault


@pytest.fixture
def notes(vault, write):
    folder = write(NOTES)
    vault.add(folder, embed=False)
    return folder


@pytest.fixture
def wiki(vault, notes):
    """The folder of the three published pages."""
    assert len(vault.wiki.compile(auto_approve=True).published) == 3
    yield vault.path / "wiki" / "self"
    assert vault.doctor().problems == []


@pytest.fixture
def clone(tmp_path):
    """Open a copy of a vault's files without its database."""
    numbers = count()
    with ExitStack() as opened:

        def open_copy(vault):
            folder = tmp_path / f"clone{next(numbers)}"
            shutil.copytree(vault.path, folder, ignore=shutil.ignore_patterns(".citevault"))
            another_database()
            return opened.enter_context(Vault.open(folder))

        yield open_copy

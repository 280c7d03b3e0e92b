import pytest
from kitchen import NOTES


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
